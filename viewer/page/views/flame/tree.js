// Sums costs into the flame graph's tree: the active nouns, outermost first, then the array, and
// beneath that what the kernel did for it.
import { NO_ARRAY, arrays, nounsOf, remembered, rowsWith, sets } from "parlance/data/profile.js";
import { scopeName } from "parlance/views/shared/links.js";

/**
 * @typedef {object} Frame
 * @property {string} key among its siblings
 * @property {string} name
 * @property {string} kind a noun's, or `all`, `verb`, `array` or `kernel`
 * @property {import("parlance/data/profile.js").Noun} [noun]
 * @property {Map<string, Frame>} inside
 * @property {number} amount seconds or bytes; like the next three, without the frames inside
 * @property {number} samples
 * @property {number} inexact bytes
 * @property {number} selected the amount on the selected array
 */

/** @typedef {d3.HierarchyRectangularNode<Frame>} Box it lies between `x0` and `x1`, from 0 to 1 */

const ZEROS = { amount: 0, samples: 0, inexact: 0, selected: 0 };

/**
 * @param {Frame} parent
 * @param {string} key
 * @param {string} name
 * @param {string} kind
 * @param {import("parlance/data/profile.js").Noun} [noun]
 * @returns {Frame}
 */
function enter(parent, key, name, kind, noun) {
  const frame = parent.inside.get(key) ?? { key, name, kind, noun, inside: new Map(), ...ZEROS };
  parent.inside.set(key, frame);
  return frame;
}

/**
 * The bytes of files and messages are those of the runtime level, and never added to accesses.
 * @param {import("parlance/data/costs.js").Cost} cost
 * @param {string} level
 */
const bytesAt = (cost, level) => (level === "source" && cost.verb.activity ? 0 : cost.bytes);

/**
 * Returns the seconds that the kernel's frames have left to the array's.
 * @param {Frame} frame
 * @param {import("parlance/data/costs.js").Cost} cost
 */
function addKernel(frame, { suffered, verb, array, seconds }) {
  const owner = verb.name === "executes" ? NO_ARRAY : array;
  const place = `${sets.get(suffered ?? 0)?.function ?? 0} ${verb.name} ${owner}`;
  let left = seconds;
  for (const { stack, share } of rowsWith("kernel_costs", "place", place)) {
    let inner = frame;
    for (const name of stack.split(";")) inner = enter(inner, name, name, "kernel");
    inner.amount += share * seconds;
    left -= share * seconds;
  }
  return Math.max(left, 0);
}

/**
 * @param {import("parlance/data/costs.js").Cost[]} costs
 * @param {{byBytes: boolean, level: string, array: string}} how
 * @returns {Box} the widest children come first
 */
export function flameTree(costs, { byBytes, level, array }) {
  /** @type {Frame} */
  const all = { key: "", name: "all", kind: "all", inside: new Map(), ...ZEROS };
  const frameOf = remembered((/** @type {number | null} */ sas) =>
    nounsOf(sas).reduce(
      (frame, noun) => enter(frame, String(noun.id), scopeName(noun), noun.kind, noun),
      all,
    ),
  );
  for (const cost of costs) {
    const amount = byBytes ? bytesAt(cost, level) : cost.seconds;
    if (!(amount > 0)) continue;
    let frame = frameOf(cost.sas);
    if (level !== "source") frame = enter(frame, cost.verb.name, cost.verb.name, "verb");
    const leaf = enter(frame, `[${cost.owner.replaceAll(".", ":")}]`, cost.owner, "array");
    leaf.amount += byBytes ? amount : addKernel(leaf, cost);
    if (cost.verb.isSampled) leaf.samples += cost.count;
    if (byBytes && !cost.verb.activity && arrays.get(cost.array)?.exact === 0)
      leaf.inexact += amount;
    if (array === cost.array || array === cost.owner) leaf.selected += amount;
  }
  const tree = d3
    .hierarchy(all, (frame) => [...frame.inside.values()])
    .sum((frame) => frame.amount)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  return /** @type {Box} */ (d3.partition()(/** @type {any} */ (tree)));
}

/**
 * @param {Box} box
 * @param {"samples" | "inexact" | "selected"} figure
 */
export const totalOf = (box, figure) => d3.sum(box.descendants(), ({ data }) => data[figure]);

/**
 * How the fragment names a frame.
 * @param {Box} box
 */
export const routeTo = (box) =>
  box
    .ancestors()
    .reverse()
    .slice(1)
    .map(({ data }) => data.key)
    .join(".");

/**
 * Goes as far along a route as the tree does, which a new selection may have pruned.
 * @param {Box} root
 * @param {string} route
 */
export function follow(root, route) {
  let box = root;
  for (const key of route.split(".")) {
    const next = box.children?.find(({ data }) => data.key === key);
    if (!next) break;
    box = next;
  }
  return box;
}

/**
 * The amount in the frames that match, counting those inside one another once.
 * @param {Box} root
 * @param {(frame: Frame) => boolean} matches
 */
export function amountMatching(root, matches) {
  let amount = 0;
  const pending = [root];
  for (let box = pending.pop(); box; box = pending.pop())
    if (matches(box.data)) amount += box.value ?? 0;
    else pending.push(...(box.children ?? []));
  return amount;
}
