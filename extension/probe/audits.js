// Drives axe-core and web-vitals, once the engine has loaded them into this world.

/** @type {Map<string, any>} */
const libraries = new Map();
/** @type {Map<string, { name: string, value: number, rating: string }>} */
const latestVitals = new Map();

/** @param {string} name */
function hasLibrary(name) {
  return libraries.has(name);
}

/** @param {string} name The package whose script has just run. */
function noteLibrary(name) {
  const { axe, webVitals } = /** @type {any} */ (globalThis);
  libraries.set(name, name === "axe-core" ? axe : webVitals);
  // Its frames' parts are joined by the engine, so it need answer no page's messages.
  if (name === "axe-core") return void axe.configure({ allowedOrigins: [] });
  for (const metric of ["LCP", "CLS", "INP", "FCP", "TTFB"]) {
    const keep = (/** @type {any} */ { value, rating }) => latestVitals.set(metric, { name: metric, value, rating });
    webVitals[`on${metric}`](keep, { reportAllChanges: true });
  }
}

async function vitalsSoFar() {
  // The library hears of earlier entries a few tasks later, and reports some when the page is idle.
  for (let turn = 0; turn < 3; turn++) {
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 300 }));
  }
  return [...latestVitals.values()];
}

/** @param {string[]} tags */
function axeOptions(tags) {
  return { preload: false, ...(tags.length ? { runOnly: { type: "tag", values: tags } } : {}) };
}

/** @param {string[]} tags */
function unknownAxeTag(tags) {
  return tags.find((tag) => !libraries.get("axe-core").getRules([tag]).length);
}

/** @param {string | string[]} selector As axe writes one. */
function auditedNumber(selector) {
  const element = libraries.get("axe-core").utils.shadowSelect(selector);
  return element && numberOf(element);
}

/**
 * @param {number | object | null} scope An element's number, or the context that the parent frame gave.
 * @param {string[]} tags
 */
async function auditPart(scope, tags) {
  const [axe, options] = [libraries.get("axe-core"), axeOptions(tags)];
  const context = typeof scope === "number" ? elementOf(scope) : (scope ?? document);
  const frames = axe.utils
    .getFrameContexts(context, options)
    .map((/** @type {any} */ inner) => [auditedNumber(inner.frameSelector), inner.frameContext]);
  return { results: JSON.stringify(await axe.runPartial(context, options)), frames };
}

/**
 * @param {(string | null)[]} parts
 * @param {string[]} tags
 * @param {number} limit
 */
async function mergeAudit(parts, tags, limit) {
  const parsed = parts.map((part) => part && JSON.parse(part));
  /** @type {Record<string, { id: string, impact: string | null, help: string, nodes: any[] }[]>} */
  const { violations, incomplete, passes } = await libraries.get("axe-core").finishRun(parsed, axeOptions(tags));
  return {
    violations: violations.map(({ id, impact, help, nodes }) => ({
      rule: id,
      impact: impact ?? "unrated",
      help,
      count: nodes.length,
      nodes: nodes.slice(0, limit).map((node) => [node.target, [...node.none, ...node.all, ...node.any][0]?.message ?? ""]),
    })),
    incomplete: incomplete.map((rule) => rule.id),
    passed: passes.length,
  };
}
