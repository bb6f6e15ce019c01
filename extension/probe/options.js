// Reads and sets the options of selects, listboxes and comboboxes.

/** @param {Element} option */
function optionFacts(option) {
  const isNative = option instanceof HTMLOptionElement;
  const text = option instanceof HTMLElement ? option.innerText : "";
  return {
    number: numberOf(option),
    label: isNative ? option.label : option.getAttribute("aria-label") || text,
    value: isNative ? option.value : (option.getAttribute("data-value") ?? option.getAttribute("value")),
    disabled: isNative ? option.matches(":disabled") : isDisabled(option),
    selected: isNative ? option.selected : option.matches("[aria-selected=true], [aria-checked=true]"),
  };
}

/** @param {HTMLSelectElement} select */
function nativeOptions(select) {
  return { multiple: select.multiple, options: [...select.options].map(optionFacts) };
}

/**
 * @param {HTMLSelectElement} select
 * @param {number[]} chosen
 */
function chooseOptions(select, chosen) {
  takeFocus(select);
  for (const option of select.options) {
    const isChosen = chosen.includes(numberOf(option));
    if (isChosen || select.multiple) option.selected = isChosen;
  }
  announceValue(select);
}

const OPTIONS = "[role=option], [role=menuitemradio], [role=menuitem], [role=treeitem]";

function shownOptions() {
  return everyElement().filter((element) => element.matches(OPTIONS) && isShown(element));
}

/**
 * The items of a list that floats against the field, as suggestions without ARIA roles do.
 * @param {Element} box
 */
function itemsAgainst(box) {
  const { left, right, top, bottom } = box.getBoundingClientRect();
  const floatsAgainst = (/** @type {Element} */ list) => {
    const at = list.getBoundingClientRect();
    const gap = Math.min(Math.abs(at.top - bottom), Math.abs(top - at.bottom));
    const floats = (/** @type {Element} */ e) => !e.contains(box) && /absolute|fixed/.test(getComputedStyle(e).position);
    return gap < 24 && at.left < right && at.right > left && lineage(list).slice(0, 3).some(floats);
  };
  const lists = everyElement().filter((element) => element.matches("ul, ol") && !element.querySelector(OPTIONS) && floatsAgainst(element));
  return lists.flatMap((list) => [...list.children].filter(isShown));
}

/**
 * The options on show for a combobox: those in the list that it names, or else any.
 * @param {Element} box
 */
function popupOptions(box) {
  const root = /** @type {Document | ShadowRoot} */ (box.getRootNode());
  const ids = `${box.getAttribute("aria-controls")} ${box.getAttribute("aria-owns")}`.split(" ");
  const lists = [box, ...ids.map((id) => root.getElementById(id))];
  const all = shownOptions();
  const own = all.filter((option) => lineage(option).some((around) => lists.includes(around)));
  const list = own[0] && lineage(own[0]).find((e) => e.matches("[aria-multiselectable=true]"));
  return {
    multiple: Boolean(list),
    expanded: box.getAttribute("aria-expanded") === "true",
    owned: own.length > 0,
    options: (own.length > 0 ? own : [...all, ...itemsAgainst(box)]).map(optionFacts),
  };
}

/**
 * The text that a closed combobox shows. Many draw their value beside the input, not in it.
 * @param {Element} box
 */
function shownChoice(box) {
  const isWidget = (/** @type {Element} */ e) =>
    e.querySelectorAll("input:not([type=hidden], [aria-hidden]), select, [role=combobox]").length < 2 &&
    ![...e.querySelectorAll(OPTIONS)].some(isShown);
  const around = lineage(box).slice(1, 4).filter(isWidget);
  return [box, ...around].map(heldBy);
}
