// The plot of the chosen runs, and their seeds (components/runs/overlay.py).

Lab.Overlay = class {
  static STORED = "overlay-1"; // the name ends in the version of its format
  static FIRST_CHOSEN = 3;
  static USUAL_SEEDS = 20;

  constructor(limits, { changed, complain }) {
    Object.assign(this, { limits, changed, complain });
    this.element = document.getElementById("overlay-board");
    this.board = Lab.Board.in(this.element);
    this.bands = new Map();
    const remembered = Lab.recall("localStorage", Lab.Overlay.STORED);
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
    this.choice.keys = this.untouched ? listed.slice(0, Lab.Overlay.FIRST_CHOSEN) : kept;
    for (const key of Object.keys(seeds)) if (!listed.includes(key)) delete seeds[key];
    const chosen = runs.filter((run) => this.has(run.key));
    const seen = JSON.stringify(chosen.map(({ key, name, state }) => [key, name, state]));
    if (seen === this.seen) return;
    this.seen = seen;
    if (this.refresh) this.refresh();
    else this.refresh = Lab.api.poll(() => this.element.isConnected, () => this.fetch());
  }

  change(changes) {
    Object.assign(this.choice, changes);
    this.untouched = false;
    Lab.remember("localStorage", Lab.Overlay.STORED, this.choice);
    this.changed();
    return this.refresh();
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
    Lab.exportOverlay(this.board.cards.get("overlay"), this.choice);
  }

  askSeeds(key, name) {
    Lab.sheets.ask({
      title: "Repeat over many seeds",
      words:
        `“${name}” is run with its own seed and the ones after it, in the background. ` +
        "The plot shows their 10–90% band, which fills in as they finish.",
      label: `Number of seeds, from 2 to ${this.limits.seeds}`,
      value: this.choice.seeds[key] ?? Lab.Overlay.USUAL_SEEDS,
      verb: "Repeat",
      accept: async (typed) => {
        const [keys, count] = [this.including(key), await Lab.api.json("runs/seeds", typed)];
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
      await this.change({});
      await Lab.api.send("runs/stop-seeds", { keys: [key] });
    }
  }

  async fetch() {
    for (const tab of document.querySelectorAll("[data-action=measureRuns]")) {
      tab.ariaPressed = tab.value === this.choice.measure;
    }
    const reply = await Lab.api.json("runs/overlay", this.choice).catch(this.complain);
    if (!reply || !this.element.isConnected) return 3000;
    const { charts, bands, busy } = reply;
    this.board.show(charts);
    const waiting = busy ? "Waiting for the first round…" : "These runs have no rounds to plot.";
    const hint = this.choice.keys.length ? waiting : "Tick runs in the list to plot them together.";
    Lab.write(document.getElementById("overlay-hint"), charts.length ? "" : hint);
    document.getElementById("plot-out").disabled = !charts.length;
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
      Lab.write(words, `${name}: ${finished} of ${asked} seeds. ${problem}`);
      Object.assign(bar, { max: asked, value: finished, hidden: !busy, ariaLabel: `Seeds of ${name}` });
      drop.ariaLabel = `Remove band: ${name}`;
    }
  }

  bandLine(key) {
    const [words, bar] = [Lab.element("span"), Lab.element("progress")];
    const remove = () => this.dropSeeds([key]).catch(this.complain);
    const drop = Lab.button("Remove band", remove, { className: "small" });
    const item = Lab.make("li", {}, words, drop, bar);
    document.getElementById("overlay-bands").append(item);
    return { item, words, bar, drop };
  }
};
