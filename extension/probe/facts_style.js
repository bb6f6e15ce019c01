// The styles that matter. Reading them is half the cost of a walk, so an element that is off screen
// takes them from an earlier one of its kind. Whether it is shown at all is always asked of itself.

/** @type {Map<string, string>} */
const DISPLAY_CODES = new Map([
  ['inline', 'i'],
  ['ruby', 'i'],
  ['ruby-text', 'i'],
  ['contents', 'o'],
  ['table-cell', 't'],
  ['table-row', 't'],
  ['none', 'n'],
]);

/** @type {Map<string, string>} */
const POSITION_FLAGS = new Map([
  ['fixed', 'x'],
  ['absolute', 'a'],
  ['sticky', 's'],
]);

const FULLY_SHOWN = { opacityProperty: true, visibilityProperty: true };

/** These differ from one element to the next, and sheets do not lay elements out by them. */
const UNSTYLED_ATTRIBUTES = new Set('id href title rel target src srcset alt lang datetime'.split(' '));

class Styling {
  /** How it is displayed, as the letter that the report gives. */
  code = 'n';
  /** Flags for being hidden or transparent. */
  veil = '';
  /** A flag for being out of the flow. */
  position = '';
  overflow = 'visible';
  pointer = false;
  /** Whether its cursor is one for dragging. */
  grips = false;
  /** Whether it has been found to have no generated text. */
  isBare = false;
  /** Whether it has been found to have no shadow root. */
  hostsNothing = false;
  /** @type {Map<string, Styling> | undefined} Its children's, by their kind. */
  inner;
  /** @type {boolean | undefined} */
  #keepsLines;
  /** @type {boolean | undefined} */
  #skipsContent;
  /** @type {string | undefined} */
  #transform;

  /**
   * @param {Element} element
   * @param {boolean} inControl where the cursor does not matter
   */
  constructor(element, inControl) {
    const style = (this.style = getComputedStyle(element));
    const { display } = style;
    this.code = DISPLAY_CODES.get(display) ?? (display.startsWith('inline') || display === 'math' ? 'k' : 'b');
    if (this.code === 'n') return;
    if (style.visibility !== 'visible') this.veil = 'h';
    if (style.opacity === '0' && !isAppearing(element)) this.veil += 'z';
    const cursor = inControl ? '' : style.cursor;
    this.pointer = cursor === 'pointer';
    this.grips = cursor === 'move' || cursor === 'grab' || cursor === 'grabbing';
    if (this.code === 'b' || this.code === 'k') {
      this.position = POSITION_FLAGS.get(style.position) ?? '';
      this.overflow = style.overflow;
    }
  }

  get keepsLines() {
    return (this.#keepsLines ??= /^(pre|break)/.test(this.style.getPropertyValue('white-space-collapse')));
  }

  get skipsContent() {
    return (this.#skipsContent ??= this.style.contentVisibility === 'hidden');
  }

  get transform() {
    return (this.#transform ??= this.style.textTransform);
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string[]} attributes
 * @param {OpenElement & {styling: Styling}} parent
 * @returns {Styling}
 */
function stylingOf(element, tag, attributes, parent) {
  const inControl = parent.inControl || tag === 'a' || tag === 'button';
  // Sheets single out a table's columns, and the first and second of anything else.
  const place = parent.children++;
  let kind = tag + (place < 2 || parent.styling.code === 't' ? place : 2);
  for (const name of attributes) {
    if (name === 'class') kind += unshadowed.getAttribute.call(element, name);
    else if (!UNSTYLED_ATTRIBUTES.has(name)) kind += END + name + END + unshadowed.getAttribute.call(element, name);
  }
  const kinds = (parent.styling.inner ??= new Map());
  const earlier = kinds.get(kind);
  if (earlier && !parent.clip && unshadowed.checkVisibility.call(element, FULLY_SHOWN)) return earlier;
  const own = new Styling(element, inControl);
  if (own.veil || own.position || own.code === 'n') return own;
  if (earlier?.code === own.code && earlier.pointer === own.pointer) own.inner = earlier.inner ??= new Map();
  else kinds.set(kind, own);
  return own;
}

/**
 * On its first frame a toast may be transparent, empty or off screen, and it must still be seen.
 * @param {Element} element
 */
function isAppearing(element) {
  return unshadowed.getAnimations.call(element).some((animation) => animation.playState === 'running');
}
