// A matrix as a table of text boxes, with the actions' labels along its top and left.
import { all, byId, el, textBox } from "../../shell/dom.js";
import { textAt } from "./cells.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @returns {[row: number, column: number]} */
export const placeOf = ({ dataset }) => [Number(dataset.row), Number(dataset.column)];

export const boxAt = (row, column) => byId(`cell_${row}_${column}`);

function box(row, column) {
  const [down, across] = [row + 1, column + 1];
  const name = row < 0 ? `Name of column ${across}` : column < 0 ? `Name of row ${down}` : null;
  return textBox({
    id: `cell_${row}_${column}`,
    "aria-label": name ?? `Row ${down}, column ${across}`,
    "data-row": row,
    "data-column": column,
    // An action without a name goes by its number, from 0.
    placeholder: name && Math.max(row, column),
    onfocus: ({ target }) => target.select(),
    onkeydown: move,
  });
}

/** Arrows go from cell to cell, but left and right only once the caret has reached that end. */
function move(event) {
  const { target, key, shiftKey } = event;
  if (!(key in STEPS) || shiftKey) return;
  const [[row, column], [down, across]] = [placeOf(target), STEPS[key]];
  const { selectionStart: start, selectionEnd: end, value } = target;
  const next = boxAt(row + down, column + across);
  if (!next || (across < 0 && start > 0) || (across > 0 && end < value.length)) return;
  event.preventDefault();
  next.focus();
}

/** @param {import("./cells.js").Grid} grid */
export function table({ rows, columns }) {
  const head = columns.map((_, column) => el("th", { scope: "col" }, box(-1, column)));
  const line = (_, row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, box(row, -1)),
      columns.map((_, column) => el("td", {}, box(row, column))),
    );
  const corner = el("td", { class: "axes" }, el("b", {}, "x"), " \\ ", el("b", {}, "y"));
  const body = [el("thead", {}, el("tr", {}, corner, head)), el("tbody", {}, rows.map(line))];
  return el("div", { class: "matrix-grid" }, el("table", { "aria-labelledby": "matrix-label" }, body));
}

/**
 * Writes a grid's texts into its table, and makes each column as wide as its longest.
 * @param {import("./cells.js").Grid} grid
 */
export function fill(grid) {
  const widths = new Map();
  for (const each of all("#matrix [data-row]")) {
    const [row, column] = placeOf(each);
    const text = textAt(grid, row, column);
    if (each.value !== text) each.value = text;
    widths.set(column, Math.max(widths.get(column) ?? 2, text.length));
  }
  for (const [column, width] of widths) {
    boxAt(column < 0 ? 0 : -1, column).style.minWidth = `calc(${Math.min(width, 16) * 0.92}ch + 12px)`;
  }
}
