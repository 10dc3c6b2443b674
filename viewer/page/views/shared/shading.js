// Shades an element by its cost, keeping its text readable, and explains the shades.
import { h } from "parlance/base/dom.js";
import { heatScale } from "parlance/views/shared/colours.js";

/**
 * The square root keeps small costs visible beside the greatest.
 * @param {number} greatest
 * @returns {(amount: number) => string | null} a style attribute
 */
export function shading(greatest) {
  const heat = heatScale();
  return (amount) => {
    if (!(amount > 0 && greatest > 0)) return null;
    const colour = heat(0.1 + 0.9 * Math.sqrt(amount / greatest));
    return `background:${colour};color:${d3.lab(colour).l > 52 ? "#111" : "#fff"}`;
  };
}

/** @param {string} greatest the figure at the hot end */
export function shadingLegend(greatest) {
  const heat = heatScale();
  const stops = d3.range(11).map((step) => heat(0.1 + 0.9 * Math.sqrt(step / 10)));
  const ramp = h("i", { style: `background:linear-gradient(to right,${stops.join()})` });
  return h("span.small-row.shading-legend.faint", {}, "0", ramp, greatest);
}
