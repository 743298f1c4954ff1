// The list on the Runs page (components/runs/page.py). Rows stay in place as they change.
{
  const part = (id) => document.getElementById(id);
  const make = (...parts) => Lab.make(...parts);
  const nameOf = (run) => run.name ?? run.title;
  const LARGEST_RESULT = 32 * 2 ** 20;
  let page = null;

  const tell = (news, problem = "") => {
    if (!part("runs-news")) return;
    const line = Object.assign(part("runs-news"), { textContent: news });
    clearTimeout(page.fading);
    page.fading = setTimeout(() => (line.textContent = ""), 7000);
    Lab.write(part("runs-problem"), problem);
    if (problem) part("runs-problem").scrollIntoView({ block: "nearest" });
  };
  const complain = (error) => tell("", error.message);

  const remove = async (runs) => {
    const keys = runs.map((run) => run.key);
    await page.overlay.dropSeeds(keys);
    await Lab.api.send(`runs/delete${runs[0].name ? `?saved=${keys[0]}` : ""}`, { keys });
    await page.refresh();
    tell(`Deleted ${runs.length > 1 ? `${runs.length} runs` : `“${nameOf(runs[0])}”`}.`);
  };

  const ACTIONS = {
    Save: (run) =>
      Lab.saveRun(run.key, { name: nameOf(run), saved: Boolean(run.name) }, async (name) => {
        await page.refresh();
        tell(`Saved as “${name.trim()}”.`);
      }),
    Seeds: (run) => page.overlay.askSeeds(run.key, nameOf(run)),
    Export: (run) => Lab.exportRun(run.key),
    Delete(run) {
      if (!run.name) return remove([run]).catch(complain);
      Lab.sheets.ask({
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
      this.box = make("input", { type: "checkbox", onchange });
      this.link = make("a", {});
      this.link.dataset.page = "";
      [this.details, this.remark] = [1, 2].map(() => make("p", { className: "hint" }));
      this.state = make("span", {});
      this.buttons = Object.entries(ACTIONS).map(([verb, act]) =>
        Lab.button(verb, () => act(this.run), { className: "quiet small" }),
      );
      const cell = (className, ...content) => make("td", { className }, ...content);
      this.cells = { learners: cell("learners"), rounds: cell("rounds"), gap: cell("gap") };
      this.element = make(
        "tr",
        {},
        cell("pick", make("label", {}, this.box)),
        make("th", { scope: "row" }, this.link, this.details),
        this.cells.learners,
        this.cells.rounds,
        cell("progress", this.state, this.remark),
        this.cells.gap,
        cell("actions", make("div", {}, ...this.buttons)),
      );
    }

    show(run) {
      this.run = run;
      const name = nameOf(run);
      Lab.write(this.link, name);
      this.link.href = run.address;
      this.link.toggleAttribute("data-saved", Boolean(run.name));
      const game = run.name && run.name !== run.title ? [run.title] : [];
      this.details.title = [...game, ...run.details].join(" · ");
      Lab.write(this.details, this.details.title);
      for (const [column, cell] of Object.entries(this.cells)) Lab.write(cell, run[column]);
      Lab.write(this.state, run.state);
      Lab.write(this.remark, run.remark);
      this.element.dataset.state = run.state;
      this.box.ariaLabel = `Plot ${name}`;
      Lab.write(this.buttons[0].firstChild, run.name ? "Rename" : "Save");
      for (const button of this.buttons) button.ariaLabel = `${button.textContent}: ${name}`;
    }
  }

  const render = () => {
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
    part("runs-empty").hidden = runs.length > 0;
    part("runs-body").hidden = !runs.length;
    part("runs-none").hidden = shown.length > 0;
    part("runs-clear").hidden = shown.every((run) => run.name);
    for (const tab of document.querySelectorAll("[data-action=filterRuns]")) {
      tab.ariaPressed = tab.value === page.filter;
    }
    const note = `${saved.length} of ${quota} saved. The ${kept} latest unsaved runs are listed too.`;
    const refusal = "This browser sends no cookie, so the server cannot keep a list for it.";
    Lab.write(part("runs-note"), guest ? refusal : note);
    tick();
  };

  const tick = () => {
    for (const [key, row] of page.rows) row.box.checked = page.overlay.has(key);
  };

  // A result may be larger than the server accepts, and only its spec is needed.
  const upload = async (file) => {
    if (file.size > LARGEST_RESULT) throw new Error("The file is too large. A result may have 32 MB.");
    const form = new FormData();
    const parsed = await file.text().then(JSON.parse).catch(() => null);
    const { version, spec, name } = parsed ?? {};
    form.set("file", spec ? new Blob([JSON.stringify({ version, spec })]) : file);
    form.set("name", typeof name === "string" ? name.slice(0, 1000) : "");
    const { key, new: added } = await Lab.api.json("runs/import", form);
    await page.refresh();
    const saved = page.list.runs.find((run) => run.key === key)?.name;
    const again = "Its numbers are computed again here.";
    tell(added ? `Imported and saved as “${saved}”. ${again}` : `It is already saved as “${saved}”.`);
  };

  Object.assign(Lab.actions, {
    filterRuns(tab) {
      page.filter = tab.value;
      render();
    },
    clearRuns() {
      const unsaved = page.list.runs.filter((run) => !run.name);
      Lab.sheets.ask({
        title: "Clear the unsaved runs?",
        words: `Unsaved runs to leave the list: ${unsaved.length}. Saved runs stay.`,
        verb: "Clear",
        accept: () => remove(unsaved),
      });
    },
    importRun: () => Lab.chooseJson((file) => upload(file).catch(complain)),
    measureRuns: (tab) => page.overlay.measure(tab.value),
    exportOverlay: () => page.overlay.export(),
  });

  const open = (body, limits) => {
    const overlay = new Lab.Overlay(limits, { changed: tick, complain });
    const own = (page = { body, overlay, rows: new Map(), filter: "all" });
    own.refresh = Lab.api.poll(
      () => body.isConnected,
      async () => {
        if (document.hidden) return 1000;
        const list = await Lab.api.json("runs").catch((error) => error);
        if (!body.isConnected) return;
        if (own.lost || !list.runs) tell("", list.message);
        own.lost = !list.runs;
        if (own.lost) return 2000;
        own.list = list;
        overlay.follow(list.runs);
        render();
        // Even a list at rest changes when a run is started in another tab.
        return list.runs.some((run) => ["Queued", "Running"].includes(run.state)) ? 700 : 4000;
      },
    );
  };

  dash_clientside.runs = {
    open: (limits) => Lab.whenShown("runs-rows", (body) => open(body, limits)),
  };
}
