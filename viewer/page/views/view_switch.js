// A switch between a view's own choices, kept in the fragment.
import { h } from "parlance/dom.js";
import { go } from "parlance/state.js";

/**
 * @param {string} key
 * @param {string[]} values
 * @param {string} chosen
 */
export function viewSwitch(key, values, chosen) {
  const button = (/** @type {string} */ value) =>
    h(
      "button",
      {
        "aria-pressed": String(value === chosen),
        "data-key": `${key} ${value}`,
        onclick: () => go({ [key]: value }),
      },
      value,
    );
  return h("div.toggle", { role: "group", "aria-label": key }, values.map(button));
}
