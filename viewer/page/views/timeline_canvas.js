// Paints the timeline's lanes: each bin is a stack as high as the share of it that was sampled.
import { arrayVariable, themeColour } from "parlance/colours.js";
import { NO_ARRAY, remembered } from "parlance/profile.js";
import { sharpCanvas } from "parlance/sharp_canvas.js";
import { state } from "parlance/state.js";
import { capacityOf } from "parlance/timeline_lanes.js";

/** @typedef {{lane: import("parlance/timeline_lanes.js").Lane, top: number, height: number}} Row */
/** @typedef {((seconds: number) => number) & d3.ScaleLinear<number, number>} Scale to pixels */

const ROOM = 320;
const TALLEST = 88;
const THINNEST = 2;
const SELECTED_AT_LEAST = 32;
/** A lower lane has no room for a stack, so the parts of its bins lie side by side. */
export const STACKED_FROM = 8;

export const byActivity = () => state.colour === "activity";

/**
 * @param {import("parlance/timeline_lanes.js").Lane[]} lanes
 * @returns {Row[]}
 */
export function laneRows(lanes) {
  const usual = Math.max(THINNEST, Math.min(TALLEST, Math.floor(ROOM / lanes.length)));
  let bottom = 0;
  return lanes.map((lane) => {
    const height =
      String(lane.thread) === state.thread ? Math.max(usual, SELECTED_AT_LEAST) : usual;
    bottom += height;
    return { lane, top: bottom - height, height };
  });
}

/** @param {string | null} array */
const variableOf = (array) => (array === null ? "--minor-array" : arrayVariable(array));

/** The seconds of each colour of a bin, from the bottom up; then the same again, dimmed. */
function palette() {
  const variables = byActivity()
    ? ["--stalled", "--computing"]
    : [...d3.range(7).map((i) => `--category-${i}`), "--minor-array", variableOf(NO_ARRAY)];
  const slotOf = remembered(
    (/** @type {string | null} */ array) =>
      (state.array && array !== state.array ? variables.length : 0) +
      (byActivity() ? 0 : variables.indexOf(variableOf(array))),
  );
  const split = byActivity();
  const partsOf = (/** @type {import("parlance/timeline_lanes.js").Bin} */ bin) => {
    const parts = new Array(2 * variables.length).fill(0);
    for (const { array, seconds, stalled } of bin.work) {
      parts[slotOf(array)] += split ? stalled : seconds;
      if (split) parts[slotOf(array) + 1] += seconds - stalled;
    }
    return parts;
  };
  const colours = variables.map(themeColour);
  const dimmed = colours.map((colour) => d3.interpolateRgb(colour, themeColour("--lane"))(0.78));
  return { colours: [...colours, ...dimmed], partsOf };
}

/**
 * @param {Row[]} rows
 * @param {Scale} x
 */
export function lanesCanvas(rows, x) {
  const { canvas, pen } = sharpCanvas(
    x.range()[1],
    d3.sum(rows, (row) => row.height),
  );
  const { colours, partsOf } = palette();
  const ground = themeColour("--lane");
  for (const { lane, top, height } of rows) {
    const isStacked = height >= STACKED_FROM;
    const full = height - (height >= 20 ? 4 : height >= 4 ? 1 : 0);
    pen.globalAlpha = state.thread && String(lane.thread) !== state.thread ? 0.35 : 1;
    pen.fillStyle = ground;
    pen.fillRect(x(lane.start), top, Math.max(1, x(lane.end) - x(lane.start)), full);
    for (const bin of lane.bins) {
      const left = Math.round(x(bin.start));
      const width = Math.max(1, Math.round(x(bin.end)) - left);
      let filled = 0;
      partsOf(bin).forEach((seconds, slot) => {
        if (!(seconds > 0)) return;
        const share = seconds / capacityOf(bin);
        pen.fillStyle = colours[slot];
        if (isStacked) pen.fillRect(left, top + full * (1 - filled - share), width, full * share);
        else pen.fillRect(left + width * filled, top, width * share, full);
        filled += share;
      });
    }
  }
  return canvas;
}
