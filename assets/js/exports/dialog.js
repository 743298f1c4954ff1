// The Export dialog (components/exports/dialog.py), and downloads.
import { runGrid } from "../playback/launch.js";
import { openDialog } from "../shell/dialogs.js";
import { actions, byId, count } from "../shell/dom.js";
import { copy, download } from "../shell/files.js";
import { poll } from "../shell/poll.js";
import { ask, fetchRoute } from "../shell/server.js";
import { state } from "../shell/state.js";
import { savePicture } from "./pictures.js";

const LARGE_FILE = 60000; // milliseconds that a download may take beyond the usual deadline
/** @type {any} the run's key, the server's words for it and, from the stage, what is on screen */
let subject = null;

/** Downloads a file under /api/. Its button shows that it is on its way, and asks only once. */
export async function fetchFile(button, path, body) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = true;
  const reply = await fetchRoute(path, body, LARGE_FILE).finally(() => (button.ariaBusy = false));
  download(decodeURIComponent(reply.headers.get("X-File-Name") ?? ""), await reply.blob());
}

const fill = poll(async () => {
  const [asked, dialog] = [subject, byId("export-dialog")];
  if (!dialog.open) return;
  asked.words = await ask("export", { key: asked.key, screen: asked.screen });
  // Until now it held the last run's files.
  dialog.ariaBusy = asked !== subject;
  return asked.words.busy && 1000;
});

function onStage({ run, player } = state) {
  if (!run || !player?.shown) return { key: run?.key };
  const [round, cards] = [run.rounds[player.index], new Map(runGrid().cards)];
  const charts = runGrid().charts.map(({ name }) => cards.get(name)?.chart);
  const titles = Object.fromEntries(charts.map((chart) => [chart?.name, chart?.title]));
  return { key: run.key, cards, drawn: { round, charts }, screen: { round, charts: titles, hidden: player.hidden } };
}

actions({
  exportRun({ dataset: { key } }) {
    subject = key ? { key } : onStage();
    if (!subject.key) return;
    byId("export-dialog").ariaBusy = true;
    openDialog("export-dialog");
    fill();
  },
  async picture({ name, value: format }) {
    const { key, words, cards, drawn } = subject;
    const { round, charts } = drawn ?? (await ask("last-charts", { key }));
    const chart = charts.find((each) => each.name === name);
    const [heading, subtitle] = [`${words.name} — ${chart.title}`, `${words.summary} · round ${count(round)}`];
    await savePicture(chart, format, { heading, subtitle, stem: `${words.stem}-${name}` }, cards?.get(name));
  },
  download: (button) => fetchFile(button, button.dataset.path),
  copyCommand: () => copy(byId("export-command"), byId("export-copied")),
});
