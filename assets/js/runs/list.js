// The list on the Runs page (components/runs/page.py). Rows stay in place as they change.
import { exportRun } from "../exports/dialog.js";
import { saveRun } from "../exports/saving.js";
import { sheets } from "../exports/sheets.js";
import { actions, all, button, byId, el, write } from "../shell/dom.js";
import { chooseFile } from "../shell/files.js";
import { poll } from "../shell/poll.js";
import { fetchJson, fetchRoute } from "../shell/server.js";
import { report } from "../shell/problems.js";
import { onOpen, update } from "../shell/state.js";
import { Overlay } from "./overlay.js";

const nameOf = (run) => run.name ?? run.title;
const LARGEST_RESULT = 32 * 2 ** 20;
/** @type {any} */
let page = null;

const tell = (news) => {
  if (!byId("runs-news")) return;
  const line = Object.assign(byId("runs-news"), { textContent: news });
  clearTimeout(page.fading);
  page.fading = setTimeout(() => (line.textContent = ""), 7000);
  update({ problem: null });
};
const complain = (error) => report({ message: error.message });

const remove = async (runs) => {
  const keys = runs.map((run) => run.key);
  await page.overlay.dropSeeds(keys);
  await fetchRoute(`runs/delete${runs[0].name ? `?saved=${keys[0]}` : ""}`, { keys });
  await load();
  tell(`Deleted ${runs.length > 1 ? `${runs.length} runs` : `“${nameOf(runs[0])}”`}.`);
};

const ACTIONS = {
  Save: (run) =>
    saveRun(run.key, { name: nameOf(run), saved: Boolean(run.name) }, async (name) => {
      await load();
      tell(`Saved as “${name.trim()}”.`);
    }),
  Seeds: (run) => page.overlay.askSeeds(run.key, nameOf(run)),
  Export: (run) => exportRun(run.key),
  Delete(run) {
    if (!run.name) return remove([run]).catch(complain);
    sheets.ask({
      title: "Delete this saved run?",
      words: `“${run.name}” will be gone for good. To keep a copy, export its result first.`,
      verb: "Delete",
      accept: () => remove([run]),
    });
  },
};

class Row {
  constructor(key) {
    const onchange = () => page.overlay.choose(key, this.box.checked);
    this.box = el("input", { type: "checkbox", onchange });
    this.link = el("a", {});
    this.link.dataset.page = "";
    this.details = el("p", { class: "hint" });
    this.remark = el("p", { class: "hint" });
    this.state = el("span", {});
    this.buttons = Object.entries(ACTIONS).map(([verb, act]) =>
      button(verb, () => act(this.run), { class: "quiet small" }),
    );
    const cell = (className, ...content) => el("td", { class: className }, ...content);
    this.cells = { learners: cell("learners"), rounds: cell("rounds"), gap: cell("gap") };
    this.element = el(
      "tr",
      {},
      cell("pick", el("label", {}, this.box)),
      el("th", { scope: "row" }, this.link, this.details),
      this.cells.learners,
      this.cells.rounds,
      cell("progress", this.state, this.remark),
      this.cells.gap,
      cell("actions", el("div", {}, ...this.buttons)),
    );
  }

  show(run) {
    this.run = run;
    const name = nameOf(run);
    write(this.link, name);
    this.link.href = run.address;
    this.link.toggleAttribute("data-saved", Boolean(run.name));
    const game = run.name && run.name !== run.title ? [run.title] : [];
    this.details.title = [...game, ...run.details].join(" · ");
    write(this.details, this.details.title);
    for (const [column, cell] of Object.entries(this.cells)) write(cell, run[column]);
    write(this.state, run.state);
    write(this.remark, run.remark);
    this.element.dataset.state = run.state;
    this.box.ariaLabel = `Plot ${name}`;
    write(this.buttons[0].firstChild, run.name ? "Rename" : "Save");
    for (const button of this.buttons) button.ariaLabel = `${button.textContent}: ${name}`;
  }
}

const draw = () => {
  const { runs, most_saved: quota, most_unsaved: kept, guest } = page.list;
  const saved = runs.filter((run) => run.name);
  const shown = page.filter === "saved" ? saved : runs;
  const keys = new Set(shown.map((run) => run.key));
  for (const [key, row] of page.rows) {
    if (keys.has(key)) continue;
    if (row.element.contains(document.activeElement)) {
      (row.element.nextSibling ?? row.element.previousSibling)?.querySelector("a").focus();
    }
    row.element.remove();
    page.rows.delete(key);
  }
  shown.forEach((run, place) => {
    if (!page.rows.has(run.key)) page.rows.set(run.key, new Row(run.key));
    const [row, there] = [page.rows.get(run.key), page.body.children[place] ?? null];
    row.show(run);
    if (row.element !== there) page.body.insertBefore(row.element, there);
  });
  byId("runs-empty").hidden = runs.length > 0;
  byId("runs-body").hidden = !runs.length;
  byId("runs-none").hidden = shown.length > 0;
  byId("runs-clear").hidden = shown.every((run) => run.name);
  for (const tab of all("[data-action=filterRuns]")) {
    tab.ariaPressed = tab.value === page.filter;
  }
  const note = `${saved.length} of ${quota} saved. The ${kept} latest unsaved runs are listed too.`;
  const refusal = "This browser sends no cookie, so the server cannot keep a list for it.";
  write(byId("runs-note"), guest ? refusal : note);
  tick();
};

const tick = () => {
  for (const [key, row] of page.rows) row.box.checked = page.overlay.has(key);
};

// A result may be larger than the server accepts, and only its spec is needed.
const upload = async (file) => {
  if (file.size > LARGEST_RESULT) throw new Error("The file is too large. A result may have 32 MB.");
  const form = new FormData();
  const parsed = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  const { version, spec, name } = parsed ?? {};
  form.set("file", spec ? new Blob([JSON.stringify({ version, spec })]) : file);
  form.set("name", typeof name === "string" ? name.slice(0, 1000) : "");
  const { key, new: added } = await fetchJson("runs/import", form);
  await load();
  const saved = page.list.runs.find((run) => run.key === key)?.name;
  const again = "Its numbers are computed again here.";
  tell(added ? `Imported and saved as “${saved}”. ${again}` : `It is already saved as “${saved}”.`);
};

actions({
  filterRuns(tab) {
    page.filter = tab.value;
    draw();
  },
  clearRuns() {
    const unsaved = page.list.runs.filter((run) => !run.name);
    sheets.ask({
      title: "Clear the unsaved runs?",
      words: `Unsaved runs to leave the list: ${unsaved.length}. Saved runs stay.`,
      verb: "Clear",
      accept: () => remove(unsaved),
    });
  },
  importRun: () => chooseFile((file) => upload(file).catch(complain)),
  measureRuns: (tab) => page.overlay.measure(tab.value),
  exportOverlay: () => page.overlay.export(),
});

async function load() {
  const list = await fetchJson("runs");
  page.list = list;
  page.overlay.follow(list.runs);
  draw();
}

const keepLoading = poll(async () => {
  if (document.hidden) return 1000;
  await load();
  // Even a list at rest changes when a run is started in another tab.
  return page.list.runs.some((run) => ["Queued", "Running"].includes(run.state)) ? 700 : 4000;
});

onOpen("Runs", ({ limits }) => {
  page = {
    body: byId("runs-rows"),
    overlay: new Overlay(limits, { changed: tick, complain }),
    rows: new Map(),
    filter: "all",
  };
  keepLoading();
});
