// The scrolling text of a file, of which only the visible lines are elements, and the strip beside
// it that shows where the file is hot. A file with no text shows its costly lines instead.
import { h } from "parlance/base/dom.js";
import { href } from "parlance/base/state.js";
import { filePath, files } from "parlance/data/profile.js";
import { shading } from "parlance/views/shared/shading.js";
import { timeText } from "parlance/views/shared/sum_figures.js";
import { selectedLines } from "parlance/views/source/lines.js";
import { rowMaker } from "parlance/views/source/row.js";
import { sourceOf } from "parlance/views/source/tokens.js";

/** As in source.css. */
const LINE_HEIGHT = 20;
const SPARE_LINES = 20;
const MOST_MARKS = 200;

/** Where the text was last, so that selecting a visible line does not move it. */
let last = { file: 0, line: 0, top: 0, left: 0 };

/** @param {number} file */
const costlyLines = (file) => selectedLines().ranked.filter((line) => line.file === file);

/**
 * The numbers of the lines that are shown.
 * @param {number} file
 */
export function shownLines(file) {
  const source = sourceOf(file);
  if (source) return d3.range(1, source.length + 1);
  return costlyLines(file).map(({ line }) => line);
}

/** @param {number} file */
function whyNoText(file) {
  const why = files.get(file)?.has_text
    ? "This report was made with --no-source, so the text is left out."
    : "The profile has no text for this file: it had changed since it was compiled, or could not be found.";
  return h("p.source-note.faint", {}, why, costlyLines(file).length > 0 && " Its costliest lines:");
}

/**
 * @param {number} file
 * @param {number} length in lines
 */
function heatStrip(file, length) {
  const shade = shading(selectedLines().ranked[0]?.sum.seconds ?? 0);
  const marks = costlyLines(file)
    .filter(({ line }) => line <= length)
    .slice(0, MOST_MARKS)
    .map(({ line, sum }) =>
      h("a", {
        href: href({ file: filePath(file), line, scope: null }),
        title: `Line ${line}: ${timeText(sum)}`,
        tabindex: -1,
        style: `top:min(${(line - 0.5) * LINE_HEIGHT}px,${(100 * (line - 0.5)) / length}%);${shade(sum.seconds) ?? ""}`,
      }),
    );
  return h("div.source-strip", { "aria-hidden": "true" }, marks.reverse());
}

/**
 * @param {HTMLElement} scroller
 * @param {number} file
 * @param {number} line
 * @param {number} top of the line
 */
function placeAt(scroller, file, line, top) {
  const room = scroller.clientHeight - LINE_HEIGHT;
  const nearest = Math.max(top - room, Math.min(top, last.top));
  if (last.file === file && last.line === line) scroller.scrollTo(last.left, last.top);
  else if (last.file === file && Math.abs(nearest - last.top) <= 2 * LINE_HEIGHT)
    scroller.scrollTo(last.left, nearest);
  else scroller.scrollTo(0, LINE_HEIGHT * Math.floor((top - room / 3) / LINE_HEIGHT));
}

/**
 * @param {HTMLElement} parent which is in the document, for the text must be measured
 * @param {number} file
 * @param {number} line
 */
export function renderText(parent, file, line) {
  const [source, lines, row] = [sourceOf(file), shownLines(file), rowMaker(file, line)];
  const sheet = h("div.source-sheet", { style: `height:${lines.length * LINE_HEIGHT}px` });
  const scroller = h(
    "div.source-text.scrolls",
    { tabindex: 0, role: "group", "aria-label": "Source", "data-key": "text", "data-placed": "" },
    sheet,
  );
  let [first, end] = [0, 0];
  const paint = () => {
    if (!scroller.isConnected) return;
    last = { file, line, top: scroller.scrollTop, left: scroller.scrollLeft };
    const top = Math.floor(last.top / LINE_HEIGHT);
    const bottom = top + Math.ceil(scroller.clientHeight / LINE_HEIGHT) + 1;
    if (top >= first && bottom <= end) return;
    [first, end] = [Math.max(0, top - SPARE_LINES), bottom + SPARE_LINES];
    sheet.style.paddingTop = `${first * LINE_HEIGHT}px`;
    sheet.replaceChildren(...lines.slice(first, end).map((n) => row(n, source?.tokens(n) ?? [])));
  };
  if (!source) parent.append(whyNoText(file));
  parent.append(h("div.source-body", {}, scroller, source && heatStrip(file, source.length)));
  const left = last.file === file ? last.left : 0;
  placeAt(scroller, file, line, Math.max(0, lines.indexOf(line)) * LINE_HEIGHT);
  paint();
  // Only now is the sheet as wide as its lines.
  scroller.scrollLeft = left;
  scroller.addEventListener("scroll", paint);
  new ResizeObserver(paint).observe(scroller);
}
