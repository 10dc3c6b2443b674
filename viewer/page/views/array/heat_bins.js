// Spreads what was seen in an array's heat-map bins over the cells of a strip or of a map.
import { definitions } from "parlance/data/profile.js";

/** @typedef {import("parlance/data/profile.js").Row} Row */
/** @typedef {typeof MEASURES[number]} Measure */
/** @typedef {{from: number, to: number, amount: number}} Stretch of the array, which spans 0 to 1 */

/** In the order of the figures in `cells`; see array_heat.sql. */
export const MEASURES = /** @type {const} */ (["reads", "writes", "stalls", "first touch"]);

/**
 * A bin reaches over all of an element or a page, where those are larger than it.
 * @param {Row} facts
 * @param {Row} seen a row of `array_heat` or `array_owners`
 * @param {Measure} measure
 * @returns {Stretch[]}
 */
export function stretches({ elements, element_size }, { cells, parts }, measure) {
  const units =
    measure === "first touch"
      ? Math.ceil((elements * element_size) / definitions.page_bytes)
      : elements;
  const steps = units > 0 && units < parts ? units : parts;
  return String(cells)
    .split(",")
    .map((cell) => {
      const [part, ...amounts] = cell.split(" ").map(Number);
      const end = Math.ceil(((part + 1) * steps) / parts);
      const amount = amounts[MEASURES.indexOf(measure)];
      return { from: (end - 1) / steps, to: end / steps, amount };
    })
    .filter(({ amount }) => amount > 0);
}

/**
 * @param {number[]} cells
 * @param {Stretch} stretch
 */
function spread(cells, { from, to, amount }) {
  const [start, end] = [from * cells.length, to * cells.length];
  if (end <= start) return;
  for (let i = Math.floor(start); i < Math.min(end, cells.length); i++)
    cells[i] += (amount * (Math.min(end, i + 1) - Math.max(start, i))) / (end - start);
}

/**
 * @param {Stretch[]} seen
 * @param {number} width
 * @returns {number[]}
 */
export function strip(seen, width) {
  const cells = Array(width).fill(0);
  for (const stretch of seen) spread(cells, stretch);
  return cells;
}

/**
 * The first of `total` things that falls to one of `cells`.
 * @param {number} cell
 * @param {number} cells
 * @param {number} total
 */
export const firstOf = (cell, cells, total) => Math.ceil((cell * total) / cells);

/**
 * Adds rows `from` to `to`, which need not be whole, to one line of a map.
 * @param {number[]} cells
 * @param {number} from
 * @param {number} to
 * @param {number} heat for a whole row
 */
function fold(cells, from, to, heat) {
  const [first, last] = [Math.floor(from), Math.floor(to)];
  const headEnd = Math.min(to, first + 1);
  spread(cells, { from: from - first, to: headEnd - first, amount: heat * (headEnd - from) });
  if (to <= headEnd) return;
  spread(cells, { from: 0, to: 1, amount: heat * (last - headEnd) });
  spread(cells, { from: 0, to: to - last, amount: heat * (to - last) });
}

/**
 * @param {Stretch[]} seen
 * @param {number} rows of the array
 * @param {number} lines of the map
 * @param {number} width
 * @returns {number[][]}
 */
export function foldedMap(seen, rows, lines, width) {
  return Array.from({ length: lines }, (_, line) => {
    const cells = Array(width).fill(0);
    const [top, bottom] = [firstOf(line, lines, rows), firstOf(line + 1, lines, rows)];
    for (const stretch of seen) {
      const [from, to] = [stretch.from * rows, stretch.to * rows];
      const heat = stretch.amount / (to - from) / (bottom - top);
      if (from < bottom && to > top) fold(cells, Math.max(from, top), Math.min(to, bottom), heat);
    }
    return cells;
  });
}
