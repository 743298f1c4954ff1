// A slider and a number box for each parameter. The box holds the value, exactly as typed.
import { runDraft } from "../playback/launch.js";
import { byId, el, message, textBox } from "../shell/dom.js";
import { same, withValue } from "../shell/draft.js";
import { edit } from "../shell/form.js";
import { state } from "../shell/state.js";

const SLIDING = 150;
const TYPING = 700;
// Tuning shows the same round of the new run, unless that would be a long wait.
const LATEST_RESUMED = 100_000;

/** The first of 1, 2, 5, 10, ... that is at least twice a number's size. */
function reach(number) {
  const least = 2 * Math.abs(number) || 1;
  const power = Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((end) => end >= least) ?? least;
}

/** With any other change it is a new run, which has its own place in the history. */
function runSoon(delay) {
  const { draft, run, player, request } = state;
  const others = (each) => withValue(each, "game.parameters", null);
  const tuning = run && player && request?.tuning !== false && same(others(draft), others(run.draft));
  runDraft(tuning ? { delay, tuning, start: Math.min(run.rounds[player.wanted], LATEST_RESUMED) } : { delay });
}

class Row {
  ends = [el("span", { class: "hint" }), el("span", { class: "hint" })];

  /** @param {string} name */
  constructor(name) {
    const [id, path] = [`parameter-${name}`, `game.parameters.${name}`];
    const change = (value, delay) => {
      this.box.value = value;
      edit({ [path]: value });
      runSoon(delay);
    };
    this.box = textBox({ id, oninput: () => change(this.box.value, TYPING) });
    this.slider = el("input", { type: "range", "aria-label": `Slider for ${name}`, onchange: () => this.widen() });
    this.slider.oninput = () => change(this.slider.value, SLIDING);
    const parts = [el("label", { for: id, title: name }, name), this.ends[0], this.slider, this.ends[1], this.box];
    const style = name.length > 7 ? "parameter long" : "parameter";
    this.element = el("div", { class: style, "data-field": path }, parts, message(`${id}-message`));
  }

  span(low, high, number) {
    Object.assign(this.slider, { min: low, max: high, step: Number((high / 100).toPrecision(2)) });
    this.slider.value = number;
    [low, high].forEach((end, place) => {
      const text = Math.abs(end) >= 1e4 ? end.toExponential().replace("+", "") : String(end);
      this.ends[place].textContent = text.replaceAll("-", "−");
    });
  }

  // Letting go at an end makes room to go further.
  widen() {
    const { min, max, value, valueAsNumber: number } = this.slider;
    if (value !== min && Number(max) !== number) return;
    const end = reach(number || max / 2);
    this.span(number <= 0 || min < 0 ? -end : 0, end, number);
  }

  show({ text, number }) {
    if (document.activeElement !== this.box) this.box.value = text;
    if (number === null || (this.slider.max && number === this.slider.valueAsNumber)) return;
    this.span(number > 0 ? 0 : -reach(number), reach(number), number);
  }
}

/** @type {Map<string, Row>} */
const rows = new Map();

/**
 * Rows are kept while their names are, so that a reply never takes one from under a finger.
 * @param {{ name: string, text: string, number: number | null }[]} parameters
 */
export function showParameters(parameters) {
  for (const [name, { element }] of rows) {
    if (element.isConnected && parameters.some((parameter) => parameter.name === name)) continue;
    element.remove();
    rows.delete(name);
  }
  for (const parameter of parameters) {
    const row = rows.get(parameter.name) ?? new Row(parameter.name);
    if (!rows.has(parameter.name)) byId("parameters").append(row.element);
    rows.set(parameter.name, row);
    row.show(parameter);
  }
}
