// Colours that people with any common colour blindness can tell apart, in both themes.
import { NO_ARRAY, arrays } from "parlance/data/profile.js";

export const CATEGORIES = d3.range(7).map((index) => `--category-${index}`);
const ranks = new Map(
  [...arrays.keys()].filter((name) => name !== NO_ARRAY).map((name, i) => [name, i]),
);

/**
 * Canvases cannot use CSS variables, so this gives the value.
 * @param {string} name such as `--ink`
 */
export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/**
 * The costliest arrays keep one colour each in all views.
 * @param {string} name
 */
export function arrayVariable(name) {
  const rank = ranks.get(name);
  return rank === undefined ? "--no-array" : (CATEGORIES[rank] ?? "--minor-array");
}

/**
 * From the page's surface at zero to the hottest colour at one; the lightness is monotonic.
 * @returns {(share: number) => string}
 */
export function heatScale() {
  const stops = ["--surface", "--heat-1", "--heat-2", "--heat-3"].map(themeColour);
  const blend = d3.piecewise(d3.interpolateLab, stops);
  return (share) => blend(Math.max(0, Math.min(1, share)));
}

/** @param {string} fill on which text must be readable */
export const inkOn = (fill) => (d3.lab(fill).l > 55 ? "#111" : "#fff");
