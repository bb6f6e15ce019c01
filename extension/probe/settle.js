// Tells the engine when a page has caught up with its input.

/**
 * @typedef {object} Watching
 * @property {Element | undefined} element What is acted on. Its own looks are no result.
 * @property {MutationObserver} observer
 * @property {Set<Animation>} earlier
 * @property {number} timer The number that the latest timer has, unless the page has set one.
 * @property {boolean} changed
 * @property {number} changes How many there have been that a clock could not have made.
 * @property {Element[]} appeared The first few elements that have come on screen.
 * @property {HTMLElement[]} unhidden The first few that a script has taken `display: none` from.
 * @property {() => void} [onChange]
 */

/** @type {Watching | undefined} */
let watching;

const MOST_APPEARED = 50;

/**
 * Sets a timer that is not taken for one of the page's.
 * @param {() => void} then
 * @param {number} [delay]
 */
function ownTimer(then, delay) {
  if (watching) watching.timer += 1;
  return setTimeout(then, delay);
}

/** Timers are numbered in order across all of a document's worlds. */
function latestTimer() {
  const timer = ownTimer(() => {});
  clearTimeout(timer);
  return timer;
}

/**
 * Whether all that a node shows is a few words with a number among them.
 * @param {Node} node
 */
function mayBeClock(node) {
  const only = node instanceof Text ? node : node.firstChild;
  return only instanceof Text && only === (node.lastChild ?? node) && only.length < 30 && /\d/.test(only.data);
}

/**
 * Whether a change is one step of a fade or a slide that a script draws: only a style's numbers differ.
 * @param {MutationRecord} record
 */
function isAnimationStep({ target, attributeName, oldValue }) {
  const withoutNumbers = (/** @type {string | null} */ style) => style?.replace(/-?[\d.]+(e-\d+)?|[\s;]/g, "");
  const style = attributeName === "style" && target instanceof Element ? target.getAttribute("style") : null;
  return style !== null && style !== oldValue && withoutNumbers(style) === withoutNumbers(oldValue);
}

/** Chrome holds a new page back for 500 ms after its first frame, unless it paints something. */
const PAINT_HOLDING = 550;
let heldUntil = window === top ? Infinity : 0;
if (heldUntil) requestAnimationFrame(() => (heldUntil &&= performance.now() + PAINT_HOLDING));

/** While a page is held back, Chrome acknowledges presses and keys, and drops them. */
async function takesInput() {
  while (heldUntil && performance.getEntriesByType("paint").length === 0) {
    const hasLapsed = performance.now() > heldUntil;
    // The hold ends on a frame. A page that draws none must not be waited on for ever.
    await drawn();
    heldUntil = hasLapsed ? 0 : Math.min(heldUntil, performance.now() + PAINT_HOLDING);
  }
}

/** @param {Element} [element] */
async function beginWatching(element) {
  await takesInput();
  endWatching();
  stepIn();
  /** What a script is fading or sliding. Neither its steps nor its end answer the input. */
  const animated = new WeakSet();
  const observer = new MutationObserver((records) => {
    for (const record of records) {
      const { type, target, addedNodes, oldValue } = record;
      const wasHidden = target instanceof HTMLElement && oldValue?.includes("display: none");
      if (wasHidden && mine.unhidden.length < MOST_APPEARED) mine.unhidden.push(target);
      if (type === "attributes" && target === element) continue;
      mine.changed = true;
      if (!wasHidden && isAnimationStep(record)) animated.add(target);
      if (mayBeClock(target) || (type === "attributes" && animated.has(target))) continue;
      mine.changes += 1;
      for (const node of addedNodes) {
        const hasRoom = mine.appeared.length < MOST_APPEARED;
        if (hasRoom && node instanceof Element && node.checkVisibility()) mine.appeared.push(node);
      }
      mine.onChange?.();
    }
  });
  const everything = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
  for (const root of [document, element?.getRootNode()]) if (root) observer.observe(root, everything);
  const earlier = new Set(document.getAnimations());
  /** @type {Watching} */
  const mine = { element, observer, earlier, timer: latestTimer(), changed: false, changes: 0, appeared: [], unhidden: [] };
  watching = mine;
  // No reply takes this long, and the page should not pay for an observer that nobody asks.
  AbortSignal.timeout(5000).addEventListener("abort", () => observer.disconnect());
}

