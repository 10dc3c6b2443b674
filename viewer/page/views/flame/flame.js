// The flame graph: phases, functions, constructs and loops, whose leaves are arrays.
import { searchBox, toggle } from "parlance/base/controls.js";
import { controls, empty, h } from "parlance/base/dom.js";
import { go, href, state } from "parlance/base/state.js";
import { showTooltip } from "parlance/base/tooltip.js";
import { isSharedOut, selectedCosts } from "parlance/data/costs.js";
import { run } from "parlance/data/profile.js";
import { flameCanvas, frameVariable } from "parlance/views/flame/canvas.js";
import { amountMatching, flameTree, follow, routeTo, totalOf } from "parlance/views/flame/tree.js";
import { arrayEntries, colourKey, keyEntry, smallPrint } from "parlance/views/shared/colour_key.js";
import {
  bytes,
  count,
  estimatedShare,
  marked,
  place,
  seconds,
} from "parlance/views/shared/figures.js";
import { arrayLink, pathOf, sourceLink, toggled } from "parlance/views/shared/links.js";
import { timeText } from "parlance/views/shared/sum_figures.js";

/** @typedef {import("parlance/views/flame/tree.js").Box} Box */
/** @typedef {import("parlance/views/flame/tree.js").Frame} Frame */

const byBytes = () => state.by === "bytes";
const isNarrowed = () => state.array !== "" && state.others === "hide others";

/** @param {Frame} frame */
const matches = (frame) =>
  frame.kind !== "all" && frame.name.toLowerCase().includes(state.search.toLowerCase());

/** @param {Box} box */
function amountOf(box) {
  if (byBytes()) return marked(bytes(box.value), isSharedOut() || totalOf(box, "inexact"));
  if (box.data.kind === "kernel") return marked(seconds(box.value), true);
  return timeText({ seconds: box.value ?? 0, samples: totalOf(box, "samples") });
}

/**
 * A verb or an array has no place of its own, and takes that of the frame around it.
 * @param {Box} box
 */
function placeOf(box) {
  const noun = box.ancestors().find(({ data }) => data.noun && pathOf(data.noun))?.data.noun;
  return noun && { file: pathOf(noun) ?? "", line: noun.line, isOwn: noun === box.data.noun };
}

/**
 * @param {Box} box
 * @param {{clientX: number, clientY: number}} at
 */
function explain(box, at) {
  const { name, kind, noun } = box.data;
  const whole = box.ancestors().pop()?.value ?? 0;
  const samples = byBytes() ? 0 : totalOf(box, "samples");
  const selected = kind === "array" || isNarrowed() ? 0 : totalOf(box, "selected");
  const where = placeOf(box);
  showTooltip(at, name, [
    `${amountOf(box)}, ${estimatedShare((box.value ?? 0) / whole)} of ${isNarrowed() ? state.array : "all"}`,
    samples >= 1 && `${count(samples)} ${samples < 1.5 ? "sample" : "samples"}`,
    selected > 0 && `${estimatedShare(selected / (box.value ?? 0))} of it on ${state.array}`,
    noun?.library ? `in ${noun.library}` : null,
    where ? `${kind} ${where.isOwn ? "at" : "under"} ${place(where.file, where.line)}` : null,
  ]);
}

/**
 * @param {Box} box
 * @param {boolean} wantsSource
 */
function choose(box, wantsSource) {
  const where = placeOf(box);
  if (wantsSource) {
    if (where) go({ view: "source", file: where.file, line: where.line });
  } else if (box.data.kind === "array") {
    go({ array: toggled(box.data.name) });
  } else {
    go({ zoom: routeTo(box) });
  }
}

/** @param {Box} zoomed */
function switches(zoomed) {
  const found = state.search ? amountMatching(zoomed, matches) : 0;
  return controls(
    toggle("by", ["time", "bytes"], byBytes() ? "bytes" : "time"),
    state.array &&
      toggle("others", ["dim others", "hide others"], isNarrowed() ? "hide others" : "dim others"),
    searchBox("search", "Find a name", "Find a name (key /)"),
    state.search &&
      h(
        "span.faint.flame-found",
        {},
        found
          ? `${estimatedShare(found / (zoomed.value ?? 0))} of what is shown matches`
          : "No match",
      ),
  );
}

