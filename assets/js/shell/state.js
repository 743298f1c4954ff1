// The page's one state (types.d.ts). Only `update` changes it, and all that is shown derives from it.
import { recall } from "./storage.js";

/** @type {Readonly<State>} */
export const state = {
  visit: { token: "", number: 0, returning: false },
  page: null,
  draft: {},
  run: null,
  player: null,
  request: null,
  problem: null,
  offline: false,
  look: { theme: "light", mode: "full" },
  reference: recall("sessionStorage", "reference") === true,
  room: null,
  site: { prefix: "/", room: "", config: {}, templates: {} },
};

/** @type {(() => void)[]} */
const listeners = [];
let [telling, changed] = [false, false];

/**
 * A listener may update too. The others then hear of it after it has returned.
 * @param {Partial<State>} changes
 */
export function update(changes = {}) {
  Object.assign(state, changes);
  changed = true;
  if (telling) return;
  telling = true;
  try {
    while (changed) {
      changed = false;
      for (const listener of listeners) listener();
    }
  } finally {
    telling = false;
  }
}

/**
 * Calls `draw` after every update, which includes every frame.
 * @param {() => void} draw
 */
export const render = (draw) => void listeners.push(draw);

/**
 * Calls `react` whenever what `pick` returns is a new value other than null or undefined.
 * @template Value
 * @param {() => Value} pick
 * @param {(value: NonNullable<Value>) => unknown} react
 */
export function watch(pick, react) {
  let last = pick();
  render(() => {
    const value = pick();
    if (value === last) return;
    last = value;
    if (value != null) react(value);
  });
}

/**
 * @param {string} name
 * @param {(page: OpenPage) => unknown} begin called once that page is on screen
 */
export const onOpen = (name, begin) => watch(() => (state.page?.name === name ? state.page : null), begin);

/** @param {() => unknown} end */
export const onLeave = (end) => watch(() => state.visit, end);
