// The dialog's panel for a domain that is given by numbers: an interval, box, ball or simplex.
import { el, message, write } from "../../shell/dom.js";
import { blame } from "../../shell/problems.js";
import { askEngine, numberField, tabs } from "./parts.js";
import { shapes } from "./shapes.js";

const SIZES = { interval: [1], box: [2, 3], ball: [1, 2, 3], simplex: [2, 3, 4] };
const USUAL_SIZE = { interval: 1, box: 2, ball: 2, simplex: 3 };
const ABOUT = {
  interval: "Every number between two bounds.",
  box: "Each coordinate lies between bounds of its own.",
  ball: "Every point within the radius of the centre.",
  simplex: "The ways to split a budget: shares that are not negative and add up to 1.",
};
const TYPING_PAUSE = 350;

export class NumbersPanel {
  figure = el("div", { class: "domain-figure" });
  fields = el("div", { class: "domain-numbers" });
  problem = message("numbers-message");
  naming = el("p", { class: "aside-note" });

  constructor(domain, player, kind) {
    this.player = player;
    this.kind = kind;
    this.size = domain ? shapes.size(domain) : USUAL_SIZE[kind];
    // All three coordinates are kept, so a visit to fewer dimensions loses nothing.
    this.bounds = [0, 1, 2].map((k) => [...(domain?.bounds?.[k] ?? [0, 1])]);
    this.center = [0, 1, 2].map((k) => domain?.center?.[k] ?? 0);
    this.radius = domain?.radius ?? 1;
    const noun = kind === "simplex" ? "share" : "dimension";
    const names = SIZES[kind].map((size) => [size, shapes.counted(size, noun)]);
    this.sizes = tabs(`Number of ${noun}s`, Object.fromEntries(names), (size) => {
      this.size = Number(size);
      this.layOut();
      this.check();
    });
    const side = [el("p", {}, ABOUT[kind]), this.sizes, this.fields, this.naming];
    const column = el("div", { class: "stack" }, side);
    this.element = el("div", { class: "domain-panel" }, this.figure, column);
    this.layOut();
  }

  domain() {
    const { kind, size, bounds, center, radius } = this;
    if (kind === "simplex") return { kind, dimension: size };
    if (kind === "ball") return { kind, center: center.slice(0, size), radius };
    return { kind: "box", bounds: structuredClone(bounds.slice(0, size)) };
  }

  layOut() {
    const names = shapes.coordinates(this.domain(), this.player);
    // `path` is the field that the engine names when this number is at fault.
    const field = (label, path, holder, key) =>
      numberField(label, `number-${path}`, holder[key], (text) => {
        holder[key] = text;
        clearTimeout(this.pause);
        this.pause = setTimeout(() => this.check(), TYPING_PAUSE);
      });
    const ends = (name, k) =>
      ["from", "to"].map((word, end) => field(`${name} ${word}`, `bounds.${k}.${end}`, this.bounds[k], end));
    const centre = (name, k) => field(`Centre ${name}`, `center.${k}`, this.center, k);
    const ball = () => [names.map(centre), [field("Radius", "radius", this, "radius")]];
    const rows = this.kind === "simplex" ? [] : this.kind === "ball" ? ball() : names.map(ends);
    this.fields.replaceChildren(...rows.map((row) => el("div", { class: "ends" }, row)));
    this.fields.append(this.problem);
    this.sizes.show(this.size);
    this.naming.textContent = `In the formula, ${shapes.naming(this.domain(), this.player)}.`;
    this.figure.replaceChildren(shapes.picture(this.domain(), this.player));
  }

  // Resolves to whether the engine accepts the domain.
  async check() {
    const turn = (this.turn = Symbol());
    clearTimeout(this.pause);
    const { domain, problem } = await askEngine("check", { domain: this.domain() });
    if (turn !== this.turn) return !problem;
    if (domain) this.figure.replaceChildren(shapes.picture(domain, this.player));
    write(this.problem, problem?.message ?? "");
    // The engine names a box's bounds as a whole, though only one pair may be out of order.
    const pair = this.bounds.slice(0, this.size).findIndex(([low, high]) => +low >= +high);
    const field = problem?.field === "bounds" && pair >= 0 ? `bounds.${pair}` : problem?.field;
    const blamed = (box) => `${box.id}.`.startsWith(`number-${field}.`);
    const boxes = [...this.fields.querySelectorAll("input")];
    for (const box of boxes) blame(box, blamed(box) && this.problem);
    const row = boxes.filter(blamed).at(-1)?.closest(".ends");
    if (row && row.nextSibling !== this.problem) row.after(this.problem);
    return !problem;
  }
}
