// Finds a point at which a pointer would reach an element.

/** @typedef {{x: number, y: number}} Point */

const OPERABLE =
  "a[href], button, input, select, textarea, summary, iframe, [role=button], [role=link], " +
  "[role=checkbox], [role=menuitem], [role=tab], [role=option], [role=treeitem]";

/**
 * The element and all that it is drawn inside, through slots and shadow roots.
 * @param {Element} element
 */
function lineage(element) {
  const line = [];
  for (let at = /** @type {Element | null} */ (element); at; ) {
    line.push(at);
    // A form's own properties can be hidden by the names of its fields.
    /** @type {Node | null} */
    const parent = Reflect.get(Node.prototype, "parentNode", at);
    const child = at;
    const slots = parent instanceof Element ? shadowRootOf(parent)?.querySelectorAll("slot") : [];
    at = [...(slots ?? [])].find((slot) => slot.assignedElements().includes(child)) ?? null;
    at ??= parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }
  return line;
}

/**
 * The innermost element at a point, through shadow roots.
 * @param {Point} point
 */
function topmostAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowRootOf(hit)); ) {
    // Slotted text counts as its parent's, though it is drawn inside the shadow tree.
    const inner = root.elementsFromPoint(x, y).find((e) => e.getRootNode() === root);
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

/**
 * What a person would point at to use the element: itself, its labels, or the widget that a
 * hidden input takes keys for.
 * @param {Element} element
 * @returns {Element[]}
 */
function surfacesOf(element) {
  const labels = "labels" in element && element.labels instanceof NodeList ? element.labels : [];
  const surfaces = [element, .../** @type {Iterable<Element>} */ (labels)];
  const style = getComputedStyle(element);
  const around = lineage(element).slice(1, 5);
  if (style.pointerEvents === "none") surfaces.push(...around.filter((e) => e.matches(OPERABLE)));
  if (element.matches("textarea, [role=combobox], [role=textbox]") && element.checkVisibility()) {
    const { width, height } = element.getBoundingClientRect();
    const isUnseen = style.opacity === "0" || style.color === "rgba(0, 0, 0, 0)";
    if (isUnseen || width < 5 || height < 5 || hasEditContext(element)) {
      const isRoomy = (/** @type {Element} */ e) => e.clientWidth > 20 && e.clientHeight > 10;
      surfaces.push(...around.filter(isRoomy).slice(0, 1));
    }
  }
  return surfaces;
}

/** @param {Element} element */
function hasEditContext(element) {
  // Only the page's own world may read `editContext`, but the element then shows as writable.
  return element.matches("[role=textbox]:not(input, textarea, [contenteditable])");
}

/**
 * A point of `surface` where it is on top, and otherwise what lies over it.
 * @param {Element} surface
 * @param {Element} element What the surface stands for.
 * @returns {{point?: Point, cover?: Element | null}}
 */
function reach(surface, element) {
  const own = [...surface.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  const spots = [0.5, 0.5, 0.25, 0.5, 0.75, 0.5, 0.5, 0.2, 0.5, 0.8, 0.03, 0.1, 0.97, 0.9];
  // The middle of an open folder is one of the items in it.
  const others = element.matches("li") ? `${OPERABLE}, li` : OPERABLE;
  const isAnotherControl = (/** @type {Element} */ e) => e !== element && e.matches(others);
  let cover, onInnerControl;
  // Each line of a wrapped link is a box of its own; the middle of them all may be empty.
  for (const box of (own.length > 0 ? own : contentBoxes(surface)).slice(0, 8)) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    for (let i = 0; left < right && top < bottom && i < spots.length; i += 2) {
      const point = { x: left + (right - left) * spots[i], y: top + (bottom - top) * spots[i + 1] };
      const hit = topmostAt(point);
      const line = hit ? lineage(hit) : [];
      const depth = line.indexOf(surface);
      if (depth < 0) cover ??= hit;
      else if (!line.slice(0, depth).some(isAnotherControl)) return { point };
      // A card's own Delete button, or a link in a label, is not the card or the label.
      else if (surface === element) onInnerControl ??= point;
    }
  }
  return onInnerControl ? { point: onInnerControl } : { cover };
}

/** When something in this document last scrolled by itself. */
let lastScrolled = -Infinity;
addEventListener("scroll", () => (lastScrolled = performance.now()), { capture: true, passive: true });
addEventListener("scrollend", () => (lastScrolled = -Infinity), { capture: true, passive: true });

/**
 * Whether the element moves from one frame to the next. Frames are only waited for while
 * something that will end is animating or scrolling it.
 * @param {Element} element
 */
async function isMoving(element) {
  const animations = lineage(element).flatMap((e) => Element.prototype.getAnimations.call(e));
  const mayMoveIt = (/** @type {Animation} */ animation) => !outlines.has(animation) && willFinish(animation);
  if (performance.now() - lastScrolled > 100 && !animations.some(mayMoveIt)) return false;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await drawn();
  await drawn();
  return before !== place();
}

/** @param {Animation} animation */
function willFinish(animation) {
  const end = animation.effect?.getComputedTiming().endTime;
  return animation.playState === "running" && typeof end === "number" && Number.isFinite(end);
}

/** @param {Element} element */
function isDisabled(element) {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  return Boolean(control.closest(":disabled:not(fieldset), [aria-disabled=true]"));
}

/**
 * Scrolls the element into reach if it must, and reports what stands in the way.
 * @param {Element} element
 * @param {boolean} centre Scroll even if it seems in reach, for a frame that is itself off screen.
 */
async function aim(element, centre) {
  const surfaces = surfacesOf(element).filter(isShown);
  const facts = { disabled: isDisabled(element), shown: surfaces.length > 0, scrolled: false };
  if (!facts.shown) return facts;
  if (await isMoving(surfaces[0])) return { ...facts, moving: true };
  let cover;
  // A sticky bar can lie over the middle, the top or the bottom, but hardly all three.
  /** @type {(ScrollLogicalPosition | undefined)[]} */
  const places = [...(centre ? [] : [undefined]), "center", "end", "start", "center"];
  for (const block of places) {
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
      const found = reach(surface, element);
      if (found.point) return { ...facts, point: found.point, scrolled: Boolean(block), leavesItem: restsOnOtherItem(element) };
      if (block) cover ??= found.cover;
    }
  }
  return { ...facts, cover: cover && describeCover(cover) };
}

