// The dialog's panel for a finite domain: a list of points, read by the engine.
import { el, message, write } from "../../shell/dom.js";
import { blame } from "../../shell/problems.js";
import { askEngine } from "./parts.js";
import { shapes } from "./shapes.js";

const TYPING_PAUSE = 350;
const FIRST = { kind: "points", points: [[0], [0.25], [0.5], [0.75], [1]], labels: [] };
const FORMS =
  "Numbers such as 1, 2, 5 or 0..10, or a point on each line, such as 0, 1. " +
  "A line may begin with a name, as in Low: 1/4.";

function asText({ points, labels = [] }) {
  if (!labels.length && points[0].length === 1) return points.join(", ");
  return points
    .map((point, k) => (labels[k] ? `${labels[k]}: ${point.join(", ")}` : `(${point.join(", ")})`))
    .join("\n");
}

export class PointsPanel {
  figure = el("div", { class: "domain-figure" });
  problem = message("points-message");
  naming = el("p", { class: "aside-note" });
  text = el("textarea", { id: "points", rows: 5, spellcheck: false, autocapitalize: "off" });

  constructor(domain, player) {
    this.player = player;
    this.read = domain ?? FIRST;
    this.text.value = this.readText = asText(this.read);
    this.text.oninput = () => {
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.check(), TYPING_PAUSE);
    };
    const field = [
      el("label", { for: "points" }, "Points"),
      this.text,
      this.problem,
      el("p", { class: "hint" }, FORMS),
    ];
    const side = [el("p", {}, "Only the listed actions can be played."), el("div", { class: "field" }, field)];
    const column = el("div", { class: "stack" }, side, this.naming);
    this.element = el("div", { class: "domain-panel" }, this.figure, column);
  }

  /** The last list that the engine could read. */
  domain() {
    return this.read;
  }

  // Resolves to whether the engine accepts the text.
  async check() {
    const [turn, text] = [(this.turn = Symbol()), this.text.value];
    clearTimeout(this.pause);
    const { domain, problem } = text === this.readText ? { domain: this.read } : await askEngine("points", { text });
    if (turn !== this.turn) return !problem;
    if (domain) [this.read, this.readText] = [domain, text];
    write(this.problem, problem?.message ?? "");
    blame(this.text, problem && this.problem);
    this.figure.replaceChildren(shapes.picture(this.read, this.player));
    const count = shapes.counted(this.read.points.length, "action");
    write(this.naming, `${count}. In the formula, ${shapes.naming(this.read, this.player)}.`);
    return !problem;
  }
}
