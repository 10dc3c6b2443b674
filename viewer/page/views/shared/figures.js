// Figures as people read them, in the same units as the text reports. Null is "not measured".

/** @typedef {number | null | undefined} Figure */

/** @param {number} value */
const threeDigits = (value) =>
  String(Number(value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0)));

/**
 * @param {Figure} value
 * @param {number} step
 * @param {string[]} units
 */
function scaled(value, step, units) {
  if (value === null || value === undefined) return "–";
  let unit = 0;
  for (; value >= step - 0.5 && unit < units.length - 1; unit++) value /= step;
  return `${threeDigits(value)} ${units[unit]}`.trim();
}

/** @param {Figure} value */
export const bytes = (value) => scaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);

/** @param {Figure} value */
export const seconds = (value) =>
  value === 0 ? "0 s" : scaled(value && value * 1e6, 1000, ["µs", "ms", "s"]);

/** @param {Figure} value */
export const count = (value) =>
  typeof value === "number" && value < 1e4
    ? String(Math.round(value))
    : scaled(value, 1000, ["", "k", "M", "G", "T"]);

/** @param {Figure} share from 0 to 1 */
export function percent(share) {
  if (share === null || share === undefined || !Number.isFinite(share)) return "–";
  return share > 0 && share < 0.0005
    ? "<0.1 %"
    : `${(100 * share).toFixed(share < 0.0995 && share ? 1 : 0)} %`;
}

/**
 * Puts `~` before an estimate, as the text reports do.
 * @param {string} figure
 * @param {unknown} isEstimate
 */
export const marked = (figure, isEstimate) =>
  isEstimate && /^\d/.test(figure) ? `~${figure}` : figure;

/** A time from fewer samples is marked. */
export const FEW_SAMPLES = 10;

/**
 * @param {string | null | undefined} path
 * @param {Figure} line
 */
export const place = (path, line) =>
  path ? `${path.split("/").pop()}${line ? `:${line}` : ""}` : "";
