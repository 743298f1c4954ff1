// The dialog's panel for a polygon: the canvas, its tools, presets, and the vertices as text.
import { button, el, message, write } from "../../shell/dom.js";
import { blame } from "../../shell/problems.js";
import { askEngine, iconButton } from "./parts.js";
import { Plan } from "./plan.js";
import { shapes } from "./shapes.js";
import { Sketch } from "./sketch.js";

const PAUSE = { drawing: 120, typing: 400 };
const KEYS =
  "Arrows move the cursor or the selected corner, further with Shift. Enter clicks, C closes " +
  "the shape, N and P select the next and the previous corner, A adds one after it, Delete " +
  "removes it, and Ctrl+Z undoes. The wheel, a pinch, + and − zoom. Drag outside the outline, " +
  "or with Shift, to pan.";

const asText = (rings) => rings.map((ring) => ring.map((corner) => corner.join(", ")).join("\n")).join("\n\n");

function hint({ rings, path, closable, selected, corner }) {
  const ring = rings.length ? "hole" : "outline";
  if (closable) return `Add more corners, or click the first one to close the ${ring}.`;
  if (path?.length) return `Click to place the next corner of the ${ring}.`;
  if (path || !rings.length) return `Click to place the corners of the ${ring}, or drag out a rectangle.`;
  if (selected && !corner) return "Drag the hole to move it.";
  return "Drag a corner to move it, or an edge to add one. Click inside to draw a hole.";
}

export class PolygonPanel {
  /** @type {Record<string, any>} */
  buttons = {};

  constructor(domain, player) {
    this.plan = new Plan(domain ? shapes.rings(domain) : [], () => this.changed());
    this.sketch = new Sketch(this.plan, [`${player}1`, `${player}2`], () => this.describe());
    this.hint = el("p", { id: "sketch-hint", "aria-live": "polite" });
    this.readout = el("span", { class: "sketch-readout" });
    this.problem = message("sketch-message");
    const notes = el("div", { class: "sketch-notes" }, this.problem, this.hint);
    const frame = el("div", { class: "sketch-frame" }, this.sketch.element, this.readout);
    const main = el("div", { class: "sketch-column" }, this.tools(), frame, notes);
    this.element = el("div", { class: "domain-panel" }, main, this.side(player));
    this.element.onkeydown = (event) => this.undoKeys(event);
    this.text.value = asText(this.plan.rings);
    this.describe();
  }

  tools() {
    const { plan, sketch } = this;
    // The canvas takes the focus back, so that its keys go on working after a tool is used.
    const tool = (act) => () => {
      act();
      sketch.element.focus({ preventScroll: true });
    };
    const snap = () => (this.buttons.snap.ariaChecked = sketch.paper.snapping = !sketch.paper.snapping);
    this.buttons = {
      undo: iconButton(
        "Undo",
        "undo",
        tool(() => this.travel(plan.undo)),
      ),
      redo: iconButton(
        "Redo",
        "redo",
        tool(() => this.travel(plan.redo)),
      ),
      ring: button(
        "",
        tool(() => (plan.path ? plan.close() : plan.extend())),
        { class: "ring-tool" },
      ),
      remove: button(
        "",
        tool(() => plan.remove()),
        { class: "remove-tool" },
      ),
      clear: button(
        "Clear",
        tool(() => this.startOver()),
      ),
      snap: button("Snap to grid", snap, { role: "switch", "aria-checked": true }),
    };
    return el("div", { class: "sketch-tools" }, Object.values(this.buttons), this.zoomTools());
  }

  zoomTools() {
    return el(
      "div",
      { class: "sketch-zoom" },
      iconButton("Zoom in", "plus", () => this.sketch.zoom(1.5)),
      iconButton("Zoom out", "minus", () => this.sketch.zoom(1 / 1.5)),
      iconButton("Fit to view", "fit", () => this.sketch.fit()),
    );
  }

