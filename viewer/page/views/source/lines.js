// The selected costs by file and line.
import { bytesOf, selectedCosts, sumOf } from "parlance/data/costs.js";
import { remembered } from "parlance/data/profile.js";

/** @typedef {import("parlance/data/costs.js").Cost} Cost */
/** @typedef {import("parlance/data/costs.js").Sum} Sum */
/** @typedef {{file: number, line: number, costs: Cost[], sum: Sum}} Line */
/** @typedef {{byFile: Map<number, Map<number, Line>>, ranked: Line[]}} Lines */

/**
 * @param {Cost[]} costs
 * @returns {Lines} `ranked` has those with time or bytes, hottest first
 */
function index(costs) {
  /** @type {Lines["byFile"]} */
  const byFile = new Map();
  for (const cost of costs) {
    const { file, line } = cost;
    if (!file || !line) continue;
    const lines = byFile.get(file) ?? new Map();
    if (!lines.has(line)) lines.set(line, { file, line, costs: [] });
    lines.get(line).costs.push(cost);
    byFile.set(file, lines);
  }
  const all = [...byFile.values()].flatMap((lines) => [...lines.values()]);
  for (const line of all) line.sum = sumOf(line.costs);
  const ranked = all
    .filter(({ sum }) => sum.seconds || bytesOf(sum))
    .sort((a, b) => b.sum.seconds - a.sum.seconds || bytesOf(b.sum) - bytesOf(a.sum));
  return { byFile, ranked };
}

const indexed = remembered(index, new WeakMap());

/** @param {Parameters<typeof selectedCosts>[0]} [instead] */
export const selectedLines = (instead) => indexed(selectedCosts(instead));

/**
 * @param {Lines} lines
 * @param {number} file
 * @param {number} line
 */
export const costsAt = (lines, file, line) => lines.byFile.get(file)?.get(line)?.costs ?? [];
