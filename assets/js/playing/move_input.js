// A domain to tap on, with the moves so far (pad_data in components/playing/arena.py).
import { el } from "../shell/dom.js";

// A tap this many pixels outside the domain still means its edge.
const SLACK = 30;

export class MoveInput {
  rounds = [];
  waiting = [];
  /** @type {number[] | undefined} */
  stored;
  /** @type {any} the domain's place in pixels, once it has been measured */
  box;

  // `shown` lists whose moves it draws: 0 for the person and 1 for the learner.
  constructor(pads, shown, play) {
    const { kind, letter, ranges, rings, start } = pads[shown[0]];
    this.kind = kind;
    this.letter = letter;
    this.ranges = ranges;
    this.rings = rings;
    this.pads = pads;
    this.shown = shown;
    this.play = play;

    this.element = el("div", { class: `pad ${kind}` });
    this.svg = this.add(this.element, "svg", { "aria-hidden": true });
    this.cursor = start.map((value, axis) => this.tidy(value, axis));
    if (shown.includes(0)) this.listen();
    else Object.assign(this.element, { role: "img", ariaLabel: "Your opponent's moves" });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  listen() {
    const ariaLabel = "Your domain. Tap a point, or aim with the arrow keys and press Enter.";
    Object.assign(this.element, { tabIndex: 0, role: "application", ariaLabel });
    this.aimed = this.element.appendChild(el("span", { class: "aimed" }));
    this.aimed.ariaLive = "polite";
    this.element.onclick = ({ clientX, clientY }) => {
      const { left, top } = this.element.getBoundingClientRect();
      this.aim(this.place([clientX - left, clientY - top]));
      this.submit();
    };
    this.element.onkeydown = (event) => {
      const vertical = this.ranges.length - 1;
      const steps = { Left: [0, -1], Right: [0, 1], Down: [vertical, -1], Up: [vertical, 1] };
      const [axis, way] = steps[event.key.replace("Arrow", "")] ?? [];
      if (way) {
        const [low, high] = this.ranges[axis];
        const step = (way * (high - low)) / (event.shiftKey ? 100 : 20);
        // The cursor stays in the domain: it leaps a hole, and otherwise stops at the wall.
        const strides = Array.from({ length: 150 }, (_, n) => (n < 100 ? n + 1 : (150 - n) / 51));
        const places = strides.map((n) => this.within(this.cursor.map((at, i) => (i === axis ? at + n * step : at))));
        this.aim(places.find((place) => this.holds(place, this.ground)) ?? this.cursor);
        this.aimed.textContent = `Aiming at ${this.describe()}`;
      } else if (event.key === "Enter" || event.key === " ") {
        if (!event.repeat) this.submit();
      } else return;
      event.preventDefault();
    };
  }

  within(place) {
    return place.map((value, axis) => {
      const [low, high] = this.ranges[axis];
      return Math.min(Math.max(this.tidy(value, axis), low), high);
    });
  }

  aim(place) {
    this.cursor = this.within(place);
    this.aimed.textContent = "";
    this.drawCursor();
  }

  submit() {
    this.play(this.holds(this.cursor, this.margin) ? this.cursor : null);
  }

  // Three digits of an axis are as fine as a finger, so the move played is the move shown.
  tidy(value, axis) {
    const [low, high] = this.ranges[axis];
    const step = 10 ** (Math.floor(Math.log10(high - low) + 0.01) - 3);
    return Number((Math.round(value / step) * step).toPrecision(15));
  }

  describe() {
    const [across, up] = this.cursor;
    if (this.kind !== "ternary") return this.cursor.join(", ");
    const third = up / this.ranges[1][1];
    return [1 - across - third / 2, across - third / 2, third].map((s) => s.toFixed(2)).join(", ");
  }

  // Whether a place is in the domain, or under the stroke of a path around it.
  holds(place, edge) {
    if (this.kind === "line") return true;
    const point = new DOMPoint(...this.pixel(place));
    return this.ground.isPointInFill(point) || edge.isPointInStroke(point);
  }

  // On a line, the newest round is lowest and older ones drift upwards.
  /** @param {number[]} place */
  pixel([across, up], age = 0) {
    const { left, width, bottom, height } = this.box;
    const share = (value, [low, high]) => (value - low) / (high - low);
    const rise = this.kind === "line" ? 18 + 15 * age : height * share(up, this.ranges[1]);
    return [left + width * share(across, this.ranges[0]), bottom - rise];
  }

  /** @param {number[]} pixel */
  place([x, y]) {
    const { left, width, bottom, height } = this.box;
    const shares = [(x - left) / width, (bottom - y) / height];
    return this.ranges.map(([low, high], axis) => low + shares[axis] * (high - low));
  }

  add(parent, tag, attributes, text = "") {
    return parent.appendChild(el(`svg:${tag}`, attributes, text));
  }

  measure() {
    const { clientWidth, clientHeight } = this.element;
    const [side, top] = { line: [20, 6], map: [44, 14], ternary: [26, 24] }[this.kind];
    let [width, height] = [clientWidth - 2 * side, clientHeight - top - 38];
    const [across, up] = this.ranges.map(([low, high]) => high - low);
    // As on the plots, a very long domain is stretched and any other keeps its shape.
    if (up && Math.max(across / up, up / across) <= 5) {
      const scale = Math.min(width / across, height / up);
      [width, height] = [scale * across, scale * up];
    }
    const bottom = (clientHeight - 38 + top + height) / 2;
    this.box = { left: (clientWidth - width) / 2, width, bottom, height };
  }

  draw() {
    if (!this.element.clientWidth) return;
    this.measure();
    this.svg.replaceChildren();
    const { left, width, bottom, height } = this.box;
    const rings = this.rings.map((ring) => `M${ring.map((at) => this.pixel(at)).join("L")}Z`);
    const d = rings.join("") || `M${left},${bottom}h${width}v${-height}h${-width}Z`;
    this.margin = this.add(this.svg, "path", { d, class: "margin" });
    this.margin.style.strokeWidth = 2 * SLACK;
    this.ground = this.add(this.svg, "path", { d, class: "ground" });
    this.drawAxes();
    this.marks = this.add(this.svg, "g", {});
    this.sight = this.add(this.svg, "path", { class: "sight" });
    this.show(this.rounds, this.waiting, this.stored);
    this.drawCursor();
  }

  drawAxes() {
    const { left, width, bottom, height } = this.box;
    const write = (x, y, text, style = "") => this.add(this.svg, "text", { x, y, class: style }, text);
    const owners = this.shown.map((who) => this.pads[who]);
    const name = (axis) => owners.map(({ names }) => names[axis]).join(", ");
    if (this.kind === "ternary") {
      return this.rings[0].slice(0, 3).forEach((corner, axis) => {
        const [x, y] = this.pixel(corner);
        write(x + [10, -10, 0][axis], y + (corner[1] ? -11 : 21), `${name(axis)} = 1`);
      });
    }
    const number = (value, axis) => String(this.tidy(value, axis)).replace("-", "−");
    const long = this.ranges[0].some((end) => number(end, 0).length > 6);
    if (this.kind === "line" && !long) {
      for (const tick of this.ticks()) {
        const [x] = this.pixel([tick]);
        write(x, bottom + 18, number(tick, 0));
        this.add(this.svg, "path", { d: `M${x},${bottom}v${-height}`, class: "rule" });
      }
    } else {
      for (const end of [0, 1]) {
        write(left + end * width, bottom + 18, number(this.ranges[0][end], 0), end ? "end" : "start");
        if (this.kind === "line") continue;
        write(left - 9, bottom - end * height + 4, number(this.ranges[1][end], 1), "end");
      }
    }
    write(left + width / 2, bottom + (this.kind === "line" ? 34 : 18), name(0));
    if (this.kind === "map") write(left - 9, bottom - height / 2, name(1), "end");
  }

  // Up to seven round numbers along a line.
  ticks() {
    const [low, high] = this.ranges[0];
    const power = 10 ** Math.floor(Math.log10((high - low) / 6));
    const step = power * ([1, 2, 5].find((factor) => factor * power * 6.01 >= high - low) ?? 10);
    const [first, last] = [Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9)];
    return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  }

