// How a sum of costs is shown: its figures, its bar of activities, and the columns of each level.
import { h, swatch } from "parlance/base/dom.js";
import { state } from "parlance/base/state.js";
import { ACTIVITIES, isSharedOut, wholeSeconds } from "parlance/data/costs.js";
import { NO_ARRAY, arrays, run } from "parlance/data/profile.js";
import { activityVariable } from "parlance/views/shared/colours.js";
import {
  FEW_SAMPLES,
  bytes,
  count,
  marked,
  percent,
  seconds,
} from "parlance/views/shared/figures.js";

/** @typedef {import("parlance/data/costs.js").Sum} Sum */
/** @typedef {import("parlance/data/costs.js").Activity} Activity */
/** @typedef {{array: string, sum: Sum}} Summed */
/** @typedef {import("parlance/views/shared/listing.js").Column<Summed>} SumColumn */

/** With no samples, only waits and transfers have a time. */
export const isTimed = typeof arrays.get(NO_ARRAY)?.seconds === "number";

/**
 * Whether the sum's time, or that of one activity, is an estimate.
 * @param {Sum} sum
 * @param {Activity} [activity]
 */
export function isRough({ samples, time, seconds }, activity) {
  if (isSharedOut()) return true;
  if (activity === "waiting" || activity === "I/O and messages") return false;
  const sampled = seconds - time.waiting - time["I/O and messages"];
  const own = activity && sampled > 0 ? (samples * time[activity]) / sampled : samples;
  return own > 0 && own < FEW_SAMPLES;
}

/**
 * @param {Sum} sum
 * @param {number} whole seconds
 * @param {Activity} [activity]
 */
export function timeShare(sum, whole, activity) {
  const isClocked = state.level === "runtime" || /^(waiting|I\/O)/.test(activity ?? "");
  if ((!isTimed && !isClocked) || (activity === "stalled" && !run.stalls_measured)) return "–";
  const share = (activity ? sum.time[activity] : sum.seconds) / whole;
  return marked(percent(share), isRough(sum, activity));
}

/**
 * @param {string} array
 * @param {Sum} sum
 * @param {"read" | "written"} key
 */
function traffic(array, sum, key) {
  const facts = arrays.get(array);
  const isMeasured = (facts?.[`bytes_${key}`] ?? null) !== null;
  return isMeasured ? marked(bytes(sum[key]), !facts?.exact || isSharedOut()) : "–";
}

/**
 * @param {Sum} sum
 * @param {number} longest the seconds that fill the bar
 */
export function activityBar(sum, longest) {
  const part = (/** @type {Activity} */ activity) =>
    h("span", {
      title: `${activity}: ${marked(seconds(sum.time[activity]), isRough(sum, activity))}`,
      style: `width: ${(100 * sum.time[activity]) / longest}%; background: var(${activityVariable(activity)})`,
    });
  return h("div.activity-bar", {}, activitiesOf(sum).map(part));
}

/** @param {Sum} sum */
export const activitiesOf = (sum) => ACTIVITIES.filter((activity) => sum.time[activity] > 0);

/** @param {Sum} sum */
export const activityLegend = (sum) =>
  h(
    "div.activity-legend",
    {},
    activitiesOf(sum).map((activity) =>
      h("span", {}, swatch(activityVariable(activity)), activity),
    ),
  );

/**
 * @param {string} title
 * @param {(row: Summed) => number} value
 * @param {(row: Summed) => string} figure
 * @returns {SumColumn}
 */
const figureColumn = (title, value, figure) => ({
  title,
  look: "number",
  value,
  optional: title !== "time",
  cell: (row) => (value(row) ? figure(row) : h("span.nothing", {}, figure(row))),
});

/**
 * @param {Summed[]} rows
 * @returns {SumColumn[]}
 */
export function timeColumns(rows) {
  const whole = wholeSeconds();
  const longest = rows.reduce((most, { sum }) => Math.max(most, sum.seconds), 0);
  const time = figureColumn(
    "time",
    ({ sum }) => sum.seconds,
    ({ sum }) => timeShare(sum, whole),
  );
  return [
    { ...time, hint: `100 % is ${seconds(whole)} of thread time` },
    { title: "activity", look: "bars", cell: ({ sum }) => activityBar(sum, longest) },
  ];
}

/** The figures that matter at the selected level. Those that no row has are left out. */
export function levelColumns() {
  const whole = wholeSeconds();
  const share = (/** @type {Activity} */ activity, /** @type {string} */ title = activity) =>
    figureColumn(
      title,
      ({ sum }) => sum.time[activity],
      ({ sum }) => timeShare(sum, whole, activity),
    );
  const counted = (/** @type {"read" | "written"} */ key) =>
    figureColumn(
      key,
      ({ sum }) => sum[key],
      ({ array, sum }) => traffic(array, sum, key),
    );
  const moved = figureColumn(
    "transferred",
    ({ sum }) => sum.moved,
    ({ sum }) => marked(bytes(sum.moved), isSharedOut()),
  );
  const faults = figureColumn(
    "page faults",
    ({ sum }) => sum.faults,
    ({ sum }) => marked(count(sum.faults), sum.faults && (!run.faults_exact || isSharedOut())),
  );
  if (state.level === "runtime")
    return [share("waiting"), share("paging", "allocating"), share("I/O and messages"), moved];
  if (state.level === "machine")
    return [share("computing"), share("stalled"), share("paging"), faults];
  return [share("stalled"), share("waiting"), counted("read"), counted("written")];
}
