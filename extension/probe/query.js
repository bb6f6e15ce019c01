// Finds elements by CSS, XPath, text or an attribute, through shadow roots.

/** @typedef {{text: string, exact: boolean}} Wording */
/** @typedef {{sides: (string | number)[], holds: boolean[]}} Comparison */
/** @typedef {{contains: string | null, measures: Comparison[][] | null, wanted: boolean}} SelectorTest */
/** @typedef {{after: string, css: string, tests: SelectorTest[]}} SelectorStep */

/**
 * Every element under `root`, in order, with each shadow root's after its host.
 * @param {ParentNode} root
 * @param {Element[]} elements
 */
function everyElement(root = document, elements = []) {
  for (const element of root.querySelectorAll("*")) {
    elements.push(element);
    const shadow = shadowRootOf(element);
    if (shadow) everyElement(shadow, elements);
  }
  return elements;
}

/** Skips the commonest elements that cannot have a shadow root. No selector names all that can. */
const MAY_HOST = ":not(a, td, tr, li, img, b, i, option, path, button, input, br)";

/**
 * The document and every shadow root in it.
 * @returns {ParentNode[]}
 */
function everyScope() {
  /** @type {ParentNode[]} */
  const scopes = [document];
  for (const scope of scopes) {
    const hosts = scope.querySelectorAll(MAY_HOST);
    for (let at = 0; at < hosts.length; at++) {
      const shadow = shadowRootOf(hosts[at]);
      if (shadow) scopes.push(shadow);
    }
  }
  return scopes;
}

/**
 * Those of `everyElement` that match any of the selectors, found by Chrome where it can order them.
 * @param {string[]} selectors
 */
function elementsMatching(selectors) {
  const lists = everyScope().flatMap((scope) => selectors.map((css) => [...scope.querySelectorAll(css)]));
  const found = lists.filter((list) => list.length > 0);
  if (found.length < 2) return found[0] ?? [];
  const matched = new Set(found.flat());
  return everyElement().filter((element) => matched.has(element));
}

/**
 * The node that holds this one: its parent, or the host of its shadow root.
 * @param {Node} node
 */
function holderOf(node) {
  return node instanceof ShadowRoot ? node.host : unshadowed.parentNode.call(node);
}

/** @param {Node} parent */
function childrenOf(parent) {
  const children = [];
  for (let node = unshadowed.firstChild.call(parent); node; node = unshadowed.nextSibling.call(node)) children.push(node);
  return children;
}

/**
 * @param {Element} element which may be a form with a field named "matches"
 * @param {string} css
 */
function matchesCss(element, css) {
  return Element.prototype.matches.call(element, css);
}

/** @param {string} path */
function byXPath(path) {
  const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  return nodes.filter((node) => node instanceof Element);
}

/**
 * Throws on a malformed step, even where there is nothing to try it on.
 * @param {SelectorStep[][]} selectors
 */
function checkSelectors(selectors) {
  for (const { css } of selectors.flat()) document.createDocumentFragment().querySelector(css);
}

/**
 * @param {SelectorStep[][]} selectors
 * @param {Element[]} elements
 */
function bySelectors(selectors, elements = elementsMatching(selectors.flat().map(({ css }) => css))) {
  checkSelectors(selectors);
  const found = selectors.map((steps) => {
    /** @type {Set<Element> | undefined} */
    let reached;
    for (const { after, css, tests } of steps) {
      const follows = reached && followsFrom(reached, after);
      /** @param {Element} element */
      const fits = (element) =>
        matchesCss(element, css) &&
        (!follows || follows(element)) &&
        tests.every((test) => passesTest(element, test));
      reached = new Set(elements.filter(fits));
    }
    return reached;
  });
  return elements.filter((element) => found.some((reached) => reached?.has(element)));
}

/**
 * A test of whether a combinator leads to an element from one of `starts`.
 * @param {Set<Element>} starts
 * @param {string} combinator
 * @returns {(element: Element) => boolean}
 */
function followsFrom(starts, combinator) {
  const link = "+~".includes(combinator) ? "previousElementSibling" : "parentElement";
  /** @type {(element: Element) => Element | null} */
  const before = (element) => Reflect.get(Element.prototype, link, element);
  const goesOn = " ~".includes(combinator);
  // Elements are asked about in order, so remembering each answer keeps a long list linear.
  /** @type {Map<Element, boolean>} */
  const answers = new Map();
  return (element) => {
    let earlier = before(element);
    while (goesOn && earlier && !starts.has(earlier) && !answers.has(earlier)) earlier = before(earlier);
    const answer = earlier !== null && (starts.has(earlier) || (goesOn && answers.get(earlier) === true));
    answers.set(element, answer);
    return answer;
  };
}

/**
 * @param {Element} element
 * @param {SelectorTest} test
 */
function passesTest(element, { contains, measures, wanted }) {
  if (measures !== null) return measuresUp(element, measures) === wanted;
  if (contains === null) return isShown(element) === wanted;
  return wordingPattern({ text: contains, exact: false }).test(element.textContent) === wanted;
}

