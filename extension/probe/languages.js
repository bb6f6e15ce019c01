// What language a text is in, and how the browser says that language writes numbers and dates.

function documentLanguage() {
  const stated = document.querySelector("meta[http-equiv=content-language i]")?.getAttribute("content");
  return (document.documentElement?.getAttribute("lang") || stated || "").trim();
}

/** @param {Element} element */
function languageOf(element) {
  for (let at = /** @type {Element | null} */ (element); at; ) {
    const stated = Element.prototype.closest.call(at, "[lang]");
    if (stated) return unshadowed.getAttribute.call(stated, "lang")?.trim().toWellFormed();
    const root = unshadowed.getRootNode.call(at);
    at = root instanceof ShadowRoot ? root.host : null;
  }
  return undefined;
}

/** @type {Map<string, object[]>} */
const knownConventions = new Map();

/**
 * @param {string} language
 * @returns {object[]} none for a language that the browser does not know.
 */
function conventionsOf(language) {
  let known = knownConventions.get(language);
  if (!known) {
    let locale;
    try {
      [locale] = Intl.DateTimeFormat.supportedLocalesOf(language.replaceAll("_", "-"));
    } catch {
      // It is no language tag.
    }
    known = locale ? [{ language, ...numberConventions(locale), ...dateConventions(locale) }] : [];
    knownConventions.set(language, known);
  }
  return known;
}

/** @param {string} locale */
function numberConventions(locale) {
  /** @type {(options: Intl.NumberFormatOptions) => Intl.NumberFormat} */
  const format = (options) => new Intl.NumberFormat(locale, { numberingSystem: "latn", useGrouping: false, ...options });
  /** @type {Map<string, number>} */
  const magnitudes = new Map();
  for (const compactDisplay of /** @type {const} */ (["short", "long"])) {
    const compact = format({ notation: "compact", compactDisplay });
    for (let power = 3; power <= 12; power++) {
      // Words change with the count before them.
      for (const count of [1, 2, 5]) {
        const parts = compact.formatToParts(count * 10 ** power);
        const word = parts.filter(({ type }) => type === "compact").map(({ value }) => value).join(" ");
        const isBare = parts.some(({ type, value }) => type === "integer" && value === String(count));
        if (word && isBare) magnitudes.set(word, power);
      }
    }
  }
  const decimal = format({}).formatToParts(1.5).find(({ type }) => type === "decimal");
  return { decimal_mark: decimal?.value[0] ?? ".", magnitudes: [...magnitudes] };
}

/** @param {string} locale */
function dateConventions(locale) {
  /** @type {(options: Intl.DateTimeFormatOptions) => Intl.DateTimeFormat} */
  const format = (options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", calendar: "gregory", ...options });
  /** @type {(writer: Intl.DateTimeFormat, wanted: string, month: number, hour?: number) => string} */
  const part = (writer, wanted, month, hour = 0) =>
    writer.formatToParts(Date.UTC(2024, month, 15, hour)).find(({ type }) => type === wanted)?.value ?? "";
  /** @type {Map<string, number>} */
  const months = new Map();
  // Many languages spell a month differently beside a day.
  for (const month of /** @type {const} */ (["long", "short"])) {
    for (const writer of [format({ month }), format({ month, day: "numeric" })]) {
      for (let index = 0; index < 12; index++) months.set(part(writer, "month", index), index + 1);
    }
  }
  const usual = format({ calendar: undefined });
  const order = usual.formatToParts(0).filter(({ type }) => /^(day|month|year)$/.test(type));
  const clock = format({ hour: "numeric", hour12: true });
  return {
    date_order: order.map(({ type }) => type[0]).join(""),
    is_gregorian: usual.resolvedOptions().calendar === "gregory",
    months: [...months],
    half_days: [part(clock, "dayPeriod", 0, 9), part(clock, "dayPeriod", 0, 15)],
  };
}
