// The costs that the selections leave, which all views sum in their own ways.
import { state, timeRange } from "parlance/base/state.js";
import { shareInRange } from "parlance/data/moments.js";
import { NO_ARRAY, arraySets, nouns, remembered, table, verbs } from "parlance/data/profile.js";

/**
 * @typedef {object} Cost
 * @property {number | null} thread null where a large profile is summed over threads
 * @property {number | null} sas where it counts at this level: at the source level, a wait's cause
 * @property {number | null} suffered the set in which the thread itself was
 * @property {number | null} file
 * @property {number | null} line
 * @property {string} array its name, or `(no array)`
 * @property {string} owner the array, or under the merge policy its set, such as `{a, b}`
 * @property {string | null} alias what the source calls the array there
 * @property {string} verb
 * @property {Activity | null} activity null for bytes and counts
 * @property {number} seconds
 * @property {number} bytes
 * @property {number} count of samples, waits, faults, entries, iterations or calls
 * @property {number} samples
 */

/** @typedef {typeof ACTIVITIES[number]} Activity */
export const ACTIVITIES = /** @type {const} */ ([
  "computing",
  "stalled",
  "paging",
  "waiting",
  "I/O and messages",
  "other",
]);

/** @type {[RegExp, Activity | null][]} */
const KINDS = [
  [/^(reads|writes|enters|iterates|faults)$/, null],
  [/^(executes|uses the stack)$/, "computing"],
  [/^stalls/, "stalled"],
  [/^(awaits page|allocates)$/, "paging"],
  [/^(waits|idles)/, "waiting"],
  [/ file$|^(sends|receives)$/, "I/O and messages"],
];

const activityOf = remembered((/** @type {string} */ verb) => {
  const kind = KINDS.find(([pattern]) => pattern.test(verb));
  return kind ? kind[1] : "other";
});

const isFolded = table("costs").length > 0 && table("costs")[0].thread === null;

/** For a profile that is summed over threads: the thread's part of each array's verbs. */
const partsOfThread = remembered((/** @type {number} */ thread) => {
  const own = table("thread_costs").filter((row) => row.thread === thread);
  return new Map(own.map((row) => [`${row.array} ${row.verb}`, row.share]));
});

/**
 * @param {import("parlance/data/profile.js").Row} row
 * @param {number} thread zero for all
 */
function shareOfThread(row, thread) {
  if (!thread) return 1;
  if (!isFolded) return Number(row.thread === thread);
  return partsOfThread(thread).get(`${row.array} ${row.verb}`) ?? 0;
}

/** @typedef {{array: string, thread: number, range: [number, number] | null, level: string,
 *   policy: string}} Selection */

/** @param {Selection} selection */
function narrow({ array, thread, range, level, policy }) {
  /** @type {Cost[]} */
  const costs = [];
  const inRange = range && shareInRange(range);
  for (const row of table("costs")) {
    const verb = verbs.get(row.verb);
    const name = nouns.get(row.array)?.name ?? NO_ARRAY;
    const owner = (policy === "merge" && arraySets.get(row.among)?.name) || name;
    if (!verb || (level !== "source" && verb.level !== level)) continue;
    if (array && array !== name && array !== owner) continue;
    const share = shareOfThread(row, thread) * (inRange ? inRange(name, row.sas) : 1);
    if (!share) continue;
    costs.push({
      thread: row.thread ?? (thread || null),
      sas: level === "source" ? (row.cause_sas ?? row.sas) : row.sas,
      suffered: row.sas,
      file: row.file,
      line: row.line,
      array: name,
      owner,
      alias: row.alias,
      verb: verb.name,
      activity: activityOf(verb.name),
      seconds: (row.microseconds / 1e6) * share,
      bytes: row.bytes * share,
      count: row.count * share,
      samples: verb.is_sampled * row.count * share,
    });
  }
  return costs;
}

/** @type {Map<string, Cost[]>} */
const recent = new Map();

/**
 * The costs under the present selections. Do not change them.
 * @param {Partial<Selection>} instead such as `{array: ""}`, for a view that shows all arrays
 */
export function selectedCosts(instead = {}) {
  const { array, level, policy } = state;
  const selection = {
    array,
    thread: Number(state.thread),
    range: timeRange(),
    level,
    policy,
    ...instead,
  };
  const key = JSON.stringify(selection);
  const costs = recent.get(key) ?? narrow(selection);
  if (recent.size > 4) recent.clear();
  recent.set(key, costs);
  return costs;
}

/** Whether narrowing had to share costs out, so that the figures are estimates. */
export function isSharedOut() {
  return timeRange() !== null || (isFolded && state.thread !== "");
}

/** @typedef {{seconds: number, samples: number, read: number, written: number, moved: number,
 *   faults: number, entries: number, iterations: number, time: Record<Activity, number>}} Sum */

/** @returns {Sum} `moved` is the bytes of files and messages */
export function emptySum() {
  const time = { computing: 0, stalled: 0, paging: 0, waiting: 0, "I/O and messages": 0, other: 0 };
  return {
    seconds: 0,
    samples: 0,
    read: 0,
    written: 0,
    moved: 0,
    faults: 0,
    entries: 0,
    iterations: 0,
    time,
  };
}

/**
 * @param {Sum} sum
 * @param {Cost} cost
 */
export function add(sum, cost) {
  sum.seconds += cost.seconds;
  sum.samples += cost.samples;
  if (cost.activity) sum.time[cost.activity] += cost.seconds;
  if (cost.verb === "reads") sum.read += cost.bytes;
  else if (cost.verb === "writes") sum.written += cost.bytes;
  else if (cost.verb === "faults") sum.faults += cost.count;
  else if (cost.verb === "enters") sum.entries += cost.count;
  else if (cost.verb === "iterates") sum.iterations += cost.count;
  else sum.moved += cost.bytes;
  return sum;
}

/** @param {Cost[]} costs */
export const sumOf = (costs) => costs.reduce(add, emptySum());

/**
 * Sums by key, costliest first. A null key leaves the cost out.
 * @template K
 * @param {Cost[]} costs
 * @param {(cost: Cost) => K | null} keyOf
 * @returns {Map<K, Sum>}
 */
export function sumBy(costs, keyOf) {
  /** @type {Map<K, Sum>} */
  const sums = new Map();
  for (const cost of costs) {
    const key = keyOf(cost);
    if (key !== null) sums.set(key, add(sums.get(key) ?? emptySum(), cost));
  }
  return new Map(
    [...sums].sort(
      ([, a], [, b]) => b.seconds - a.seconds || b.read + b.written - a.read - a.written,
    ),
  );
}

/** What percentages are of: all thread time in the selected thread and time range. */
export function wholeSeconds() {
  return sumOf(selectedCosts({ array: "", level: "source", policy: "split" })).seconds;
}
