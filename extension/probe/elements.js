// The numbers by which the engine knows this document's elements.

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {WeakRef<Element>[]} */
const numbered = [];

/** @param {Element} element */
function numberOf(element) {
  let number = numbers.get(element);
  if (number === undefined) numbers.set(element, (number = numbered.push(new WeakRef(element))));
  return number;
}

/** @param {number} number */
function elementOf(number) {
  return numbered[number - 1]?.deref();
}

/**
 * The element's shadow root, open or closed.
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
function shadowRootOf(element) {
  if (!(element instanceof HTMLElement)) return null;
  return globalThis.chrome?.dom?.openOrClosedShadowRoot(element) ?? element.shadowRoot;
}

/** @param {Element} element */
function isSecret(element) {
  return element instanceof HTMLInputElement && element.type === "password";
}

/** @param {Element} element */
function markSecret(element) {}
