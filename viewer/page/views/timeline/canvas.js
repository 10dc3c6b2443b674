// Paints the timeline's lanes: each bin is a stack as high as the share of it that was sampled.
import { state } from "parlance/base/state.js";
import { NO_ARRAY, remembered } from "parlance/data/profile.js";
import { CATEGORIES, arrayVariable, themeColour } from "parlance/views/shared/colours.js";
import { sharpCanvas } from "parlance/views/shared/sharp_canvas.js";
import { capacityOf } from "parlance/views/timeline/lanes.js";

/** @typedef {{lane: import("parlance/views/timeline/lanes.js").Lane, top: number, height: number}} Row */
/** @typedef {((seconds: number) => number) & d3.ScaleLinear<number, number>} Scale to pixels */

const ROOM = 320;
const TALLEST = 88;
const THINNEST = 2;
const SELECTED_AT_LEAST = 32;
const FAINTEST = 0.15;
/** A lower lane has no room for a stack. */
export const STACKED_FROM = 8;

export const byActivity = () => state.colour === "activity";

/**
 * @param {import("parlance/views/timeline/lanes.js").Lane[]} lanes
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

/** @param {Row[]} rows */
export const heightOf = (rows) => d3.sum(rows, (row) => row.height);

/** @param {string | null} array */
const variableOf = (array) => (array === null ? "--minor-array" : arrayVariable(array));

/** The seconds of each colour of a bin, from the bottom up; then the same again, dimmed. */
function palette() {
  const split = byActivity();
  const variables = split
    ? ["--stalled", "--computing"]
    : [...CATEGORIES, "--minor-array", variableOf(NO_ARRAY)];
  const slotOf = remembered(
    (/** @type {string | null} */ array) =>
      (state.array && array !== state.array ? variables.length : 0) +
      (split ? 0 : variables.indexOf(variableOf(array))),
  );
  const partsOf = (/** @type {import("parlance/views/timeline/lanes.js").Bin} */ bin) => {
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

/** @typedef {{left: number, top: number, width: number, height: number}} Area */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Area} area
 * @param {number[]} shares
 * @param {string[]} colours
 */
function paintStack(pen, { left, top, width, height }, shares, colours) {
  let filled = 0;
  shares.forEach((share, slot) => {
    if (!(share > 0)) return;
    filled += share;
    pen.fillStyle = colours[slot];
    pen.fillRect(left, top + height * (1 - filled), width, height * share);
  });
}

/**
 * Paints the largest share that is not dimmed, as strongly as those fill the bin.
 * @param {CanvasRenderingContext2D} pen
 * @param {Area} area
 * @param {number[]} shares
 * @param {string[]} colours
 */
function paintLargest(pen, { left, top, width, height }, shares, colours) {
  const bright = shares.slice(0, shares.length / 2);
  const shown = bright.some((share) => share > 0) ? bright : shares;
  const strength = pen.globalAlpha;
  pen.globalAlpha *= Math.min(1, FAINTEST + (1 - FAINTEST) * d3.sum(shown));
  pen.fillStyle = colours[shown.indexOf(Math.max(...shown))];
  pen.fillRect(left, top, width, height);
  pen.globalAlpha = strength;
}

/**
 * @param {Row[]} rows
 * @param {Scale} x
 */
function paintLanes(rows, x) {
  const { canvas, pen } = sharpCanvas(x.range()[1], heightOf(rows));
  const { colours, partsOf } = palette();
  const ground = themeColour("--lane");
  for (const { lane, top, height: room } of rows) {
    const paint = room >= STACKED_FROM ? paintStack : paintLargest;
    const height = room - (room >= 20 ? 4 : room >= 4 ? 1 : 0);
    pen.globalAlpha = state.thread && String(lane.thread) !== state.thread ? 0.35 : 1;
    pen.fillStyle = ground;
    pen.fillRect(x(lane.start), top, Math.max(1, x(lane.end) - x(lane.start)), height);
    for (const bin of lane.bins) {
      const left = Math.round(x(bin.start));
      const width = Math.max(1, Math.round(x(bin.end)) - left);
      const shares = partsOf(bin).map((seconds) => seconds / capacityOf(bin));
      paint(pen, { left, top, width, height }, shares, colours);
    }
  }
  return canvas;
}

/** @type {{key: string, canvas: HTMLCanvasElement} | undefined} */
let latest;

/**
 * Selecting a time changes nothing in the lanes, so it keeps their canvas.
 * @param {Row[]} rows
 * @param {Scale} x
 */
export function lanesCanvas(rows, x) {
  const { colour, array, thread } = state;
  const key = JSON.stringify([
    colour,
    array,
    thread,
    themeColour("--lane"),
    x.range(),
    devicePixelRatio,
  ]);
  if (latest?.key !== key) latest = { key, canvas: paintLanes(rows, x) };
  return latest.canvas;
}
