// The page as it is drawn, through shadow roots and slots: as text, or as plain HTML.

/**
 * Text, and between it the number of each `<iframe>`, whose content the engine puts there.
 * @typedef {(string | number)[]} Pieces
 */

/**
 * Visits the tree that is drawn, without recursion, since a page may nest without limit.
 * @param {Element} root
 * @param {{enter(element: Element): boolean, text(data: string): void, leave(element: Element): void}} visitor
 *   `enter` says whether to go in; `leave` follows only if it did.
 */
function walkComposed(root, visitor) {
  /** @type {(Node | {left: Element})[]} */
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next instanceof Text) visitor.text(next.data);
    else if (!(next instanceof Node)) visitor.leave(next.left);
    else if (next instanceof Element && visitor.enter(next)) {
      pending.push({ left: next });
      const slotted = next instanceof HTMLSlotElement ? next.assignedNodes() : [];
      const children = slotted.length > 0 ? slotted : childrenOf(shadowRootOf(next) ?? next);
      for (const child of children.reverse()) pending.push(child);
    }
  }
}

/** Elements whose children are fallbacks, or are drawn by the element itself. */
const OPAQUE_TAGS = new Set("audio canvas frame iframe input meter progress select textarea video".split(" "));

/**
 * As `walkComposed`, over what can be seen, with each element's style.
 * @param {Element} root
 * @param {boolean} skipEditing whether to leave out text that is being edited
 * @param {{
 *   enter(element: Element, style: CSSStyleDeclaration): string,
 *   text(data: string, keepsSpace: boolean): void,
 *   leave(closing: string): void,
 *   frame(number: number): void,
 * }} writer `leave` is given what `enter` returned.
 */
function walkRendered(root, skipEditing, writer) {
  /** @type {{closing: string, showsText: boolean, keepsSpace: boolean}[]} */
  const open = [];
  walkComposed(root, {
    enter(element) {
      const style = getComputedStyle(element);
      const tag = unshadowed.localName.call(element);
      const isDrawn = unshadowed.checkVisibility.call(element) || style.display === "contents";
      if (!isDrawn || (skipEditing && matchesCss(element, ":read-write"))) return false;
      const isVisible = style.visibility === "visible";
      const closing = writer.enter(element, style);
      if (OPAQUE_TAGS.has(tag) || knownSecrets.has(element)) {
        if (isVisible && tag.endsWith("frame")) writer.frame(numberOf(element));
        else if (isVisible) writer.text(faceOf(element), false);
        writer.leave(closing);
        return false;
      }
      const isFolded = style.contentVisibility === "hidden" || (tag === "details" && !element.hasAttribute("open"));
      const keepsSpace = style.getPropertyValue("white-space-collapse") !== "collapse";
      open.push({ closing, showsText: isVisible && !isFolded, keepsSpace });
      return true;
    },
    text(data) {
      const { showsText, keepsSpace } = open[open.length - 1];
      if (showsText) writer.text(data, keepsSpace);
    },
    leave: () => writer.leave(open.pop()?.closing ?? ""),
  });
}

/**
 * The words on a button or a closed list. What a field holds is not the page's text.
 * @param {Element} element
 */
function faceOf(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  return element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type) ? element.value : "";
}

/** @param {string} display */
function isInline(display) {
  return /^(inline|contents|ruby)/.test(display);
}

/** @param {boolean} skipEditing */
function documentText(skipEditing) {
  return document.documentElement ? renderedText(document.documentElement, skipEditing) : [];
}

/**
 * Like `innerText`, which stops at shadow roots.
 * @param {Element} root
 * @param {boolean} skipEditing
 * @returns {Pieces}
 */
