// The selected costs by file and line, and their figures as the source and the matrix show them.
import { state } from "parlance/base/state.js";
import { isSharedOut, selectedCosts, sumOf } from "parlance/data/costs.js";
import { NO_ARRAY, arrays, run } from "parlance/data/profile.js";
import { FEW_SAMPLES, bytes, marked, seconds } from "parlance/views/shared/figures.js";

/** @typedef {import("parlance/data/costs.js").Cost} Cost */
/** @typedef {import("parlance/data/costs.js").Sum} Sum */
/** @typedef {{file: number, line: number, costs: Cost[], sum: Sum}} Line */
/** @typedef {{byFile: Map<number, Map<number, Line>>, ranked: Line[]}} Lines */

/** @type {WeakMap<Cost[], Lines>} */
const indexed = new WeakMap();

/** @param {Sum} sum */
export const bytesOf = (sum) => sum.read + sum.written;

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

/** @param {Parameters<typeof selectedCosts>[0]} [instead] */
export function selectedLines(instead) {
  const costs = selectedCosts(instead);
  if (!indexed.has(costs)) indexed.set(costs, index(costs));
  return /** @type {Lines} */ (indexed.get(costs));
}

/** For all arrays, at the selected level. */
export const TIMED = { array: "" };
/** For all arrays, with the bytes and counts that only the source level has. */
export const COUNTED = { array: "", level: "source" };

/**
 * @param {Lines} lines
 * @param {number} file
 * @param {number} line
 */
export const costsAt = (lines, file, line) => lines.byFile.get(file)?.get(line)?.costs ?? [];

/** @param {Cost} cost */
export const ownerOf = (cost) => (cost.owner === NO_ARRAY ? null : cost.owner);

/**
 * Waits, files and messages are timed, so only the rest can have too few samples.
 * @param {Sum | undefined} sum
 * @param {import("parlance/data/costs.js").Activity} [activity] for only that part of its seconds
 */
export function timeText(sum, activity) {
  const part = activity ? sum?.time[activity] : sum?.seconds;
  if (!sum || !part) return run.samples ? "0 s" : "–";
  const sampled = sum.seconds - sum.time.waiting - sum.time["I/O and messages"];
  const isTimed = activity ? /^(waiting|I\/O)/.test(activity) : sampled < part / 2;
  const samples = sum.samples * Math.min(1, part / sampled);
  const isRough = !isTimed && samples > 0 && Math.round(samples) < FEW_SAMPLES;
  return marked(seconds(part), isRough || isSharedOut());
}

/**
 * @param {number} amount
 * @param {string[]} names of the arrays that it sums
 */
export function bytesText(amount, names) {
  const isRough = isSharedOut() || names.some((name) => arrays.get(name)?.exact === 0);
  return marked(bytes(run.counted ? amount : null), amount && isRough);
}

/**
 * Cuts a long name's qualifier rather than its end, which tells it from its neighbours.
 * @param {string} name
 * @param {number} room in characters
 */
export function shortened(name, room) {
  if (name.length <= room) return name;
  const tail = name.includes("::") ? name.length - name.lastIndexOf("::") : room >> 1;
  const end = name.slice(-Math.min(tail, room - 4));
  return `${name.slice(0, room - end.length - 1)}…${end}`;
}

/** @param {string} name an array to select, or to clear if it is selected */
export const toggled = (name) => (name === state.array ? "" : name);
