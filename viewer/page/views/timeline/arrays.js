// The costliest arrays of the selected time and thread, beneath the timeline.
import { card, empty, h } from "parlance/base/dom.js";
import { state, timeRange } from "parlance/base/state.js";
import { isSharedOut, selectedCosts, sumBy, wholeSeconds } from "parlance/data/costs.js";
import { run, threadName } from "parlance/data/profile.js";
import { arrayChoice } from "parlance/views/shared/colour_key.js";
import { arrayVariable } from "parlance/views/shared/colours.js";
import { FEW_SAMPLES, marked, percent, seconds } from "parlance/views/shared/figures.js";

const SHOWN = 8;

function title() {
  const range = timeRange();
  const who = state.thread ? ` of ${threadName(Number(state.thread))}` : "";
  return `Top arrays${who}, ${range ? `from ${seconds(range[0])} to ${seconds(range[1])}` : "over the whole run"}`;
}

/**
 * @param {number | null} time
 * @param {number} samples behind it; none if it was timed
 */
const isEstimate = (time, samples) =>
  time && (isSharedOut() || (samples > 0 && samples < FEW_SAMPLES));

/**
 * @param {number | null} time
 * @param {number} samples
 */
const timeCell = (time, samples) =>
  h("td.number", {}, marked(seconds(time), isEstimate(time, samples)));

/**
 * @param {string} name
 * @param {import("parlance/data/costs.js").Sum} sum
 * @param {{whole: number, most: number, stallSamples: number}} beside
 */
function row(name, sum, { whole, most, stallSamples }) {
  const bar = `width: ${(100 * sum.seconds) / most}%; background: var(${arrayVariable(name)})`;
  return h(
    "tr",
    {},
    h("td", {}, arrayChoice(name, "top")),
    timeCell(sum.seconds, sum.samples),
    h("td.number", {}, marked(percent(sum.seconds / whole), isEstimate(sum.seconds, sum.samples))),
    h("td.timeline-share", {}, h("div", { style: bar })),
    timeCell(run.stalls_measured ? sum.time.stalled : null, stallSamples),
    timeCell(sum.time.waiting, 0),
  );
}

export function topArrays() {
  const costs = selectedCosts({ array: "" });
  const sums = [...sumBy(costs, (cost) => cost.owner)].filter(
    ([name, sum], i) => sum.seconds > 0 && (i < SHOWN || name === state.array),
  );
  if (!sums.length)
    return card(title(), empty("No time was measured at this level in this selection."));
  const stalls = sumBy(costs, (cost) => (cost.activity === "stalled" ? cost.owner : null));
  const scale = { whole: wholeSeconds(), most: sums[0][1].seconds };
  const rows = sums.map(([name, sum]) =>
    row(name, sum, { ...scale, stallSamples: stalls.get(name)?.samples ?? 0 }),
  );
  const heads = ["Time", "Share", "", "Stalled", "Waited for"].map((head) =>
    h("th.number", {}, head),
  );
  const head = h("thead", {}, h("tr", {}, h("th", {}, "Array"), heads));
  return card(title(), h("div.scrolls", {}, h("table", {}, head, h("tbody", {}, rows))));
}
