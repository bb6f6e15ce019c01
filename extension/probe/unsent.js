// Remembers which fields were edited, so that a tab is not closed on work that was never sent.

/** @type {Set<Element>} */
const editedFields = new Set();

addEventListener(
  "input",
  (event) => {
    const [field] = event.composedPath();
    if (!(field instanceof Element) || editedFields.has(field)) return;
    for (const old of editedFields) if (!old.isConnected) editedFields.delete(old);
    editedFields.add(field);
  },
  { capture: true, passive: true },
);

addEventListener(
  "submit",
  ({ target }) => {
    if (target instanceof HTMLFormElement) for (const field of target.elements) editedFields.delete(field);
  },
  { capture: true, passive: true },
);

/** @param {boolean} anyText Whether text counts even if it was not seen being typed. */
function hasUnsentEdits(anyText) {
  const textFields = 'textarea, input:is(:not([type]), [type="text"]), [contenteditable]';
  const fields = [...editedFields, ...(anyText ? document.querySelectorAll(textFields) : [])];
  return fields.some((field) => {
    if (!field.isConnected || field.matches('[type="search"], [role="searchbox"]')) return false;
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value !== "";
    return !(field instanceof HTMLElement && field.isContentEditable) || field.innerText.trim() !== "";
  });
}
