// The Compare page: its table, which comes with each frame (components/charts/slopes.py).
{
  const make = (tag, className = "", ...children) => Lab.make(tag, { className }, ...children);
  const swatch = ({ colour, symbol }) => {
    const mark = make("span", "swatch");
    mark.dataset.shape = symbol;
    mark.style.color = colour;
    return mark;
  };

  // Built once for a run, so that a button keeps the focus while the numbers change.
  class Slopes {
    constructor(player, table) {
      this.player = player;
      this.names = table.learners.map(({ name }) => name);
      this.title = Lab.make("h2", { id: "slopes-title" });
      this.notes = make("p", "notes");
      const heads = table.header.map((text) => Lab.make("th", { scope: "col" }, text));
      this.rows = table.learners.map((learner) => this.row(learner));
      const top = make("thead", "", make("tr", "", ...heads));
      const grid = make("table", "", top, make("tbody", "", ...this.rows));
      grid.setAttribute("aria-labelledby", this.title.id);
      const hint = make("p", "hint", "Press a learner to see it alone.");
      const warnings = table.warnings.map((text) => make("p", "aside-note", text));
      const head = make("div", "chart-head", this.title, hint);
      this.cards = [
        make("section", "card slopes", head, grid, ...warnings, this.notes),
        this.terms(table),
      ];
      player.board.element.append(...this.cards);
    }

    row(learner) {
      const button = make("button", "small quiet", swatch(learner), learner.name);
      button.onclick = () => this.single(this.alone === learner.name ? null : learner.name);
      button.ariaPressed = false;
      const name = Lab.make("th", { scope: "row" }, button);
      return make("tr", "", name, ...learner.cells.map(() => make("td")));
    }

    terms({ learners, lower }) {
      const entries = learners.flatMap((learner) => [
        make("dt", "", swatch(learner), learner.name),
        make("dd", "", learner.terms),
      ]);
      const parts = [make("h2", "", "Rates and bounds"), make("dl", "", ...entries)];
      return make("section", "card terms", ...parts, make("p", "hint", lower));
    }

    show(table) {
      Lab.write(this.title, table.title);
      Lab.write(this.notes, table.notes.join("\n"));
      table.learners.forEach(({ cells }, place) => {
        cells.forEach((text, column) => Lab.write(this.rows[place].cells[column + 1], text));
      });
    }

    // Hide every other learner, as their entries in the legends would. `null` shows them all.
    single(name) {
      this.alone = name;
      const others = name ? this.names.filter((other) => other !== name) : [];
      this.rows.forEach((row, place) => {
        row.querySelector("button").ariaPressed = this.names[place] === name;
      });
      for (const card of this.player.board.cards.values()) {
        Object.assign(card, { hidden: new Set(others), names: null });
        card.show(card.chart);
        card.draw();
      }
    }

    remove() {
      if (this.alone) this.single(null);
      for (const card of this.cards) card.remove();
    }
  }

  let slopes = null;
  Lab.on("playback", (player) => {
    if (player.run.kind !== "compare") return;
    if (!player.told && (player.shown || player.reel.rest > 200)) {
      player.told = true;
      setTimeout(() => player.closed || Lab.set("compared", player.run.link), 50);
    }
    // Until its first frame comes, the board still shows the run before.
    if (!player.shown) return;
    const table = player.board.cards.get("compare-regret")?.chart.table;
    if (slopes && (slopes.player !== player || !table)) {
      slopes.remove();
      slopes = null;
    }
    if (table) (slopes ??= new Slopes(player, table)).show(table);
  });
  Lab.on("leave", () => (slopes = null));

  // The boxes of components/compare/learner_picker.py, and the store that lists the ticked ones.
  const boxes = () => [...document.querySelectorAll("[data-action=tick]")];
  Lab.actions.tick = (box) => {
    box.ariaChecked = box.ariaChecked !== "true";
    const ticked = boxes().filter(({ ariaChecked }) => ariaChecked === "true");
    Lab.set("entrants", ticked.map(({ dataset }) => dataset.learner));
  };
  dash_clientside.compare = {
    tick(names) {
      for (const box of boxes()) box.ariaChecked = names.includes(box.dataset.learner);
    },
  };

  document.addEventListener("change", ({ target }) => {
    if (["scenario", "dimension"].includes(target.dataset.store)) Lab.emit("asking");
  });
}
