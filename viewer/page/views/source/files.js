// The list of files, with their time and the selected array's part of it.
import { searchBox } from "parlance/base/controls.js";
import { h } from "parlance/base/dom.js";
import { href, state } from "parlance/base/state.js";
import { TIMED, selectedCosts, sumBy } from "parlance/data/costs.js";
import { filePath, files } from "parlance/data/profile.js";
import { estimatedShare, place } from "parlance/views/shared/figures.js";
import { timeText } from "parlance/views/shared/sum_figures.js";

/** @typedef {import("parlance/data/costs.js").Sum} Sum */

const MOST_FILES = 200;
const FEW_FILES = 12;

/**
 * @param {Sum | undefined} sum
 * @param {Sum | undefined} own the selected array's
 * @param {number} greatest seconds of any file
 */
function timeBar(sum, own, greatest) {
  const width = (/** @type {Sum | undefined} */ part) =>
    `width:${(100 * (part?.seconds ?? 0)) / (greatest || 1)}%`;
  const part = own?.seconds && sum ? `${estimatedShare(own.seconds / sum.seconds)} on` : "uses";
  return [
    h("span.file-bar", {}, h("i", { style: width(sum) }), h("i.own", { style: width(own) })),
    own && h("span.file-share.clipped", {}, `${part} ${state.array}`),
  ];
}

/** @param {number} shown file */
export function fileList(shown) {
  const sums = sumBy(selectedCosts(TIMED), (cost) => cost.file);
  const own = sumBy(state.array ? selectedCosts() : [], (cost) => cost.file);
  const greatest = [...sums.values()][0]?.seconds ?? 0;
  const wanted = (state.filter ?? "").toLowerCase();
  const ids = [...new Set([...sums.keys(), ...files.keys()])].filter((id) =>
    filePath(id).toLowerCase().includes(wanted),
  );
  const entry = (/** @type {number} */ id) =>
    h(
      "a.source-file",
      {
        href: href({ file: filePath(id), line: null, scope: null }),
        title: filePath(id),
        "aria-current": id === shown,
        "data-key": `file ${id}`,
      },
      h("span.name.clipped", {}, place(filePath(id), null)),
      h("span.faint.clipped", {}, timeText(sums.get(id))),
      timeBar(sums.get(id), own.get(id), greatest),
    );
  return h(
    "section.card.source-files.scrolls",
    { "data-key": "files", "aria-label": "Files" },
    (files.size > FEW_FILES || state.filter) && searchBox("filter", "Filter files"),
    ids.slice(0, MOST_FILES).map(entry),
    ids.length > MOST_FILES && h("p.faint", {}, `Filter to find ${ids.length - MOST_FILES} more.`),
    !ids.length && h("p.faint", {}, "No file matches."),
  );
}
