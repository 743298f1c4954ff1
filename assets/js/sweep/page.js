// The Sweep page (components/sweep/): starts the draft, and follows the sweep on screen.
import { ChartGrid } from "../charts/chart_grid.js";
import { savePicture } from "../exports/pictures.js";
import { keepDraft } from "../playback/launch.js";
import { release, viewer } from "../playback/source.js";
import { go, hold } from "../shell/address.js";
import { openDialog } from "../shell/dialogs.js";
import { actions, all, byId, listen, write } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { poll } from "../shell/poll.js";
import { ask, setStore } from "../shell/server.js";
import { onOpen, render, state, update } from "../shell/state.js";
import { recall } from "../shell/storage.js";

const QUEUED = { state: "Queued", words: "", done: 0, trouble: "", shown: "" };
/** What the server last said of `state.run`. Each start has a new one, which a late reply cannot touch. */
let job = { ...QUEUED, key: "" };
let measure = "gap";
const grid = () => ChartGrid.in("sweep-board");
const busy = () => ["Queued", "Running"].includes(job.state);

const follow = poll(async () => {
  const [mine, asked] = [job, performance.now()];
  const { charts, ...news } = await ask("sweep", { key: job.key, viewer, measure, shown: job.shown });
  if (mine !== job) return;
  // Asking resumes a sweep, so letting go comes last.
  const stopped = job.state === "Stopped" && news.state !== "Finished";
  Object.assign(job, news, stopped && { state: "Stopped" });
  if (charts) grid().show(charts);
  if (charts) setStore("sweep-listed", job.shown);
  update();
  if (stopped) await release(mine.key);
  return busy() && Math.min(250 + 3 * (performance.now() - asked), 3000);
});

function start(run, changes = {}) {
  if (run.key !== state.run?.key) grid().show([]);
  job = { ...QUEUED, key: run.key };
  update({ run, ...changes });
  follow();
}

onOpen("Sweep", ({ sweep, draft, problem }) => {
  if (!sweep) return;
  if (!problem) hold(sweep.link, { push: false });
  const kept = state.visit.returning && recall("sessionStorage", `draft.${sweep.link}`);
  start({ ...sweep, draft }, { draft: kept || draft });
});

render(() => {
  const { page, run, draft } = state;
  if (page?.name !== "Sweep") return;
  const varied = Object.values(draft.rows).map(({ name }) => name);
  for (const held of all("[data-held]")) held.hidden = varied.includes(held.dataset.held);
  const word = run ? job.state : "Failed";
  write(byId("status"), [word, run && job.words].filter(Boolean).join(": "));
  byId("sweep-bar").dataset.state = word;
  byId("sweep-stop").disabled = !run || !busy();
  byId("sweep-progress").value = run ? job.done : 0;
  byId("sweep-measures").hidden = !run?.views.length;
  if (!run) return;
  write(byId("sweep-title"), run.name ?? run.title);
  write(byId("sweep-subtitle"), run.name ? `${run.title} · ${run.subtitle}` : run.subtitle);
  write(byId("sweep-trouble"), job.trouble);
  for (const tab of all("#sweep-measures button")) tab.ariaPressed = tab.value === measure;
});

listen("change", "#sweep-game", async ({ value }) => {
  if (state.run && busy()) await release(job.key);
  if (value) go(`${location.pathname}?game=${value}`);
});

listen("change", ".vary select", ({ value, dataset }) => {
  const setting = value && !(value.replace("set.", "") in state.draft.parameters);
  const values = dataset.draft.replace("name", "values");
  edit({ [values]: state.page?.suggested[value] ?? "", ...(setting && { method: "play" }) });
});

async function openRun({ points: [{ customdata: index }] }) {
  if (!Number.isInteger(index)) return;
  prepare();
  go(state.site.prefix + (await ask("sweep-point", { key: job.key, index })).slice(1));
}
// A solved point opens a run of its game, with the solver's answer laid over it.
const prepare = () => state.run?.views.length || update({ reference: true });
listen("click", "#sweep-table a", prepare);
// A plot can be listened to only once it has been drawn.
listen("pointerdown", "#sweep-board .js-plotly-plot", (plot) => {
  plot.removeListener("plotly_click", openRun);
  plot.on("plotly_click", openRun);
});

actions({
  async runSweep() {
    const { draft } = state;
    const run = await ask("sweep-launch", draft);
    if (state.run && run.key !== job.key && busy()) release(job.key);
    hold(run.link, { push: true });
    keepDraft(null);
    start({ ...run, draft }, { problem: null });
    scrollTo(0, 0);
  },
  stopSweep() {
    job.state = "Stopped";
    update();
    follow();
  },
  measureSweep({ value }) {
    measure = value;
    update();
    follow();
  },
  editSweep: () => byId("method").focus(),
  exportSweep: () =>
    openDialog("sweep-export", { titles: Object.fromEntries(grid().charts.map((one) => [one.name, one.title])) }),
  sweepPicture({ name, value: format }) {
    const card = grid().cards.get(name);
    if (!card) return;
    const [title, subtitle] = ["sweep-title", "sweep-subtitle"].map((id) => byId(id).textContent);
    return savePicture(card.chart, format, { heading: `${title} — ${card.chart.title}`, subtitle, stem: name }, card);
  },
});
