// The matrix editor: a grid, a text, or a summary of one too large for both (components/editor/matrix.py).
import { actions, all, button, byId, el, listen, write } from "../../shell/dom.js";
import { edit } from "../../shell/form.js";
import { blame } from "../../shell/problems.js";
import { Refusal, ask } from "../../shell/server.js";
import { onLeave, state, watch } from "../../shell/state.js";
import { LARGEST, resized, withBlock, withoutColumn, withoutRow } from "./cells.js";
import { boxAt, fill, placeOf, table } from "./grid.js";

const EXAMPLE = "0 -1 1\n1 0 -1\n-1 1 0";
const FORMS = "Type a row on each line, or paste from a spreadsheet, Python, MATLAB or LaTeX. Ctrl+Enter runs it.";

const matrix = () => state.draft.game.matrix;
// What is built, so that typing only refills it.
let built = "";
// The cell that last had the focus: its row or column is the one to remove.
let current = [LARGEST, LARGEST];
// The matrix before a paste or a removal, and after it. Undo is offered until the next change.
let undoable = {};

const change = (changed) => edit({ "game.matrix": changed, "game.payoff": "" });

function replace(changed) {
  undoable = { before: matrix(), after: changed };
  change(changed);
}

/** Lets the engine turn the matrix into another form, unless the game has been edited meanwhile. */
async function convert(form, question, use = change) {
  const { game } = state.draft;
  const answer = await ask(`matrix-${form}`, question);
  if (game !== state.draft.game) return;
  use(answer.matrix);
  write(byId("matrix-note"), answer.note ?? "");
  if (!byId("matrix").contains(document.activeElement)) (byId("matrix-text") ?? boxAt(0, 0)).focus();
  byId("matrix-text")?.setSelectionRange(0, 0);
  byId("matrix-text")?.scrollTo(0, 0);
}

function stepper(noun, count, add, remove) {
  const step = (sign, name, act, disabled) =>
    button(sign, act, { id: `${name}-${noun}`, "aria-label": `${name} ${noun}`, title: `${name} ${noun}`, disabled });
  const parts = [
    step("−", "Remove", remove, count === 1 ? "" : null),
    el("span", {}, `${count} ${noun}${count === 1 ? "" : "s"}`),
    step("+", "Add", add, count === LARGEST ? "" : null),
  ];
  return el("div", { class: "stepper" }, parts);
}

function sizeTools({ rows, columns }) {
  const [height, width] = [rows.length, columns.length];
  const chosen = (axis, count) => (current[axis] < 0 ? count - 1 : Math.min(current[axis], count - 1));
  const grow = (down, across) => () => {
    current = [LARGEST, LARGEST];
    change(resized(matrix(), height + down, width + across));
  };
  return el(
    "div",
    { class: "pair" },
    stepper("row", height, grow(1, 0), () => replace(withoutRow(matrix(), chosen(0, height)))),
    stepper("column", width, grow(0, 1), () => replace(withoutColumn(matrix(), chosen(1, width)))),
  );
}

function body(shown) {
  if (shown.cells) return table(shown);
  if (shown.text == null) return el("p", { class: "matrix-summary" }, el("strong", {}, shown.summary));
  const settings = { id: "matrix-text", "aria-label": "Matrix as text", placeholder: EXAMPLE, rows: 6, wrap: "off" };
  const oninput = ({ target }) => change({ text: target.value });
  const box = el("textarea", { ...settings, spellcheck: false, autocapitalize: "off", oninput });
  return [box, el("p", { class: "hint" }, FORMS)];
}