/**
 * Places are from the corner of the element's document, so that scrolling does not change them.
 * @param {Element} element
 * @param {Comparison[][]} condition
 */
function measuresUp(element, condition) {
  const box = shownBox(element);
  if (!box) return false;
  const [left, top, width, height] = [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);
  /** @type {Record<string, number>} */
  const measures = { left, top, width, height, right: left + width, bottom: top + height, area: width * height };
  /** @param {Comparison} comparison */
  const isTrue = ({ sides, holds }) => {
    const [first, second] = sides.map((side) => (typeof side === "number" ? side : measures[side]));
    return holds[Math.sign(first - second) + 1];
  };
  return condition.some((comparisons) => comparisons.every(isTrue));
}

/**
 * @param {Wording} wording
 * @param {boolean} whole whether it must be all of a text
 */
function wordingPattern({ text, exact }, whole = exact) {
  const source = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "\\s+");
  return new RegExp(whole ? `^\\s*${source}\\s*$` : source, exact ? "" : "iu");
}

/**
 * The smallest elements that hold the wording, each with its text.
 * @param {Wording} wording
 * @returns {[Element, string][]}
 */
function byText(wording) {
  const pattern = wordingPattern(wording);
  /** @type {[Element, string][]} */
  const found = [];
  /** @typedef {Level & {element: Element, parent?: Holder, text: string, holdsMatch: boolean}} Holder */
  /** @type {Visitor<Holder>} */
  const visitor = {
    open(element, parent) {
      if (matchesCss(element, "head, script, style, noscript, textarea")) return null;
      const tag = unshadowed.localName.call(element);
      const isButton = matchesCss(element, "input:is([type=submit], [type=button], [type=reset])");
      const text = (tag === "br" ? " " : isButton ? element.getAttribute("value") : "") ?? "";
      return descend(visitor, { next: null, rest: null, element, parent, text, holdsMatch: false }, element, tag);
    },
    text(data, holder) {
      holder.text += data;
    },
    close({ element, parent, text, holdsMatch }) {
      // A slot has no box to act on; what holds it does.
      const isMatch = !holdsMatch && element.localName !== "slot" && pattern.test(text);
      if (isMatch) found.push([element, text]);
      if (!parent) return;
      // An element that holds a match is not one, so its text is dropped rather than passed up.
      if (isMatch || holdsMatch) parent.holdsMatch = true;
      else parent.text += text;
    },
  };
  const root = document.documentElement;
  walkComposed({ next: null, rest: [root], element: root, text: "", holdsMatch: false }, visitor);
  return found;
}

/**
 * @param {string} name
 * @param {Wording} wording
 * @returns {[Element, string][]}
 */
function byAttribute(name, wording) {
  const pattern = wordingPattern(wording);
  return elementsMatching([`[${CSS.escape(name)}]`]).flatMap((element) => {
    const value = unshadowed.getAttribute.call(element, name);
    return value !== null && pattern.test(value) ? [[element, value]] : [];
  });
}

/**
 * @param {{css: SelectorStep[][]} | {xpath: string} | {text: Wording} | {attribute: [string, Wording]}} search
 * @returns {{number: number, shown: boolean, whole: boolean}[] | null} null if it is malformed.
 */
function query(search) {
  /** @type {(element: Element, whole?: boolean) => {number: number, shown: boolean, whole: boolean}} */
  const report = (element, whole = true) => ({ number: numberOf(element), shown: isShown(element), whole });
  try {
    if ("css" in search) return bySelectors(search.css).map((element) => report(element));
    if ("xpath" in search) return byXPath(search.xpath).map((element) => report(element));
  } catch (error) {
    if (error instanceof DOMException || error instanceof TypeError) return null;
    throw error;
  }
  const whole = wordingPattern("text" in search ? search.text : search.attribute[1], true);
  const found = "text" in search ? byText(search.text) : byAttribute(...search.attribute);
  return found.map(([element, text]) => report(element, whole.test(text)));
}

/**
 * Those of `candidates` that are inside one of `containers`, or, if `orSelf`, are one.
 * @param {number[]} candidates
 * @param {number[]} containers
 * @param {boolean} orSelf
 */
function thoseInside(candidates, containers, orSelf) {
  /** @type {Set<Node | undefined>} */
  const outer = new Set(containers.map(elementOf));
  return candidates.filter((number) => {
    const element = elementOf(number);
    let node = element && (orSelf ? element : holderOf(element));
    while (node && !outer.has(node)) node = holderOf(node);
    return Boolean(node);
  });
}

/**
 * Whether the element takes up room on the page.
 * @param {Element} element
 * @returns {boolean}
 */
function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === "contents" && contentBoxes(element).length > 0;
  }
  const { width, height } = element.getBoundingClientRect();
  return (width > 0 && height > 0) || contentBoxes(element).length > 0;
}

/**
 * The boxes of an element's content, for one that has no box of its own, or an empty one.
 * @param {Element} element
 */
function contentBoxes(element) {
  const { display, overflow } = getComputedStyle(element);
  if (display !== "contents" && overflow !== "visible") return [];
  const range = document.createRange();
  range.selectNodeContents(shadowRootOf(element) ?? element);
  return [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
}
