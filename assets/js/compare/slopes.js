// The Compare page: its table, which comes with each frame (components/charts/slopes.py).
import { runGrid } from "../playback/launch.js";
import { el, write } from "../shell/dom.js";
import { render, state } from "../shell/state.js";

const swatch = ({ colour, symbol }) => el("span", { class: "swatch", "data-shape": symbol, style: `color: ${colour}` });

// Built once for a run, so that a button keeps the focus while the numbers change.
class Slopes {
  constructor(player, table) {
    this.player = player;
    this.names = table.learners.map(({ name }) => name);
    this.title = el("h2", { id: "slopes-title" });
    this.notes = el("p", { class: "notes" });
    const heads = table.header.map((text) => el("th", { scope: "col" }, text));
    this.rows = table.learners.map((learner) => this.row(learner));
    const top = el("thead", {}, el("tr", {}, ...heads));
    const grid = el("table", {}, top, el("tbody", {}, ...this.rows));
    grid.setAttribute("aria-labelledby", this.title.id);
    const hint = el("p", { class: "hint" }, "Press a learner to see it alone.");
    const warnings = table.warnings.map((text) => el("p", { class: "aside-note" }, text));
    const head = el("div", { class: "chart-head" }, this.title, hint);
    this.cards = [el("section", { class: "card slopes" }, head, grid, ...warnings, this.notes), this.terms(table)];
    runGrid().element.append(...this.cards);
  }

  row(learner) {
    const button = el("button", { class: "small quiet" }, swatch(learner), learner.name);
    button.onclick = () => this.single(this.alone === learner.name ? null : learner.name);
    button.ariaPressed = false;
    const name = el("th", { scope: "row" }, button);
    return el("tr", {}, name, ...learner.cells.map(() => el("td")));
  }

  terms({ learners, lower }) {
    const entries = learners.flatMap((learner) => [
      el("dt", {}, swatch(learner), learner.name),
      el("dd", {}, learner.terms),
    ]);
    const parts = [el("h2", {}, "Rates and bounds"), el("dl", {}, ...entries)];
    return el("section", { class: "card terms" }, ...parts, el("p", { class: "hint" }, lower));
  }

  show(table) {
    write(this.title, table.title);
    write(this.notes, table.notes.join("\n"));
    table.learners.forEach(({ cells }, place) => {
      cells.forEach((text, column) => write(this.rows[place].cells[column + 1], text));
    });
  }

  // Hide every other learner, as their entries in the legends would. `null` shows them all.
  single(name) {
    this.alone = name;
    const others = name ? this.names.filter((other) => other !== name) : [];
    this.rows.forEach((row, place) => {
      row.querySelector("button").ariaPressed = this.names[place] === name;
    });
    for (const card of runGrid().cards.values()) {
      Object.assign(card, { hidden: new Set(others), names: "" });
      card.show(card.chart);
      card.draw();
    }
  }

  remove() {
    if (this.alone) this.single(null);
    for (const card of this.cards) card.remove();
  }
}

/** @type {Slopes | null} */
let slopes = null;
render(() => {
  if (state.run?.kind !== "compare") return void (slopes = null);
  const table = state.player?.shown?.charts.find((chart) => chart.table)?.table;
  if (slopes && (slopes.player !== state.player || !table)) {
    slopes.remove();
    slopes = null;
  }
  if (table) (slopes ??= new Slopes(state.player, table)).show(table);
});
