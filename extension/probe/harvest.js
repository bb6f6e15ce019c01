// The texts of a page's rows, for `extract`. Types, spans and repeats are worked out in Rust.

/** @typedef {{steps: SelectorStep[][], attribute: string | null, every: boolean, dated: boolean}} FieldSource */
/** @typedef {{css: SelectorStep[][]} | {numbers: number[]} | null} Among null is the whole document. */
/**
 * @typedef {object} HarvestRequest
 * @property {Among} among
 * @property {FieldSource[] | null} fields null to read tables.
 * @property {boolean} links
 * @property {boolean} dates
 * @property {boolean} hidden
 * @property {boolean} conventions
 * @property {boolean} secrets
 * @property {string | null} language
 * @property {number | null} pane
 * @property {number} most
 */
/**
 * @typedef {object} Harvesting
 * @property {HarvestRequest} request
 * @property {Set<Element>} shadowed Each element that has a shadow root in it or under it.
 * @property {string} language The document's.
 * @property {Set<string> | null} otherLanguages null if no cell's language need be looked up.
 * @property {(row: Element) => RowPlace | undefined} placeOf
 */
/**
 * @typedef {{
 *   t: string[], language?: string, hidden?: boolean, secret?: number[],
 *   header?: boolean, rowspan?: number, colspan?: number, column?: number, link?: string, datetime?: string,
 * }} HarvestedCell
 */

/** These are never drawn, so to be asked for one is not to be misled by something hidden. */
const NEVER_DRAWN = "head, meta, link, title, script, source, option, area, input[type=hidden]";
const ADDRESS_ATTRIBUTE = /^(data-)?(href|src|action|poster|cite)$/i;

/**
 * @param {HarvestRequest} request
 * @returns {string} JSON, which is written in one step, since there may be megabytes of it.
 */
function harvest(request) {
  const { among, fields } = request;
  const selectors = [among && "css" in among ? among.css : [], ...(fields ?? []).map(({ steps }) => steps)];
  const malformed = selectors.findIndex(isMalformed);
  if (malformed >= 0) return JSON.stringify({ malformed });

  const elements = everyElement();
  const language = (request.language ?? documentLanguage()).toWellFormed();
  const shadowed = aroundShadowRoots(elements);
  const mayVary = () => shadowed.size > 0 || document.querySelector(":root [lang]") !== null;
  const variesInLanguage = request.conventions && request.language === null && mayVary();
  /** @type {Harvesting} */
  const harvesting = {
    request,
    shadowed,
    language,
    otherLanguages: variesInLanguage ? new Set() : null,
    placeOf: rowPlacer(request.pane),
  };
  const chosen = elementsAmong(among, elements);
  const sheets = fields
    ? [rowSheet(chosen, fields, harvesting)]
    : tablesAmong(chosen).map((table) => tableSheet(table, harvesting));
  if (sheets.includes(null)) return JSON.stringify({ too_many: true });
  const languages = request.conventions ? [...new Set([language, ...(harvesting.otherLanguages ?? []), "en"])] : [];
  return JSON.stringify({
    sheets,
    languages: languages.flatMap(conventionsOf),
    secrets: request.secrets ? secretFields().map(wellFormedSecret) : [],
    pane: request.pane === null ? null : paneFacts(request.pane),
  });
}

/** @param {{markup: string, values: string[]}} secret */
function wellFormedSecret({ markup, values }) {
  return { markup: markup.toWellFormed(), values: values.map((value) => value.toWellFormed()) };
}

/** @param {SelectorStep[][]} selectors */
function isMalformed(selectors) {
  try {
    checkSelectors(selectors);
    return false;
  } catch {
    return true;
  }
}

/**
 * @param {Among} among
 * @param {Element[]} elements
 */
function elementsAmong(among, elements) {
  if (!among) return elements.slice(0, 1);
  return "css" in among ? bySelectors(among.css, elements) : among.numbers.flatMap((number) => elementOf(number) ?? []);
}

/**
 * Everywhere else the browser's own search will do, which is many times quicker.
 * @param {Element[]} elements
 */
function aroundShadowRoots(elements) {
  /** @type {Set<Element>} */
  const around = new Set();
  for (const element of elements) {
    const parent = unshadowed.parentNode.call(element);
    if (!(parent instanceof ShadowRoot)) continue;
    for (let at = /** @type {Node | null} */ (parent.host); at; at = holderOf(at)) {
      if (!(at instanceof Element)) continue;
      if (around.has(at)) break;
      around.add(at);
    }
  }
  return around;
}

/**
 * @param {Element[]} matches
 * @param {FieldSource[]} fields
 * @param {Harvesting} harvesting
 */
