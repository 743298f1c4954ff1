// The plot of the chosen runs, and their seeds (components/runs/overlay.py).
import { ChartGrid } from "../charts/chart_grid.js";
import { exportOverlay } from "../exports/dialog.js";
import { sheets } from "../exports/sheets.js";
import { all, button, byId, el, write } from "../shell/dom.js";
import { poll } from "../shell/poll.js";
import { fetchJson, fetchRoute } from "../shell/server.js";
import { recall, remember } from "../shell/storage.js";

const STORED = "overlay-1"; // the name ends in the version of its format
const FIRST_CHOSEN = 3;
const USUAL_SEEDS = 20;

export class Overlay {
  refresh = poll(() => this.fetch());

  constructor(limits, { changed, complain }) {
    this.limits = limits;
    this.changed = changed;
    this.complain = complain;
    this.element = byId("overlay-board");
    this.board = ChartGrid.in("overlay-board");
    this.bands = new Map();
    const remembered = recall("localStorage", STORED);
    this.untouched = !remembered;
    this.choice = { keys: [], seeds: {}, measure: "gap", ...remembered };
  }

  has(key) {
    return this.choice.keys.includes(key);
  }

  // Called with each list. Until the person chooses, the latest runs are drawn.
  follow(runs) {
    const listed = runs.map((run) => run.key);
    const { keys, seeds } = this.choice;
    const kept = keys.filter((key) => listed.includes(key));
    this.choice.keys = this.untouched ? listed.slice(0, FIRST_CHOSEN) : kept;
    for (const key of Object.keys(seeds)) if (!listed.includes(key)) delete seeds[key];
    const chosen = runs.filter((run) => this.has(run.key));
    const seen = JSON.stringify(chosen.map(({ key, name, state }) => [key, name, state]));
    if (seen === this.seen) return;
    this.seen = seen;
    this.refresh();
  }

  change(changes) {
    Object.assign(this.choice, changes);
    this.untouched = false;
    remember("localStorage", STORED, this.choice);
    this.changed();
    this.refresh();
  }

  // The keys with one more, if there is room for it.
  including(key) {
    const keys = [...new Set([...this.choice.keys, key])];
    if (keys.length <= this.limits.chosen) return keys;
    throw new Error(`The plot holds at most ${this.limits.chosen} runs. Untick one first.`);
  }

  choose(key, on) {
    try {
      this.change({ keys: on ? this.including(key) : this.choice.keys.filter((its) => its !== key) });
    } catch (error) {
      this.changed();
      this.complain(error);
    }
  }

  measure(measure) {
    this.board.unzoom();
    this.change({ measure });
  }

  export() {
    exportOverlay(this.board.cards.get("overlay"), this.choice);
  }

  askSeeds(key, name) {
    sheets.ask({
      title: "Repeat over many seeds",
      words:
        `“${name}” is run with its own seed and the ones after it, in the background. ` +
        "The plot shows their 10–90% band, which fills in as they finish.",
      label: `Number of seeds, from 2 to ${this.limits.seeds}`,
      value: this.choice.seeds[key] ?? USUAL_SEEDS,
      verb: "Repeat",
      accept: async (typed) => {
        const [keys, count] = [this.including(key), await fetchJson("runs/seeds", typed)];
        if (count < this.choice.seeds[key]) await this.dropSeeds([key]);
        this.change({ keys, seeds: { ...this.choice.seeds, [key]: count } });
        this.element.scrollIntoView({ block: "nearest" });
      },
    });
  }

  // The choice changes first, since a request that still named the seeds would start them again.
  async dropSeeds(keys) {
    for (const key of keys.filter((each) => this.choice.seeds[each])) {
      delete this.choice.seeds[key];
      this.change({});
      await this.asking;
      await fetchRoute("runs/stop-seeds", { keys: [key] });
    }
  }

  async fetch() {
    for (const tab of all("[data-action=measureRuns]")) {
      tab.ariaPressed = tab.value === this.choice.measure;
    }
    const reply = await (this.asking = fetchJson("runs/overlay", this.choice).catch(this.complain));
    if (!reply || !this.element.isConnected) return 3000;
    const { charts, bands, busy } = reply;
    this.board.show(charts);
    const waiting = busy ? "Waiting for the first round…" : "These runs have no rounds to plot.";
    const hint = this.choice.keys.length ? waiting : "Tick runs in the list to plot them together.";
    write(byId("overlay-hint"), charts.length ? "" : hint);
    byId("plot-out").disabled = !charts.length;
    this.showBands(bands);
    return busy && 700;
  }

  showBands(bands) {
    for (const [key, { item }] of this.bands) {
      if (bands.some((band) => band.key === key)) continue;
      item.remove();
      this.bands.delete(key);
    }
    for (const { key, name, asked, finished, busy, problem } of bands) {
      if (!this.bands.has(key)) this.bands.set(key, this.bandLine(key));
      const { words, bar, drop } = this.bands.get(key);
      write(words, `${name}: ${finished} of ${asked} seeds. ${problem}`);
      Object.assign(bar, { max: asked, value: finished, hidden: !busy, ariaLabel: `Seeds of ${name}` });
      drop.ariaLabel = `Remove band: ${name}`;
    }
  }

  bandLine(key) {
    const [words, bar] = [el("span"), el("progress")];
    const remove = () => this.dropSeeds([key]).catch(this.complain);
    const drop = button("Remove band", remove, { class: "small" });
    const item = el("li", {}, words, drop, bar);
    byId("overlay-bands").append(item);
    return { item, words, bar, drop };
  }
}
