// Draws the flame graph's tree from the top down, and follows the pointer and the arrow keys in it.
import { isShortcut } from "parlance/base/keys.js";
import { remembered } from "parlance/data/profile.js";
import { arrayVariable, inkOn, themeColour } from "parlance/views/shared/colours.js";
import { canvasWithCursor } from "parlance/views/shared/sharp_canvas.js";

/** @typedef {import("parlance/views/flame/tree.js").Box} Box */
/** @typedef {import("parlance/views/flame/tree.js").Frame} Frame */
/** @typedef {{box: Box, x: number, y: number, width: number}} Placed */
/**
 * @typedef {object} Flame
 * @property {Box} zoomed
 * @property {number} width
 * @property {(frame: Frame) => boolean} isDimmed
 * @property {(frame: Frame) => boolean} isMarked
 * @property {(box: Box, at: {clientX: number, clientY: number}) => void} explain
 * @property {(box: Box, wantsSource: boolean) => void} choose
 */

const ROW = 22;
const NARROWEST = 0.5;

/** @param {Pick<Frame, "kind" | "name">} frame */
export function frameVariable({ kind, name }) {
  if (kind === "array") return name.startsWith("{") ? "--minor-array" : arrayVariable(name);
  if (kind === "loop" || kind === "construct") return "--flame-loop";
  if (kind === "phase" || kind === "sentence") return "--flame-phase";
  return kind === "verb" || kind === "kernel" ? `--flame-${kind}` : "--flame-function";
}

/**
 * The frames that are wide enough to see, each row from left to right.
 * @param {Flame} flame
 * @returns {Placed[]}
 */
function layOut({ zoomed, width }) {
  const scale = d3.scaleLinear([zoomed.x0, zoomed.x1], [0, width]).clamp(true);
  const x = (/** @type {number} */ share) => scale(share) ?? 0;
  const boxes = zoomed.ancestors().reverse();
  for (let i = boxes.length - 1; i < boxes.length; i++)
    for (const child of boxes[i].children ?? [])
      if (x(child.x1) - x(child.x0) >= NARROWEST) boxes.push(child);
  return boxes.map((box) => ({
    box,
    x: x(box.x0),
    y: box.depth * ROW,
    width: x(box.x1) - x(box.x0),
  }));
}

/**
 * Where room is short, `solve::tmp` says more as `tmp` than as `sol…`.
 * @param {Frame} frame
 * @param {number} room in letters
 */
const labelOf = ({ name }, room) =>
  name.length > room ? name.replace(/^([\w.]+::?)+(?=\w)/, "") : name;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Placed[]} placed
 * @param {Flame} flame
 */
function paint(pen, placed, flame) {
  const colour = remembered(themeColour);
  const ink = remembered(inkOn);
  pen.font = `12px ${colour("--mono")}`;
  pen.textBaseline = "middle";
  const letter = pen.measureText("m").width;
  for (const { box, x, y, width } of placed) {
    const fill = colour(frameVariable(box.data));
    const isDimmed = flame.isDimmed(box.data);
    pen.globalAlpha = isDimmed ? 0.3 : 1;
    pen.fillStyle = fill;
    pen.fillRect(x, y, width > 2 ? width - 1 : width, ROW - 1);
    pen.strokeStyle = colour("--ink");
    if (flame.isMarked(box.data))
      pen.strokeRect(x + 0.5, y + 0.5, Math.max(width - 2, 0.5), ROW - 2);
    const room = Math.floor((width - 8) / letter);
    const name = labelOf(box.data, room);
    if (room < Math.min(3, name.length)) continue;
    pen.globalAlpha = 1;
    pen.fillStyle = isDimmed ? colour("--faint") : ink(fill);
    pen.fillText(
      name.length > room ? `${name.slice(0, room - 1)}…` : name,
      x + 4,
      y + ROW / 2,
      width - 6,
    );
  }
}

/**
 * @param {Placed[]} placed
 * @param {Placed} from
 * @param {string} key
 */
function neighbour(placed, from, key) {
  if (key === "ArrowUp") return placed.find(({ box }) => box === from.box.parent);
  if (key === "ArrowDown") return placed.find(({ box }) => box.parent === from.box);
  const row = placed.filter(({ y }) => y === from.y);
  return row[row.indexOf(from) + (key === "ArrowLeft" ? -1 : 1)];
}

/** @param {Flame} flame */
export function flameCanvas(flame) {
  const placed = layOut(flame);
  let cursor = placed[flame.zoomed.depth];

  const point = (/** @type {Placed} */ to, /** @type {MouseEvent | null} */ event = null) => {
    cursor = to;
    const mark = outline(to.x, to.y, to.width, ROW);
    if (!event) mark.scrollIntoView({ block: "nearest" });
    const { left, bottom } = mark.getBoundingClientRect();
    flame.explain(to.box, event ?? { clientX: left, clientY: bottom - 8 });
  };
  const under = (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
    placed.find(
      ({ x, y, width }) => offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + ROW,
    );

  const { element, pen, outline, leave } = canvasWithCursor(
    flame.width,
    placed[placed.length - 1].y + ROW,
    {
      "aria-label": "Flame graph. Arrow keys move, Enter zooms or selects, and s opens the source.",
      "data-key": "flame",
      onmousemove(/** @type {MouseEvent} */ event) {
        const found = under(event);
        if (found) point(found, event);
        else leave();
      },
      onclick(/** @type {MouseEvent} */ event) {
        const found = under(event);
        if (found) flame.choose(found.box, event.shiftKey);
      },
      onkeydown(/** @type {KeyboardEvent} */ event) {
        if (isShortcut(event)) return;
        if (event.key.startsWith("Arrow")) point(neighbour(placed, cursor, event.key) ?? cursor);
        else if (event.key === "Enter" || event.key === "s")
          flame.choose(cursor.box, event.key === "s");
        else return;
        event.preventDefault();
      },
    },
  );
  paint(pen, placed, flame);
  return element;
}
