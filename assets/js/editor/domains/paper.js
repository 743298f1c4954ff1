// Graph paper: which part of the plane is on view, and its grid. A "spot" is in pixels.
// Nothing reaches the SVG in the plane's own units, which single precision could not hold.
import { el } from "../../shell/dom.js";
import { extent } from "./plane.js";

const FINEST_GRID = 14;
const MARGIN = 34;
// A number with this many characters stands upright, to stay in the margin.
const UPRIGHT = 5;

// Round numbers of the form 1, 2 or 5 times a power of ten. Built as text, they have no stray digits.
const ladder = (least) => {
  const power = Math.floor(Math.log10(least));
  const digit = [1, 2, 5, 10].find((each) => each * 10 ** power >= least) ?? 10;
  const rung = (count) => Number(`${count * digit}e${power}`);
  return { step: rung(1), rung, round: (value) => rung(Math.round(value / rung(1))) };
};

export class Paper {
  size = [600, 480];
  snapping = true;
  middle = [0.5, 0.5];
  unit = 1;

  // Shows all the points, or the unit square if there are none, until the person zooms or pans.
  fit(points) {
    this.fitted = extent(points.length ? points : [0, 1].map((end) => [end, end]));
    this.resize(this.size);
  }

  resize(size) {
    this.size = size;
    if (!this.fitted) return;
    const [low, high] = this.fitted;
    this.middle = low.map((least, k) => (least + high[k]) / 2);
    this.unit = Math.max(...size.map((pixels, k) => (high[k] - low[k]) / (pixels - 2 * MARGIN)));
    this.unit ||= 1 / size[1];
  }

  spot = ([x, y]) => [
    this.size[0] / 2 + (x - this.middle[0]) / this.unit,
    this.size[1] / 2 - (y - this.middle[1]) / this.unit,
  ];

  /** @type {(spot: number[]) => number[]} */
  point = ([left, top]) => [
    this.middle[0] + (left - this.size[0] / 2) * this.unit,
    this.middle[1] - (top - this.size[1] / 2) * this.unit,
  ];

  shows = (point) => this.spot(point).every((pixels, k) => pixels > 8 && pixels < this.size[k] - 8);

  get grid() {
    return ladder(FINEST_GRID * this.unit);
  }

  // What a corner is rounded to: the grid, or else the digits that a pixel can tell apart.
  get ruler() {
    return this.snapping ? this.grid : ladder(10 ** Math.floor(Math.log10(this.unit)));
  }

  snap = (point) => point.map(this.ruler.round);

  // Moves the paper so that a point lies under a spot.
  pin(point, spot) {
    const under = this.point(spot);
    this.middle = this.middle.map((at, k) => at + point[k] - under[k]);
    this.fitted = null;
  }

  zoom(factor, spot = this.size.map((pixels) => pixels / 2)) {
    const point = this.point(spot);
    // Nearer than this, floating-point numbers could not tell pixels apart.
    const finest = Math.max(1e-14 * Math.max(...point.map(Math.abs)), 1e-33);
    this.unit = Math.min(Math.max(this.unit / factor, finest), 1e28);
    this.pin(point, spot);
  }

  // The multiples of a ladder's step that are on view along one axis, and their pixels.
  /** @returns {[number, number][]} */
  marks({ step, rung }, axis) {
    const half = (this.size[axis] / 2) * this.unit;
    const first = Math.ceil((this.middle[axis] - half) / step);
    const values = Array.from({ length: Math.floor((2 * half) / step) + 1 }, (_, k) => rung(first + k));
    return values.map((value) => [value, this.spot([value, value])[axis]]);
  }

  draw(player) {
    const [width, height] = this.size;
    const upright = this.marks(this.grid, 0).map(([, left]) => `M${left},0V${height}`);
    const level = this.marks(this.grid, 1).map(([, top]) => `M0,${top}H${width}`);
    const [digits, tall] = [0, 1].map((axis) =>
      Math.max(...this.marks(this.grid, axis).map(([value]) => String(value).length)),
    );
    const [across, up] = [7 * digits + 24, 7 * tall + 20].map((pixels) => {
      const steps = [2, 4, 5, 10, 20].map((times) => ladder(0.99 * times * this.grid.step));
      const onGrid = ({ step }) => Math.abs(((step / this.grid.step) % 1) - 0.5) > 0.4;
      return steps.find((each) => each.step >= pixels * this.unit && onGrid(each)) ?? steps[4];
    });
    const text = (words, x, y, anchor) => el("svg:text", { x, y, "text-anchor": anchor }, String(words));
    const beside = (words, top) =>
      words.length < UPRIGHT
        ? text(words, 5, top + 4, "start")
        : el("svg:g", { transform: `translate(14 ${top}) rotate(-90)` }, text(words, 0, 0, "middle"));
    // A number keeps clear of the axis's name above it, and of the other axis's numbers below.
    const clear = ([value, top]) => {
      const half = String(value).length < UPRIGHT ? 6 : 4 * String(value).length;
      return top > 20 + half && top < height - 18 - half;
    };
    const fits = ([, left]) => left > 4 * digits && left < width - 22 - 3 * digits;
    const [below, aside] = [this.marks(across, 0).filter(fits), this.marks(up, 1).filter(clear)];
    const names = [text(`${player}1`, width - 6, height - 6, "end"), text(`${player}2`, 5, 15, "start")];
    const labels = [
      ...below.map(([value, left]) => text(value, left, height - 6, "middle")),
      ...aside.map(([value, top]) => beside(String(value), top)),
      el("svg:g", { class: "names" }, names),
    ];
    return { lines: el("svg:path", { class: "grid", d: [...upright, ...level].join("") }), labels };
  }
}
