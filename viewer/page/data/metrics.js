// The verbs and metrics as nvmodel defines them, and the activities into which bars divide time.
import { table } from "parlance/data/profile.js";

/** @typedef {"seconds" | "bytes" | "count"} Amount */
/** @typedef {{title: string, sums: Amount, isSampled: boolean, isMeasured: boolean}} Metric */
/**
 * @typedef {object} Verb
 * @property {string} name
 * @property {string} level
 * @property {Activity | null} activity null for bytes and counts
 * @property {boolean} isSampled
 * @property {boolean} isAtAccess its line shows the array
 * @property {[string, Amount][]} adds the keys of a sum that its costs go to, and with what
 */

/** @type {Record<string, Metric>} */
export const metrics = Object.fromEntries(
  table("metrics").map(({ name, title, sums, samples, measured_by: by }) => [
    name,
    { title, sums, isSampled: samples !== "", isMeasured: table("measured")[0][by] !== null },
  ]),
);

/** @typedef {keyof typeof ACTIVITIES} Activity */
/** verbs.sql gives each verb one. It is measured, and sampled or timed, `like` that metric. */
export const ACTIVITIES = {
  computing: { like: "seconds", colour: "--computing", meaning: "Running instructions" },
  stalled: { like: "stall_seconds", colour: "--stalled", meaning: "Held up by an array" },
  "unnamed memory": {
    like: "stall_seconds",
    colour: "--unnamed",
    meaning: "Held up by other memory",
  },
  paging: {
    like: "fault_seconds",
    colour: "--paging",
    meaning: "In page faults and the allocator",
  },
  waiting: {
    like: "wait_seconds",
    colour: "--waiting",
    meaning: "Waiting for other threads or ranks",
  },
  "I/O and messages": {
    like: "io_seconds",
    colour: "--transfer",
    meaning: "In file calls and MPI transfers",
  },
  other: {
    like: "sleep_seconds",
    colour: "--other",
    meaning: "Asleep, off the processor, starting or ending MPI, or in the profiler",
  },
};

/**
 * @param {import("parlance/data/profile.js").Row} row
 * @returns {Verb}
 */
function verbOf(row) {
  const { name, level, activity, samples: isSampled, is_at_access: isAtAccess } = row;
  /** @type {Verb["adds"]} */
  const adds = Object.keys(metrics).flatMap((key) => (row[key] ? [[key, metrics[key].sums]] : []));
  if (row.io_bytes || row.sent_bytes || row.received_bytes) adds.push(["transferred", "bytes"]);
  if (activity) adds.push([activity, "seconds"]);
  if (isSampled) adds.push([`${activity} samples`, "count"]);
  return { name, level, activity, isSampled, isAtAccess, adds };
}

export const verbs = new Map(table("verbs").map((row) => [row.id, verbOf(row)]));
