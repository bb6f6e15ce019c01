/**
 * Runs in the page's own world, on the value that the agent's script gave.
 * @this {unknown}
 * @returns {string}
 */
function serialize() {
  /** @type {unknown[]} */
  const path = [];
  /**
   * @this {Record<string, unknown>}
   * @param {string} key
   * @param {unknown} value
   */
  function plain(key, value) {
    if (typeof value === "string") return value.toWellFormed();
    if (typeof value === "bigint" || typeof value === "function") return String(value);
    if (typeof value !== "object" || value === null) return value;
    path.length = path.indexOf(this) + 1;
    if (path.includes(value)) return "[circular]";
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    const isList = value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection;
    const shown = isList ? [...value] : value instanceof Map ? Object.fromEntries(value) : value;
    path.push(value, shown);
    return shown;
  }
  return JSON.stringify(this, plain);
}
