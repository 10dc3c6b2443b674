// Estimates how much of a cost fell into a range of time. The profile knows when each array was
// busy, and when each set of sentences was first and last seen.
import { remembered, rowsWith, run, sets, table } from "parlance/data/profile.js";

/** @typedef {[number, number]} Range */

/** Each set's span, widened to hold those of the sets inside it. */
const spans = remembered(() => {
  /** @type {Map<number, Range>} */
  const known = new Map();
  for (const span of table("spans"))
    for (let set = sets.get(span.sas); set; set = sets.get(set.parent ?? 0)) {
      const [start, end] = known.get(set.id) ?? [Infinity, 0];
      known.set(set.id, [Math.min(start, span.start_seconds), Math.max(end, span.end_seconds)]);
    }
  return known;
});

/**
 * A set that no sample found ran within the nearest around it that one did.
 * @param {number | null} id
 * @returns {Range}
 */
function spanOf(id) {
  const shortest = 0.001;
  for (let set = sets.get(id ?? 0); set; set = sets.get(set.parent ?? 0)) {
    const span = spans(null).get(set.id);
    if (span) return [span[0], Math.max(span[1], span[0] + shortest)];
  }
  return [0, run.seconds || shortest];
}

/**
 * @param {Range} a
 * @param {Range} b
 */
const overlap = (a, b) => Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0]));

/**
 * @param {string} array
 * @param {Range} range
 */
function busySeconds(array, range) {
  let seconds = 0;
  for (const bin of rowsWith("array_history", "array", array))
    seconds +=
      (bin.seconds * overlap([bin.start_seconds, bin.start_seconds + bin.bin_seconds], range)) /
      bin.bin_seconds;
  return seconds;
}

/**
 * @param {Range} range
 * @returns {(array: string, sas: number | null) => number}
 */
export function shareInRange(range) {
  const ofArray = remembered((/** @type {string} */ array) =>
    remembered((/** @type {number | null} */ sas) => {
      const span = spanOf(sas);
      const linear = overlap(span, range) / (span[1] - span[0]);
      const whole = linear > 0 && linear < 1 ? busySeconds(array, span) : 0;
      if (!whole) return linear;
      return busySeconds(array, [Math.max(span[0], range[0]), Math.min(span[1], range[1])]) / whole;
    }),
  );
  return (array, sas) => ofArray(array)(sas);
}
