// Figures as people read them. This is nvmodel/units/units.c again, and testsuite/viewer/figures.txt
// holds the two to each other. Null is "not measured".

/** @typedef {number | null | undefined} Figure */
/** @typedef {{thread_seconds: number, sample_seconds: number}} TimeScale */

/** A digit is shown while the standard error is at most this many of its units. */
const ERROR_IN_LAST_DIGIT = 3;

/** @param {(value: number, ...rest: any[]) => string} word */
const orDash =
  (word) =>
  (/** @type {Figure} */ value, /** @type {any[]} */ ...rest) =>
    Number.isFinite(value) ? word(Number(value), ...rest) : "–";

/**
 * As C's printf, which takes an exact half to the even digit.
 * @param {number} value
 */
function fixed(value, digits = 0) {
  const isHalf = (value * 2 ** (digits + 1)) % 2 === 1;
  const scale = 10 ** digits / 2;
  return (isHalf ? Math.round(value * scale) / scale : value).toFixed(digits);
}

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 * @returns {string}
 */
const scaled = (value, step, [unit, ...larger]) =>
  value >= step - 0.5 && larger.length
    ? scaled(value / step, step, larger)
    : `${Number(fixed(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0))} ${unit}`;

export const bytes = orDash((n) => scaled(n, 1024, "B KiB MiB GiB TiB PiB EiB".split(" ")));
export const seconds = orDash((n) => (n ? scaled(n * 1e9, 1000, ["ns", "µs", "ms", "s"]) : "0 s"));
export const count = orDash((n) => (n < 1e4 ? fixed(n) : scaled(n / 1000, 1000, [..."kMGTPE"])));
export const share = orDash((n) => (n > 0 && n < 0.0005 ? "<0.1 %" : `${fixed(100 * n, 1)} %`));
export const fraction = orDash((n) => `${fixed(100 * n)} %`);

/** This and the next leave out the digits that a standard error makes meaningless. */
export const roughShare = orDash((part, error) => {
  if (!(part > 0)) return "0 %";
  if (!(error > ERROR_IN_LAST_DIGIT * 0.001)) return share(part);
  const step = error > ERROR_IN_LAST_DIGIT * 0.01 && part >= 0.1 ? 10 : 1;
  const percent = Math.round((100 * part) / step) * step;
  return percent ? `${percent} %` : `<${step} %`;
});

export const roughSeconds = orDash((time, error) => {
  if (!(time > 0 && error > 0)) return seconds(time);
  const digit = Math.ceil(Math.log10(error / ERROR_IN_LAST_DIGIT));
  const step = 10 ** Math.min(digit, Math.floor(Math.log10(time)));
  return seconds(Math.round(time / step) * step);
});

/** @param {Figure} part that is good to a point or so */
export const estimatedShare = (part) => roughShare(part, 0.01);

/**
 * @param {number} time
 * @param {TimeScale} scale
 */
function shareError(time, { thread_seconds: whole, sample_seconds: sample }) {
  const [one, part] = [sample / whole, time / whole];
  return Math.sqrt(one * (part + one) * (Math.max(1 - part, 0) + one));
}

export const sampledShare = orDash((time, scale) =>
  roughShare(time / scale.thread_seconds, shareError(time, scale)),
);
export const sampledSeconds = orDash((time, scale) =>
  roughSeconds(time, shareError(time, scale) * scale.thread_seconds),
);

/**
 * Puts `~` before an estimate. A bound is rough already.
 * @param {string} figure
 * @param {unknown} isEstimate
 */
export const marked = (figure, isEstimate) =>
  isEstimate && /^\d/.test(figure) ? `~${figure}` : figure;

/**
 * @param {string | null | undefined} path
 * @param {Figure} line
 */
export const place = (path, line) =>
  path ? `${path.split("/").pop()}${line ? `:${line}` : ""}` : "";
