// A canvas that is drawn in CSS pixels and is sharp on dense screens.
import { h } from "parlance/base/dom.js";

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
