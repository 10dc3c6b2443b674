// A canvas that is drawn in CSS pixels and is sharp on dense screens.
import { h } from "parlance/base/dom.js";
import { hideTooltip } from "parlance/base/tooltip.js";

const MOST_PIXELS = 16384;

/**
 * @param {number} width
 * @param {number} height
 * @param {Record<string, any>} attributes
 */
export function sharpCanvas(width, height, attributes = {}) {
  const canvas = /** @type {HTMLCanvasElement} */ (h("canvas", attributes));
  const density = Math.min(devicePixelRatio, MOST_PIXELS / height);
  canvas.width = Math.round(width * density);
  canvas.height = Math.round(height * density);
  canvas.style.cssText = `display: block; width: ${width}px; height: ${height}px`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(density, density);
  return { canvas, pen };
}

/**
 * One whose parts the pointer and the keys can reach. `outline` marks a part until they leave.
 * @param {number} width
 * @param {number} height
 * @param {Record<string, any>} attributes
 */
export function canvasWithCursor(width, height, attributes) {
  const { canvas, pen } = sharpCanvas(width, height, {
    tabindex: 0,
    role: "application",
    ...attributes,
  });
  const cursor = h("div.canvas-cursor", { hidden: "" });
  const leave = () => {
    cursor.hidden = true;
    hideTooltip();
  };
  canvas.onmouseleave = canvas.onblur = leave;
  /** @type {(left: number, top: number, width: number, height: number) => HTMLElement} */
  const outline = (left, top, width, height) => {
    cursor.hidden = false;
    cursor.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    return cursor;
  };
  return { element: h("div.canvas-holder", {}, canvas, cursor), pen, outline, leave };
}
