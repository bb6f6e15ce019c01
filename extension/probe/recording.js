// Reports what the user does, for `flow record`. Nothing here runs until the engine asks.

/** How long a recording outlives the engine's last word, in case the engine has died. */
const RECORDING_LAPSE = 5000;
/** How often a page that keeps changing has its facts sent for the sake of its other frames. */
const RECORDING_FACTS_EVERY = 1000;
const PRESSED_INPUTS = "input:is([type=button], [type=submit], [type=reset], [type=image])";
const TOGGLED_INPUTS = "input:is([type=checkbox], [type=radio])";

/**
 * @typedef {object} Recording
 * @property {AbortController} end
 * @property {ReturnType<typeof setTimeout>} [lapse]
 * @property {HTMLElement | null} sign
 * @property {boolean} hasChanged Whether the document has, since its facts were last sent.
 * @property {number} factsAt
 * @property {Element} [subject] The element of the last report.
 * @property {boolean} isExplained Whether a click that comes now belongs to a press or a key.
 */

/** @type {Recording | undefined} */
let recording;

/**
 * Begins to listen, or goes on.
 * @param {boolean} wantsFacts
 * @returns {string} the document's facts if they are wanted and new, and otherwise nothing.
 */
function recordUser(wantsFacts) {
  recording ??= beginRecording();
  clearTimeout(recording.lapse);
  recording.lapse = setTimeout(stopRecording, RECORDING_LAPSE);
  if (recording.sign && !recording.sign.isConnected && document.body) {
    document.documentElement.append(recording.sign);
    recording.sign.showPopover();
  }
  if (!wantsFacts || !recording.hasChanged || Date.now() < recording.factsAt + RECORDING_FACTS_EVERY) return "";
  Object.assign(recording, { hasChanged: false, factsAt: Date.now() });
  return pageFacts({});
}

function stopRecording() {
  recording?.end.abort();
  clearTimeout(recording?.lapse);
  recording?.sign?.remove();
  recording = undefined;
}

/** @returns {Recording} */
function beginRecording() {
  const end = new AbortController();
  /** @type {<K extends keyof WindowEventMap>(type: K, hear: (event: WindowEventMap[K]) => void) => void} */
  const listen = (type, hear) =>
    addEventListener(type, (event) => event.isTrusted && hear(event), { capture: true, signal: end.signal });
  listen("pointerdown", hearPointer);
  listen("click", hearClick);
  listen("dblclick", (event) => reportAct([topmostAt(event)], { kind: "dblclick" }));
  listen("keydown", hearKey);
  listen("input", (event) => hearInput(targetOf(event)));
  // Some editors cancel this event and make the change themselves, with no input event.
  listen("beforeinput", (event) => {
    const field = targetOf(event);
    setTimeout(() => event.defaultPrevented && hearInput(field));
  });
  listen("pagehide", stopRecording);
  const changes = new MutationObserver(() => recording && (recording.hasChanged = true));
  changes.observe(document, { subtree: true, childList: true, characterData: true });
  end.signal.addEventListener("abort", () => changes.disconnect());
  return { end, sign: window === top ? recordingSign() : null, hasChanged: true, factsAt: 0, isExplained: false };
}

/** The words are drawn, so that they are no part of the page's text. */
function recordingSign() {
  const sign = Object.assign(document.createElement("canvas"), { width: 640, height: 64, popover: "manual" });
  sign.setAttribute("data-tabwire", "recording");
  sign.style.cssText =
    "all: initial; position: fixed; inset: 0 0 auto; margin: 0 auto; width: 320px; height: 32px;" +
    "background: #b3261e; border-radius: 0 0 8px 8px; pointer-events: none";
  const pen = sign.getContext("2d");
  if (pen) {
    Object.assign(pen, { fillStyle: "white", font: "600 28px system-ui", textAlign: "center", textBaseline: "middle" });
    pen.fillText("● tabwire is recording what you do", 320, 32, 600);
  }
  return sign;
}

/**
 * @param {(Element | null | undefined)[]} elements The one that was used, and what may stand in for it.
 * @param {{kind: string, [detail: string]: unknown}} act
 */
function reportAct(elements, act) {
  const [subject] = elements;
  if (!recording || !subject) return;
  const isKnown = recording.subject === subject && act.kind !== "click" && act.kind !== "check";
  recording.subject = subject;
  // Read now, before the page's own listeners have changed it or left it.
  const facts = isKnown ? null : pageFacts({});
  const numbers = elements.flatMap((element) => (element ? [numberOf(element)] : []));
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  Reflect.get(globalThis, "tabwirePressed")?.(JSON.stringify({ document: documentId, numbers, facts, act }, wellFormed));
}

/**
 * An event's own target, which a closed shadow root hides.
 * @param {Event} event
 */
