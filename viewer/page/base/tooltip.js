// The one box that explains whatever is under the pointer or the keyboard's cursor.
import { h } from "parlance/base/dom.js";

const GAP = 14;
const box = h("div.tooltip", { role: "status", hidden: "" });
document.body.append(box);

/**
 * @param {{clientX: number, clientY: number}} at
 * @param {string} title
 * @param {(string | false | null)[]} lines
 */
export function showTooltip(at, title, lines) {
  box.replaceChildren(
    h("b", {}, title),
    ...lines.filter(Boolean).map((line) => h("div", {}, line)),
  );
  box.hidden = false;
  const { width, height } = box.getBoundingClientRect();
  box.style.left = `${Math.max(0, Math.min(at.clientX + GAP, innerWidth - width - GAP))}px`;
  box.style.top = `${at.clientY + GAP + height > innerHeight ? at.clientY - GAP - height : at.clientY + GAP}px`;
}

export function hideTooltip() {
  box.hidden = true;
}
