// The legend under a chart, and the small print beside it.
import { h, swatch } from "parlance/base/dom.js";
import { href, state } from "parlance/base/state.js";
import { NO_ARRAY, arrays } from "parlance/data/profile.js";
import { arrayVariable } from "parlance/views/shared/colours.js";
import { toggled } from "parlance/views/shared/links.js";

/** @param {import("parlance/base/dom.js").Child[]} entries */
export const colourKey = (...entries) => h("div.colour-key", {}, ...entries);

/** @param {(string | false)[]} sentences */
export const smallPrint = (...sentences) =>
  h("p.small-print", {}, sentences.filter(Boolean).join(" "));

/**
 * @param {string} variable
 * @param {string} label
 */
export const keyEntry = (variable, label) => h("span", {}, swatch(variable), label);

/**
 * A link that selects an array without leaving the view, or lets go of it.
 * @param {string} name
 * @param {string} where tells it from other links to the same array
 */
export function arrayChoice(name, where) {
  return h(
    "a.name.clipped.array-choice",
    {
      href: href({ array: toggled(name) }),
      title: name,
      "aria-current": name === state.array,
      "data-key": `${where} ${name}`,
    },
    swatch(arrayVariable(name)),
    name,
  );
}

/** @param {Set<string>} shown the names in the chart */
export function arrayEntries(shown) {
  const coloured = [...arrays.keys()].filter(
    (name) => shown.has(name) && arrayVariable(name).startsWith("--category"),
  );
  const hasOthers = shown.size > coloured.length + Number(shown.has(NO_ARRAY));
  return [
    ...coloured.map((name) => arrayChoice(name, "key")),
    hasOthers && keyEntry("--minor-array", "other arrays"),
    shown.has(NO_ARRAY) && keyEntry("--no-array", "no array"),
  ];
}
