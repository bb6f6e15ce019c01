// Facts about what an element says of itself: its attributes, its relations and its live state.

const REPORTED_ATTRIBUTES = new Set(
  `role title alt type placeholder label scope contenteditable tabindex draggable inert list multiple size controls
   aria-label aria-hidden aria-checked aria-pressed aria-selected aria-expanded aria-disabled aria-readonly
   aria-required aria-invalid aria-current aria-level aria-live aria-modal aria-busy aria-sort aria-haspopup
   aria-placeholder aria-valuenow aria-valuetext aria-rowcount aria-setsize aria-roledescription`.split(/\s+/),
);
/** Attributes of which only the presence matters. */
const NOTED_ATTRIBUTES = new Set(['href', 'onclick', 'onmousedown', 'ondblclick', 'required', 'readonly']);
/** Attributes that may make a control of any element. */
const ACTING_ATTRIBUTES = new Set(['role', 'tabindex', 'contenteditable', 'onclick', 'draggable']);

/** @type {Map<string, [string, 'ariaLabelledByElements' | 'ariaDescribedByElements' | 'ariaErrorMessageElements']>} */
const RELATIONS = new Map([
  ['aria-labelledby', ['l', 'ariaLabelledByElements']],
  ['aria-describedby', ['d', 'ariaDescribedByElements']],
  ['aria-errormessage', ['d', 'ariaErrorMessageElements']],
]);

/**
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {string} tag
 * @param {string[]} attributes
 * @returns {boolean} whether any of them may make it a control
 */
function attributeFacts(walk, element, tag, attributes) {
  let mayAct = false;
  for (const name of attributes) {
    if (name === 'class' || name === 'id' || name === 'style') continue;
    if (name === 'href' && walk.options.urls && element instanceof HTMLAnchorElement) {
      walk.out += '=href ' + verbatim(element.href) + END;
    } else if (NOTED_ATTRIBUTES.has(name)) {
      walk.out += '=' + name + END;
    } else if (REPORTED_ATTRIBUTES.has(name)) {
      // A link's title matters only if it has no text, which `clueFacts` sees to.
      if (name === 'title' && tag === 'a') continue;
      walk.out += '=' + name + ' ' + verbatim(unshadowed.getAttribute.call(element, name) ?? '') + END;
    } else {
      relationFacts(walk, element, name);
    }
    mayAct ||= ACTING_ATTRIBUTES.has(name);
  }
  return mayAct;
}

/**
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {string} attribute
 */
function relationFacts(walk, element, attribute) {
  const relation = RELATIONS.get(attribute);
  if (!relation) return;
  const [code, property] = relation;
  const ids = unshadowed.getAttribute.call(element, attribute)?.trim();
  const scope = /** @type {Document | ShadowRoot} */ (unshadowed.getRootNode.call(element));
  // Setting the property to elements leaves the attribute empty.
  const related = ids ? ids.split(/\s+/).map((id) => scope.getElementById(id)) : element[property];
  for (const other of related ?? []) {
    if (!other) continue;
    walk.out += '&' + code + numberOf(other) + END;
    if (code === 'l') walk.lenders.add(other);
  }
}

/**
 * @param {FactWalk} walk
 * @param {Element} element
 * @param {string} tag
 * @returns {string} flags
 */
function stateFacts(walk, element, tag) {
  let flags = element === walk.focused ? 'f' : '';
  switch (tag) {
    case 'input':
    case 'textarea':
    case 'select':
    case 'button':
    case 'progress':
    case 'meter':
    case 'output':
      return element instanceof HTMLElement ? flags + valueFacts(walk, /** @type {HTMLInputElement} */ (element), tag) : flags;
    case 'label': {
      const { control } = /** @type {HTMLLabelElement} */ (element);
      if (control) {
        walk.out += '&f' + numberOf(control) + END;
        // A styled checkbox or upload button is often a label whose input is not rendered.
        if (control.matches('[type=checkbox],[type=radio],[type=file]')) walk.lenders.add(control);
      }
      break;
    }
    case 'details':
      if (element.hasAttribute('open')) flags += 'o';
      break;
    case 'dialog':
      if (element.matches(':modal')) flags += 'M';
      break;
    case 'body':
      if (document.designMode === 'on') walk.out += '=contenteditable true' + END;
      break;
    default:
      if (tag.includes('-') && element.matches(':enabled, :disabled')) flags += 'F';
  }
  return flags;
}

/**
 * @param {FactWalk} walk
 * @param {HTMLInputElement} field or any other element that can have a label
 * @param {string} tag
 * @returns {string} flags
 */
function valueFacts(walk, field, tag) {
  let flags = field.matches(':disabled') ? 'd' : '';
  // A whole walk meets every label. Asking a field for its labels searches the document.
  if (walk.isPart && field.id) for (const label of field.labels ?? []) walk.lenders.add(label);
  else if (walk.isPart) for (const label of [field.closest('label')]) if (label) walk.lenders.add(label);
  if (tag === 'button') return flags + (field.type === 'submit' && field.form ? 'b' : '');
  if (field.matches(':user-invalid')) {
    flags += 'i';
    // Chrome's message may quote the value.
    if (!isSecret(field)) walk.out += '=problem ' + verbatim(field.validationMessage) + END;
  }
  if (field.type === 'checkbox' || field.type === 'radio') {
    return flags + (field.indeterminate && field.type === 'checkbox' ? 'm' : field.checked ? 'k' : '');
  }
  if (tag === 'select' || tag === 'output') return flags;
  const value = field.files ? [...field.files].map((file) => file.name).join(', ') : String(field.value);
  if (isSecret(field) && !walk.options.reveal) walk.out += '*' + [...value].length + END;
  else if (value) walk.out += '$' + verbatim(value) + END;
  return flags;
}

/**
 * A closed select renders no options, so they are read from the list and not walked.
 * @param {FactWalk} walk
 * @param {HTMLSelectElement} select
 */
function selectFacts(walk, select) {
  for (const option of select.options) {
    if (option.hidden && !option.selected) continue;
    walk.lastNumber = numberOf(option);
    const flags = (option.selected ? 'k' : '') + (option.matches(':disabled') ? 'd' : '') + (option.value ? '' : 'e');
    walk.out += `<boption${END}#${walk.lastNumber}${END}:${flags}${END}'${verbatim(option.label)}${END}>${END}`;
  }
}

/**
 * Reports what else might say what a part of a control is for, when it has no text.
 * @param {FactWalk} walk
 * @param {Element} element
 */
function clueFacts(walk, element) {
  const read = (/** @type {string} */ name) => unshadowed.getAttribute.call(element, name);
  const title = element instanceof HTMLAnchorElement && read('title');
  if (title) walk.out += '=title ' + verbatim(title) + END;
  for (const name of ['data-testid', 'data-icon', 'id', 'class', 'src', 'href']) {
    const clue = read(name);
    // A query may hold a token, and says little.
    if (clue) walk.out += `?${name} ${verbatim(clue.split('?', 1)[0].slice(-200))}${END}`;
  }
}
