// What is shown and selected. It lives in the URL's fragment, so links and Back work.

/**
 * An empty text means nothing selected. `from` and `to` are seconds into the run, and `thread` is an
 * id. A view may add keys of its own, which are dropped when another view opens.
 * @typedef {Record<string, string>} State
 */

/** @type {State} */
const DEFAULTS = {
  view: "overview",
  array: "",
  thread: "",
  from: "",
  to: "",
  level: "source",
  policy: "split",
  theme: "",
};

/** A value of another form, as in a mangled link, is ignored. */
const FORMS = new Map([
  ["thread", /^\d+$/],
  ["level", /^(source|runtime|machine)$/],
  ["policy", /^(split|merge)$/],
  ["theme", /^(light|dark)$/],
]);

/** @returns {State} */
function read() {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  const sound = given.filter(([key, value]) => FORMS.get(key)?.test(value) ?? true);
  return { ...DEFAULTS, ...Object.fromEntries(sound) };
}

export let state = read();

/**
 * The fragment for the present state with these changes.
 * @param {Record<string, string | number | null>} changes
 */
export function href(changes) {
  const leaves = changes.view !== undefined && changes.view !== state.view;
  const kept = Object.entries(state).filter(([key]) => !leaves || key in DEFAULTS);
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries({ ...Object.fromEntries(kept), ...changes }))
    if (value !== null && String(value) !== (DEFAULTS[key] ?? ""))
      parameters.set(key, String(value));
  return `#${parameters}`;
}

/** @type {(before: State) => void} */
let listener;

function notice() {
  const before = state;
  state = read();
  if (JSON.stringify(before) !== JSON.stringify(state)) listener(before);
}

/**
 * @param {Record<string, string | number | null>} changes
 * @param {{replace?: boolean}} how `replace` leaves no step for Back, as while typing
 */
export function go(changes, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", href(changes));
  else history.pushState(null, "", href(changes));
  notice();
}

/** @param {typeof listener} render */
export function onChange(render) {
  listener = render;
  addEventListener("popstate", notice);
  addEventListener("hashchange", notice);
}

/** @returns {[number, number] | null} */
export function timeRange() {
  const from = Number(state.from);
  const to = Number(state.to);
  return to > from ? [from, to] : null;
}
