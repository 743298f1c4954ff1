// The one way to ask again, to wait for a pause in typing, and to keep to one request at a time.
import { state } from "./state.js";

/**
 * Returns `wake(delay)`, which has `work` called, now or after a delay that a later wake replaces.
 * If `work` returns a number, it is called again after that many milliseconds.
 * Calls never overlap, and they end with the visit, until the next wake.
 * @param {() => Promise<number | void | false>} work
 */
export function poll(work) {
  let timer;
  /** @type {{ visit: State["visit"], woken: boolean } | null} */
  let busy = null;

  async function turn() {
    if (busy?.visit === state.visit) return void (busy.woken = true);
    const mine = (busy = { visit: state.visit, woken: false });
    let rest;
    try {
      rest = await work();
    } finally {
      if (busy === mine) busy = null;
      if (mine.visit === state.visit) {
        if (mine.woken) turn();
        else if (typeof rest === "number" && !timer) wake(rest);
      }
    }
  }

  function wake(delay = 0) {
    const { visit } = state;
    clearTimeout(timer);
    timer = null;
    if (!delay) return void turn();
    timer = setTimeout(() => visit === state.visit && wake(), delay);
  }

  return wake;
}
