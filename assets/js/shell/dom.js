// Finding, building and listening to elements.

/**
 * @param {string} id
 * @returns {any} the element, of whatever kind the layout made it
 */
export const byId = (id) => document.getElementById(id);

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {any[]}
 */
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/**
 * Builds an element: `el("p", { class: "hint" }, "text")`, or `el("svg:path", { d })`.
 * An attribute named on… is a handler. Strings become text, never markup, and falsy children are left out.
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @param {any[]} children
 * @returns {any}
 */
export function el(tag, attributes = {}, ...children) {
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, el("span", {}, label));

/** Numbers are typed as text too: a number input would blank `1,000,000` and round to a step. */
export const textBox = (attributes) =>
  el("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false, ...attributes });

/** @param {string} id */
export const message = (id) => el("p", { id, class: "message", "aria-live": "polite" });

/**
 * Writing the same text again would make a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Groups the digits. `toLocaleString` would hold up a phone's first plot by a tenth of a second.
 * @param {number} number
 */
export const count = (number) =>
  `${Number(number.toFixed(3))}`.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

/**
 * Handles an event in any element that matches a selector, now or later.
 * @param {string} type
 * @param {string} selector
 * @param {(element: any, event: any) => unknown} handle
 */
export function listen(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(element, event);
  });
}

/**
 * Handles presses of the buttons whose data-action is each name.
 * @param {Record<string, (button: any) => unknown>} handlers
 */
export function actions(handlers) {
  for (const [name, handle] of Object.entries(handlers)) listen("click", `[data-action=${name}]`, handle);
}
