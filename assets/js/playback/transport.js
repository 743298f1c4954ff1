// The heading and the playback controls (components/playback/stage.py).
import { actions, all, byId, count, el, listen, write } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { render, state, update } from "../shell/state.js";
import { hasUnrunChanges, runDraft } from "./launch.js";

const LONGER = 10;

/**
 * @param {Run} run
 * @param {import("./player.js").Player} player
 */
function describe({ rounds }, player) {
  const { status, arrived } = player;
  if (status === "Failed") return `Failed: ${player.job.error}`;
  if (status === "Finished") return "Finished";
  if (status === "Stopped") return `Stopped at round ${count(rounds[player.index])}`;
  if (state.offline && !arrived) return `${status}: waiting for the server`;
  if (status === "Queued") return "Queued";
  if (!arrived && player.rest > 200) return `${status}: computing round ${count(rounds[player.wanted])}`;
  return status === "Paused" ? `Paused at round ${count(rounds[player.index])}` : "Running";
}

// Dash's own slider would pass every move through React, and report it late.
function slider() {
  const oninput = ({ target }) => state.player?.seek(target.valueAsNumber);
  return byId("round") ?? byId("scrubber").appendChild(el("input", { type: "range", id: "round", min: 0, oninput }));
}

render(() => {
  const { page, run, player, request, offline } = state;
  document.documentElement.toggleAttribute("data-unrun", hasUnrunChanges());
  if (!page?.kind) return;
  const ending = run && player ? describe(run, player) : "Stopped";
  write(byId("status"), request ? `Queued${offline ? ": waiting for the server" : ""}` : ending);
  byId("transport").dataset.state = request ? "Queued" : (player?.status ?? "Stopped");
  if (!run || !player) return;
  const { last } = player;
  const place = player.mode === "paused" ? player.wanted : player.index;
  const input = Object.assign(slider(), { max: last, value: place });
  input.ariaValueText = `Round ${count(run.rounds[place])} of ${count(run.rounds[last])}`;
  input.style.setProperty("--played", last ? place / last : 1);
  byId("progress").value = player.job.frames / (last + 1);
  byId("pause").ariaPressed = player.status === "Paused";
  if (byId("speed").value !== `${player.speed}`) byId("speed").value = player.speed;
  write(byId("round-now"), count(run.rounds[player.index]));
  write(byId("round-last"), `of ${count(run.rounds[last])}`);
  write(byId("run-title"), run.name ?? run.title);
  write(byId("run-subtitle"), run.name && run.name !== run.title ? `${run.title} · ${run.subtitle}` : run.subtitle);
  for (const tab of all("[data-action=view]")) tab.ariaPressed = tab.dataset.view === player.view;
});

const underway = () => ["Queued", "Running", "Paused"].includes(state.player?.status ?? "");

actions({
  run: () => runDraft(),
  // A run is a prefix of any longer one, so playback carries on from where it ended.
  longer() {
    const ended = state.run?.rounds.at(-1);
    if (!ended || state.request) return;
    edit({ rounds: count(LONGER * ended) });
    runDraft({ start: ended });
  },
  revert: () => state.run && update({ draft: state.run.draft, problem: null }),
  pause: () => underway() && state.player?.toggle(),
  step: () => state.player?.step(1),
  stop() {
    update({ request: null });
    if (underway()) state.player?.stop();
  },
  view: (tab) => state.player?.switchView(tab.dataset.view),
});

listen("input", "#speed", ({ value }) => state.player?.move({ speed: Number(value) }));
listen("change", "select[data-runs]", () => runDraft());
