// From the draft to the run on screen. A run's name, address and charts all change in one update.
import { ChartGrid } from "../charts/chart_grid.js";
import { plotlyLoaded } from "../charts/plotly.js";
import { hold, options } from "../shell/address.js";
import { same } from "../shell/draft.js";
import { poll } from "../shell/poll.js";
import { report } from "../shell/problems.js";
import { Refusal, ask, setStore } from "../shell/server.js";
import { render, state, update, watch } from "../shell/state.js";
import { recall, remember } from "../shell/storage.js";
import { Player } from "./player.js";
import { sourceOf } from "./source.js";

const SPEEDS = [0.2, 0.5, 1, 2, 4, 20];
// Milliseconds for which a run that a later request has overtaken may still bring its first frame.
const OVERTAKEN = 300;
/** @type {Partial<import("./player.js").Position>} the view and speed, which last from run to run */
let preferred = {};

/** The grid of the run on screen. Whatever covers it is taken off when another run comes. */
export const runGrid = () => ChartGrid.in("run-board");

/** Whether the form holds something that has been neither run nor asked for. */
export const hasUnrunChanges = () => Boolean(state.run) && !same(state.draft, (state.request ?? state.run)?.draft);

/**
 * Runs the draft as it stands now, after `delay` milliseconds unless it is asked for again.
 * @param {Partial<RunRequest> & { delay?: number }} how
 */
export function runDraft({ start = 1, tuning = false, displaced = null, delay = 0 } = {}) {
  if (!state.page?.kind) return;
  update({ request: { draft: state.draft, start, tuning, displaced } });
  launching(delay);
}

const launching = poll(async () => {
  const { request } = state;
  try {
    if (request) await launch(request);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (state.request !== request) return;
    update({ request: null });
    report(error.problem);
  }
});

/**
 * The run on screen stays until the next one has a frame to show, and so through any refusal.
 * @param {RunRequest} request
 */
async function launch(request) {
  const { draft, tuning } = request;
  // While a slider moves, the runs on its way are worth seeing.
  const wanted = () => state.request === request || (tuning && state.request?.tuning);
  const unchanged = same(draft, state.run?.draft) ? state.run?.key : "";
  const answer = await ask("launch", { kind: state.page?.kind, draft, listed: !tuning, unchanged });
  const run = { ...answer, draft, asked: tuning ? "tuning" : "run" };
  const old = state.player;
  const again = old && run.key === state.run?.key;
  const player = again ? old : await firstFrame(run, request.start, () => state.request === request);
  const refused = !again && player.status === "Failed";
  if (!again && (!wanted() || !player.shown)) {
    letGo(player);
    if (refused) throw new Refusal({ message: player.job.error ?? "", field: player.job.field });
    return;
  }
  if (!wanted()) return;
  hold(run.link, { push: Boolean(old) && !tuning && !again });
  keepDraft(request.displaced);
  if (old && !again) letGo(old);
  // What has been typed or asked for since is left as it is.
  const problem = same(state.draft, draft) ? null : state.problem;
  update({ run, player, problem, request: state.request === request ? null : state.request });
  if (again && !tuning) player.play();
}

/** @param {Player} player */
function letGo(player) {
  player.close();
  player.wake();
}

/** @returns {Promise<Player>} once it has something to show, has failed, or is no longer `awaited` */
const firstFrame = (run, round, awaited) =>
  new Promise((resolve) => {
    const index = run.rounds.findIndex((each) => each >= round);
    const asked = performance.now();
    const player = playerOf(run, { ...preferred, wanted: index < 0 ? Infinity : index }, () => {
      if (player.status !== "Queued" || (!awaited() && performance.now() - asked > OVERTAKEN)) resolve(player);
    });
    player.move();
  });

function playerOf(run, position, waiting = () => {}) {
  const changed = () => (state.player === player ? update() : waiting());
  const player = new Player(run, position, sourceOf(run.key, changed));
  return player;
}

/** Unrun changes outlast a reload and a visit elsewhere, under the link that they were made to. */
export const keepDraft = (draft) => state.run && remember("sessionStorage", `draft.${state.run.link}`, draft);
watch(
  () => state.run && state.draft,
  (draft) => keepDraft(same(draft, state.run?.draft) ? null : draft),
);

// Only a reload takes up the tab's old position: a link that is opened plays from round 1.
const [loading] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
let reloaded = loading?.type === "reload" ? recall("sessionStorage", "position") : null;

/** A link may end in the view and speed to show it with (components/controls/run_links.py). */
function linkedPosition() {
  const [, view, speed] = location.hash.match(/^#([a-z]+),([\d.]+)$/) ?? [];
  return SPEEDS.includes(Number(speed)) ? { view, speed: Number(speed) } : { view: options().view ?? preferred.view };
}

watch(
  () => state.page,
  (page) => {
    if (!page.run) return;
    const run = { ...page.run, draft: page.draft, arrival: !page.problem };
    const player = playerOf(run, reloaded?.key === run.key ? reloaded : { ...preferred, ...linkedPosition() });
    const kept = (state.visit.returning || !location.search) && recall("sessionStorage", `draft.${run.link}`);
    reloaded = null;
    if (page.first) player.frames.add(run.views[0], page.first);
    // A substitute leaves a damaged address as it is, so that the person can mend it.
    if (!page.problem) hold(run.link, { push: false });
    update({ run, player, draft: { ...page.draft, ...kept } });
    player.move();
  },
);

// A run stays at its first frame until that can be seen.
plotlyLoaded.then(() => setTimeout(() => state.player?.move()));

/** @type {Player | null} */
let playing = null;
/** @type {Player["shown"]} */
let drawn = null;
render(() => {
  const { run, player } = state;
  if (player !== playing) playing?.close();
  if (run && player) {
    const { wanted, mode, view, speed, shown } = player;
    if (player !== playing) runGrid().overlays.clear();
    if (player !== playing || shown !== drawn) runGrid().show(shown?.charts ?? []);
    if (player !== playing) runGrid().unzoom();
    preferred = { view, speed };
    remember("sessionStorage", "position", { key: run.key, wanted, mode, view, speed });
  }
  [playing, drawn] = [player, player?.shown ?? null];
});

// For Dash callbacks that follow the run on screen. They wait, so as not to hold its first frame up.
watch(
  () => state.run,
  async (run) => {
    await plotlyLoaded;
    setTimeout(() => state.run === run && setStore("run", { key: run.key, link: run.link }), 50);
  },
);