/**
 * @param {Box} zoomed
 * @param {Box} tree
 */
function caption(zoomed, tree) {
  const where = placeOf(zoomed);
  const whole = byBytes()
    ? `Bytes ${state.level === "source" ? "read and written" : "of files and messages"}`
    : `Thread time${state.level === "source" ? "" : ` at the ${state.level} level`}`;
  const selected = estimatedShare(totalOf(zoomed, "selected") / (zoomed.value ?? 0));
  return h(
    "div.controls.flame-caption",
    {},
    zoomed === tree ? h("b", {}, whole) : h("b.name", {}, zoomed.data.name),
    h("span", {}, amountOf(zoomed)),
    where && sourceLink(where.file, where.line),
    state.array && h("span", {}, `${selected} on `, arrayLink(state.array)),
    zoomed !== tree && h("a", { href: href({ zoom: "" }) }, "Zoom out"),
  );
}

/** @param {Box} tree */
function legend(tree) {
  const frames = tree.descendants().map(({ data }) => data);
  const used = new Set(frames.map(frameVariable));
  const kinds = [
    ["--flame-phase", "phase"],
    ["--flame-function", "function"],
    ["--flame-loop", "loop or construct"],
    ["--flame-verb", "verb"],
    ["--flame-kernel", "kernel"],
  ];
  return colourKey(
    kinds
      .filter(([variable]) => used.has(variable))
      .map(([variable, name]) => keyEntry(variable, name)),
    arrayEntries(new Set(frames.filter(({ kind }) => kind === "array").map(({ name }) => name))),
  );
}

function whyEmpty() {
  if (byBytes() && state.level === "machine")
    return "The machine level has no bytes. Switch to time, or to the source level.";
  if (byBytes() && state.level === "source" && !run.counted)
    return "Bytes were not counted. Build the program with parlance cc to count them.";
  if (isNarrowed() || state.thread || state.to || state.level !== "source")
    return "Nothing was measured at this level in this selection. Escape clears the selection.";
  return byBytes() ? "No array was read or written." : "No time was measured. Try a longer run.";
}

/** @type {{costs: unknown, key: string, tree: Box} | undefined} */
let latest;

/** Zooming and searching keep the tree. */
function presentTree() {
  const costs = selectedCosts(isNarrowed() ? {} : { array: "" });
  const how = { byBytes: byBytes(), level: state.level, array: state.array };
  const key = JSON.stringify(how);
  if (latest?.costs !== costs || latest.key !== key)
    latest = { costs, key, tree: flameTree(costs, how) };
  return latest.tree;
}

/** @param {HTMLElement} root */
export function renderFlame(root) {
  const { level, array, search } = state;
  const tree = presentTree();
  // The scroll bar's room is kept, so the width holds however tall the graph is.
  const frame = h("div");
  const zoomed = follow(tree, state.zoom ?? "");
  root.append(switches(zoomed), h("section.card", {}, frame));
  if (!tree.value) return frame.append(empty(whyEmpty()));
  const isMarked = (/** @type {Frame} */ each) => (search ? matches(each) : each.selected > 0);
  const isDimmed = (/** @type {Frame} */ each) =>
    Boolean(search || (array && each.kind === "array")) && !isMarked(each);
  frame.append(
    caption(zoomed, tree),
    flameCanvas({ zoomed, width: frame.clientWidth, isMarked, isDimmed, explain, choose }),
    legend(tree),
    smallPrint(
      "Click a frame to zoom in, or an array to select it; Shift-click opens the source.",
      "Keys: arrows, Enter, and s for the source. Frames too thin to see leave a gap.",
      level === "source" && !byBytes() && "A wait counts where its cause was working.",
    ),
  );
}
