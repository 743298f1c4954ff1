// Where a player's frames come from (components/playback/frames.py).
import { Refusal, ask } from "../shell/server.js";
import { recall, remember, token } from "../shell/storage.js";

// A tab stays the same viewer after a reload, so that its Stop is not outvoted by its old self.
export const viewer = recall("sessionStorage", "viewer") ?? token();
remember("sessionStorage", "viewer", viewer);

/**
 * Tells the server that this viewer no longer needs a job. Others who watch it carry on.
 * @param {string} key
 */
export const release = (key) => ask("release", { key, viewer });

/**
 * @param {string} key
 * @param {() => unknown} changed
 * @returns {import("./player.js").Source}
 */
export const sourceOf = (key, changed) => ({
  changed,
  release: () => release(key),
  calm: () => matchMedia("(prefers-reduced-motion: reduce)").matches,
  drawing: () => "Plotly" in window,
  frames: (wish) =>
    ask("frames", { key, viewer, ...wish }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return { job: { state: "failed", frames: 0, error: error.message } };
    }),
});
