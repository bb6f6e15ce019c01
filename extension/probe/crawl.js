// What a crawl asks of every page: whether it has come to rest, its links, and whether it wants a login.

/** Whether the page's scripts have been seen to put work off until later. */
let defersWork = /** @type {boolean | undefined} */ (undefined);

/** How long a page must stay the same if it has fetched data or set timers, and if it has only loaded scripts. */
const [BUSY_QUIET, SCRIPTED_QUIET] = [100, 25];

/** 0 if nothing can be under way. */
function quietNeeded() {
  if (document.scripts.length === 0) return 0;
  // Timers and frame callbacks are numbered from one in each document, across its worlds.
  // A top document has had one callback of ours, to time its paint holding.
  defersWork ??= latestTimer() > 1 || latestFrameCallback() > (window === top ? 2 : 1);
  const requests = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  if (defersWork || requests.some(({ initiatorType }) => /fetch|xmlhttp/.test(initiatorType))) return BUSY_QUIET;
  return document.querySelector("script[src], script[type=module]") ? SCRIPTED_QUIET : 0;
}

/**
 * Waits until the page has stayed the same for a while, but no longer than `most` ms.
 * @param {number | null} settle How long a while, unless the page's scripts are to decide.
 * @param {number} most
 * @returns {Promise<boolean>} whether it was waited for
 */
async function comesToRest(settle, most) {
  const quiet = settle ?? quietNeeded();
  if (quiet === 0) return false;
  const until = performance.now() + most + quiet;
  await drawn();
  while (!(await staysStill(null, quiet)) && performance.now() < until);
  return true;
}

function latestFrameCallback() {
  const callback = requestAnimationFrame(() => {});
  cancelAnimationFrame(callback);
  return callback;
}

/** The attributes by which libraries make a link do something other than lead to a page. */
const LINK_MARKERS = /^(download|(data-)?((turbo-)?(method|confirm)|hx-(delete|post|put|patch|confirm))|onclick)$/;

/** @param {HTMLAnchorElement | HTMLAreaElement} link */
function linkFacts(link) {
  const text = link.textContent?.trim() ?? "";
  const labels = [text, link.ariaLabel, link.title];
  // An icon has only its picture's name, and its classes, to say what it does.
  for (const part of /\p{L}/u.test(text) ? [] : [link, ...link.querySelectorAll("*")].slice(0, 5)) {
    labels.push(...["alt", "aria-label", "class", "id"].map((name) => part.getAttribute(name)));
  }
  const markers = link.getAttributeNames().filter((name) => LINK_MARKERS.test(name));
  return {
    url: link.href,
    labels: labels.flatMap((label) => (label ? [label.replace(/\s+/g, " ").slice(0, 200)] : [])),
    markers: markers.map((name) => `${name}=${link.getAttribute(name)?.slice(0, 200)}`),
  };
}

/**
 * What the page is like once it has come to rest, and whether that had to be waited for.
 * @param {Parameters<typeof comesToRest>} rest
 */
async function overview(...rest) {
  const wasWaitedFor = await comesToRest(...rest);
  const links = [];
  let [asksForPassword, asksForName] = [false, false];
  for (const element of everyElement()) {
    if (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement) {
      if (/^https?:$/.test(element.protocol)) links.push(linkFacts(element));
    } else if (element instanceof HTMLInputElement && element.checkVisibility()) {
      // Many a public page has a small form for signing in at its edge.
      if (element.closest("header, nav, aside, footer, [role=banner], [role=navigation]")) continue;
      asksForPassword ||= element.type === "password" && !/new-password/.test(element.autocomplete);
      asksForName ||= element.type === "email" || /username/.test(element.autocomplete);
    }
  }
  const heading = document.querySelector("h1, h2")?.textContent?.slice(0, 200) ?? "";
  // Only a page that may be a login's, or may not have been drawn yet, is worth a layout.
  const textLength = asksForPassword || asksForName || wasWaitedFor ? (document.body?.innerText.length ?? 0) : null;
  return [{ title: document.title.slice(0, 1000), heading, textLength, asksForPassword, asksForName, links }, wasWaitedFor];
}

/**
 * In the page that holds a crawl's frame: sends that frame on.
 * @param {string} url
 */
function loadInFrame(url) {
  frames[0].location.replace(url);
}

/** To touch the frame from this world is what gives its document such a world too. */
function lendProbe() {
  Reflect.set(frames[0], "probeSource", Reflect.get(globalThis, "probeSource"));
}
