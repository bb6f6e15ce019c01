// The cells of tables, native or ARIA, as the page has them: spans are not laid out here.

const TABLES = "table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]";
const COLUMN_HEADERS = "th:not([scope=row]), [role=columnheader]";
const TABLE_ROWS = "tr, [role=row]";
const TABLE_CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

/**
 * Each of these that is a table, and the tables in the others.
 * @param {Element[]} elements
 */
function tablesAmong(elements) {
  /** @param {Element} element */
  const isTable = (element) => matchesCss(element, TABLES);
  /** @param {Element} element */
  const inside = (element) => [shadowRootOf(element) ?? [], element].flat().flatMap((parent) => everyElement(parent));
  return [...new Set(elements.flatMap((e) => (isTable(e) || matchesCss(e, "table") ? e : inside(e).filter(isTable))))];
}

/**
 * The outermost matches that are drawn inside `root`, and are not in a table of their own.
 * @param {Element} root
 * @param {string} css
 */
function partsOf(root, css) {
  /** @type {Element[]} */
  const parts = [];
  /** @type {Visitor<Level>} */
  const visitor = {
    open(element) {
      const isPart = element !== root && matchesCss(element, css);
      if (isPart) parts.push(element);
      // A grid may draw its head and its body as tables of their own.
      const isInnerTable = element !== root && root instanceof HTMLTableElement && matchesCss(element, TABLES);
      return isPart || isInnerTable ? null : descend(visitor, { next: null, rest: null }, element);
    },
    text() {},
    close() {},
  };
  walkComposed({ next: null, rest: [root] }, visitor);
  return parts;
}

/**
 * @param {Element} element
 * @param {string} name
 */
function countIn(element, name) {
  const value = unshadowed.getAttribute.call(element, name);
  return value !== null && /^\d{1,9}$/.test(value) ? Number(value) : undefined;
}

/**
 * @param {Element} table
 * @param {Harvesting} harvesting
 */
function tableSheet(table, harvesting) {
  const { request, language, placeOf } = harvesting;
  /** @param {Element} element */
  const counts = (element) => request.hidden || countsAsShown(element);
  const all = table instanceof HTMLTableElement ? Array.from(table.rows) : partsOf(table, TABLE_ROWS);
  const rows = all.filter(counts);
  if (rows.length > request.most) return null;
  let group = 0;
  const records = rows.map((row, at) => {
    const section = row.parentElement;
    if (at > 0 && section !== rows[at - 1].parentElement) group += 1;
    const cells = row instanceof HTMLTableRowElement ? Array.from(row.cells) : partsOf(row, TABLE_CELLS);
    return {
      number: numberOf(row),
      cells: cells.filter(counts).map((cell) => tableCell(cell, harvesting)),
      place: placeOf(row),
      part: section?.localName.match(/^t(head|foot)$/)?.[1],
      group,
      index: countIn(row, "aria-rowindex"),
    };
  });
  return {
    language,
    records,
    hidden_rows: all.length - rows.length,
    stated_rows: countIn(table, "aria-rowcount"),
    is_nesting: table instanceof HTMLTableElement && table.querySelector("table") !== null,
  };
}

/**
 * @param {Element} element
 * @param {Harvesting} harvesting
 */
function tableCell(element, harvesting) {
  const cell = textCell([element], false, harvesting);
  const isBare = !element.hasAttributes();
  if (isBare ? element.localName === "th" : matchesCss(element, COLUMN_HEADERS)) cell.header = true;
  if (harvesting.request.links) {
    const [link] = oneStepFrom(element, { after: " ", css: "a[href]", tests: [] }, harvesting.shadowed);
    cell.link = (link && attributeOf(link, "href")) ?? undefined;
  }
  if (harvesting.request.dates) cell.datetime = datetimeIn(element);
  if (isBare) return cell;
  const isNative = element instanceof HTMLTableCellElement;
  const [down, across] = isNative
    ? [element.rowSpan, element.colSpan]
    : [countIn(element, "aria-rowspan"), countIn(element, "aria-colspan")];
  if (down !== 1) cell.rowspan = down;
  if (across !== 1) cell.colspan = across;
  cell.column = countIn(element, "aria-colindex");
  return cell;
}
