// Facts about where things are. Boxes are dear, so only blocks and controls on screen get one.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Clip */

/** More controls than this on one screen are a grid of like things, and the rest are not tested. */
const MOST_HIT_TESTS = 400;

/**
 * Reports the element's box and scroll position, and narrows the clip for its children.
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {string} tag
 * @param {OpenElement} opened
 * @param {boolean} isControl
 * @returns {string} flags
 */
function layoutFacts(walk, element, tag, opened, isControl) {
  if (!opened.styling) return '';
  const { code, style } = opened.styling;
  let flags = opened.styling.position;
  // These escape their parents, so they may be on screen when their parents are not.
  if (flags === 'x' || (flags === 'a' && escapesToBody(element))) opened.clip = walk.screen;
  // The overflow of these two belongs to the window.
  const overflow = tag === 'html' || (tag === 'body' && isWindowsBody()) ? 'visible' : opened.styling.overflow;
  if (overflow !== 'visible' && /auto|scroll/.test(overflow)) scrollFacts(walk, element, style);
  if (overflow === 'visible' && (!opened.clip || (code === 'i' && !isControl))) return flags;

  const box = unshadowed.getBoundingClientRect.call(element);
  const { left, top, right, bottom } = box;
  walk.out += `@${Math.round(left)} ${Math.round(top)} ${Math.round(right - left)} ${Math.round(bottom - top)}${END}`;
  const { clip } = opened;
  const isEmpty = right === left || bottom === top;
  if (overflow !== 'visible') {
    if (isEmpty && isAppearing(element)) return flags;
    flags += 'c';
  }
  if (!clip) return flags;
  const shown = overlap(box, clip);
  if (shown) {
    if (isControl) walk.onScreen.push([element, shown]);
    if (flags[0] === 'x' || flags[0] === 'a') walk.overlays.push([element, shown]);
    if (overflow !== 'visible') opened.clip = shown;
    return flags + 'v';
  }
  if (flags[0] === 'x' && isAppearing(element)) return flags;
  const spills = overflow === 'visible' && code !== 't';
  if (spills && top < clip.bottom && (isEmpty || top + unshadowed.scrollHeight.call(element) > Math.max(bottom + 1, clip.top))) {
    // Its content may overflow onto the screen, as when the body is only as tall as the window.
    return flags;
  }
  opened.clip = null;
  return flags + (bottom <= clip.top ? 'u' : 'w');
}

function isWindowsBody() {
  return getComputedStyle(document.documentElement).overflow === 'visible';
}

/** @param {Element} element */
function escapesToBody(element) {
  return element instanceof HTMLElement && element.offsetParent === document.body;
}

/**
 * @param {Clip} a
 * @param {Clip} b
 * @returns {Clip | null}
 */
function overlap(a, b) {
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  const [top, bottom] = [Math.max(a.top, b.top), Math.min(a.bottom, b.bottom)];
  return left < right && top < bottom ? { left, top, right, bottom } : null;
}

/**
 * Reports how far a pane can still scroll up, down, left and right.
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrollFacts(walk, element, style) {
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = unshadowed;
  const tall = style.overflowY === 'hidden' ? 0 : scrollHeight.call(element) - clientHeight.call(element);
  const wide = style.overflowX === 'hidden' ? 0 : scrollWidth.call(element) - clientWidth.call(element);
  if (tall <= 1 && wide <= 1) return;
  // Offsets are negative where the content starts at the bottom or on the right.
  const offset = (/** @type {number} */ at, /** @type {number} */ range, /** @type {boolean} */ reversed) =>
    Math.max(0, Math.min(range, Math.round(reversed ? range + at : at)));
  const up = offset(scrollTop.call(element), tall, style.flexDirection === 'column-reverse');
  const left = offset(scrollLeft.call(element), wide, style.direction === 'rtl');
  walk.out += `^${up} ${tall - up} ${left} ${wide - left}${END}`;
}

/**
 * Reports what is on top at each control that an overlay may hide, and if an overlay fills the
 * screen, at every control and at a few points of the screen itself.
 * @param {FactWalk} walk
 */
function hitFacts(walk) {
  const { screen, overlays } = walk;
  const area = (/** @type {Clip | null} */ box) => (box ? (box.right - box.left) * (box.bottom - box.top) : 0);
  const isVeiled = overlays.some(([, box]) => area(box) > area(screen) * 0.8);
  const mayBeHidden = (/** @type {[Element, Clip]} */ [control, shown]) =>
    isVeiled ||
    overlays.some(([overlay, box]) => area(overlap(box, shown)) > area(shown) * 0.9 && !Node.prototype.contains.call(overlay, control));
  /** @type {(number: number, x: number, y: number) => void} */
  const report = (number, x, y) => {
    const hit = topmostAt({ x, y });
    if (hit) walk.out += `!${number} ${numberOf(hit)}${END}`;
  };
  for (const [element, shown] of walk.onScreen.slice(0, MOST_HIT_TESTS).filter(mayBeHidden)) {
    // The middle of a wrapped link's box may be on neither of its lines.
    const [firstLine] = unshadowed.getClientRects.call(element);
    const { left, top, right, bottom } = (firstLine && overlap(firstLine, shown)) ?? shown;
    report(numberOf(element), (left + right) / 2, (top + bottom) / 2);
  }
  if (!isVeiled) return;
  for (const [x, y] of [[0.5, 0.5], [0.05, 0.1], [0.95, 0.1], [0.05, 0.9], [0.95, 0.9]]) {
    report(0, screen.right * x, screen.bottom * y);
  }
}

/**
 * Pages keep data in the titles of empty elements. Unlike an icon, those take no room.
 * @param {Element} element
 */
function isTitledNothing(element) {
  const read = (/** @type {string} */ name) => unshadowed.getAttribute.call(element, name);
  return Boolean(read('title') ?? read('aria-label')) && unshadowed.getBoundingClientRect.call(element).width === 0;
}
