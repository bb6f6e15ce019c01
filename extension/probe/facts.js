// Reports a document as one flat string of facts. wasm/model/src/facts describes the format.

/** Ends each record. Page text never holds it, and JSON does not escape it. */
const END = '\x7f';

/**
 * @typedef {object} FactOptions
 * @property {boolean} [urls] report where links lead
 * @property {boolean} [reveal] report secrets in the clear
 */

/**
 * An element whose children are being walked, with what they inherit from it.
 * @typedef {object} OpenElement
 * @property {Element | null} element
 * @property {CSSStyleDeclaration | null} style null where nothing is rendered
 * @property {Node | null} next
 * @property {Node[] | null} rest the children still to come, last first, where they are not siblings
 * @property {Clip | null} clip the part of the screen that they can show in; null when off screen
 * @property {Set<Element> | null} decorated those that may have generated content; null if unknown
 * @property {boolean} inControl
 * @property {boolean} pointer
 * @property {boolean} isBlock
 * @property {boolean | undefined} keepsLines
 * @property {number} textsBefore
 * @property {string} after
 */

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

/** Elements that show nothing and name nothing. */
const SILENT_TAGS = new Set(
  'script style link meta head template noscript datalist col colgroup source track wbr path defs symbol annotation'.split(' '),
);
/** Elements whose children are not rendered, or are reported in another way. */
const CHILDLESS_TAGS = new Set('iframe frame video audio textarea select input progress meter'.split(' '));
const CONTROL_TAGS = new Set('a button input select textarea summary iframe frame video audio'.split(' '));
const NEEDS_TIDYING = /[\t\n\r\f\x7f]| {2}/;
const SPACES = /[ \t\n\r\f\x7f]+/g;

/**
 * @param {string} text
 * @returns {string} with its white space as it is, and nothing that would end a record
 */
function verbatim(text) {
  return text.includes(END) ? text.replaceAll(END, '') : text;
}

/** @param {CSSStyleDeclaration | null} style */
function keepsLines(style) {
  return /^(pre|break)/.test(style?.getPropertyValue('white-space-collapse') ?? '');
}

class FactWalk {
  out = '';
  lastNumber = 0;
  texts = 0;
  /** White space at the edge of a block is not rendered. */
  atEdge = true;
  /** @type {Set<Element>} Elements that lend a name or a state to others, wherever they are. */
  lenders = new Set();
  /** @type {[Element, Clip][]} Controls on screen, and the part of each that shows. */
  onScreen = [];
  focused = focusedElement();
  isPart = false;

  /** @param {FactOptions} options */
  constructor(options) {
    this.options = options;
  }

  /**
   * Reports `root` and all that it renders. Depth is kept on a list, since pages nest without limit.
   * @param {Element} root
   * @param {Clip | null} clip
   * @param {boolean} rendered false to report a hidden element, for the name that it lends
   */
  walk(root, clip, rendered) {
    const { nextSibling, nodeType, getRootNode, parentNode } = unshadowed;
    const above = parentNode.call(root);
    const scope = /** @type {Document | ShadowRoot} */ (getRootNode.call(root));
    /** @type {OpenElement} */
    const outside = {
      element: null,
      style: rendered ? getComputedStyle(above instanceof Element ? above : root) : null,
      next: null,
      rest: [root],
      clip,
      decorated: decoratedIn(scope, root),
      inControl: false,
      pointer: false,
      isBlock: true,
      keepsLines: undefined,
      textsBefore: 0,
      after: '',
    };
    const open = [];
    for (let parent = /** @type {OpenElement | undefined} */ (outside); parent; ) {
      const node = parent.rest ? parent.rest.pop() : parent.next;
      if (!node) {
        this.close(parent);
        parent = open.pop();
        continue;
      }
      if (!parent.rest) parent.next = nextSibling.call(node);
      const type = nodeType.call(node);
      if (type === 3) {
        this.text(/** @type {Text} */ (node).data, parent);
      } else if (type === 1) {
        const child = this.open(/** @type {Element} */ (node), parent);
        if (child) {
          open.push(parent);
          parent = child;
        }
      }
    }
  }

  /**
   * @param {string} data
   * @param {OpenElement} parent
   */
  text(data, parent) {
    let text = data;
    if (!parent.keepsLines && NEEDS_TIDYING.test(data)) {
      text = data.replace(SPACES, ' ');
      // The style is dear to read, and most blank text is the indentation of the page's source.
      if (text !== ' ' || !this.atEdge || !data.includes('\n')) parent.keepsLines ??= keepsLines(parent.style);
    }
    if (parent.keepsLines) {
      this.out += '~' + verbatim(data) + END;
      this.texts++;
      this.atEdge = false;
      return;
    }
    if (text === '' || (text === ' ' && this.atEdge)) return;
    this.out += "'" + text + END;
    if (text !== ' ') this.texts++;
    this.atEdge = false;
  }

