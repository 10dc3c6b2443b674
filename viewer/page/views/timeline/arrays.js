// The costliest arrays of the selected time and thread, beneath the timeline.
import { card, empty, h, tableOf } from "parlance/base/dom.js";
import { state, timeRange } from "parlance/base/state.js";
import { selectedCosts, sumBy } from "parlance/data/costs.js";
import { threadName } from "parlance/data/profile.js";
import { arrayChoice } from "parlance/views/shared/colour_key.js";
import { arrayVariable } from "parlance/views/shared/colours.js";
import { seconds } from "parlance/views/shared/figures.js";
import { timeShare, timeText } from "parlance/views/shared/sum_figures.js";

const SHOWN = 8;

function title() {
  const range = timeRange();
  const who = state.thread ? ` of ${threadName(Number(state.thread))}` : "";
  return `Top arrays${who}, ${range ? `from ${seconds(range[0])} to ${seconds(range[1])}` : "over the whole run"}`;
}

/** @param {string} figure */
const cell = (figure) => h("td.number", {}, figure);

/**
 * @param {string} name
 * @param {import("parlance/data/costs.js").Sum} sum
 * @param {number} most the seconds that fill the bar
 */
function row(name, sum, most) {
  const bar = `width: ${(100 * sum.seconds) / most}%; background: var(${arrayVariable(name)})`;
  return h(
    "tr",
    {},
    h("td", {}, arrayChoice(name, "top")),
    [timeText(sum), timeShare(sum)].map(cell),
    h("td.timeline-share", {}, h("div", { style: bar })),
    [timeText(sum, "stalled"), timeText(sum, "waiting")].map(cell),
  );
}

export function topArrays() {
  const costs = selectedCosts({ array: "" });
  const sums = [...sumBy(costs, (cost) => cost.owner)].filter(
    ([name, sum], i) => sum.seconds > 0 && (i < SHOWN || name === state.array),
  );
  if (!sums.length)
    return card(title(), empty("No time was measured at this level in this selection."));
  const rows = sums.map(([name, sum]) => row(name, sum, sums[0][1].seconds));
  const heads = ["Time", "Share", "", "Stalled", "Waited for"].map((head) =>
    h("th.number", {}, head),
  );
  return card(title(), h("div.scrolls", {}, tableOf([h("th", {}, "Array"), heads], rows)));
}