function targetOf(event) {
  const seen = /** @type {Element} */ (event.composedPath()[0]);
  const focused = focusedElement();
  const isHidden = seen instanceof Element && !seen.shadowRoot && shadowRootOf(seen) !== null;
  return isHidden && focused && lineage(focused).includes(seen) ? focused : seen;
}

/** @param {MouseEvent | KeyboardEvent} event */
function heldKeys(event) {
  const held = [(event.ctrlKey || event.metaKey) && "ControlOrMeta", event.altKey && "Alt", event.shiftKey && "Shift"];
  return held.filter(Boolean);
}

/**
 * Menus open on the press, and then there is no click. A finger may be about to scroll.
 * @param {PointerEvent} event
 */
function hearPointer(event) {
  if (recording) recording.isExplained = event.pointerType === "mouse";
  if (event.pointerType === "mouse") reportClick(topmostAt(event), event);
}

/** @param {MouseEvent} event */
function hearClick(event) {
  const target = targetOf(event);
  if (target instanceof HTMLInputElement && target.matches(TOGGLED_INPUTS)) {
    // It has its new state by now, and frameworks act on the click and not on the change.
    reportAct([target, target.labels?.[0]], { kind: "check", on: target.checked });
  } else if (!recording?.isExplained) {
    reportClick(target, event);
  }
}

/**
 * @param {Element | null} target
 * @param {MouseEvent} event
 */
function reportClick(target, event) {
  const button = ["left", "middle", "right"][event.button];
  if (!target || !button) return;
  const around = lineage(target);
  const used = around.find((element) => matchesCss(element, "a[href], button, label, input, select, textarea"));
  const field = used instanceof HTMLLabelElement ? used.control : used;
  const isEditor = target instanceof HTMLElement && target.isContentEditable;
  const isField = field ? matchesCss(field, "input, select, textarea") : isEditor;
  // What is then typed or chosen is the step, unless the click itself opens or does something.
  if (isField && !field?.matches(`${PRESSED_INPUTS}, input[readonly], input[role=combobox]`)) return;
  const meant = field ?? comboboxDrawnBy(around);
  reportAct(meant ? [meant, ...around] : around, { kind: "click", button, modifiers: heldKeys(event).join("+") });
}

/**
 * Many comboboxes are a box that is drawn around an input a few pixels wide.
 * @param {Element[]} around What was clicked, and all that it is inside.
 */
function comboboxDrawnBy(around) {
  const near = around.slice(0, 5);
  if (near.some((element) => matchesCss(element, "[role]"))) return null;
  const isLine = (/** @type {Element} */ box) => unshadowed.getBoundingClientRect.call(box).height < 80;
  return near.filter(isLine).map(fieldOf).find((field) => matchesCss(field, "input[role=combobox]")) ?? null;
}

/** @param {Element} target */
function hearInput(target) {
  const field = fieldOf(target);
  if (field instanceof HTMLSelectElement) {
    reportAct([field], { kind: "select", values: [...field.selectedOptions].map((option) => option.label) });
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    reportAct([field, field.labels?.[0]], { kind: "upload" });
  } else if (!field.matches(TOGGLED_INPUTS)) {
    // An editor ends its text with a line break of its own.
    const held = () => (field.matches("input, textarea") ? heldBy(field) : heldBy(field).replace(/\n+$/, ""));
    reportAct([field], { kind: "fill", value: isSecret(field) ? null : held() });
  }
}

/**
 * Only keys that write nothing are reported, so none can be a part of a password.
 * @param {KeyboardEvent} event
 */
function hearKey(event) {
  if (recording) recording.isExplained = true;
  const field = focusedElement();
  if (!field || event.isComposing) return;
  const isEditor = field instanceof HTMLTextAreaElement || (field instanceof HTMLElement && field.isContentEditable);
  const isNative = isEditor || (matchesCss(field, "input, select") && !field.matches(PRESSED_INPUTS));
  const chord = [...heldKeys(event), event.key === " " ? "Space" : event.key].join("+");
  const report = () => reportAct([field], { kind: "press", chord });
  if (event.key === "Enter" && isEditor) {
    // It is a new line, unless the page takes it to mean "send".
    setTimeout(() => event.defaultPrevented && report());
  } else if (event.key === "Escape" || (event.key === "Enter" && !(field instanceof HTMLSelectElement))) {
    report();
  } else if (event.key === " " ? !isNative && field !== document.body : isChoosing(event.key, field, isNative)) {
    report();
  }
}

/**
 * Whether the key moves through a list that the page draws.
 * @param {string} key
 * @param {Element} field
 * @param {boolean} isNative
 */
function isChoosing(key, field, isNative) {
  if (!isNative) return key.startsWith("Arrow") && matchesCss(field, "[role]");
  return /^Arrow(Up|Down)$/.test(key) && matchesCss(field, "[role=combobox], [aria-autocomplete]");
}
