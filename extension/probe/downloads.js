// Keeps the bytes of downloads that the page makes itself, and reports prompts that it opens.

/** @type {Map<number, {url: string, name: string, blob: Promise<Blob>}>} */
const kept = new Map();
let lastKept = 0;
/** Until then, what the page does is the agent's doing. It lapses even if the engine dies. */
let agentActsUntil = 0;

function stepIn() {
  agentActsUntil = performance.now() + 5000;
}

function standBack() {
  agentActsUntil = 0;
}

/** @param {object} notice */
function notify(notice) {
  Reflect.get(globalThis, "tellEngine")?.(JSON.stringify(notice));
}

/**
 * A fetch that has begun goes on working when the page revokes the URL.
 * @param {string} url
 * @param {string} name
 */
function keep(url, name) {
  const number = ++lastKept;
  const blob = fetch(url).then((response) => response.blob());
  // Whoever asks for it hears of a failure.
  blob.catch(() => {});
  kept.set(number, { url, name, blob });
  AbortSignal.timeout(60_000).addEventListener("abort", () => forgetKept(number));
  return number;
}

// Unlike `click`, this also comes for a link that was never put in the document.
Reflect.get(globalThis, "navigation")?.addEventListener("navigate", (/** @type {any} */ event) => {
  const { destination, downloadRequest } = event;
  const name = downloadRequest?.toWellFormed() ?? null;
  if (/^(blob|data):/.test(destination.url)) {
    const number = keep(destination.url, name ?? "");
    if (name === null || performance.now() > agentActsUntil) return;
    event.preventDefault();
    notify({ kind: "blob", number, name });
  } else if (name !== null && !event.defaultPrevented) {
    notify({ kind: "link", url: destination.url, name });
  }
});

/** @param {string} url */
function keptNumber(url) {
  return [...kept].findLast(([, download]) => download.url === url)?.[0] ?? keep(url, "");
}

/** @param {number} number */
async function keptSize(number) {
  return (await kept.get(number)?.blob)?.size;
}

/**
 * @param {number} number
 * @param {number} start
 * @param {number} end
 * @returns {Promise<string>} base64
 */
async function keptPart(number, start, end) {
  const blob = /** @type {Blob} */ (await kept.get(number)?.blob);
  return base64OfBlob(blob.slice(start, end));
}

/** @param {number} number */
function forgetKept(number) {
  kept.delete(number);
}

/** @param {number} number */
async function giveToBrowser(number) {
  const download = kept.get(number);
  if (!download) return;
  const href = URL.createObjectURL(await download.blob);
  standBack();
  Object.assign(document.createElement("a"), { href, download: download.name }).click();
  URL.revokeObjectURL(href);
}

addEventListener("tabwire:prompt", async (event) => {
  const kind = event instanceof CustomEvent && event.detail;
  if (kind === "geolocation") {
    if ((await navigator.permissions.query({ name: kind })).state === "prompt") notify({ kind });
  } else if ((kind === "print" || kind === "picker") && performance.now() < agentActsUntil) {
    event.preventDefault();
    notify({ kind });
  }
});

addEventListener("beforeprint", (event) => event.isTrusted && notify({ kind: "printDialog" }));
