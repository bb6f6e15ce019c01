// The page as it is drawn, through shadow roots and slots: as text, or as plain HTML.

/**
 * Text, and between it the number of each `<iframe>`, whose content the engine puts there.
 * @typedef {(string | number)[]} Pieces
 */

/** Elements whose children are fallbacks, or are drawn by the element itself. */
const OPAQUE_TAGS = new Set("audio canvas frame iframe input meter progress select textarea video".split(" "));
/** Text with none of this reads the same whether or not its white space is kept. */
const COLLAPSIBLE = /^ | $| {2}|[\t\n\r\f]/;
/** Of one of these in another, styles alone say whether it is drawn. Not so of `<noscript>`, or in `<object>`. */
const PLAIN_TAGS = new Set("a b button code dd div dl dt em i li ol p pre span strong sup table tbody td th thead tr ul".split(" "));

/**
 * @typedef {object} Drawn
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {string} closing
 * @property {boolean} [isPlain] whether it is one of `PLAIN_TAGS`
 * @property {boolean} [hidesText]
 * @property {boolean} [skipsContent]
 * @property {boolean} [keepsSpace]
 * @typedef {Level & Drawn} Seen
 */

/**
 * Walks what can be seen. Styles are dear, so each is read only where it matters.
 * @param {Element} root
 * @param {boolean} skipEditing whether to leave out text that is being edited
 * @param {{
 *   enter(element: Element, tag: string, display: string, isVisible: boolean): string,
 *   text(data: string, keepsSpace: boolean): void,
 *   leave(closing: string): void,
 *   frame(number: number): void,
 * }} writer `leave` is given what `enter` returned.
 */
function walkRendered(root, skipEditing, writer) {
  /** @type {Element | null} What holds the last text of this line, if that ended in a digit. */
  let digitIn = null;
  /** @type {(around: Seen, next: Element | string) => void} */
  const partDigits = (around, next) => {
    const mark = digitIn && afterDigit(digitIn, around.element, next);
    if (!mark) return;
    writer.text(mark, false);
    digitIn = null;
  };
  /** @type {Visitor<Seen>} */
  const visitor = {
    open(element, around) {
      const style = getComputedStyle(element);
      const { display } = style;
      if (display === "none") return null;
      const tag = unshadowed.localName.call(element);
      const isPlain = PLAIN_TAGS.has(tag) && display !== "contents";
      // To ask Chrome costs more than all else here, so it is asked only where styles leave a doubt.
      const isDrawn = display === "contents" || (isPlain && around.isPlain && !skipsContent(around)) || unshadowed.checkVisibility.call(element);
      if (!isDrawn || (skipEditing && matchesCss(element, ":read-write"))) return null;
      const isVisible = style.visibility === "visible";
      if (display === "inline") partDigits(around, element);
      else digitIn = null;
      const closing = writer.enter(element, tag, display, isVisible);
      if (isOpaque(element, tag)) {
        if (isVisible && tag.endsWith("frame")) writer.frame(numberOf(element));
        else if (isVisible) writer.text(faceOf(element), false);
        writer.leave(closing);
        return null;
      }
      const hidesText = !isVisible || (tag === "details" && !element.hasAttribute("open"));
      /** @type {Seen} */
      const seen = { next: null, rest: null, element, display, closing, style, isPlain, hidesText, skipsContent: undefined, keepsSpace: undefined };
      return descend(visitor, seen, element, tag);
    },
    text(data, around) {
      if (!data || around.hidesText || skipsContent(around)) return;
      partDigits(around, data);
      digitIn = endsInDigit(data) ? around.element : null;
      if (!COLLAPSIBLE.test(data)) return writer.text(data, true);
      around.keepsSpace ??= around.style.getPropertyValue("white-space-collapse") !== "collapse";
      writer.text(data, around.keepsSpace);
    },
    close({ closing, display }) {
      if (display !== "inline") digitIn = null;
      writer.leave(closing);
    },
  };
  walkComposed({ next: null, rest: [root], element: root, display: "", closing: "", style: getComputedStyle(root) }, visitor);
}

/**
 * `content-visibility` does nothing to an inline element.
 * @param {Seen} seen
 */
function skipsContent(seen) {
  return (seen.skipsContent ??= seen.display !== "inline" && seen.style.contentVisibility === "hidden");
}

/**
 * Whether the element's face stands for all that it holds.
 * @param {Element} element
 * @param {string} tag
 */
function isOpaque(element, tag) {
  return OPAQUE_TAGS.has(tag) || knownSecrets.has(element) || (tag === "math" && faceOf(element) !== "");
}

/**
 * The words on a button or a closed list, or a formula's source. What a field holds is not the page's text.
 * @param {Element} element
 */
