// The one way in which the console makes elements. A string is always text, never markup.

/** @typedef {Node | string | null | false} Child */

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}`);
  return found;
}

/** @param {string} word */
export function badge(word) {
  return element("span", { class: "badge", "data-word": word }, word);
}

/** @param {string} text */
export function aside(text) {
  return element("p", { class: "dim" }, text);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills `place` anew if `model` has changed. Elements with a data-key keep the focus, and stay open.
 * @param {HTMLElement} place
 * @param {unknown} model
 * @param {() => Node[]} build
 */
export function redraw(place, model, build) {
  const text = JSON.stringify(model);
  if (drawnFrom.get(place) === text) return;
  drawnFrom.set(place, text);
  const keyed = () => [...place.querySelectorAll("[data-key]")];
  const before = new Map(keyed().map((old) => [old.getAttribute("data-key"), old]));
  const focused = document.activeElement;
  place.replaceChildren(...build());
  for (const next of keyed()) {
    const old = before.get(next.getAttribute("data-key"));
    if (old?.matches("[open] > summary")) next.parentElement?.setAttribute("open", "");
    if (old === focused && next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
}