  side(player) {
    const presets = el("div", { class: "presets", role: "group", "aria-label": "Presets" });
    const preset = ({ name, domain }) =>
      el(
        "button",
        { type: "button", onclick: () => this.load(domain) },
        shapes.picture(domain),
        name[0].toUpperCase() + name.slice(1),
      );
    askEngine("presets").then((found) =>
      presets.append(...(found.problem ? [found.problem.message] : found.map(preset))),
    );
    const placeholder = "0, 0\n4, 0\n4, 3\n\nor POLYGON ((0 0, 4 0, 4 3))";
    this.text = el("textarea", { id: "vertices", spellcheck: false, placeholder });
    this.text.oninput = () => {
      this.unread = true;
      this.later(PAUSE.typing);
    };
    this.textProblem = message("vertices-message");
    const about = "Type or paste vertices or WKT. A blank line starts a hole.";
    return el(
      "div",
      { class: "stack" },
      el("div", { class: "field" }, el("span", { class: "label" }, "Start from"), presets),
      el(
        "div",
        { class: "field vertices" },
        el("label", { for: "vertices" }, "Vertices"),
        this.text,
        this.textProblem,
        el("p", { class: "hint" }, `${about} In the formula they are ${player}1 and ${player}2.`),
      ),
      el("details", {}, el("summary", {}, "Keys and zoom"), el("p", { id: "sketch-keys", class: "hint" }, KEYS)),
    );
  }

  undoKeys(event) {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (event.target === this.text || !["z", "y"].includes(key)) return;
    event.preventDefault();
    this.travel(key === "y" || event.shiftKey ? this.plan.redo : this.plan.undo);
  }

  // The step undone may have been a polygon in quite another part of the plane.
  travel(step) {
    const { plan, sketch } = this;
    const outline = () => String(shapes.extent(plan.rings[0] ?? []));
    const before = outline();
    step();
    if (sketch.paper.fitted && !plan.path && outline() !== before) sketch.fit();
  }

  domain = () => this.plan.domain();

  load(domain) {
    this.plan.replace(shapes.rings(domain));
    this.sketch.fit();
  }

  startOver() {
    if (this.plan.rings.length || this.plan.path) this.plan.replace([]);
    this.sketch.fit();
  }

  beside(other) {
    this.sketch.other = other;
    this.sketch.fit();
  }

  finish() {
    this.plan.close();
  }

  changed() {
    const { rings, path } = this.plan;
    if (!this.unread || document.activeElement !== this.text) {
      this.text.value = asText(path?.length ? [...rings, path] : rings);
      this.unread = false;
    }
    this.sketch.draw();
    this.later(PAUSE.drawing);
  }

  later(milliseconds) {
    clearTimeout(this.pause);
    this.turn = null;
    this.pause = setTimeout(() => this.check(), milliseconds);
  }

  // Resolves to whether the engine accepts the polygon. Only a `final` one has to be complete.
  async check(final = false) {
    const { plan, sketch, text, unread } = this;
    const turn = (this.turn = Symbol());
    clearTimeout(this.pause);
    let answer = final ? { problem: { message: "Draw an outline first, or start from a preset." } } : {};
    if (unread) answer = await askEngine("vertices", { text: text.value });
    else if (plan.domain()) answer = await askEngine("check", { domain: plan.domain(), unfinished: plan.closable });
    if (turn !== this.turn) return false;
    if (unread && answer.domain) {
      // The text stays as it was typed.
      const typed = text.value;
      this.load(answer.domain);
      if (text.value !== typed) text.value = typed;
      this.unread = false;
      clearTimeout(this.pause);
    }
    const words = answer.problem?.message ?? "";
    write(this.textProblem, unread ? words : "");
    write(this.problem, unread ? "" : words);
    blame(text, unread && words && this.textProblem);
    // On a phone the message would lie under the dialog's buttons.
    if (unread && words) this.textProblem.scrollIntoView({ block: "nearest" });
    sketch.problem = unread ? null : answer.problem;
    sketch.draw();
    return !words;
  }

  describe() {
    const { plan, sketch, buttons } = this;
    const point = sketch.cursor?.point ?? plan.corner;
    write(this.hint, hint(plan));
    // A pointer's every move would be too much to hear.
    this.readout.ariaLive = sketch.cursor?.keyed ? "polite" : "off";
    write(this.readout, point ? `(${point.join(", ")})` : "");
    const closing = plan.rings.length ? "Close hole" : "Close outline";
    write(buttons.ring, plan.drawing ? closing : "Add a hole");
    write(buttons.remove, `Delete ${plan.removable ?? "corner"}`);
    buttons.ring.disabled = plan.drawing && !plan.closable;
    buttons.remove.disabled = !plan.removable;
    buttons.undo.disabled = !plan.past.length;
    buttons.redo.disabled = !plan.future.length;
    buttons.clear.disabled = !plan.rings.length && !plan.path;
  }
}
