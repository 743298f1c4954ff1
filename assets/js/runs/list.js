// The Runs page. Python draws it (components/runs/refresh.py), from the choices that are kept here.
import { ChartGrid } from "../charts/chart_grid.js";
import { fetchFile } from "../exports/dialog.js";
import { savePicture } from "../exports/pictures.js";
import { listChanged, onListChange } from "../exports/saving.js";
import { actions, all, byId, count, listen, write } from "../shell/dom.js";
import { chooseFile } from "../shell/files.js";
import { poll } from "../shell/poll.js";
import { report } from "../shell/problems.js";
import { ask, fetchJson } from "../shell/server.js";
import { onOpen, state, update } from "../shell/state.js";
import { recall, remember } from "../shell/storage.js";

const STORED = "overlay-1"; // the name ends in the version of its format
const SLOWEST = 200; // bytes a millisecond, below which an upload is taken to have failed
/** @type {any} */
let [view, reply] = [{}, {}];
const card = () => ChartGrid.in("overlay-board").cards.get("overlay");
const choice = () => ({ keys: view.keys, measure: view.measure, hidden: [...(card()?.hidden ?? [])] });

const refresh = poll(async () => {
  if (state.page?.name !== "Runs" || (document.hidden && reply.stamps)) return;
  reply = await ask("runs", { ...view, ...choice(), stamps: reply.stamps });
  // Even a list at rest changes when a run is started in another tab.
  return reply.busy ? 700 : 4000;
});
onListChange(refresh);
listen("click", "#overlay-board .legend button", () => refresh());

onOpen("Runs", () => {
  const { keys, measure } = recall("localStorage", STORED) ?? {};
  [view, reply] = [{ keys, measure, deleted: [] }, {}];
  refresh();
});

function change(changes) {
  view = { ...view, ...changes };
  remember("localStorage", STORED, { keys: view.keys, measure: view.measure });
  refresh();
}

function changed(changes) {
  view = { ...view, ...changes };
  update({ problem: null });
  for (const dialog of all("dialog[open]")) dialog.close();
  listChanged();
}

async function upload(file) {
  const limit = state.page?.megabytes;
  const sizes = `It has ${count(file.size)} bytes, and this server takes ${count(limit)} MB.`;
  if (file.size > limit * 2 ** 20) return report({ message: `That file was not imported. ${sizes}` });
  const [form, news] = [new FormData(), byId("runs-news")];
  form.set("file", file);
  write(news, `Reading ${file.name}…`);
  write(news, await fetchJson("runs/import", form, file.size / SLOWEST).finally(() => write(news, "")));
  changed({ page: 0 });
}

actions({
  viewRuns({ name, value }) {
    if (name === "measure") card()?.unzoom();
    change({ ...(name === "filter" && { page: 0 }), [name]: value });
  },
  chooseRun(box) {
    const [{ key }, on] = [box.dataset, box.ariaChecked !== "true"];
    const keys = (view.keys ?? reply.keys).filter((each) => each !== key && !reply.gone.includes(each));
    const full = on && keys.length >= state.page?.most;
    if (full) return report({ message: `The plot holds at most ${keys.length} runs. Untick one first.` });
    box.ariaChecked = on;
    update({ problem: null });
    change({ keys: on ? [...keys, key] : keys });
  },
  async restoreRun({ dataset }) {
    const run = JSON.parse(dataset.run);
    await ask("restore-run", run);
    changed({ deleted: view.deleted.filter(({ key }) => key !== run.key) });
  },
  clearRuns: () => ask("clear-runs").then(() => changed({ deleted: view.deleted.filter((run) => run.name) })),
  importRun: () => chooseFile(upload, ".json,.csv,.tsv,.txt,application/json,text/csv"),
  overlayTable: (button) => fetchFile(button, "overlay/table.csv", choice()),
  overlayPicture: ({ value }) =>
    savePicture(card()?.chart, value, { heading: card()?.chart.title, subtitle: "", stem: "chosen-runs" }, card()),
});

// On a phone the plot is above the list, and can move another row under the second of two presses.
listen("click", "[data-action=deleteRun]", async ({ dataset }, { detail: presses }) => {
  const run = JSON.parse(dataset.run);
  if (presses < 2 && (await ask("delete-run", run))) changed({ deleted: [...view.deleted, run] });
});
