// The costliest arrays of the selected time and thread, beneath the timeline.
import { arrayChoice } from "parlance/colour_key.js";
import { arrayVariable } from "parlance/colours.js";
import { isSharedOut, selectedCosts, sumBy, wholeSeconds } from "parlance/costs.js";
import { card, empty, h } from "parlance/dom.js";
import { FEW_SAMPLES, marked, percent, seconds } from "parlance/figures.js";
import { run, threadName } from "parlance/profile.js";
import { state, timeRange } from "parlance/state.js";

const SHOWN = 8;

function title() {
  const range = timeRange();
  const who = state.thread ? ` of ${threadName(Number(state.thread))}` : "";
  return `Top arrays${who}, ${range ? `from ${seconds(range[0])} to ${seconds(range[1])}` : "over the whole run"}`;
}

/**
 * @param {string} name
 * @param {import("parlance/costs.js").Sum} sum
 * @param {number} whole
 */
function row(name, sum, whole) {
  const isEstimate = isSharedOut() || (sum.samples > 0 && sum.samples < FEW_SAMPLES);
  const time = (/** @type {number | null} */ value) =>
    h("td.number", {}, marked(seconds(value), isEstimate && value));
  const bar = `width: ${(100 * sum.seconds) / whole}%; background: var(${arrayVariable(name)})`;
  return h(
    "tr",
    {},
    h("td", {}, arrayChoice(name, "top")),
    time(sum.seconds),
    h("td.number", {}, marked(percent(sum.seconds / whole), isEstimate)),
    h("td.timeline-share", {}, h("div", { style: bar })),
    time(run.stalls_measured ? sum.time.stalled : null),
    time(sum.time.waiting),
  );
}

export function topArrays() {
  const sums = [...sumBy(selectedCosts({ array: "" }), (cost) => cost.owner)].filter(
    ([name, sum], i) => sum.seconds > 0 && (i < SHOWN || name === state.array),
  );
  if (!sums.length)
    return card(title(), empty("No time was measured at this level in this selection."));
  const whole = wholeSeconds();
  const heads = ["Time", "Share", "", "Stalled", "Waited for"].map((head) =>
    h("th.number", {}, head),
  );
  return card(
    title(),
    h(
      "div.scrolls",
      {},
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("th", {}, "Array"), heads)),
        h(
          "tbody",
          {},
          sums.map(([name, sum]) => row(name, sum, whole)),
        ),
      ),
    ),
  );
}