function renderedText(root, skipEditing) {
  const GAPS = ["", " ", "\t", "\n", "\n\n"];
  /** @type {Pieces} */
  const pieces = [];
  let text = "";
  // The widest gap asked for since the last word. None is written at the start of a line.
  let gap = "";
  let last = "\n";
  /** @param {string} wanted */
  const widen = (wanted) => {
    if (GAPS.indexOf(wanted) > GAPS.indexOf(gap)) gap = wanted;
  };
  /** @param {string} words */
  const write = (words) => {
    if (!words) return;
    text += (last === "\n" ? "" : gap) + words;
    [gap, last] = ["", words.slice(-1)];
  };
  walkRendered(root, skipEditing, {
    enter(element, { display }) {
      if (element.localName === "br") write("\n");
      if (display === "table-cell") {
        // An empty cell keeps its column.
        if (element.previousElementSibling) {
          if (gap === " ") gap = "";
          write("\t");
        }
        return "";
      }
      const own = element.localName === "p" ? "\n\n" : !isInline(display) ? "\n" : display.startsWith("inline-") ? " " : "";
      widen(own);
      return own;
    },
    text(data, keepsSpace) {
      if (keepsSpace) return write(data);
      const words = data.replace(/[ \t\n\r\f]+/g, " ");
      if (words.startsWith(" ") && last !== "\t") widen(" ");
      write(words.replace(/^ | $/g, ""));
      if (words.length > 1 && words.endsWith(" ")) widen(" ");
    },
    leave: widen,
    frame(frame) {
      pieces.push(text, frame);
      [text, gap, last] = ["", "", "\n"];
    },
  });
  return [...pieces, text];
}

/** The tags that say something about a text. Any other block is written as a div. */
const MEANINGFUL_TAGS = new Set(
  `a article aside b blockquote br caption code dd del dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i
   img li main nav ol p pre s section strong table tbody td tfoot th thead tr ul`.split(/\s+/),
);
/** Deeper elements give only their text, so that no converter need recurse further. */
const DEEPEST_TAG = 150;

/**
 * What is drawn, as HTML with no scripts, styles, fields or shadow roots.
 * @returns {Pieces}
 */
function renderedHtml() {
  /** @param {string} text */
  const escaped = (text) => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  /** @type {Pieces} */
  const pieces = [];
  let html = "";
  let [depth, preDepth] = [0, 0];
  walkRendered(document.documentElement, false, {
    enter(element, { display, visibility }) {
      const { localName } = element;
      const isKnown = MEANINGFUL_TAGS.has(localName) && (localName !== "img" || visibility === "visible");
      const tag = isKnown ? localName : "div";
      // Words in boxes of their own are apart, whatever their tag.
      const edge = /^(inline|contents|ruby)$/.test(display) || preDepth ? "" : " ";
      // In a span, the converter would run blocks together, and components are inline by default.
      const isBare = ++depth > DEEPEST_TAG || (!isKnown && isInline(display));
      if (isBare) {
        html += edge;
        return isInline(display) ? edge : "<br>";
      }
      html += `${edge}<${tag}`;
      for (const name of ["class", "id", "role", "alt", "start", "colspan", "rowspan"]) {
        const value = unshadowed.getAttribute.call(element, name);
        if (value) html += ` ${name}="${escaped(value)}"`;
      }
      if (element instanceof HTMLAnchorElement && element.href) html += ` href="${escaped(element.href)}"`;
      if (element instanceof HTMLImageElement && element.src.startsWith("http")) html += ` src="${escaped(element.src)}"`;
      html += ">";
      if (tag === "pre") preDepth++;
      return /^(br|hr|img)$/.test(tag) ? "" : `</${tag}>${edge}`;
    },
    text(data, keepsSpace) {
      html += keepsSpace && !preDepth ? escaped(data).replaceAll("\n", "<br>") : escaped(data);
    },
    leave(closing) {
      depth--;
      if (closing.startsWith("</pre>")) preDepth--;
      html += closing;
    },
    frame(frame) {
      pieces.push(html, frame);
      html = "";
    },
  });
  return [...pieces, html];
}
