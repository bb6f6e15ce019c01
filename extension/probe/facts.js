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
 * @property {Element} element
 * @property {Styling | null} styling null where nothing is rendered
 * @property {number} children how many of its child elements have been met
 * @property {Node | null} next
 * @property {Node[] | null} rest
 * @property {Clip | null} clip the part of the screen that they can show in; null when off screen
 * @property {Decorated} decorated
 * @property {boolean} inControl
 * @property {boolean} pointer
 * @property {boolean} mayName whether its text may be part of a control's name
 * @property {boolean} isBlock
 * @property {boolean} keepsLines whether that is known without asking its styling
 * @property {number} textsBefore
 * @property {string} after
 */

/** Elements that show nothing and name nothing. */
const SILENT_TAGS = new Set(
  'script style link meta head template noscript datalist col colgroup source track wbr path defs desc metadata symbol annotation'.split(' '),
);
/** Elements whose children are not rendered, or are reported in another way. */
const CHILDLESS_TAGS = new Set('iframe frame video audio textarea select input progress meter'.split(' '));
const CONTROL_TAGS = new Set('a button input select textarea summary iframe frame video audio'.split(' '));
/** A report that is kept in small pieces to the end has the collector go over them all, many times. */
const PART_LENGTH = 16384;
const NEEDS_TIDYING = /[\t\n\r\f\x7f]| {2}/;
const SPACES = /[ \t\n\r\f\x7f]+/g;

/**
 * @param {string} text
 * @returns {string} with its white space as it is, and nothing that would end a record
 */
function verbatim(text) {
  return text.includes(END) ? text.replaceAll(END, '') : text;
}

class FactWalk {
  out = '';
  /** @type {string[]} What has been reported before `out`. */
  parts = [];
  lastNumber = 0;
  texts = 0;
  /** White space at the edge of a block is not rendered. */
  atEdge = true;
  /** @type {Element | null} What holds the last text, if that ended in a digit. */
  digitIn = null;
  /** @type {Set<Element>} Elements that lend a name or a state to others, wherever they are. */
  lenders = new Set();
  /** @type {[Element, Clip][]} Controls on screen, and the part of each that shows. */
  onScreen = [];
  /** @type {[Element, Clip][]} What is on screen and out of the flow, and so may cover a control. */
  overlays = [];
  /** @type {Map<Node, Decorated>} What applies outside each shadow root, and so to what it slots. */
  aroundRoots = new Map();
  screen = { left: 0, top: 0, right: 0, bottom: 0 };
  focused = focusedElement();
  isPart = false;
  /** @type {Invitations | undefined} */
  invitations;

  /** @param {FactOptions} options */
  constructor(options) {
    this.options = options;
  }

  /**
   * Reports `root` and all that it renders.
   * @param {Element} root
   * @param {Clip | null} clip
   * @param {boolean} rendered false to report a hidden element, for the name that it lends
   */
  walk(root, clip, rendered) {
    const { getRootNode, parentNode } = unshadowed;
    const above = parentNode.call(root);
    const scope = /** @type {Document | ShadowRoot} */ (getRootNode.call(root));
    this.invitations ??= invitationsIn(scope, root);
    this.digitIn = null;
    /** @type {OpenElement} */
    const outside = {
      element: root,
      styling: rendered ? new Styling(above instanceof Element ? above : root, false) : null,
      children: 0,
      next: null,
      rest: [root],
      clip,
      decorated: decoratedIn(scope, root),
      inControl: false,
      pointer: false,
      mayName: false,
      isBlock: true,
      keepsLines: false,
      textsBefore: 0,
      after: '',
    };
    walkComposed(outside, this);
  }

  /**
   * @param {string} data
   * @param {OpenElement} parent
   */
  text(data, parent) {
    if (!data) return;
    this.partDigits(parent, data);
    this.digitIn = endsInDigit(data) ? parent.element : null;
    let text = data;
    if (!parent.keepsLines && NEEDS_TIDYING.test(data)) {
      text = data.replace(SPACES, ' ');
      // The style is dear to read, and most blank text is the indentation of the page's source.
      if (text !== ' ' || !this.atEdge || !data.includes('\n')) parent.keepsLines = parent.styling?.keepsLines ?? false;
    }
    if (parent.keepsLines) {
      this.out += '~' + verbatim(data) + END;
      this.texts++;
      this.atEdge = false;
      return;
    }
    if (text === ' ' && this.atEdge) return;
    if (text !== ' ') {
      this.texts++;
      const transform = parent.mayName && parent.styling ? parent.styling.transform : 'none';
      if (transform !== 'none') this.out += '=text-transform ' + transform + END;
    }
    this.out += "'" + text + END;
    this.atEdge = false;
  }

