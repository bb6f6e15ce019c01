// The one walk over a page as it is drawn: into shadow roots, and out of them again through slots.

/**
 * An element whose children are being walked. A visitor adds what they inherit from it.
 * @typedef {object} Level
 * @property {Node | null} next
 * @property {Node[] | null} rest the children still to come, last first, where they are not siblings
 */

/**
 * @template {Level} L
 * @typedef {object} Visitor
 * @property {(element: Element, parent: L) => L | null} open null leaves the element's content out
 * @property {(data: string, parent: L) => void} text
 * @property {(level: L) => void} close
 */

/**
 * Visits all that is in `outside`. Depth is kept on a list, since pages nest without limit.
 * @template {Level} L
 * @param {L} outside It is neither opened nor closed.
 * @param {Visitor<L>} visitor
 */
function walkComposed(outside, visitor) {
  const { nextSibling, nodeType } = unshadowed;
  /** @type {L[]} */
  const above = [];
  for (let level = outside; ; ) {
    const node = level.rest ? level.rest.pop() : level.next;
    if (!node) {
      const parent = above.pop();
      if (!parent) return;
      visitor.close(level);
      level = parent;
      continue;
    }
    if (!level.rest) level.next = nextSibling.call(node);
    const type = nodeType.call(node);
    if (type === ELEMENT_NODE) {
      const child = visitor.open(/** @type {Element} */ (node), level);
      if (child) {
        above.push(level);
        level = child;
      }
    } else if (type === TEXT_NODE || type === CDATA_SECTION_NODE) {
      visitor.text(/** @type {Text} */ (node).data, level);
    }
  }
}

const { ELEMENT_NODE, TEXT_NODE, CDATA_SECTION_NODE } = Node;

/**
 * Has the walk go on to an element's children, and returns its level.
 * @template {Level} L
 * @param {Visitor<L>} visitor
 * @param {L} level
 * @param {Element} element
 * @param {string} tag
 * @param {ShadowRoot | null} shadow
 */
function descend(visitor, level, element, tag = unshadowed.localName.call(element), shadow = shadowRootOf(element, tag)) {
  const slotted = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
  if (slotted?.length) {
    level.rest = slotted.reverse();
  } else if (shadow || unshadowed.firstElementChild.call(element)) {
    level.next = unshadowed.firstChild.call(shadow ?? element);
  } else {
    // This spares making an object for each text node.
    visitor.text(unshadowed.textContent.call(element) ?? "", level);
  }
  return level;
}
