// Builds files from their bytes, and gives them to an input or drops them on an element.

/** @type {{name: string, type: string, parts: Blob[]}[]} */
let staged = [];
/** @type {{on: Element, init: DragEventInit} | undefined} */
let fileDrag;
/** Holds the input whose chooser is open, which may be in no document. */
const chooserInputs = new Set();

/** @param {number} number */
function keepInput(number) {
  chooserInputs.clear();
  chooserInputs.add(elementOf(number));
}

/**
 * The file input that an element is, labels, or alone holds.
 * @param {Element} element
 */
function fileInputOf(element) {
  const selector = "input[type=file]";
  const own = lineage(element).find((e) => e instanceof HTMLLabelElement)?.control ?? element;
  const inputs = matchesCss(own, selector) ? [own] : element.querySelectorAll(selector);
  return inputs.length === 1 ? numberOf(inputs[0]) : null;
}

/** @param {number} number */
function fileInputFacts(number) {
  const input = /** @type {HTMLInputElement} */ (elementOf(number));
  return { disabled: isDisabled(input), multiple: input.multiple, folder: input.webkitdirectory };
}

/** @param {[string, string][]} labels Each file's name and type. */
function stageFiles(labels) {
  staged = labels.map(([name, type]) => ({ name, type, parts: [] }));
}

/**
 * @param {number} file
 * @param {number} place
 * @param {string} base64
 */
function stagePart(file, place, base64) {
  staged[file].parts[place] = new Blob([bytesOfBase64(base64)]);
}

function takeStaged() {
  const transfer = new DataTransfer();
  for (const { name, type, parts } of staged.splice(0)) {
    transfer.items.add(new File(parts, name, { type }));
  }
  return transfer;
}

/**
 * Reads the files back before the page hears of them, since many then empty the input.
 * @param {number} number
 */
function giveFiles(number) {
  const input = /** @type {HTMLInputElement} */ (elementOf(number));
  const { files } = takeStaged();
  input.files = files;
  if (input.files?.length !== files.length) return false;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}

/**
 * Whether the page takes a drop here, which it says by cancelling `dragover`.
 * @param {Element} element
 */
async function dragFilesOver(element) {
  const { point } = reach(element, element);
  const place = { clientX: point?.x, clientY: point?.y };
  const init = { ...place, dataTransfer: takeStaged(), bubbles: true, cancelable: true, composed: true };
  const under = () => (point && topmostAt(point)) ?? element;
  under().dispatchEvent(new DragEvent("dragenter", init));
  // Many zones only now show the overlay that takes the drop.
  await drawn();
  const on = under();
  const isTaken = !on.dispatchEvent(new DragEvent("dragover", init));
  if (isTaken) fileDrag = { on, init };
  else on.dispatchEvent(new DragEvent("dragleave", init));
  return isTaken;
}

/** Who took the drop. The event is not trusted, so an uncancelled one does not open the file. */
function dropFiles() {
  if (!fileDrag) return "nobody";
  const drop = new DragEvent("drop", fileDrag.init);
  let isTakenBelow = true;
  const listening = new AbortController();
  const atTheTop = () => (isTakenBelow = drop.defaultPrevented);
  document.documentElement.addEventListener("drop", atTheTop, { signal: listening.signal });
  fileDrag.on.dispatchEvent(drop);
  listening.abort();
  fileDrag = undefined;
  return !drop.defaultPrevented ? "nobody" : isTakenBelow ? "element" : "page";
}