function build(shown) {
  const link = (label, id, act, more = {}) => button(label, act, { id, class: "link", ...more });
  const links = [
    shown.text != null && link("Edit in a grid", "matrix-as-grid", () => convert("grid", { text: matrix().text })),
    (shown.cells || shown.as_text) && link("Type or paste", "matrix-as-text", () => convert("text", state.draft.game)),
    link("Upload CSV", "matrix-upload", null, { "data-action": "uploadGame", "data-refusals": "game.matrix.file" }),
    link("Undo", "matrix-undo", () => change(undoable.before)),
  ];
  const focused = byId("matrix").contains(document.activeElement) && document.activeElement?.id;
  const label = el("span", { id: "matrix-label", class: "label" }, "Payoff: x picks a row and maximises");
  byId("matrix-body").replaceChildren(label, ...[body(shown)].flat());
  byId("matrix-tools").replaceChildren(
    shown.cells ? sizeTools(shown) : "",
    el("div", { class: "matrix-links" }, links),
    el("p", { id: "matrix-note", class: "hint", "aria-live": "polite" }),
  );
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

watch(
  () => state.page?.games && state.draft.game,
  ({ matrix: shown, source }) => {
    byId("matrix").closest(".setup").classList.toggle("matrix", Boolean(shown));
    const shape = shown?.cells ? `${shown.rows.length} by ${shown.columns.length}` : shown?.summary;
    const wanted = shown ? (shape ?? "text") : "";
    if (wanted !== built && shown) build(shown);
    built = wanted;
    if (!shown) return ["matrix-body", "matrix-tools"].forEach((id) => byId(id).replaceChildren());
    if (shown.cells) fill(shown);
    if (shown.text != null && byId("matrix-text").value !== shown.text) byId("matrix-text").value = shown.text;
    byId("matrix-undo").hidden = undoable.after !== shown;
    const linkless = "It is too large for a link, which opens only on this server. To pass it on, download the game.";
    write(byId("matrix-note"), source?.large && shown.summary ? linkless : "");
  },
);
onLeave(() => ([built, undoable] = ["", {}]));

watch(
  () => state.page?.games && (state.problem ?? "none"),
  () => {
    const [, row, column] = state.problem?.field?.match(/^game\.matrix(?:\.(\d+)\.(\d+))?$/) ?? [];
    const faulty =
      state.problem?.field === "game.matrix" || row ? (byId("matrix-text") ?? boxAt(+row - 1, +column - 1)) : null;
    for (const box of all("#matrix :is(input, textarea)")) blame(box, box === faulty && byId("matrix-message"));
  },
);

listen("focusin", "#matrix [data-row]", (box) => {
  current = placeOf(box);
  byId("matrix").classList.add("touched");
});
listen("input", "#matrix [data-row]", (box) => change(withBlock(matrix(), ...placeOf(box), [[box.value]])));

// Cells from a spreadsheet go in from the cell that has the focus. At the top left, they are the matrix.
listen("paste", "#matrix [data-row]", (box, event) => {
  const text = event.clipboardData.getData("text");
  const [row, column] = placeOf(box);
  const block = text
    .replace(/\s+$/, "")
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  const literal = /\[.*[[;]|\\begin|\d\s*;\s*-?\d/.test(text);
  if (block.length === 1 && block[0].length === 1 && !literal) return;
  event.preventDefault();
  const spaced = block.some((cells) => cells.length === 1 && /\d[ ,;]+[-−]?\d/.test(cells[0]));
  if (literal || spaced || (row <= 0 && column <= 0 && block.length > 1 && block.at(-1).length > 1)) {
    return convert("grid", { text }, replace);
  }
  const pasted = withBlock(matrix(), row, column, block);
  if (Math.max(pasted.rows.length, pasted.columns.length) <= LARGEST) return replace(pasted);
  const message = `A grid holds up to ${LARGEST} rows and columns. Use “Type or paste” for more.`;
  return Promise.reject(new Refusal({ field: "game.matrix.paste", message }));
});

// Enter starts a new row in the text, so it runs only with Ctrl or ⌘.
listen("keydown", "#matrix-text", (_, { key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) all(".setup [data-submit], #transport [data-submit]")[0]?.click();
});

actions({ editAsGrid: () => convert("grid", { text: state.draft.game.payoff }) });