function faceOf(element) {
  if (element instanceof MathMLElement) {
    return element.getAttribute("alttext") ?? element.querySelector('annotation[encoding="application/x-tex"]')?.textContent ?? "";
  }
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  return element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type) ? element.value : "";
}

/** @param {string} display */
function isInline(display) {
  return /^(inline|contents|ruby|math)/.test(display);
}

/** @param {boolean} skipEditing */
function documentText(skipEditing) {
  return document.documentElement ? renderedText(document.documentElement, skipEditing) : [];
}

/**
 * The text of the smallest drawn element whose source has the wording. This is a part of
 * `documentText(true)`, found without a look at the rest of the page.
 * @param {Wording} wording
 */
function textAround(wording) {
  const pattern = wordingPattern(wording);
  /** @param {Element} element */
  const holdsIt = (element) => pattern.test(unshadowed.textContent.call(element) ?? "") && unshadowed.checkVisibility.call(element);
  /** @param {Node} parent */
  const holderIn = (parent) => childrenOf(parent).filter((node) => node instanceof Element).find(holdsIt);
  let holder;
  for (let inner = holderIn(document); inner; inner = holderIn(inner)) {
    holder = inner;
    if (isOpaque(inner, unshadowed.localName.call(inner)) || matchesCss(inner, ":read-write")) break;
  }
  return holder ? renderedText(holder, true).filter((piece) => typeof piece === "string") : [];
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
    gap = "";
    last = words[words.length - 1];
  };
  walkRendered(root, skipEditing, {
    enter(element, tag, display) {
      if (tag === "br") write("\n");
      if (display === "table-cell") {
        // An empty cell keeps its column.
        if (element.previousElementSibling) {
          if (gap === " ") gap = "";
          write("\t");
        }
        return "";
      }
      const own = tag === "p" ? "\n\n" : !isInline(display) ? "\n" : display.startsWith("inline-") ? " " : "";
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
const MEANINGFUL_ATTRIBUTES = new Set("class id role alt start colspan rowspan".split(" "));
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
  let [depth, preDepth, preStart] = [0, 0, 0];
  const END_LINE = "\n";
  /** In code, a block is only a line. */
  const endLine = () => {
    if (html.length > preStart && !html.endsWith("\n")) html += "\n";
    return END_LINE;
  };
  walkRendered(document.documentElement, false, {
    enter(element, localName, display, isVisible) {
      const isKnown = MEANINGFUL_TAGS.has(localName) && (localName !== "img" || isVisible);
      const tag = isKnown ? localName : "div";
      if (preDepth && tag !== "code") {
        depth++;
        if (tag === "br") html += "\n";
        return isInline(display) ? "" : endLine();
      }
      // A list of tasks shows its state in boxes that cannot be changed.
      if (element instanceof HTMLInputElement && element.type === "checkbox" && element.disabled && isVisible) {
        html += element.checked ? "☑ " : "☐ ";
      }
      // Words in boxes of their own are apart, whatever their tag.
      const edge = /^(inline|contents|ruby)$/.test(display) || preDepth ? "" : " ";
      // In a span, the converter would run blocks together, and components are inline by default.
      const isBare = ++depth > DEEPEST_TAG || (!isKnown && isInline(display));
      if (isBare) {
        html += edge;
        return isInline(display) ? edge : "<br>";
      }
      html += `${edge}<${tag}`;
      for (const name of unshadowed.getAttributeNames.call(element)) {
        const value = MEANINGFUL_ATTRIBUTES.has(name) && unshadowed.getAttribute.call(element, name);
        if (value) html += ` ${name}="${escaped(value)}"`;
      }
      if (element instanceof HTMLOListElement && element.reversed) html += " reversed";
      if (element instanceof HTMLLIElement && element.hasAttribute("value")) html += ` value="${element.value}"`;
      if (element instanceof HTMLAnchorElement && element.href) html += ` href="${escaped(element.href)}"`;
      if (element instanceof HTMLImageElement && element.src.startsWith("http")) html += ` src="${escaped(element.src)}"`;
      html += ">";
      if (tag === "pre") preDepth++;
      if (preDepth && !html.endsWith("\n")) preStart = html.length;
      return tag === "br" || tag === "hr" || tag === "img" ? "" : `</${tag}>${edge}`;
    },
    text(data, keepsSpace) {
      html += keepsSpace && !preDepth ? escaped(data).replaceAll("\n", "<br>") : escaped(data);
    },
    leave(closing) {
      depth--;
      if (closing.startsWith("</pre>")) preDepth--;
      if (closing === END_LINE) endLine();
      else html += closing;
    },
    frame(frame) {
      pieces.push(html, frame);
      html = "";
    },
  });
  return [...pieces, html];
}
