// Scrolls the page or a pane.

/**
 * @param {Element} element
 * @param {boolean} sideways
 */
function canScroll(element, sideways) {
  const room = sideways
    ? element.scrollWidth - element.clientWidth
    : element.scrollHeight - element.clientHeight;
  if (room < 2) return false;
  const overflowOf = (/** @type {Element} */ e) => getComputedStyle(e)[sideways ? "overflowX" : "overflowY"];
  if (element !== document.scrollingElement) return /auto|scroll/.test(overflowOf(element));
  // A page locks its own scrolling while a dialog is up.
  return ![document.documentElement, document.body].some((e) => e && /hidden|clip/.test(overflowOf(e)));
}

/**
 * The page if it scrolls, and otherwise the pane that fills most of the screen.
 * @param {boolean} sideways
 */
function mainPane(sideways) {
  const page = document.scrollingElement ?? document.documentElement;
  if (canScroll(page, sideways)) return numberOf(page);
  const area = (/** @type {Element} */ e) => (reach(e, e).point ? e.clientWidth * e.clientHeight : 0);
  const panes = everyElement();
  const [largest = page] = panes.filter((e) => canScroll(e, sideways)).sort((a, b) => area(b) - area(a));
  return numberOf(largest);
}

/**
 * The pane that is, is the only one in, or holds the element.
 * @param {Element} element
 * @param {boolean} sideways
 */
function paneOf(element, sideways) {
  const scrolls = (/** @type {Element} */ e) => canScroll(e, sideways);
  const inner = scrolls(element) ? [element] : [...element.querySelectorAll("*")].filter(scrolls);
  return numberOf(inner.length === 1 ? inner[0] : (lineage(element).find(scrolls) ?? element));
}

/**
 * @param {Element} pane
 * @param {boolean} sideways
 * @param {number} pixels
 * @param {number} screens
 */
function scrollPane(pane, sideways, pixels, screens) {
  const at = () => (sideways ? pane.scrollLeft : pane.scrollTop);
  const size = sideways ? pane.clientWidth : pane.clientHeight;
  const whole = sideways ? pane.scrollWidth : pane.scrollHeight;
  const before = at();
  pane.scrollBy({ [sideways ? "left" : "top"]: pixels + screens * size, behavior: "instant" });
  const isPage = pane === (document.scrollingElement ?? document.documentElement);
  return { isPage, moved: Math.round(at() - before), at: Math.round(Math.abs(at())), end: whole - size };
}

/**
 * @param {Element} element
 * @returns {boolean} false if it has no place on the page.
 */
function bringOnScreen(element) {
  const surface = surfacesOf(element).find(isShown);
  surface?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return surface !== undefined;
}