  /**
   * @param {Element} element
   * @param {OpenElement} parent
   * @returns {OpenElement | null} null if it is not reported
   */
  open(element, parent) {
    const tag = unshadowed.localName.call(element);
    if (SILENT_TAGS.has(tag)) return null;
    const style = parent.style && getComputedStyle(element);
    const display = style ? style.display : 'none';
    const code = DISPLAY_CODES.get(display) ?? (display.startsWith('inline') || display === 'math' ? 'k' : 'b');
    // An icon's title is never rendered, and still names it.
    if (code === 'n' && style && !(tag === 'title' && element instanceof SVGElement)) return null;

    const number = numberOf(element);
    this.out += number === this.lastNumber + 1 ? '<' + code + tag + END : '<' + code + tag + END + '#' + number + END;
    this.lastNumber = number;

    /** @type {OpenElement} */
    const opened = {
      element,
      style,
      next: null,
      rest: null,
      clip: parent.clip,
      decorated: parent.decorated,
      inControl: parent.inControl,
      pointer: parent.pointer,
      isBlock: code === 'b' || code === 't',
      keepsLines: undefined,
      textsBefore: this.texts,
      after: '',
    };
    const mayAct = attributeFacts(this, element, tag) || CONTROL_TAGS.has(tag);
    const mayBeCode = tag === 'pre' || (mayAct && unshadowed.getAttribute.call(element, 'contenteditable') !== null);
    if (mayBeCode || parent.keepsLines) opened.keepsLines = keepsLines(style);
    let flags = stateFacts(this, element, tag);
    if (style) {
      if (style.visibility !== 'visible') flags += 'h';
      if (style.opacity === '0' && !isFadingIn(element)) flags += 'z';
      if (!parent.inControl && tag !== 'a' && tag !== 'button') {
        opened.pointer = style.cursor === 'pointer';
        if (opened.pointer && !parent.pointer) flags += 'p';
      }
      const isControl = mayAct || (opened.pointer && !parent.pointer);
      if (code !== 'o') flags += layoutFacts(this, element, opened, code, isControl);
      if (tag === 'a' || tag === 'button') opened.inControl = true;
    }
    if (flags) this.out += ':' + flags + END;
    if (opened.isBlock) this.atEdge = true;

    if (mayAct && knownSecrets.has(element) && !CHILDLESS_TAGS.has(tag) && !this.options.reveal) {
      // An editor's value is its content.
      this.out += '*' + [...(element.textContent ?? '')].length + END;
      return opened;
    }
    if (CHILDLESS_TAGS.has(tag)) {
      if (element instanceof HTMLSelectElement) selectFacts(this, element);
      return opened;
    }
    if (style && (opened.decorated ? opened.decorated.size > 0 && opened.decorated.has(element) : mayAct || parent.inControl)) {
      this.out += generatedContent(element, '::before');
      opened.after = generatedContent(element, '::after');
    }
    this.findChildren(element, tag, opened);
    return opened;
  }

  /**
   * Follows the tree as it is rendered: into shadow roots, and out of them again through slots.
   * @param {Element} element
   * @param {string} tag
   * @param {OpenElement} opened
   */
  findChildren(element, tag, opened) {
    const shadow = shadowRootOf(element, tag);
    if (shadow) opened.decorated = decoratedIn(shadow, shadow);
    opened.next = unshadowed.firstChild.call(shadow ?? element);
    if (tag === 'slot' && element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length) [opened.rest, opened.decorated] = [assigned.reverse(), null];
    } else if (tag === 'details' && element instanceof HTMLDetailsElement && !element.open) {
      opened.rest = [...element.querySelectorAll(':scope > summary:first-of-type')];
    } else if (opened.isBlock && opened.next && tag === 'div' && opened.style?.contentVisibility === 'hidden') {
      opened.next = null;
    }
  }

  /** @param {OpenElement} opened */
  close({ element, after, textsBefore, inControl, pointer, isBlock }) {
    if (!element) return;
    if (textsBefore === this.texts && (inControl || pointer)) clueFacts(this, element);
    this.out += after + '>' + END;
    this.atEdge = isBlock;
  }

  /**
   * Reports the lenders that the walk did not come to, and returns the whole report.
   * @param {(element: Element) => boolean} walked
   * @returns {string}
   */
  finish(walked) {
    this.out += '/' + END;
    for (const lender of this.lenders) {
      const rendered = unshadowed.checkVisibility.call(lender) || getComputedStyle(lender).display === 'contents';
      if (!rendered || !walked(lender)) this.walk(lender, null, rendered);
    }
    return this.out.toWellFormed();
  }
}

/**
 * The facts of the whole document.
 * @param {FactOptions} options
 * @returns {string}
 */
function pageFacts(options) {
  const walk = new FactWalk(options);
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  walk.out = `V${innerWidth} ${innerHeight}${END}T${verbatim(document.title)}${END}`;
  if (document.documentElement) walk.walk(document.documentElement, screen, true);
  hitFacts(walk, screen);
  return walk.finish(() => true);
}

/**
 * The facts of one element and what it holds, with no layout: enough to tell what it means now.
 * @param {number} number
 * @returns {string} empty if the element has left the document
 */
function partFacts(number) {
  const root = elementOf(number);
  if (!root || !isAttached(number)) return '';
  const walk = new FactWalk({});
  walk.isPart = true;
  walk.walk(root, null, getComputedStyle(root).display === 'contents' || unshadowed.checkVisibility.call(root));
  return walk.finish((lender) => Node.prototype.contains.call(root, lender));
}