function rowSheet(matches, fields, harvesting) {
  const { request, language, placeOf } = harvesting;
  const rows = request.hidden || !request.among ? matches : matches.filter(countsAsShown);
  if (rows.length > request.most) return null;
  const records = [];
  for (const row of rows) {
    const place = placeOf(row);
    if (place?.isFarAbove) continue;
    const cells = fields.map((field) => fieldCell(row, field, harvesting));
    records.push({ number: numberOf(row), cells, place });
  }
  return { language, records, hidden_rows: matches.length - rows.length };
}

/** @param {Element} element */
function countsAsShown(element) {
  if (unshadowed.checkVisibility.call(element, { visibilityProperty: true })) return true;
  return matchesCss(element, NEVER_DRAWN) || (getComputedStyle(element).display === "contents" && isShown(element));
}

/**
 * @param {Element} row
 * @param {FieldSource} field
 * @param {Harvesting} harvesting
 * @returns {HarvestedCell}
 */
function fieldCell(row, { steps, attribute, every, dated }, harvesting) {
  /** @param {Element} element */
  const isWanted = (element) => attribute === null || attribute === "value" || unshadowed.getAttribute.call(element, attribute) !== null;
  const first = every ? null : plainFirst(row, steps, harvesting.shadowed);
  let chosen;
  if (first && isWanted(first) && countsAsShown(first)) {
    chosen = [first];
  } else {
    const matches = fromElement(row, steps, harvesting.shadowed).filter(isWanted);
    chosen = matches.filter(countsAsShown);
    // An attribute is not drawn in any case, so a hidden element's is as good.
    const takesHidden = attribute !== null || harvesting.request.hidden;
    if (takesHidden && (every || chosen.length === 0)) chosen = matches;
    if (chosen.length === 0) return { t: [], hidden: matches.length > 0 || undefined };
    if (!every) chosen.length = 1;
  }
  if (attribute === null) return textCell(chosen, dated, harvesting);
  /** @type {HarvestedCell} */
  const cell = { t: [] };
  for (const element of chosen) {
    const value = attributeOf(element, attribute);
    if (value === null) continue;
    if (isSecret(element)) (cell.secret ??= []).push(cell.t.length);
    cell.t.push(value);
  }
  return withLanguage(cell, chosen[0], harvesting);
}

/**
 * The first match, where the browser can find it alone. Most fields need no more.
 * @param {Element} row
 * @param {SelectorStep[][]} selectors
 * @param {Set<Element>} shadowed
 */
function plainFirst(row, selectors, shadowed) {
  const step = selectors.length === 1 && selectors[0].length === 1 ? selectors[0][0] : null;
  const isPlain = step?.after === " " && step.tests.length === 0 && !shadowed.has(row);
  return isPlain ? Element.prototype.querySelector.call(row, step.css) : null;
}

/**
 * What the selectors reach from `start`, through shadow roots.
 * @param {Element} start
 * @param {SelectorStep[][]} selectors
 * @param {Set<Element>} shadowed
 */
function fromElement(start, selectors, shadowed) {
  const found = selectors.map((steps) => {
    let reached = [start];
    for (const step of steps) {
      const from = reached.map((element) => oneStepFrom(element, step, shadowed));
      reached = from.length === 1 ? from[0] : [...new Set(from.flat())];
      for (const test of step.tests) reached = reached.filter((element) => passesTest(element, test));
    }
    return reached;
  });
  return found.length === 1 ? found[0] : [...new Set(found.flat())];
}

/**
 * @param {Element} start
 * @param {SelectorStep} step
 * @param {Set<Element>} shadowed
 * @returns {Element[]}
 */
function oneStepFrom(start, { after, css }, shadowed) {
  if (after === " " && !shadowed.has(start)) return Array.from(Element.prototype.querySelectorAll.call(start, css));
  /** @type {Element[]} */
  let near = [];
  if ("+~".includes(after)) {
    /** @type {(element: Element) => Element | null} */
    const next = (element) => Reflect.get(Element.prototype, "nextElementSibling", element);
    for (let at = next(start); at; at = after === "~" ? next(at) : null) near.push(at);
  } else {
    const parents = [(shadowed.has(start) && shadowRootOf(start)) || [], start].flat();
    near = parents.flatMap((parent) => (after === ">" ? childElementsOf(parent) : everyElement(parent)));
  }
  return near.filter((element) => matchesCss(element, css));
}

/** @param {Node} parent */
function childElementsOf(parent) {
  return childrenOf(parent).filter((node) => node instanceof Element);
}