  /**
   * @param {OpenElement} parent
   * @param {Element | string} next
   */
  partDigits(parent, next) {
    const mark = this.digitIn && !this.atEdge && afterDigit(this.digitIn, parent.element, next);
    if (!mark) return;
    this.out += "'" + mark + END;
    this.digitIn = null;
  }

  /**
   * @param {Element} element
   * @param {OpenElement} parent
   * @returns {OpenElement | null} null if it is not reported
   */
  open(element, parent) {
    const tag = unshadowed.localName.call(element);
    if (SILENT_TAGS.has(tag)) return null;
    const attributes = unshadowed.getAttributeNames.call(element);
    const styling = parent.styling && stylingOf(element, tag, attributes, /** @type {OpenElement & {styling: Styling}} */ (parent));
    const code = styling ? styling.code : 'n';
    // An icon's title is never rendered, and still names it.
    if (code === 'n' && styling && !(tag === 'title' && element instanceof SVGElement)) return null;
    if (code === 'i') this.partDigits(parent, element);

    const number = numberOf(element);
    this.out += number === this.lastNumber + 1 ? '<' + code + tag + END : '<' + code + tag + END + '#' + number + END;
    this.lastNumber = number;

    /** @type {OpenElement} */
    const opened = {
      element,
      styling,
      children: 0,
      next: null,
      rest: null,
      clip: parent.clip,
      decorated: parent.decorated,
      inControl: parent.inControl,
      pointer: parent.pointer,
      mayName: false,
      isBlock: code === 'b' || code === 't',
      keepsLines: false,
      textsBefore: this.texts,
      after: '',
    };
    const mayAct = attributeFacts(this, element, tag, attributes) || CONTROL_TAGS.has(tag);
    opened.mayName = parent.mayName || mayAct || tag === 'label';
    const mayBeCode = tag === 'pre' || (mayAct && unshadowed.getAttribute.call(element, 'contenteditable') !== null);
    if (mayBeCode || parent.keepsLines) opened.keepsLines = styling?.keepsLines ?? false;
    let flags = stateFacts(this, element, tag);
    if (styling) {
      flags += styling.veil;
      if (tag === 'a' || tag === 'button') opened.inControl = true;
      const invitation = parent.inControl ? '' : invitationFacts(this, element, tag, attributes, opened, parent);
      flags += invitation;
      if (code !== 'o' && !this.isPart) flags += layoutFacts(this, element, tag, opened, mayAct || invitation !== '');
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
    generatedFacts(this, element, tag, opened);
    this.findChildren(element, tag, opened);
    return opened;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {OpenElement} opened
   */
  findChildren(element, tag, opened) {
    // Asking for a closed root is dear. Off screen, a built-in element with content of its own is
    // not asked if one of its kind had none.
    const { styling } = opened;
    const isLikeOthers = styling?.hostsNothing && unshadowed.firstChild.call(element);
    const shadow = isLikeOthers ? unshadowed.shadowRoot.call(element) : shadowRootOf(element, tag);
    if (styling && !shadow && SHADOW_HOSTS.has(tag)) styling.hostsNothing = true;
    if (shadow) {
      this.aroundRoots.set(shadow, opened.decorated);
      opened.decorated = decoratedIn(shadow, shadow);
    }
    if (tag === 'details' && element instanceof HTMLDetailsElement && !element.open) {
      opened.rest = [...element.querySelectorAll(':scope > summary:first-of-type')];
    } else if (tag !== 'div' || !styling?.skipsContent) {
      descend(this, opened, element, tag, shadow);
      if (opened.rest) opened.decorated = this.aroundRoots.get(element.getRootNode()) ?? opened.decorated;
    }
  }

  /** @param {OpenElement} opened */
  close({ element, after, textsBefore, inControl, pointer, isBlock }) {
    if (textsBefore === this.texts) {
      if (inControl || pointer) clueFacts(this, element);
      else if (isTitledNothing(element)) this.out += ':n' + END;
    }
    this.out += after + '>' + END;
    this.atEdge = isBlock;
    if (this.out.length > PART_LENGTH) this.endPart();
  }

  /** Mends lone surrogates, which also joins the many small strings that `out` is made of. */
  endPart() {
    this.parts.push(this.out.toWellFormed());
    this.out = '';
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
    this.endPart();
    return this.parts.join('');
  }
}

/**
 * The facts of the whole document.
 * @param {FactOptions} options
 * @returns {string}
 */
function pageFacts(options) {
  const walk = new FactWalk(options);
  const screen = Object.assign(walk.screen, { right: innerWidth, bottom: innerHeight });
  walk.out = `V${screen.right} ${screen.bottom}${END}T${verbatim(document.title)}${END}`;
  if (document.documentElement) walk.walk(document.documentElement, screen, true);
  hitFacts(walk);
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
