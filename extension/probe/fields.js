// Reads and prepares form fields and editors.

const FIELDS =
  "input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false]), " +
  "[role=textbox], [role=combobox], [role=listbox], [role=checkbox], [role=radio], [role=switch]";

/**
 * The field that an element stands for: a label's control, or the only one in a wrapper.
 * @param {Element} element
 * @returns {Element}
 */
function fieldOf(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element instanceof HTMLElement && element.isContentEditable) {
    return element.closest("[contenteditable]") ?? document.body;
  }
  if (element.matches("input, textarea, select, [aria-checked], [aria-pressed]")) return element;
  const inner = [element, shadowRootOf(element)].flatMap((e) => [...(e?.querySelectorAll(FIELDS) ?? [])]);
  // Editors keep hidden helper inputs beside the one that takes the keys.
  const usable = inner.filter((e) => inner.length === 1 || !e.matches("[aria-hidden=true], [readonly]"));
  const shown = usable.filter((e) => usable.length === 1 || e.checkVisibility());
  return shown.length === 1 && !element.matches("[role=listbox]") ? fieldOf(shown[0]) : element;
}

/** @param {Element} target */
function fieldFacts(target) {
  const field = fieldOf(target);
  const isInput = field instanceof HTMLInputElement;
  const isText = isInput || field instanceof HTMLTextAreaElement;
  const attribute = (/** @type {string} */ name) => field.getAttribute(name) ?? "";
  const checked = checkedState(field);
  return {
    number: numberOf(field),
    tag: field.localName,
    type: isInput ? field.type : "",
    role: attribute("role"),
    editable: field instanceof HTMLElement && field.isContentEditable,
    readOnly: (isText && field.readOnly) || attribute("aria-readonly") === "true",
    maxLength: isText && field.maxLength >= 0 ? field.maxLength : null,
    secret: isSecret(field),
    suggests: field.matches("[role=combobox], [aria-autocomplete], [aria-haspopup], [list], [type=search]"),
    checked,
    around: checked ? wordsAround(field) : "",
    leftward: getComputedStyle(field).direction === "rtl",
  };
}

/** @param {Element} field */
function wordsAround(field) {
  const labels = field instanceof HTMLInputElement ? (field.labels ?? []) : [];
  const texts = [...labels, field.closest("li, tr, [role=row], [role=listitem]")].map((holder) => holder?.textContent.slice(0, 200));
  return [field.ariaLabel, ...texts].join();
}

/**
 * @param {Element} field
 * @returns {"true" | "false" | "mixed" | null} null if it is no toggle.
 */
function checkedState(field) {
  if (field instanceof HTMLInputElement && (field.type === "checkbox" || field.type === "radio")) {
    return field.indeterminate ? "mixed" : field.checked ? "true" : "false";
  }
  const said = (field.getAttribute("aria-checked") || field.getAttribute("aria-pressed"))?.toLowerCase();
  if (said === "true" || said === "false" || said === "mixed") return said;
  return field.matches("[role=checkbox], [role=radio], [role=switch]") ? "false" : null;
}

/** The element that keys go to, through shadow roots. */
function focusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowRootOf(focused)?.activeElement); ) focused = inner;
  return focused;
}

/** The number of the focused element, which may be a frame. */
function focusedNumber() {
  const focused = focusedElement();
  return focused && numberOf(focused);
}

/** The last field that we focused ourselves. @type {WeakRef<Element> | undefined} */
let focusedByUs;

/**
 * @param {HTMLElement} element
 * @returns {{focused: boolean, reached: boolean, byPage: boolean}} `reached` if it got the focus for
 *   however short a time, and `byPage` if the page's script had focused it.
 */
function takeFocus(element) {
  const isOurs = focusedByUs?.deref() === element || element.autofocus;
  const byPage = focusedElement() === element && !isOurs;
  if (!byPage) focusedByUs = new WeakRef(element);
  let reached = false;
  const note = () => (reached = true);
  addEventListener("focus", note, true);
  element.focus({ preventScroll: true });
  removeEventListener("focus", note, true);
  const focused = focusedElement();
  return { focused: focused !== null && lineage(focused).includes(element), reached, byPage };
}

/**
 * The fields that have had input since `prepareField`, in order: a split code spreads over several.
 * @type {Set<Element>}
 */
const entered = new Set();

