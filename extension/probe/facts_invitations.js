// Signs that an element with no role is there to be clicked or dragged. Some are not in its
// computed style, so they are taken from the rules of style sheets.

/**
 * Selectors without their `:hover`, by what their rules do.
 * @typedef {object} InvitingRules
 * @property {string[]} hovered give a pointer under the mouse
 * @property {string[]} pointed give a pointer, which an element could otherwise have inherited
 * @property {string[]} gripped keep touches from scrolling, as a drag handle must
 */

/** Items that were added after a list was made sortable have no mark of their own. */
const SORTABLE_ITEMS = ':is(ul, ol)[class*=sortable i] > li, ';

/** @typedef {{hovered: Set<Element>, gripped: Set<Element>, pointed: string}} Invitations */

/**
 * @param {CSSStyleRule} rule
 * @param {InvitingRules} rules
 */
function noteInvitation(rule, rules) {
  const { cursor, touchAction } = rule.style;
  if (cursor !== 'pointer' && touchAction !== 'none') return;
  const selector = rule.selectorText;
  // A nested rule's selector means nothing alone, and one for everything singles out nothing.
  if (/&|\*(?!=)/.test(selector)) return;
  const unhovered = selector.replaceAll(':hover', ':where(*)');
  (touchAction === 'none' ? rules.gripped : rules.pointed).push(unhovered);
  if (cursor === 'pointer' && unhovered !== selector) rules.hovered.push(unhovered);
}

/**
 * @param {Document | ShadowRoot} scope whose sheets apply
 * @param {Element} root
 * @returns {Invitations} for the elements from `root` down
 */
function invitationsIn(scope, root) {
  const sheets = [...scope.styleSheets, ...scope.adoptedStyleSheets].map(readSheet);
  const selectors = (/** @type {keyof InvitingRules} */ kind) => sheets.flatMap((sheet) => sheet?.inviting[kind] ?? []).join();
  const matching = (/** @type {string} */ list) => {
    const { querySelectorAll, matches } = Element.prototype;
    const found = new Set(list ? querySelectorAll.call(root, `:is(${list})`) : []);
    return list && matches.call(root, `:is(${list})`) ? found.add(root) : found;
  };
  return { hovered: matching(selectors('hovered')), gripped: matching(SORTABLE_ITEMS + selectors('gripped')), pointed: `:is(${selectors('pointed')})` };
}

/**
 * For an element that is not inside a link or a button.
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {string} tag
 * @param {string[]} attributes
 * @param {OpenElement} opened
 * @param {OpenElement} parent
 * @returns {string} flags
 */
function invitationFacts(walk, element, tag, attributes, opened, parent) {
  const { styling } = opened;
  if (!styling || !walk.invitations || tag === 'button') return '';
  if (tag === 'a') {
    if (attributes.includes('href')) return '';
    if (attributes.includes('title')) walk.out += '=title ' + verbatim(element.getAttribute('title') ?? '') + END;
    return !parent.pointer && styling.style.cursor === 'pointer' ? 'p' : '';
  }
  const { hovered, gripped, pointed } = walk.invitations;
  const isUnderHovered = parent.pointer && !parent.styling?.pointer;
  const isHovered = hovered.size > 0 && hovered.has(element);
  opened.pointer = styling.pointer || isUnderHovered || isHovered;
  const isEmpty = () => tag === 'svg' || !unshadowed.firstChild.call(element);
  if (styling.grips ? !parent.styling?.grips : gripped.size > 0 && gripped.has(element) && !isEmpty()) return 'g';
  if (!opened.pointer) return '';
  if (!parent.pointer || isHovered) return 'p';
  return isEmpty() && Element.prototype.matches.call(element, pointed) ? 'j' : '';
}
