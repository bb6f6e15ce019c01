// Digits that are drawn apart must not read as one number: $19 with 99 raised, a figure and its
// footnote, or a date and a time with only a margin between them.

/** In pixels: about the width of a space. */
const LEAST_GAP = 3;

/** @param {string} text */
function endsInDigit(text) {
  const last = text.charCodeAt(text.length - 1);
  return last >= 48 && last <= 57;
}

/**
 * What to write between a digit and what follows it on the same line.
 * @param {Element} before whose text ended in the digit
 * @param {Element} parent which holds `next`
 * @param {Element | string} next
 * @returns {"" | " " | "^"}
 */
function afterDigit(before, parent, next) {
  const isText = typeof next === "string";
  if (!/^\d/.test(isText ? next : (unshadowed.textContent.call(next) ?? ""))) return "";
  if (!isText && unshadowed.localName.call(next) === "sup") return "^";
  let gap = isText ? 0 : roomAt(next, "start");
  /** @type {Node | null} */
  let ended = before;
  while (ended instanceof Element && !Node.prototype.contains.call(ended, parent)) {
    gap += roomAt(ended, "end");
    ended = unshadowed.parentNode.call(ended);
  }
  return gap >= LEAST_GAP ? " " : "";
}

/**
 * @param {Element} element
 * @param {"start" | "end"} side
 */
function roomAt(element, side) {
  const style = getComputedStyle(element);
  const width = (/** @type {string} */ kind) => parseFloat(style.getPropertyValue(`${kind}-inline-${side}`)) || 0;
  return width("margin") + width("padding");
}
