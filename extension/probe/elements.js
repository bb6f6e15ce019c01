// Element handles, shadow roots and secrets: what the rest of the probe knows about one element.

/** @type {WeakMap<Element, number>} */
const elementNumbers = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const numberedElements = new Map();
let lastElementNumber = 0;
let sweepElementsAt = 4096;

/**
 * The element's number, which is its own for the life of the document. Numbers start at 1.
 * @param {Element} element
 * @returns {number}
 */
function numberOf(element) {
  let number = elementNumbers.get(element);
  if (number === undefined) {
    if (numberedElements.size >= sweepElementsAt) forgetCollectedElements();
    number = ++lastElementNumber;
    elementNumbers.set(element, number);
    numberedElements.set(number, new WeakRef(element));
  }
  return number;
}

/**
 * The element with this number. It may have left the document since.
 * @param {number} number
 * @returns {Element | undefined}
 */
function elementOf(number) {
  return numberedElements.get(number)?.deref();
}

/** @param {number} number */
function isAttached(number) {
  const element = elementOf(number);
  return element !== undefined && unshadowed.isConnected.call(element);
}

/** Runs each time the table doubles, so a page that keeps rebuilding itself costs no more memory. */
function forgetCollectedElements() {
  for (const [number, handle] of numberedElements) {
    if (!handle.deref()) numberedElements.delete(number);
  }
  sweepElementsAt = Math.max(4096, numberedElements.size * 2);
}

/** Absent in a world made over DevTools, where closed roots stay closed. */
const openOrClosedRoot = /** @type {{chrome?: {dom?: {openOrClosedShadowRoot(host: Element): ShadowRoot | null}}}} */ (
  /** @type {unknown} */ (globalThis)
).chrome?.dom?.openOrClosedShadowRoot;

/** The built-in elements that `attachShadow` accepts. */
const SHADOW_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

/**
 * The element's shadow root, open or closed.
 * @param {Element} element
 * @param {string} [tag] its local name, if the caller has it already
 * @returns {ShadowRoot | null}
 */
function shadowRootOf(element, tag = unshadowed.localName.call(element)) {
  if (!SHADOW_HOSTS.has(tag) && !tag.includes('-')) return null;
  if (!openOrClosedRoot || !(element instanceof HTMLElement)) return element.shadowRoot;
  return openOrClosedRoot(element);
}

/**
 * A form's fields shadow its properties by name, so `form.firstChild` may be an input. These come
 * from the prototypes, and calling them is also quicker than a look-up on many kinds of element.
 */
const unshadowed = (() => {
  /** @type {<T, K extends keyof T>(prototype: T, name: K) => (this: T) => T[K]} */
  const getter = (prototype, name) => /** @type {() => never} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
  const [node, element] = [Node.prototype, Element.prototype];
  return {
    firstChild: getter(node, 'firstChild'),
    nextSibling: getter(node, 'nextSibling'),
    parentNode: getter(node, 'parentNode'),
    nodeType: getter(node, 'nodeType'),
    isConnected: getter(node, 'isConnected'),
    textContent: getter(node, 'textContent'),
    firstElementChild: getter(element, 'firstElementChild'),
    shadowRoot: getter(element, 'shadowRoot'),
    localName: getter(element, 'localName'),
    scrollTop: getter(element, 'scrollTop'),
    scrollLeft: getter(element, 'scrollLeft'),
    scrollHeight: getter(element, 'scrollHeight'),
    scrollWidth: getter(element, 'scrollWidth'),
    clientHeight: getter(element, 'clientHeight'),
    clientWidth: getter(element, 'clientWidth'),
    getRootNode: node.getRootNode,
    getAttribute: element.getAttribute,
    getAttributeNames: element.getAttributeNames,
    getAnimations: element.getAnimations,
    getBoundingClientRect: element.getBoundingClientRect,
    getClientRects: element.getClientRects,
    checkVisibility: element.checkVisibility,
  };
})();

/**
 * Fields that were given a secret, or were once passwords: "Show password" is for the user alone.
 * @type {WeakSet<Node>}
 */
const knownSecrets = new WeakSet();
new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (oldValue?.toLowerCase() === 'password') knownSecrets.add(target);
  }
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

const SECRET_PURPOSE = /password|one-time-code|cc-number|cc-csc/i;
const SECRET_NAME = /passw(or)?d|passcode|passphrase|card.?num|(^|[^a-z])(pwd|cvv2?|cvc|t?otp)([^a-z]|$)/i;
const TYPES_THAT_HOLD_SECRETS = new Set(['text', 'tel', 'number', 'textarea']);

/**
 * Whether the field holds a password, a card number or a one-time code.
 * @param {Element} element
 * @returns {boolean}
 */
function isSecret(element) {
  if (knownSecrets.has(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (element.type === 'password') return Boolean(knownSecrets.add(element));
  return (
    TYPES_THAT_HOLD_SECRETS.has(element.type) &&
    (SECRET_PURPOSE.test(element.getAttribute('autocomplete') ?? '') ||
      SECRET_NAME.test(`${element.name} ${element.id}`) ||
      /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')))
  );
}

/**
 * Keeps a field masked from now on.
 * @param {Element} element
 */
function markSecret(element) {
  knownSecrets.add(element);
}
