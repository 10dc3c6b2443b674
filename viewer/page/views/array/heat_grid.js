// A grid of shaded cells that explains the one under the pointer, or under the arrow keys' cursor.
import { h } from "parlance/base/dom.js";
import { ARROWS } from "parlance/base/keys.js";
import { hideTooltip, showTooltip } from "parlance/base/tooltip.js";
import { heatScale } from "parlance/views/shared/colours.js";

/**
 * @typedef {object} Grid
 * @property {string} label
 * @property {number[][]} heat rows of one length, from 0 to 1
 * @property {number} height in pixels
 * @property {(row: number, column: number) => string[]} describe a title, and lines under it
 * @property {(row: number) => void} [pick]
 */

const SHADES = 64;

/** @param {number[][]} heat */
function paint(heat) {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: heat[0].length, height: heat.length });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const shades = d3.quantize(heatScale(), SHADES).map((colour) => d3.rgb(colour));
  const image = pen.createImageData(canvas.width, canvas.height);
  for (const [cell, share] of heat.flat().entries()) {
    const { r, g, b } = shades[Math.ceil(share * (SHADES - 1))];
    image.data.set([r, g, b, 255], 4 * cell);
  }
  pen.putImageData(image, 0, 0);
  return canvas;
}

/** @param {Grid} grid */
export function heatGrid({ label, heat, height, describe, pick }) {
  const [rows, columns] = [heat.length, heat[0].length];
  const cursor = h("div.cursor", { style: `width: ${100 / columns}%; height: ${100 / rows}%` });
  const attributes = { tabindex: 0, role: "img", "aria-label": label, "data-key": label };
  const box = h(
    "div.heat-grid",
    { ...attributes, style: `height: ${height}px` },
    paint(heat),
    cursor,
  );
  let [row, column] = [0, 0];

  const moveTo = (/** @type {number} */ y, /** @type {number} */ x) => {
    row = Math.max(0, Math.min(rows - 1, Math.floor(y)));
    column = Math.max(0, Math.min(columns - 1, Math.floor(x)));
    cursor.style.top = `${(100 * row) / rows}%`;
    cursor.style.left = `${(100 * column) / columns}%`;
    const { right, bottom } = cursor.getBoundingClientRect();
    const [title, ...lines] = describe(row, column);
    showTooltip({ clientX: right, clientY: bottom }, title, lines);
  };
  box.onpointermove = box.onpointerdown = ({ clientX, clientY }) => {
    const { left, top, width } = box.getBoundingClientRect();
    moveTo(((clientY - top) * rows) / height, ((clientX - left) * columns) / width);
  };
  box.onkeydown = (event) => {
    const move = ARROWS.get(event.key);
    if (event.key === "Enter") pick?.(row);
    if (!move || event.altKey) return;
    event.preventDefault();
    moveTo(row + move[0], column + move[1]);
  };
  box.onpointerleave = box.onblur = hideTooltip;
  box.onclick = () => pick?.(row);
  box.classList.toggle("picks", Boolean(pick));
  return box;
}

/** @param {number[][]} rows which come back as shares of the largest value among them */
export function ofPeak(rows) {
  const peak = rows.reduce((most, row) => Math.max(most, ...row), 0) || 1;
  return rows.map((row) => row.map((value) => value / peak));
}
