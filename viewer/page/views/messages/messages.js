// Messages from rank to rank, the arrays that they carried, and the files' input and output.
import { toggle } from "parlance/base/controls.js";
import { card, controls, empty, h } from "parlance/base/dom.js";
import { state, timeRange } from "parlance/base/state.js";
import { arrayOf, table, threadName, threads } from "parlance/data/profile.js";
import { messageMatrix, selectedRank } from "parlance/views/messages/matrix.js";
import { fileTable, messageTable } from "parlance/views/messages/tables.js";
import { smallPrint } from "parlance/views/shared/colour_key.js";

/** @typedef {import("parlance/data/profile.js").Row} Row */

/** @type {import("parlance/views/messages/matrix.js").Measure[]} */
const MEASURES = ["bytes", "calls", "time"];

/** @param {Row} row */
const isOfRank = (row) => !state.thread || row.rank === selectedRank();
const ofRank = () => (selectedRank() === undefined ? "" : ` of rank ${selectedRank()}`);

/**
 * Both ends record a message, each with its own array, so the matrix shows one at a time. Unless
 * asked, it takes the end that has more to show.
 * @param {Row[]} pairs
 * @param {string} measure
 */
function showsSent(pairs, measure) {
  if (state.end === "sent" || state.end === "received") return state.end === "sent";
  const key = measure === "time" ? "microseconds" : "calls";
  const [sent, received] = [1, 0].map((end) =>
    d3.sum(pairs, (pair) => (pair.is_sent === end ? pair[key] : 0)),
  );
  return measure === "time" ? sent >= received : sent > 0 || !received;
}

/** @param {boolean} isSent */
function whyNoPairs(isSent) {
  const all = table("message_pairs");
  if (!all.length) return "No message had a single peer. Collectives are in the table.";
  if (
    state.array &&
    all.some((pair) => arrayOf(pair) === null) &&
    !all.some((pair) => arrayOf(pair) === state.array)
  )
    return "This page keeps no matrix for this array. Escape clears the selection.";
  return `Nothing in this selection was ${isSent ? "sent to" : "received from"} a single rank.`;
}

/** @param {HTMLElement} holder is in the document */
function drawMatrix(holder) {
  const measure = MEASURES.find((each) => each === state.by) ?? "bytes";
  const selected = table("message_pairs").filter(
    (pair) => isOfRank(pair) && (!state.array || arrayOf(pair) === state.array),
  );
  const isSent = showsSent(selected, measure);
  const pairs = selected.filter((pair) => Boolean(pair.is_sent) === isSent);
  holder.append(
    controls(
      toggle("by", MEASURES, measure),
      toggle("end", ["sent", "received"], isSent ? "sent" : "received"),
    ),
  );
  if (!pairs.length) return holder.append(empty(whyNoPairs(isSent)));
  const { peers } = pairs[0];
  holder.append(
    ...messageMatrix(pairs, measure, holder.clientWidth),
    smallPrint(
      `As the ${isSent ? "senders" : "receivers"} recorded them; click to select one.`,
      peers > 1 && `Ranks are summed in groups of ${peers}.`,
      "The root of a broadcast, reduction, gather or scatter is the peer of the other ranks.",
      "Its own part, other collectives and all waits are only in the table.",
    ),
  );
}

function whyNoMessages() {
  return [...threads.values()].some(({ rank }) => rank > 0)
    ? "The ranks of this run recorded no messages."
    : "This run sent no MPI messages. To profile an MPI job, put its launcher after parlance run.";
}

function files() {
  const rows = table("file_totals").filter(
    (row) => !state.thread || String(row.thread) === state.thread,
  );
  const who = state.thread ? threadName(Number(state.thread)) : "";
  return card(
    who ? `Files of ${who}` : "Files",
    rows.length ? fileTable(rows) : empty(`No file was read or written${who && ` by ${who}`}.`),
  );
}

/** @param {HTMLElement} root */
export function renderMessages(root) {
  if (timeRange())
    root.append(
      h(
        "p.faint.messages-note",
        {},
        "Messages and files are shown for the whole run, not the selected time.",
      ),
    );
  if (!table("message_totals").length)
    return root.append(card("Messages", empty(whyNoMessages())), files());
  const totals = table("message_totals").filter(isOfRank);
  const matrix = h("div");
  root.append(
    h(
      "div.messages-pair",
      {},
      card(`Messages${ofRank()}${state.array && ` in ${state.array}`}`, matrix),
      h(
        "div",
        {},
        card(
          `Arrays and communicators${ofRank()}`,
          totals.length ? messageTable(totals) : empty("This rank recorded no messages."),
        ),
        files(),
      ),
    ),
  );
  drawMatrix(matrix);
}
