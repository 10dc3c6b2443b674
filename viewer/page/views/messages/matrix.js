// The rank-by-rank matrix: a row for each sender and a column for each receiver.
import { h } from "parlance/base/dom.js";
import { ARROWS } from "parlance/base/keys.js";
import { go, state } from "parlance/base/state.js";
import { showTooltip } from "parlance/base/tooltip.js";
import { threads } from "parlance/data/profile.js";
import { colourKey } from "parlance/views/shared/colour_key.js";
import { heatScale, inkOn, themeColour } from "parlance/views/shared/colours.js";
import { bytes, count, seconds } from "parlance/views/shared/figures.js";
import { canvasWithCursor } from "parlance/views/shared/sharp_canvas.js";

/** @typedef {{from: number, to: number, bytes: number, calls: number, time: number}} Cell */
/** @typedef {"bytes" | "calls" | "time"} Measure */
/** @typedef {{ranks: number, peers: number, side: number, size: number}} Grid */

const FORMATS = { bytes, calls: count, time: seconds };
const MARGIN = 44;
const WIDEST = 540;
const LARGEST_CELL = 84;
const FIGURES_FROM = 54;

/** The keyboard's place, which outlasts a render. */
const cursor = { from: 0, to: 0 };

export const selectedRank = () => threads.get(Number(state.thread))?.rank;

/**
 * @param {import("parlance/data/profile.js").Row[]} pairs
 * @param {Grid} grid
 */
function cellsOf(pairs, { peers, side }) {
  /** @type {Map<number, Cell>} */
  const cells = new Map();
  for (const pair of pairs) {
    const [own, other] = [Math.floor(pair.rank / peers), pair.peer / peers];
    const [from, to] = pair.is_sent ? [own, other] : [other, own];
    const cell = cells.get(from * side + to) ?? { from, to, bytes: 0, calls: 0, time: 0 };
    cell.bytes += pair.bytes;
    cell.calls += pair.calls;
    cell.time += pair.microseconds / 1e6;
    cells.set(from * side + to, cell);
  }
  return cells;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Grid} grid
 */
function paintAxes(pen, { side, size, peers }) {
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(30 / size)));
  const middle = MARGIN + (side * size) / 2;
  pen.fillStyle = themeColour("--faint");
  for (let i = 0; i < side; i += every) {
    pen.fillText(String(i * peers), MARGIN + (i + 0.5) * size, MARGIN - 10);
    pen.fillText(String(i * peers), MARGIN - 14, MARGIN + (i + 0.5) * size);
  }
  pen.fillText("to rank", middle, 12);
  pen.rotate(-Math.PI / 2);
  pen.fillText("from rank", -middle, 8);
  pen.rotate(Math.PI / 2);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Grid} grid
 * @param {Map<number, Cell>} cells
 * @param {Measure} measure
 * @returns {number} the largest figure
 */
function paint(pen, grid, cells, measure) {
  const { side, size } = grid;
  const most = d3.max([...cells.values()], (cell) => cell[measure]) ?? 0;
  const [heat, ground] = [heatScale(), themeColour("--lane")];
  const inner = size - (size > 20 ? 2 : size > 5 ? 1 : 0);
  pen.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  paintAxes(pen, grid);
  for (let i = 0; i < side * side; i++) {
    const [x, y] = [MARGIN + (i % side) * size, MARGIN + Math.floor(i / side) * size];
    const value = cells.get(i)?.[measure];
    const fill = value === undefined ? ground : heat(shade(most ? value / most : 0));
    pen.fillStyle = fill;
    pen.fillRect(x, y, inner, inner);
    if (value === undefined || size < FIGURES_FROM) continue;
    pen.fillStyle = inkOn(fill);
    pen.fillText(FORMATS[measure](value), x + inner / 2, y + inner / 2, inner - 2);
  }
  return most;
}

/**
 * The least message still differs from none.
 * @param {number} share
 */
const shade = (share) => 0.2 + 0.8 * share;

/**
 * @param {Measure} measure
 * @param {number} most
 */
function scaleKey(measure, most) {
  const stops = d3.ticks(0, 1, 10).map(shade).map(heatScale());
  const ramp = h("span.messages-ramp", {
    style: `background: linear-gradient(to right, ${stops})`,
  });
  return colourKey("0", ramp, FORMATS[measure](most));
}

/**
 * @param {number} group
 * @param {Grid} grid
 */
function groupName(group, { peers, ranks }) {
  const [first, last] = [group * peers, Math.min(ranks, (group + 1) * peers) - 1];
  return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}

/** @param {number} rank */
function selectRank(rank) {
  const first = [...threads.values()].find((thread) => thread.rank === rank);
  go({ thread: first && rank !== selectedRank() ? first.id : "" });
}

/**
 * @param {import("parlance/data/profile.js").Row[]} pairs not none, and all as one end recorded them
 * @param {Measure} measure
 * @param {number} room in pixels
 */
export function messageMatrix(pairs, measure, room) {
  const { ranks, peers, is_sent: isSent } = pairs[0];
  const side = Math.ceil(ranks / peers);
  const size = Math.min(
    LARGEST_CELL,
    Math.floor((Math.min(room, WIDEST + MARGIN) - MARGIN) / side),
  );
  const grid = { ranks, peers, side, size };
  const cells = cellsOf(pairs, grid);
  const within = (/** @type {number} */ index) =>
    Math.max(0, Math.min(side - 1, Math.floor(index)));
  const [own, rank] = [isSent ? "from" : "to", selectedRank()];
  const nameOf = (/** @type {"from" | "to"} */ end) =>
    end === own && rank !== undefined && Math.floor(rank / peers) === cursor[end]
      ? `rank ${rank}`
      : groupName(cursor[end], grid);

  const point = (/** @type {number} */ from, /** @type {number} */ to) => {
    Object.assign(cursor, { from: within(from), to: within(to) });
    const mark = outline(MARGIN + cursor.to * size, MARGIN + cursor.from * size, size, size);
    const { right, bottom } = mark.getBoundingClientRect();
    const cell = cells.get(cursor.from * side + cursor.to);
    showTooltip(
      { clientX: right - 8, clientY: bottom - 8 },
      `${nameOf("from")} to ${nameOf("to")}`,
      [
        cell
          ? `${bytes(cell.bytes)} in ${count(cell.calls)} calls`
          : "No messages in this selection",
        cell ? `${seconds(cell.time)} ${isSent ? "sending" : "receiving"}, without waits` : null,
      ],
    );
  };
  const choose = () => selectRank((isSent ? cursor.from : cursor.to) * peers);

  const { element, pen, outline } = canvasWithCursor(MARGIN + side * size, MARGIN + side * size, {
    "aria-label": "Messages from rank to rank. Arrow keys move, and Enter selects the rank.",
    "data-key": "pairs",
    onclick: choose,
    onmousemove: (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
      point((offsetY - MARGIN) / size, (offsetX - MARGIN) / size),
    onkeydown(/** @type {KeyboardEvent} */ event) {
      const step = ARROWS.get(event.key);
      if (event.key === "Enter") choose();
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      point(cursor.from + step[0], cursor.to + step[1]);
    },
  });
  const most = paint(pen, grid, cells, measure);
  return [element, scaleKey(measure, most)];
}
