// Scrolls a list for `extract`, and says where its rows are.

/** @typedef {{top: number, left: number, height: number, isFarAbove?: boolean}} RowPlace */

/**
 * The pane that scrolls the rows, brought on screen, since lists watch for what can be seen.
 * @param {HarvestRequest} request
 * @returns {number | null} null if there are no rows here.
 */
function paneOfRows({ among, fields }) {
  if (among && "css" in among && isMalformed(among.css)) return null;
  const chosen = elementsAmong(among, everyElement());
  const lists = fields ? [chosen] : tablesAmong(chosen).map((table) => partsOf(table, TABLE_ROWS));
  const [rows = []] = lists.map((list) => list.filter(countsAsShown)).sort((a, b) => b.length - a.length);
  if (rows.length === 0) return null;
  const page = document.scrollingElement ?? document.documentElement;
  const around = lineage(rows[rows.length >> 1]).slice(1);
  const pane = around.find((element) => canScroll(element, false)) ?? page;
  if (pane !== page) pane.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return numberOf(pane);
}

/**
 * Gives the page two frames to answer in: one to hear of the scroll, and one to draw.
 * @param {Element} pane
 * @param {number} pixels
 */
async function scrollRows(pane, pixels) {
  const before = pane.scrollTop;
  scrollPane(pane, false, pixels, 0);
  const moved = pane.scrollTop - before;
  await drawn();
  await drawn();
  return moved;
}

/** @param {number} number */
function paneFacts(number) {
  const pane = elementOf(number);
  return pane ? [pane.scrollTop, pane.clientHeight] : null;
}

/**
 * @param {number | null} number the pane's
 * @returns {(row: Element) => RowPlace | undefined} undefined for a row that stays put on screen.
 */
function rowPlacer(number) {
  const pane = number === null ? undefined : elementOf(number);
  if (!pane) return () => undefined;
  const isPage = pane === (document.scrollingElement ?? document.documentElement);
  const [edge, scrolled, screen] = [isPage ? 0 : pane.getBoundingClientRect().top, pane.scrollTop, pane.clientHeight];
  /** @type {Map<Node, boolean>} */
  const moves = new Map([[pane, true]]);
  /** @type {(node: Node | null) => boolean} */
  const movesWithPane = (node) => {
    if (!node) return false;
    let answer = moves.get(node);
    if (answer === undefined) {
      const position = node instanceof Element ? getComputedStyle(node).position : "";
      // Some lists draw all their rows in a sticky window as high as the pane.
      const isWindow = node instanceof Element && position === "sticky" && node.clientHeight > screen * 0.7;
      const holder = (node instanceof Element && node.assignedSlot) || holderOf(node);
      answer = (isWindow || !/sticky|fixed/.test(position)) && movesWithPane(holder);
      moves.set(node, answer);
    }
    return answer;
  };
  return (row) => {
    const own = unshadowed.getBoundingClientRect.call(row);
    const { top, left, height } = own.height > 0 ? own : (shownBox(row) ?? own);
    const place = { top: top - edge + scrolled, left, height };
    // What has been read and left behind is not read again, or a long feed would take ever longer.
    if (top + height - edge < -2 * screen && movesWithPane(holderOf(row))) return { ...place, isFarAbove: true };
    return movesWithPane(row) ? place : undefined;
  };
}
