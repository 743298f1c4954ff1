// Lays the reference solver's answer over the charts (components/play/reference.py).
import { runGrid } from "../playback/launch.js";
import { release, viewer } from "../playback/source.js";
import { actions, byId, write } from "../shell/dom.js";
import { poll } from "../shell/poll.js";
import { ask } from "../shell/server.js";
import { render, state, update } from "../shell/state.js";
import { recall, remember } from "../shell/storage.js";

/** @typedef {{ link: string, key?: string, overlays?: Overlays, words?: string, done?: boolean, rest: number }} Job */

let wanted = recall("sessionStorage", "reference") === true;
/** @type {Job | null} for the run on screen */
let job = null;
/** @type {Job | null} the last one that the server was asked about */
let asked = null;

const follow = poll(async () => {
  // Letting go waits until here, since a question in flight would start the job again.
  if (asked !== job && asked?.key && !asked.done) await release(asked.key);
  const mine = (asked = job);
  if (!mine || mine.done) return;
  const failed = ({ message }) => {
    const overlays = { bracket: { notes: [`No reference solution: ${message}`] } };
    return { done: true, words: "Failed", overlays };
  };
  Object.assign(mine, await ask("reference", { link: mine.link, key: mine.key, viewer }).catch(failed));
  update();
  return (mine.rest = Math.min(1000, 1.4 * mine.rest));
});

render(() => {
  const link = wanted && state.page?.kind === "play" ? state.run?.link : undefined;
  if (link !== job?.link) {
    job = link ? { link, rest: 70 } : null;
    if (state.page) follow();
  }
  if (state.page?.kind !== "play") return;
  byId("reference").ariaChecked = wanted;
  const waiting = state.offline ? "Waiting for the server…" : "Solving…";
  write(byId("reference-state"), !job ? "" : job.done ? (job.words ?? "") : waiting);
  runGrid().cover("reference", job?.overlays);
});

actions({
  reference() {
    remember("sessionStorage", "reference", (wanted = !wanted));
    update();
  },
});
