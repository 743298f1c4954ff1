// The Compare page: the table that comes with each frame (components/charts/slopes.py), and hiding learners.
import { runGrid } from "../playback/launch.js";
import { all, el, listen, write } from "../shell/dom.js";
import { render, state } from "../shell/state.js";

const swatch = ({ colour, symbol }) => el("span", { class: "swatch", "data-shape": symbol, style: `color: ${colour}` });
/** @type {string[]} the learners of the run on screen, as its legends name them */
let names = [];

/** The server then paints every chart and caption without them (components/compare/hiding.py). */
function hide(isHidden, { player } = state) {
  const places = [...names.keys()].filter((place) => isHidden(names[place]));
  if (player) player.hidden = places.length < names.length ? places : [];
  player?.switchView(player.view);
}

listen("click", ".compare .chart", ({ dataset }, { target }) => {
  if (target.closest(".legend button")) hide((name) => runGrid().cards.get(dataset.chart)?.hidden.has(name));
});

function showHidden(card, hidden) {
  const wrong = names.filter((name) => card.hidden.has(name) !== hidden.includes(name));
  for (const name of wrong) if (!card.hidden.delete(name)) card.hidden.add(name);
  if (!wrong.length) return;
  for (const key of all("button", card.legend)) key.ariaPressed = !card.hidden.has(key.textContent);
  card.redraw();
}

// Built once for a run, so that a button keeps the focus while the numbers change.
function build({ header, learners, lower }) {
  const rows = learners.map(({ name, cells, colour, symbol }) => {
    const onclick = () => hide((other) => button.ariaPressed !== "true" && other !== name);
    const button = el("button", { class: "small quiet", onclick }, swatch({ colour, symbol }), name);
    return el("tr", {}, el("th", { scope: "row" }, button), ...cells.map(() => el("td")));
  });
  const title = el("h2", { id: "slopes-title" });
  const [warnings, notes] = ["aside-note", "notes"].map((name) => el("p", { class: name }));
  const heads = el("thead", {}, el("tr", {}, ...header.map((text) => el("th", { scope: "col" }, text))));
  const grid = el("table", { "aria-labelledby": title.id }, heads, el("tbody", {}, rows));
  const head = el(
    "div",
    { class: "chart-head" },
    title,
    el("p", { class: "hint" }, "Press a learner to see it alone."),
  );
  const terms = learners.flatMap((each) => [el("dt", {}, swatch(each), each.name), el("dd", {}, each.terms)]);
  const bounds = [el("h2", {}, "Rates and bounds"), el("dl", {}, terms), el("p", { class: "hint" }, lower)];
  const cards = [el("section", { class: "card slopes" }, head, grid, warnings, notes)];
  cards.push(el("section", { class: "card terms" }, bounds));
  runGrid().element.append(...cards);
  return { player: state.player, cards, rows, title, warnings, notes };
}

/** @type {ReturnType<typeof build> | null} */
let built = null;
render(() => {
  const { run, player } = state;
  if (run?.kind !== "compare" || !player) return void (built = null);
  const charts = player.shown?.charts ?? [];
  const table = charts.find((chart) => chart.table)?.table;
  if (built && (built.player !== player || !table)) {
    for (const card of built.cards) card.remove();
    built = null;
  }
  const listed = table?.learners ?? charts[0]?.figure.data.filter((trace) => trace.showlegend !== false) ?? [];
  names = listed.map(({ name }) => name);
  const hidden = player.hidden.map((place) => names[place]);
  for (const card of runGrid().cards.values()) showHidden(card, hidden);
  if (!table) return;
  const { rows, title, warnings, notes } = (built ??= build(table));
  write(title, table.title);
  write(warnings, table.warnings.join("\n"));
  write(notes, table.notes.join("\n"));
  table.learners.forEach(({ name, cells }, place) => {
    cells.forEach((text, column) => write(rows[place].cells[column + 1], text));
    rows[place].classList.toggle("left-out", hidden.includes(name));
    const alone = hidden.length > 0 && names.every((each) => hidden.includes(each) === (each !== name));
    rows[place].querySelector("button").ariaPressed = alone;
  });
});
