// Builds elements. Text always goes in as text, so no name or source can become markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */

/**
 * `h("a.array", {href, onclick}, "weight")`. An attribute that is null or false is left out.
 * @param {string} name a tag, and any classes after dots
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes))
    if (typeof value === "function") element.addEventListener(key.slice("on".length), value);
    else if (value !== null && value !== undefined && value !== false)
      element.setAttribute(key, value);
  element.classList.add(...classes);
  for (const child of children.flat())
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const card = (title, ...children) => h("section.card", {}, h("h2", {}, title), ...children);

/** @param {Child[]} children switches and remarks, in a row above what they govern */
export const controls = (...children) => h("div.controls", {}, ...children);

/** @param {string} why there is nothing to show, and what would change that */
export const empty = (why) => h("p.empty", {}, why);

/** @param {string} variable of CSS, which holds the colour */
export const swatch = (variable) => h("span.swatch", { style: `background: var(${variable})` });

/**
 * @param {Child[]} heads the cells of its heading
 * @param {Leaf[]} rows
 */
export const tableOf = (heads, rows, name = "table", attributes = {}) =>
  h(name, attributes, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, rows));
