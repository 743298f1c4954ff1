// Lays the reference solver's answer over the charts (components/play/reference.py).
import { runGrid } from "../playback/launch.js";
import { actions, byId, write } from "../shell/dom.js";
import { render, state, update, watch } from "../shell/state.js";
import { remember } from "../shell/storage.js";
import { sideJob } from "./side_job.js";

/** @type {{ question: { run: string }, overlays?: Overlays, words?: string, done?: boolean } | null} */
let job = null;

const follow = sideJob("reference", ({ message }) => ({
  words: "Failed",
  overlays: { bracket: { notes: [`No reference solution: ${message}`] } },
}));

render(() => {
  const run = state.reference && state.page?.kind === "play" ? state.run?.key : undefined;
  if (run !== job?.question.run) {
    job = run ? { question: { run } } : null;
    if (state.page) follow(job);
  }
  if (state.page?.kind !== "play") return;
  byId("reference").ariaChecked = state.reference;
  const waiting = state.offline ? "Waiting for the server…" : "Solving…";
  write(byId("reference-state"), !job ? "" : job.done ? (job.words ?? "") : waiting);
  runGrid().cover("reference", job?.overlays);
});

watch(
  () => state.reference,
  (shown) => remember("sessionStorage", "reference", shown),
);
actions({ reference: () => update({ reference: !state.reference }) });