/**
 * Whether the pointer is on another item of the list that the element is in.
 * @param {Element} element
 */
function restsOnOtherItem(element) {
  const item = element.closest("li, [role=option], [role=menuitem]");
  return Boolean(item && !item.matches(":hover") && item.parentElement?.querySelector(":scope > :hover"));
}

/** @param {Element} cover */
function describeCover(cover) {
  const text = cover instanceof HTMLElement && !cover.matches("html, body") ? cover.innerText : "";
  const [id, className] = ["id", "class"].map((name) => cover.getAttribute(name) ?? "");
  return { tag: cover.localName, id, className, text: text.slice(0, 200) };
}

/**
 * Where a point of a frame lies in this document, if the frame is on top there.
 * @param {HTMLElement} frame
 * @param {Point} inner
 */
async function aimThrough(frame, inner) {
  const facts = { disabled: false, shown: isShown(frame), scrolled: false };
  if (await isMoving(frame)) return { ...facts, moving: true };
  const { x, y, across, down } = contentPlacement(frame);
  const point = { x: x + inner.x * across, y: y + inner.y * down };
  const hit = facts.shown ? topmostAt(point) : null;
  return hit === frame ? { ...facts, point } : { ...facts, cover: hit && describeCover(hit) };
}

function viewportSize() {
  return { x: innerWidth, y: innerHeight };
}

/** @type {WeakSet<Animation>} Those that `highlight` began, which move nothing. */
const outlines = new WeakSet();

/** @param {Element} element */
function outline(element) {
  const [surface = element] = surfacesOf(element).filter(isShown);
  // An animation leaves nothing behind in the page.
  const look = { outline: "3px solid #d6249f", outlineOffset: "2px" };
  outlines.add(surface.animate([look, look], 3000));
}
