// From the draft to the run on screen. A run's name, address and charts all change in one update.
import { ChartGrid } from "../charts/chart_grid.js";
import { hold } from "../shell/address.js";
import { same } from "../shell/draft.js";
import "../shell/form.js";
import { poll } from "../shell/poll.js";
import { report } from "../shell/problems.js";
import { Refusal, ask, setStore } from "../shell/server.js";
import { render, state, update, watch } from "../shell/state.js";
import { recall, remember } from "../shell/storage.js";
import { Player } from "./player.js";
import { release, sourceOf } from "./source.js";

const SPEEDS = [0.2, 0.5, 1, 2, 4, 20];
// The last run stays this long for the next one's first frame, so that the charts do not blink.
const HANDOVER = 1000;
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
  const { request, page } = state;
  if (!request) return;
  // While a slider moves, the runs on its way are worth seeing.
  const wanted = () => state.request === request || (request.tuning && state.request?.tuning);
  // What has been typed or asked for since is left as it is.
  const answered = () => ({
    request: state.request === request ? null : state.request,
    problem: same(state.draft, request.draft) ? null : state.problem,
  });
  let run;
  try {
    const { draft, tuning } = request;
    run = {
      ...(await ask("launch", { kind: page?.kind, draft, listed: !tuning })),
      draft,
      asked: tuning ? "tuning" : "run",
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (state.request !== request) return;
    update({ request: null });
    return report(error.problem);
  }
  const old = state.player;
  if (old && run.key === state.run?.key) {
    if (wanted()) update({ run, ...answered() });
    if (state.run === run && !request.tuning) old.play();
    return;
  }
  if (!wanted()) return void release(run.key);
  const start = run.rounds.findIndex((round) => round >= request.start);
  const player = await started(run, { ...preferred, wanted: start < 0 ? Infinity : start });
  if (state.page !== page) return player.close();
  if (!wanted()) return letGo(player);
  hold(run.link, { push: Boolean(old) && !request.tuning });
  keepDraft(request.displaced);
  if (old) letGo(old);
  update({ run, player, ...answered() });
});

/** @param {Player} player */
function letGo(player) {
  player.close();
  player.wake();
}

/** @returns {Promise<Player>} once it has something to show */
const started = (run, position) =>
  new Promise((resolve) => {
    const player = playerOf(run, position, () => player.status === "Queued" || resolve(player));
    player.move();
    setTimeout(() => resolve(player), HANDOVER);
  });

function playerOf(run, position, waiting = () => {}) {
  const player = new Player(
    run,
    position,
    sourceOf(run.key, () => (state.player === player ? update() : waiting())),
  );
  return player;
}

/** Unrun changes outlast a reload and a visit elsewhere, under the link that they were made to. */
const keepDraft = (draft) => state.run && remember("sessionStorage", `draft.${state.run.link}`, draft);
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
  return SPEEDS.includes(Number(speed)) ? { view, speed: Number(speed) } : {};
}

watch(
  () => state.page,
  (page) => {
    if (!page.run) return;
    const run = { ...page.run, draft: page.draft, arrival: !page.problem };
    const player = playerOf(run, reloaded?.key === run.key ? reloaded : { ...preferred, ...linkedPosition() });
    const kept = (state.visit.returning || !location.search) && recall("sessionStorage", `draft.${run.link}`);
    reloaded = null;
    // A substitute leaves a damaged address as it is, so that the person can mend it.
    if (!page.problem) hold(run.link, { push: false });
    update({ run, player, draft: { ...page.draft, ...kept } });
    player.move();
  },
);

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
  (run) => setTimeout(() => state.run === run && setStore("run", { key: run.key, link: run.link }), 50),
);
