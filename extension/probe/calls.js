// How the engine calls the probe.

/** @type {number | undefined} */
let documentId;

/**
 * Names this document, unless it has a name from an earlier attachment.
 * @param {number} proposed
 * @param {boolean} injected Whether this is the extension's own world.
 * @returns {number | null} null in a world left behind by a reload of the extension.
 */
function adoptDocument(proposed, injected) {
  if (injected && !globalThis.chrome?.runtime?.id) return null;
  reportPresses();
  return (documentId ??= proposed);
}

/**
 * Calls `action` with JSON arguments, and gives its result as JSON.
 * @param {(...args: any[]) => unknown} action
 * @param {string} json
 */
async function answer(action, json) {
  const result = await action(...JSON.parse(json));
  // JSON would escape a lone surrogate, and Rust refuses those.
  return JSON.stringify(result ?? null, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

/**
 * As `answer`, for a result that is already one string.
 * @param {(...args: any[]) => string | Promise<string>} action
 * @param {string} json
 */
function answerText(action, json) {
  return action(...JSON.parse(json));
}

/**
 * As `answer`, with an element as the first argument.
 * @param {(element: Element, ...args: any[]) => unknown} action
 * @param {string} json
 * @param {number} number
 * @returns {Promise<string> | undefined} undefined once the element has left the page.
 */
function answerOn(action, json, number) {
  const element = elementOf(number);
  return element?.isConnected ? answer((...args) => action(element, ...args), json) : undefined;
}
