// Watches where pointer input really lands. The page can move between aiming and pressing; a press
// that lands elsewhere is stopped before the page sees it, so that it can safely be tried again.

/**
 * @typedef {object} Guard
 * @property {Element} element
 * @property {"unseen" | "hit" | "slipped" | "missed"} landing
 * @property {Point} [at] Where the pointer was.
 * @property {DOMRect} box Where the element was when it was pressed.
 * @property {boolean} [askedForMenu] Except on Windows, a right click has done its work by the release.
 * @property {string} [newTab] The link that would have opened a tab in front of the user.
 * @property {AbortController} listening
 */

/** @type {Guard | undefined} */
let guard;

const PRESS_EVENTS = [
  ...["pointerdown", "mousedown", "pointerup", "mouseup"],
  ...["click", "auxclick", "dblclick", "contextmenu"],
];

/**
 * @param {Element} element
 * @param {"press" | "hover" | "pass"} gesture "pass" is for a frame that a press must go into.
 */
function arm(element, gesture) {
  disarm();
  const listening = new AbortController();
  const { signal } = listening;
  const box = element.getBoundingClientRect();
  /** @type {Guard} */
  const mine = (guard = { element, landing: "unseen", box, listening });
  const surfaces = gesture === "pass" ? [] : surfacesOf(element);
  // Should the engine die here, the user's own clicks must not go on being stopped.
  const expiry = performance.now() + 10_000;

  /** @param {Event} event */
  const watch = (event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const at = { x: event.clientX, y: event.clientY };
    const isOver = () => {
      const hit = topmostAt(at);
      return hit !== null && lineage(hit).some((e) => surfaces.includes(e));
    };
    if (mine.landing === "unseen") {
      Object.assign(mine, { landing: isOver() && isTarget(event.target, surfaces) ? "hit" : "missed", at, box: element.getBoundingClientRect() });
    } else if (event.type === "contextmenu") {
      mine.askedForMenu = true;
    } else if (mine.landing === "hit" && event.type === "pointerup" && !mine.askedForMenu && !isOver()) {
      // What opens on the press may rightly cover the element, or take its place.
      if (reach(element, element).point) mine.landing = "slipped";
    }
    if (mine.landing === "missed" && gesture !== "hover" && performance.now() < expiry) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  for (const type of gesture === "hover" ? ["pointermove"] : PRESS_EVENTS) {
    addEventListener(type, watch, { capture: true, signal });
  }

  // Added last, so the page's own listeners have had their say.
  /** @param {MouseEvent} event */
  const reroute = (event) => {
    const link = linkAround(element);
    if (event.defaultPrevented || !link || !event.isTrusted || performance.now() > expiry) return;
    const target = link.target || document.querySelector("base[target]")?.getAttribute("target");
    // These two need the page as their opener.
    if (link.relList.contains("opener") || link.hasAttribute("download")) return;
    if (target === "_blank" && link.protocol.startsWith("http")) {
      event.preventDefault();
      mine.newTab = link.href;
    }
  };
  if (gesture === "press") addEventListener("click", reroute, { signal });
}

/**
 * Whether Chrome sent the event to one of these. An element that flickers under the pointer can be
 * back on top by the time that the event arrives.
 * @param {EventTarget | null} target As the window sees it: of a shadow tree, only the host.
 * @param {Element[]} surfaces
 */
function isTarget(target, surfaces) {
  if (!(target instanceof Element)) return false;
  const hides = (/** @type {Element} */ surface) => shadowRootOf(target) && lineage(surface).includes(target);
  return lineage(target).some((e) => surfaces.includes(e)) || surfaces.some(hides);
}

/** @param {Element} element */
function linkAround(element) {
  const anchors = lineage(element).filter((e) => e instanceof HTMLAnchorElement);
  return anchors.find((anchor) => anchor.href !== "");
}

/** @param {Element} element */
function linkOf(element) {
  return linkAround(element)?.href;
}

/** Where the input landed, and how far the pointer must go to stay on the element. */
function landing() {
  const still = { x: 0, y: 0 };
  if (!guard?.at) return { landing: "unseen", moved: still };
  const { element, box, at, newTab } = guard;
  const now = element.getBoundingClientRect();
  const isSame = now.width === box.width && now.height === box.height;
  const isLeft = at.x < now.left || at.x > now.right || at.y < now.top || at.y > now.bottom;
  const point = !isSame && isLeft ? reach(element, element).point : undefined;
  const moved = isSame ? { x: now.x - box.x, y: now.y - box.y } : point ? { x: point.x - at.x, y: point.y - at.y } : still;
  return { landing: guard.landing, moved, newTab };
}

/** As `landing`, once the element has a size: an icon that is swapped on hover has none while it loads. */
async function pressLanding() {
  const isEmpty = (/** @type {DOMRect} */ box) => box.width === 0 || box.height === 0;
  const until = performance.now() + 1000;
  while (guard?.landing === "hit" && performance.now() < until) {
    const { element, box } = guard;
    if (isEmpty(box) || !element.checkVisibility() || !isEmpty(element.getBoundingClientRect())) break;
    await drawn();
  }
  return landing();
}

function disarm() {
  const result = landing();
  guard?.listening.abort();
  guard = undefined;
  return result;
}

let dropped = false;

function noteDrop() {
  dropped = true;
}

function awaitDrop() {
  dropped = false;
  addEventListener("drop", noteDrop, { capture: true, once: true });
}

/** Chrome only fires `drop` where the page has said that it takes one. */
async function wasDropped() {
  if (!dropped) await drawn();
  return dropped;
}