/** @param {Event} event */
function noteEntry(event) {
  const focused = focusedElement();
  if (event.isTrusted && focused) entered.add(focused);
}

/**
 * Focuses a field, and selects all of it or puts the caret at its end.
 * @param {HTMLElement} field
 * @param {"all" | "end"} selection
 */
function prepareField(field, selection) {
  const focus = takeFocus(field);
  entered.clear();
  addEventListener("beforeinput", noteEntry, true);
  const isText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!focus.focused) return focus;
  if (isText) {
    field.select();
    // `setSelectionRange` throws on email and number inputs.
    if (selection === "end") getSelection()?.modify("move", "forward", "documentboundary");
  } else if (field.isContentEditable) {
    getSelection()?.selectAllChildren(field);
    if (selection === "end") getSelection()?.collapseToEnd();
  }
  return { ...focus, value: heldBy(field) };
}

/**
 * @param {Element} field
 * @param {number} offset
 */
function placeCaret(field, offset) {
  if (field instanceof HTMLInputElement && field.selectionStart !== null) field.setSelectionRange(offset, offset);
}

/**
 * @param {HTMLTextAreaElement} area
 * @param {string} text
 */
function preload(area, text) {
  area.value = text;
  area.setSelectionRange(text.length, text.length);
}

/** @param {Element} field */
function heldBy(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field instanceof HTMLElement ? field.innerText : "";
}

/**
 * What a field holds now, even if the page has since taken it away.
 * @param {number} number
 */
function readField(number) {
  const field = elementOf(number);
  if (!field) return null;
  // Text that went to another field from the start was stolen, and did not overflow.
  const others = entered.has(field) ? [...entered].filter((other) => other !== field && other.isConnected) : [];
  return {
    value: [field, ...others].map(heldBy).join(""),
    present: field.isConnected,
    appeared: (watching?.appeared ?? []).map((element) => element.textContent.slice(0, 1000)),
  };
}

/**
 * Leaves the field and comes back, which is what makes Chrome fire `change` and `blur`, unless
 * that would close something that the text has brought up.
 * @param {number} number
 */
function commitField(number) {
  const field = elementOf(number);
  if (!(field instanceof HTMLElement) || focusedElement() !== field || watching?.appeared.length) return;
  field.blur();
  if (focusedElement() === document.body) field.focus({ preventScroll: true });
}

/**
 * Hands an editor text as a paste would, without touching the user's clipboard.
 * @param {Element} field
 * @param {string} text
 */
function pasteInto(field, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return sendClipboardEvent(field, "paste", clipboardData);
}

/**
 * The selected text as the editor itself would copy it, including lines that it has not drawn.
 * @param {Element} field
 */
function copyFrom(field) {
  const clipboardData = new DataTransfer();
  sendClipboardEvent(field, "copy", clipboardData);
  return clipboardData.types.includes("text/plain") ? clipboardData.getData("text/plain") : null;
}

/**
 * @param {Element} field
 * @param {"copy" | "paste"} type
 * @param {DataTransfer} clipboardData
 * @returns {boolean} Whether the page handled it.
 */
function sendClipboardEvent(field, type, clipboardData) {
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !field.dispatchEvent(new ClipboardEvent(type, init));
}

/** @param {Element} field */
function announceValue(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * What a date, range or colour input would make of a value, tried on a copy.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function wouldHold(input, value) {
  const copy = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) {
    const setting = input.getAttribute(name);
    if (setting !== null) copy.setAttribute(name, setting);
  }
  copy.value = value;
  return copy.value;
}

/**
 * Sets an input that takes no typed text. From this world the write passes under React's tracking
 * of `value`, so React sees the event as a change.
 * @param {HTMLInputElement} input
 * @param {string} value
 * @returns {string} what it held before
 */
function setValue(input, value) {
  const before = input.value;
  takeFocus(input);
  entered.clear();
  input.value = value;
  announceValue(input);
  return before;
}

/** @param {Element} element */
function controlState(element) {
  const focused = focusedElement();
  return {
    disabled: isDisabled(element),
    focused: focused === element || focused === fieldOf(element),
    checked: checkedState(fieldOf(element)),
  };
}

/**
 * Whether the element, or the label that stands in for it, takes up room on the page.
 * @param {Element} element
 */
function isUsablyShown(element) {
  return surfacesOf(element).some(isShown);
}