/**
 * An address is made absolute, and `value` is what a field holds now.
 * @param {Element} element
 * @param {string} name
 * @returns {string | null}
 */
function attributeOf(element, name) {
  if (name === "value" && matchesCss(element, "input, textarea, select")) {
    return heldValue(element).value?.toWellFormed() ?? null;
  }
  const value = unshadowed.getAttribute.call(element, name);
  if (value === null || !ADDRESS_ATTRIBUTE.test(name)) return value?.toWellFormed() ?? null;
  // Only the element itself encodes a query as its document does.
  if (name === "href" && element instanceof HTMLAnchorElement) return element.href;
  return (value && URL.parse(value, document.baseURI)?.href) ?? value.toWellFormed();
}

/**
 * @param {Element[]} elements
 * @param {boolean} dated
 * @param {Harvesting} harvesting
 */
function textCell(elements, dated, harvesting) {
  /** @type {HarvestedCell} */
  const cell = { t: [] };
  for (const element of elements) {
    let text = (dated && datetimeIn(element)) || cellText(element, harvesting);
    let source = element;
    // With no words of its own, a cell shows what its field holds, or what its picture stands for.
    if (!text && (unshadowed.firstElementChild.call(element) || harvesting.shadowed.has(element) || matchesCss(element, "input, textarea, img"))) {
      source = fieldOf(element);
      text = wordlessText(element, source, harvesting.request.hidden);
    }
    if (isSecret(source)) (cell.secret ??= []).push(cell.t.length);
    cell.t.push(text.toWellFormed());
  }
  return withLanguage(cell, elements[0], harvesting);
}

/** @param {Element} element */
function datetimeIn(element) {
  const own = unshadowed.getAttribute.call(element, "datetime");
  const inner = () => unshadowed.firstElementChild.call(element) && onlyIn(element, "time[datetime]");
  return (own ?? inner()?.getAttribute("datetime"))?.toWellFormed() || undefined;
}

/**
 * @param {Element} element
 * @param {string} css
 */
function onlyIn(element, css) {
  const found = Element.prototype.querySelectorAll.call(element, css);
  return found.length === 1 ? found[0] : null;
}

/**
 * @param {Element} element
 * @param {Element} field
 * @param {boolean} evenIfHidden
 */
function wordlessText(element, field, evenIfHidden) {
  const isUsable = field === element || evenIfHidden || unshadowed.checkVisibility.call(field);
  if (isUsable && field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) return String(field.checked);
  const picture = element instanceof HTMLImageElement ? element : onlyIn(element, "img");
  return (isUsable ? heldValue(field).value : null) ?? picture?.getAttribute("alt") ?? "";
}

/**
 * @param {Element} element
 * @param {Harvesting} harvesting
 */
function cellText(element, { shadowed, request }) {
  if (element instanceof HTMLTextAreaElement) return "";
  // Most cells are a few words, perhaps in one link, and need no look at their styles.
  let inner = element;
  for (;;) {
    if (shadowed.has(inner) || inner instanceof HTMLSlotElement) break;
    const only = unshadowed.firstChild.call(inner);
    if (!only || unshadowed.nextSibling.call(only)) break;
    if (only instanceof Text && !/\s\s|[\t\n]/.test(only.data)) return only.data.trim();
    if (!(only instanceof HTMLAnchorElement) || !only.checkVisibility({ visibilityProperty: true })) break;
    inner = only;
  }
  if (matchesCss(element, NEVER_DRAWN)) return (unshadowed.textContent.call(element) ?? "").trim();
  if (request.hidden && !countsAsShown(element)) return undrawnText(element);
  const pieces = renderedText(element, false).filter((piece) => typeof piece === "string");
  return pieces.join("").trim();
}

/** @param {Element} root */
function undrawnText(root) {
  let text = "";
  /** @type {Visitor<Level & {element: Element}>} */
  const visitor = {
    open: (element) =>
      matchesCss(element, "script, style, noscript, textarea") ? null : descend(visitor, { next: null, rest: null, element }, element),
    text: (data) => void (text += data),
    close: ({ element }) => void (text += isInline(getComputedStyle(element).display) ? "" : " "),
  };
  walkComposed({ next: null, rest: [root], element: root }, visitor);
  return text.replace(/\s+/g, " ").trim();
}

/**
 * @param {HarvestedCell} cell
 * @param {Element} element
 * @param {Harvesting} harvesting
 */
function withLanguage(cell, element, { language, otherLanguages }) {
  if (!otherLanguages) return cell;
  const own = languageOf(element) ?? language;
  if (own !== language) otherLanguages.add((cell.language = own));
  return cell;
}
