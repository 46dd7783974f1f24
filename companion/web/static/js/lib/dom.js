// Building elements. Strings always become text, never markup.

const SVG = "http://www.w3.org/2000/svg";
const drawnFor = new WeakMap();

/** @type {<Id extends string>(id: Id) => ElementById<Id>} */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

/**
 * @type {<Tag extends keyof HTMLElementTagNameMap>(
 *   tag: Tag, attributes?: object, ...children: any[]) => HTMLElementTagNameMap[Tag]}
 */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** Rebuild an element's children only when `data` changes, so that focus and taps survive. */
export function redraw(element, data, build) {
  const key = JSON.stringify(data);
  if (drawnFor.get(element) === key) return;
  drawnFor.set(element, key);
  element.replaceChildren(...present(build()));
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