  drawCursor() {
    if (!this.box) return;
    const [x, y] = this.pixel(this.cursor);
    const { bottom, height } = this.box;
    const cross = `M${x - 12},${y}h24M${x},${y - 12}v24`;
    this.sight.setAttribute("d", this.kind === "line" ? `M${x},${bottom}v${-height}` : cross);
  }

  // The person is a disc and the opponent a diamond. Taps not yet answered are rings, and a move
  // that is stored for the open round is a pin.
  show(rounds, waiting, stored, arriving = false) {
    Object.assign(this, { rounds, waiting, stored });
    if (!this.box) return;
    this.marks.replaceChildren();
    const { left, width, bottom, height } = this.box;
    const recent = this.kind === "line" ? rounds.slice(-Math.floor((height - 10) / 15)) : rounds;
    recent.forEach((places, index) => {
      const age = recent.length - 1 - index;
      const opacity = age ? Math.max(0.7 - 0.04 * age, 0.22) : 1;
      const group = this.add(this.marks, "g", { opacity, class: arriving && !age ? "new" : "" });
      const spots = this.shown.map((who) => this.pixel(places[who], age));
      if (this.kind === "line") this.add(group, "path", { d: `M${spots.join("L")}`, class: "link" });
      const r = age ? 4.5 : 9;
      spots.forEach(([cx, cy], order) => {
        const who = this.shown[order];
        const style = { class: `mark ${this.pads[who].letter}` };
        const d = `M${cx},${cy - 1.2 * r}l${1.2 * r},${1.2 * r}L${cx},${cy + 1.2 * r}L${cx - 1.2 * r},${cy}Z`;
        if (who) this.add(group, "path", { d, ...style });
        else this.add(group, "circle", { cx, cy, r, ...style });
      });
    });
    if (!this.shown.includes(0)) return;
    for (const [cx, cy] of waiting.filter(Array.isArray).map((place) => this.pixel(place))) {
      this.add(this.marks, "circle", { cx, cy, r: 9, class: `waiting ${this.letter}` });
    }
    if (stored) {
      const [x, y] = this.pixel(stored);
      const tip = this.kind === "line" ? bottom : y;
      const stem = this.kind === "line" ? `M${x},${tip}V${bottom - height + 34}` : `M${x},${tip}`;
      this.add(this.marks, "path", { d: `${stem}l-9,-14a11,11 0 1 1 18,0l-9,14`, class: "pin" });
    }
    if (rounds.length || waiting.length || stored) return;
    const [x, y] = [left + width / 2, bottom - height / (this.kind === "line" ? 2 : 5)];
    this.add(this.marks, "rect", { x: x - 84, y: y - 16, width: 168, height: 32, rx: 16 });
    this.add(this.marks, "text", { x, y: y + 5, class: "prompt" }, "Tap where you play");
  }
}
