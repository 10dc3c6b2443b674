// The functions, constructs and loops around a line, and which costs are inside one.
import { COUNTED } from "parlance/data/costs.js";
import { nouns, nounsOf, remembered } from "parlance/data/profile.js";
import { costsAt, selectedLines } from "parlance/views/source/lines.js";

/** @typedef {import("parlance/data/profile.js").Noun} Noun */

const KINDS = ["function", "construct", "loop"];

const scopesIn = remembered((/** @type {number} */ file) =>
  [...nouns.values()].filter((noun) => noun.file === file && KINDS.includes(noun.kind)),
);

/**
 * Outermost first.
 * @param {number} file
 * @param {number} line
 */
export function scopesAround(file, line) {
  const sets = new Set(costsAt(selectedLines(COUNTED), file, line).map((cost) => cost.suffered));
  const active = new Set([...sets].flatMap(nounsOf));
  const reaches = (/** @type {Noun} */ noun) =>
    noun.last_line ? line <= noun.last_line : line === noun.line || active.has(noun);
  return scopesIn(file)
    .filter((noun) => noun.line && noun.line <= line && reaches(noun))
    .sort(
      (a, b) => Number(a.line) - Number(b.line) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
    );
}

/**
 * @param {Noun} scope
 * @returns {(set: number | null) => boolean} whether the scope is active in a set
 */
export const isInside = (scope) => remembered((set) => nounsOf(set).includes(scope));
