// The shape of a document, in which `extract --auto` looks for repeated records.

/** Enough of a text to tell it from its neighbours, and to weigh it. */
const SURVEYED_TEXT = 200;

/**
 * @param {number} most
 * @returns {string} JSON; null if there are more elements than `most`.
 */
function survey(most) {
  const elements = [];
  /** @type {[Element, number][]} */
  const pending = document.documentElement ? [[document.documentElement, 0]] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (elements.length >= most) return "null";
    const [element, depth] = next;
    const tag = unshadowed.localName.call(element);
    /** @param {string} name */
    const stated = (name) => unshadowed.getAttribute.call(element, name)?.toWellFormed() || undefined;
    const hidden = matchesCss(element, NEVER_DRAWN) || !countsAsShown(element);
    const isLeaf = hidden || OPAQUE_TAGS.has(tag) || tag === "svg";
    const children = isLeaf ? [] : [shadowRootOf(element, tag) ?? [], element].flat().flatMap(childrenOf);
    const text = children.map((node) => (node instanceof Text ? node.data : " ")).join("");
    elements.push({
      depth,
      tag,
      id: stated("id"),
      class: stated("class"),
      role: stated("role"),
      text: text.replace(/\s+/g, " ").trim().slice(0, SURVEYED_TEXT).toWellFormed() || undefined,
      address: (tag === "a" ? stated("href") : tag === "img" ? stated("src") : undefined)?.slice(-SURVEYED_TEXT).toWellFormed(),
      hidden: hidden || undefined,
      shadowed: unshadowed.parentNode.call(element) instanceof ShadowRoot || undefined,
    });
    for (const child of children.reverse()) if (child instanceof Element) pending.push([child, depth + 1]);
  }
  return JSON.stringify(elements);
}