function endWatching() {
  watching?.observer.disconnect();
  watching = undefined;
}

/**
 * Resolves at the next frame. One that is off screen, or whose rendering is blocked, has none.
 * @returns {Promise<void>}
 */
function drawn() {
  return new Promise((resolve) => {
    const undrawn = ownTimer(resolve, 250);
    requestAnimationFrame(() => resolve(clearTimeout(undrawn)));
  });
}

/** A script's own slide or fade starts from nothing, and may take a few frames to leave it. */
const OPENING_FRAMES = 8;

/** @param {HTMLElement} element */
function isStillShut(element) {
  const { height, opacity } = element.style;
  return (parseFloat(height) < 1 || opacity === "0") && element.checkVisibility();
}

/** Waits for the next frame, then reports what the input has set going. */
async function nextFrame() {
  const beganTimer = watching ? latestTimer() > watching.timer : false;
  await drawn();
  for (let frame = 0; frame < OPENING_FRAMES && watching?.unhidden.some(isStillShut); frame++) await drawn();
  await new Promise((resolve) => ownTimer(() => resolve(null)));
  const { changed = false, changes = 0 } = watching ?? {};
  return { beganTimer, changed, changes, animatesFor: animatesFor() };
}

const ENTRANCE_PROPERTY = /^(opacity|transform|translate|visibility|left|right|top|bottom|(maxH|h)eight)$/;

/** How many milliseconds are left of the entrances and exits that the input began. */
function animatesFor() {
  let longest = 0;
  for (const animation of watching ? document.getAnimations() : []) {
    const { effect } = animation;
    if (watching?.earlier.has(animation) || !willFinish(animation)) continue;
    if (!(effect instanceof KeyframeEffect) || watching?.element?.contains(effect.target)) continue;
    const properties = effect.getKeyframes().flatMap(Object.keys);
    if (!properties.some((name) => ENTRANCE_PROPERTY.test(name))) continue;
    const { endTime, localTime } = effect.getComputedTiming();
    longest = Math.max(longest, Number(endTime) - Number(localTime));
  }
  return Math.ceil(longest);
}

/**
 * Resolves once the document has changed more often than `changes`, or the time is up. That is kept
 * here, so that the page's own shorter timers come first however slow the machine is.
 * @param {number} changes
 * @param {number} millis
 * @returns {Promise<void>}
 */
function nextChange(changes, millis) {
  return new Promise((resolve) => {
    if (watching?.changes !== changes) return resolve();
    watching.onChange = resolve;
    ownTimer(resolve, millis);
  });
}

/**
 * Whether no text or element comes or goes under `root` for that long.
 * @param {Node | null} root null for the whole document
 * @param {number} millis
 * @returns {Promise<boolean>}
 */
function staysStill(root, millis) {
  return new Promise((resolve) => {
    const end = (/** @type {boolean} */ wasStill) => {
      observer.disconnect();
      resolve(wasStill);
    };
    const observer = new MutationObserver(() => end(false));
    observer.observe(root ?? document, { subtree: true, childList: true, characterData: true });
    ownTimer(() => end(true), millis);
  });
}

/** Whether the part of the document that has arrived shows anything. */
function showsContent() {
  return Boolean(document.body?.innerText.trim() || document.querySelector("input, button, img"));
}

/**
 * Routers listen for `popstate`, which `pushState` alone does not fire.
 * @param {string} url
 */
function pushState(url) {
  history.pushState(history.state, "", url);
  dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
}
