// Text that style sheets add. Asking every element for it would double the time of a walk, so the
// sheets are asked which elements may have any.

/**
 * @typedef {object} ReadSheet
 * @property {number} count of its rules
 * @property {string[] | null} selectors of the elements that it adds text to; null if unknown
 * @property {InvitingRules} inviting
 */

/** @type {WeakMap<CSSStyleSheet, ReadSheet>} */
const sheetsRead = new WeakMap();
const PSEUDO = /::?(before|after)\b/g;
/** Content that says nothing, such as a clearfix's or an icon font's. */
const SILENT_CONTENT = /^(none|normal|"[\s\ue000-\uf8ff]*")?$/;

/**
 * @param {CSSStyleSheet} sheet
 * @returns {ReadSheet | null}
 */
function readSheet(sheet) {
  try {
    const known = sheetsRead.get(sheet);
    if (known && (known.count < 0 || known.count === sheet.cssRules.length)) return known;
    /** @type {string[] | null} */
    let selectors = [];
    const inviting = { hovered: [], pointed: [], gripped: [] };
    const rules = [...sheet.cssRules];
    for (let rule = rules.pop(); rule; rule = rules.pop()) {
      if (rule instanceof CSSStyleRule) noteInvitation(rule, inviting);
      if (selectors && rule instanceof CSSStyleRule && !SILENT_CONTENT.test(rule.style.content)) {
        if (/&|:host|::part|::slotted/.test(rule.selectorText)) selectors = null;
        else selectors.push(rule.selectorText.replace(PSEUDO, ':where(*)'));
      }
      const inner = rule instanceof CSSImportRule ? rule.styleSheet : rule;
      if (inner && 'cssRules' in inner) for (const child of /** @type {CSSRuleList} */ (inner.cssRules)) rules.push(child);
    }
    const read = { count: sheet.cssRules.length, selectors, inviting };
    sheetsRead.set(sheet, read);
    return read;
  } catch {
    // Another origin's sheet cannot be read, now or later.
    sheetsRead.set(sheet, { count: -1, selectors: null, inviting: { hovered: [], pointed: [], gripped: [] } });
    return null;
  }
}

/**
 * @typedef {object} Decorated
 * @property {Set<Element>} known the elements to which a sheet that can be read may add text
 * @property {Map<string, number> | null} bare if some sheet cannot be read: by tag and class, how
 *   many controls have been found to have none
 */

/** After this many controls of one tag and class have no generated text, the rest are not asked. */
const BARE_SAMPLES = 2;

/**
 * @param {Document | ShadowRoot} scope whose sheets apply
 * @param {Element | ShadowRoot} root
 * @returns {Decorated} the elements from `root` down that may have generated text
 */
function decoratedIn(scope, root) {
  const lists = [...scope.styleSheets, ...scope.adoptedStyleSheets].map((sheet) => readSheet(sheet)?.selectors ?? null);
  const selectors = lists.flatMap((list) => list ?? []);
  const bare = lists.includes(null) ? new Map() : null;
  if (!selectors.length) return { known: new Set(), bare };
  // `:is` forgives a selector that only a style sheet can use.
  const selector = `:is(${selectors.join()})`;
  if (root instanceof ShadowRoot) return { known: new Set(root.querySelectorAll(selector)), bare };
  return { known: new Set(Element.prototype.querySelectorAll.call(root, selector)).add(root), bare };
}

/**
 * Reports an element's `::before`, and keeps its `::after` for when it closes.
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {string} tag
 * @param {OpenElement} opened
 */
function generatedFacts(walk, element, tag, opened) {
  const { styling, decorated } = opened;
  const { known, bare } = decorated;
  const isKnown = known.size > 0 && known.has(element);
  if (!styling || (!isKnown && (!bare || !opened.mayName || styling.isBare))) return;
  const kind = tag + ' ' + unshadowed.getAttribute.call(element, 'class');
  const samples = bare?.get(kind) ?? 0;
  styling.isBare = samples >= BARE_SAMPLES;
  if (!isKnown && styling.isBare) return;
  const before = generatedContent(element, '::before');
  walk.out += before;
  opened.after = generatedContent(element, '::after');
  bare?.set(kind, before || opened.after ? -Infinity : samples + 1);
}

/**
 * @param {Element} element
 * @param {string} pseudo
 * @returns {string} a record holding the CSS value as it is, or nothing
 */
function generatedContent(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (SILENT_CONTENT.test(content) || style.display === 'none' || style.visibility !== 'visible') return '';
  return (style.display === 'inline' ? '+i' : '+k') + verbatim(content) + END;
}
