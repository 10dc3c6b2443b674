// The rows and columns that the tables of arrays have in common.
import { h } from "parlance/base/dom.js";
import { state, timeRange } from "parlance/base/state.js";
import { emptySum, selectedCosts, sumBy } from "parlance/data/costs.js";
import { NO_ARRAY, arrays, run } from "parlance/data/profile.js";
import { bytes } from "parlance/views/shared/figures.js";
import { arrayLink } from "parlance/views/shared/links.js";

/** @typedef {import("parlance/views/shared/sum_columns.js").Summed} Summed */
/** @typedef {import("parlance/views/shared/sum_columns.js").SumColumn} SumColumn */

/** @param {Summed} row */
export const factsOf = (row) => arrays.get(row.array) ?? {};

/**
 * Costliest first. With nothing to narrow them, arrays that cost nothing are there too.
 * @returns {Summed[]}
 */
export function arrayRows() {
  const sums = sumBy(selectedCosts({ array: "" }), (cost) => cost.owner);
  if (state.level === "source" && !state.thread && !timeRange())
    for (const name of arrays.keys()) if (!sums.has(name)) sums.set(name, emptySum());
  return [...sums].map(([array, sum]) => ({ array, sum }));
}

/** @type {SumColumn} */
export const nameColumn = {
  title: "array",
  look: "long",
  value: (row) => row.array,
  // A qualified name is told from its like by its end, so it loses its start.
  cell: ({ array }) =>
    /^[^{]+::/.test(array)
      ? h("div.tail.clipped", {}, h("bdi", { dir: "ltr" }, arrayLink(array)))
      : arrayLink(array),
};

/** @type {SumColumn} */
export const sizeColumn = {
  title: "size",
  look: "number",
  hint: "The most that was live at once",
  value: (row) => factsOf(row).size_bytes,
  cell: (row) => bytes(factsOf(row).size_bytes),
};

/** @type {SumColumn} */
export const causeColumn = {
  title: "cause",
  optional: true,
  hint: "The main cause of its time, over the whole run",
  value: (row) => factsOf(row).cause,
  cell: (row) => factsOf(row).cause,
};

/** Why no array can be listed, if none can. */
export function whyNoArrays() {
  if ([...arrays.keys()].some((name) => name !== NO_ARRAY)) return null;
  return run.counted
    ? "The program touched no array in this run."
    : 'This profile has no arrays. Build the program with CC="parlance gcc", and run it again.';
}
