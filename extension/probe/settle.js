// Tells the engine when a page has caught up with its input.

/**
 * @typedef {object} Watching
 * @property {Element | undefined} element What is acted on. Its own looks are no result.
 * @property {MutationObserver} observer
 * @property {Set<Animation>} earlier
 * @property {number} timer
 * @property {boolean} changed
 * @property {boolean} grew Whether a new element has come on screen.
 * @property {() => void} [onChange]
 */

/** @type {Watching | undefined} */
let watching;

/** Timers are numbered in order across all of a document's worlds. */
function latestTimer() {
  const timer = setTimeout(() => {});
  clearTimeout(timer);
  return timer;
}

/** @param {Element} [element] */
function beginWatching(element) {
  endWatching();
  stepIn();
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === "attributes" && target === element) continue;
      mine.changed = true;
      mine.grew ||= [...addedNodes].some((node) => node instanceof Element && node.checkVisibility());
      mine.onChange?.();
    }
  });
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  for (const root of [document, element?.getRootNode()]) if (root) observer.observe(root, everything);
  const earlier = new Set(document.getAnimations());
  /** @type {Watching} */
  const mine = { element, observer, earlier, timer: latestTimer(), changed: false, grew: false };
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
    const undrawn = setTimeout(resolve, 250);
    if (watching) watching.timer += 1;
    requestAnimationFrame(() => resolve(clearTimeout(undrawn)));
  });
}

/** Waits for the next frame, then reports what the input has set going. */
async function nextFrame() {
  const beganTimer = watching ? latestTimer() > watching.timer + 1 : false;
  await drawn();
  await new Promise((resolve) => setTimeout(resolve));
  return { beganTimer, changed: watching?.changed ?? false, animatesFor: animatesFor() };
}

/** How many milliseconds are left of the entrances and exits that the input began. */
function animatesFor() {
  let longest = 0;
  for (const animation of watching ? document.getAnimations() : []) {
    const { effect } = animation;
    if (watching?.earlier.has(animation) || !willFinish(animation)) continue;
    if (!(effect instanceof KeyframeEffect) || watching?.element?.contains(effect.target)) continue;
    const properties = effect.getKeyframes().flatMap(Object.keys);
    if (!properties.some((name) => /^(opacity|transform|visibility|(maxH|h)eight)$/.test(name))) continue;
    const { endTime, localTime } = effect.getComputedTiming();
    longest = Math.max(longest, Number(endTime) - Number(localTime));
  }
  return Math.ceil(longest);
}

/**
 * Resolves when the document next changes.
 * @returns {Promise<void>}
 */
function nextChange() {
  return new Promise((resolve) => {
    if (watching) watching.onChange = resolve;
    else resolve();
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
