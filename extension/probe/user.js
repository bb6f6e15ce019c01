// What the engine needs from a page to keep the user in charge of it.

const PRESSES = ["pointerdown", "keydown"];

/** @param {Event} event */
function reportPress(event) {
  // DevTools gives this function to our worlds alone.
  const report = Reflect.get(globalThis, "tabwirePressed");
  const at = Math.round(Date.now() - performance.now() + event.timeStamp);
  if (event.isTrusted) report?.(JSON.stringify([event.type, event.timeStamp, at]));
}

function reportPresses() {
  for (const type of PRESSES) addEventListener(type, reportPress, { capture: true, passive: true });
}

/**
 * The element that input at `point` would go to, or keys if there is no point, and where the point
 * lies inside it. No element has the focus while Tab is carrying it to another process.
 * @param {Point | null} point
 */
function receiverOf(point) {
  if (!point) return [focusedElement() === document.body ? null : focusedNumber(), null];
  const hit = topmostAt(point);
  if (!(hit instanceof HTMLElement)) return [null, null];
  const { x, y, across, down } = contentPlacement(hit);
  return [numberOf(hit), { x: (point.x - x) / across, y: (point.y - y) / down }];
}

/** @type {WeakMap<Element, Animation>} */
const veils = new WeakMap();

/**
 * Draws a frame as flat grey. An animation does that without changing the document, and ends by
 * itself should the engine die. False if the page's own styles override it.
 * @param {Element} owner
 */
async function veil(owner) {
  unveil(owner);
  // Without a background, the frame's text would show as a shape.
  const grey = "rgb(128, 128, 128)";
  const look = { filter: "contrast(0)", backgroundColor: grey, backgroundClip: "border-box" };
  veils.set(owner, owner.animate([look, look], 600_000));
  await drawn();
  const { filter, backgroundColor } = getComputedStyle(owner);
  return filter === look.filter && backgroundColor === grey;
}

/** @param {Element} owner */
function unveil(owner) {
  veils.get(owner)?.cancel();
}
