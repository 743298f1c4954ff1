// The Export dialog (components/exports/routes.py).
import { runGrid } from "../playback/launch.js";
import { actions, button, count, el, write } from "../shell/dom.js";
import { copy, download } from "../shell/files.js";
import { poll } from "../shell/poll.js";
import { fetchJson, fetchRoute } from "../shell/server.js";
import { state } from "../shell/state.js";
import { savePicture } from "./pictures.js";
import { sheets } from "./sheets.js";

const line = (...parts) => el("li", {}, ...parts);
const problemLine = () => el("p", { class: "message", role: "alert" });
const reporting = (problem, work) => () => {
  problem.textContent = "";
  work().catch((error) => (problem.textContent = error.message));
};

const pictureLine = (chart, words, card, problem) => {
  const buttons = ["PNG", "SVG"].map((format) =>
    button(
      format,
      reporting(problem, () => savePicture(chart, format.toLowerCase(), words, card)),
      { class: "small", "aria-label": `${chart.title} as ${format}` },
    ),
  );
  return line(el("span", {}, chart.title), ...buttons);
};

const fileLine = (key, [ending, label, hint]) => {
  const href = `${state.site.prefix}api/exports/${key}/${ending}`;
  return line(el("a", { href, download: "" }, label), el("span", { class: "hint" }, hint));
};

const commandField = (command) => {
  const box = el("textarea", { id: "sheet-command", readonly: "", rows: 2 }, command);
  const said = el("p", { class: "hint", "aria-live": "polite" });
  const copier = button("Copy", () => copy(box, said), { "aria-label": "Copy the command", "data-icon": "copy" });
  const label = el("label", { for: box.id }, "Command that repeats the whole run");
  const row = el("div", { class: "copy-row" }, box, copier);
  return el("div", { class: "field" }, label, row, said);
};

// `screen` is {round, charts, cards} on a playback page. Elsewhere the last frame is drawn.
export const exportRun = (key, screen) => {
  const [extent, problem] = [el("p", { class: "aside-note" }, "Loading…"), problemLine()];
  const [plots, data, command] = [1, 2, 3].map(() => el("section", {}));
  const dialog = sheets.open("Export this run", problem, plots, data, command);
  data.append(el("h3", {}, "Data"), extent);

  const showPlots = ({ round, charts, cards }, about) => {
    const lines = charts.map((chart) => {
      const words = {
        heading: `${about.name} — ${chart.title}`,
        subtitle: `${about.summary} · round ${count(round)}`,
        stem: `${about.stem}-${chart.name}`,
      };
      return pictureLine(chart, words, cards?.get(chart.name), problem);
    });
    const title = `Plots ${screen ? "as on screen, " : ""}at round ${count(round)}`;
    plots.replaceChildren(el("h3", {}, title), el("ul", {}, ...lines));
  };

  poll(async () => {
    if (!dialog.open) return;
    try {
      const about = await fetchJson(`exports/${key}`);
      const more = about.busy ? " The rest is being computed." : "";
      write(extent, about.extent + more);
      if (!command.firstChild) command.append(commandField(about.command));
      if (about.reached && !data.querySelector("ul")) {
        const files = about.files.map((file) => fileLine(key, file));
        data.append(el("ul", { class: "files" }, ...files));
      }
      // Drawn once at first and once at the end, so that no button is replaced under a finger.
      if (about.reached && (!plots.firstChild || (!screen && !about.busy))) {
        showPlots(screen ?? (await fetchJson(`exports/${key}/charts`)), about);
      }
      return about.busy && 700;
    } catch (/** @type {any} */ error) {
      problem.textContent = error.message;
    }
  })();
};

export const exportOverlay = (card, choice) => {
  const problem = problemLine();
  const words = { heading: card.chart.title, subtitle: "", stem: "runs-regret" };
  const picture = pictureLine(card.chart, words, card, problem);
  const table = reporting(problem, async () => {
    const reply = await fetchRoute("runs/overlay.csv", choice);
    download(`${words.stem}.csv`, await reply.blob());
  });
  picture.append(button("CSV", table, { class: "small", "aria-label": `${card.chart.title} as CSV` }));
  const note = el("p", { class: "hint" }, "It holds the rounds and seeds computed so far.");
  sheets.open("Export this plot", problem, el("ul", {}, picture), note);
};

actions({
  exportRun() {
    const { run, player } = state;
    if (!run || !player) return;
    const cards = new Map(runGrid().cards);
    const charts = runGrid().charts.map(({ name }) => cards.get(name)?.chart);
    exportRun(run.key, player.shown && { round: run.rounds[player.index], charts, cards });
  },
});
