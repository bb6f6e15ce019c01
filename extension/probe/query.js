// Finds elements by CSS or XPath, through shadow roots.

/** The document and every shadow root in it. */
function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowRootOf(/** @type {Element} */ (walker.currentNode));
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/** @param {string} path */
function byXPath(path) {
  const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  return nodes.filter((node) => node instanceof Element);
}

/**
 * @param {{css: string} | {xpath: string}} target
 * @returns {{number: number, shown: boolean}[] | null} null if the selector is malformed.
 */
function query(target) {
  try {
    const found =
      "css" in target
        ? allRoots().flatMap((root) => [...root.querySelectorAll(target.css)])
        : byXPath(target.xpath);
    return found.map((element) => ({ number: numberOf(element), shown: isShown(element) }));
  } catch (error) {
    if (error instanceof DOMException || error instanceof TypeError) return null;
    throw error;
  }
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
