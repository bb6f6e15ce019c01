// Facts about one element or one document, for `get` and its kin.

function documentFacts() {
  return { title: document.title, mime: document.contentType };
}

/**
 * What each secret field holds, now and in its markup, so that the engine can mask it.
 * @returns {{markup: string, values: string[]}[]}
 */
function secretFields() {
  return elementsMatching(["input, textarea, [contenteditable], [role=textbox], body"]).filter(isSecret).map((field) => {
    const written = "defaultValue" in field ? String(field.defaultValue) : heldBy(field);
    return { markup: field.outerHTML, values: [heldBy(field), written] };
  });
}

function documentMarkup() {
  return document.documentElement ? markupOf(document.documentElement, true) : "";
}

/**
 * @param {Element} element
 * @param {boolean} outer
 */
function markupOf(element, outer) {
  const inside = [element, ...everyElement(element), ...everyElement(shadowRootOf(element) ?? new DocumentFragment())];
  const inner = element.getHTML({ shadowRoots: inside.flatMap((host) => shadowRootOf(host) ?? []) });
  if (!outer) return inner;
  // A copy in a document of its own runs no constructor and loads nothing.
  const empty = document.implementation.createHTMLDocument().importNode(element).outerHTML;
  const end = empty.endsWith(`</${element.localName}>`) ? `</${element.localName}>` : "";
  return empty.slice(0, empty.length - end.length) + inner + end;
}

/**
 * @param {Element} element
 * @returns {{value: string | null, secret: boolean}}
 */
function heldValue(element) {
  const field = fieldOf(element);
  const read = () => {
    if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value).join("\n");
    if (field instanceof HTMLInputElement && field.files) return [...field.files].map(({ name }) => name).join("\n");
    if (matchesCss(field, "input, textarea, output, option, progress, meter") && "value" in field) return String(field.value);
    if (field instanceof HTMLElement && field.isContentEditable) return field.innerText;
    return field.getAttribute("aria-valuetext") ?? field.getAttribute("aria-valuenow");
  };
  return { value: read(), secret: isSecret(field) };
}

/** @param {Element} element */
function ownFacts(element) {
  const names = unshadowed.getAttributeNames.call(element);
  return {
    tag: unshadowed.localName.call(element),
    attributes: Object.fromEntries(names.map((name) => [name, unshadowed.getAttribute.call(element, name)])),
    secret: isSecret(fieldOf(element)),
  };
}

/**
 * @param {Element} element
 * @param {string[] | null} names or else all
 * @returns {Record<string, string>} without those that CSS does not know
 */
function computedStyles(element, names) {
  const style = getComputedStyle(element);
  const known = names?.filter((name) => CSS.supports(name, "initial")) ?? [...style];
  return Object.fromEntries(known.map((name) => [name, style.getPropertyValue(name)]));
}

/**
 * Asks this document's own server, with its cookies. It never follows a redirect to another origin.
 * @param {string} url
 * @param {string} accept
 * @param {number} mostBytes
 */
async function fetchSource(url, accept, mostBytes) {
  try {
    const response = await fetch(url, { mode: "same-origin", headers: { accept } });
    let bytes = 0;
    const counted = new TransformStream({
      transform(chunk, stream) {
        if ((bytes += chunk.length) > mostBytes) stream.terminate();
        else stream.enqueue(chunk);
      },
    });
    const text = await new Response(response.body?.pipeThrough(counted)).text();
    const mime = response.headers.get("content-type") ?? "";
    return { url: response.url, status: response.status, mime, text: bytes > mostBytes ? null : text };
  } catch {
    return null;
  }
}

/** The text of a document that is not HTML, which Chrome shows in a `<pre>` beside its own controls. */
function plainDocument() {
  return (document.querySelector("body > pre") ?? document.documentElement).textContent;
}

/**
 * The box around all that an element draws, if it draws anything.
 * @param {Element} element
 * @returns {DOMRect | null}
 */
function shownBox(element) {
  if (!isShown(element)) return null;
  const own = element.getBoundingClientRect();
  if (own.width > 0 && own.height > 0) return own;
  return contentBoxes(element).reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    return new DOMRect(x, y, Math.max(a.right, b.right) - x, Math.max(a.bottom, b.bottom) - y);
  });
}

/**
 * The part of an element's box that no pane hides, nor the edge of its frame.
 * @param {Element} element
 * @returns {Promise<DOMRectReadOnly | void>} nothing where Chrome does not draw the frame
 */
function unclippedBox(element) {
  const rootMargin = window === top ? "10000000px" : "0px";
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([seen]) => resolve(seen.intersectionRect), { root: document, rootMargin });
    observer.observe(element);
    drawn().then(drawn).then(() => resolve(observer.disconnect()));
  });
}

/**
 * Where an `<iframe>` draws its document, and how much it scales it.
 * @param {HTMLElement} owner
 */
function contentPlacement(owner) {
  const { x, y, width, height } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const [across, down] = [width / owner.offsetWidth || 1, height / owner.offsetHeight || 1];
  const [left, top] = [owner.clientLeft + parseFloat(paddingLeft), owner.clientTop + parseFloat(paddingTop)];
  return { x: x + left * across, y: y + top * down, across, down };
}

function windowFacts() {
  return { width: innerWidth, height: innerHeight, ratio: devicePixelRatio };
}

/**
 * Scrolls an element into view, unless all of it is there already.
 * @param {Element} element
 */
function scrollForPicture(element) {
  const before = element.getBoundingClientRect();
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const after = element.getBoundingClientRect();
  // At the nearest edge it could lie under a sticky bar, and one taller than the screen always would.
  if (window === top && after.height > innerHeight) {
    scrollBy({ top: after.top - innerHeight / 2, behavior: "instant" });
  } else if (before.x !== after.x || before.y !== after.y) {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }
}

/**
 * What a pointer at this point would use: the control there, or else the innermost element.
 * @param {Point} point
 */
function numberAt(point) {
  const hit = topmostAt(point);
  return hit && numberOf(lineage(hit).find((element) => matchesCss(element, OPERABLE)) ?? hit);
}

/**
 * The element and those that it is inside, as far as its document or shadow root.
 * @param {Element} element
 */
function pathFacts(element) {
  const path = [];
  for (let at = /** @type {Node | null} */ (element); at instanceof Element; at = unshadowed.parentNode.call(at)) {
    const tag = unshadowed.localName.call(at);
    const siblings = childrenOf(unshadowed.parentNode.call(at) ?? at);
    const alike = siblings.filter((node) => node instanceof Element && unshadowed.localName.call(node) === tag);
    const position = alike.length > 1 ? alike.indexOf(at) + 1 : null;
    path.push({ tag: CSS.escape(tag), id: unshadowed.getAttribute.call(at, "id") ?? "", position });
  }
  return path;
}
