// A polygon being drawn, with its history. A corner is named by its ring and its place in it.

const encloses = (ring, [x, y]) =>
  ring.reduce((inside, [x1, y1], k) => {
    const [x0, y0] = ring.at(k - 1);
    const crosses = y0 > y !== y1 > y && x - x0 < ((x1 - x0) * (y - y0)) / (y1 - y0);
    return inside !== crosses;
  }, false);

export class Plan {
  // The outline and then the holes, and the corners so far of a ring that is still open.
  rings = [];
  /** @type {number[][] | null} */
  path = null;
  /** @type {any} {ring, corner}, or {ring} for a whole hole */
  selected = null;
  past = [];
  future = [];

  constructor(rings, changed) {
    this.rings = structuredClone(rings);
    this.changed = changed;
  }

  get drawing() {
    return this.path !== null || !this.rings.length;
  }

  get closable() {
    return (this.path?.length ?? 0) >= 3;
  }

  get corner() {
    return this.rings[this.selected?.ring]?.[this.selected?.corner];
  }

  // As a game file has it, with an open ring closed if it can be. Null if there is no outline.
  domain() {
    const [exterior, ...holes] = this.closable ? [...this.rings, this.path] : this.rings;
    return exterior ? structuredClone({ kind: "polygon", exterior, holes }) : null;
  }

  // The topmost ring around a point: 0 on the floor, more in a hole, and -1 outside.
  ringAround(point) {
    return this.rings.map((ring) => encloses(ring, point)).lastIndexOf(true);
  }

  // Changes that share a `gesture`, such as the moves of one drag, are undone together.
  change(act, gesture = Symbol()) {
    if (gesture !== this.gesture) this.past.push(this.snapshot());
    this.gesture = gesture;
    this.future = [];
    act();
    this.changed();
  }

  snapshot() {
    return structuredClone({ rings: this.rings, path: this.path });
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.snapshot());
    Object.assign(this, from.pop(), { selected: null, gesture: null });
    this.changed();
  }

  undo = () => this.travel(this.past, this.future);
  redo = () => this.travel(this.future, this.past);

  replace(rings, gesture) {
    const fresh = { rings: structuredClone(rings), path: null, selected: null };
    this.change(() => Object.assign(this, fresh), gesture);
  }

  extend(...points) {
    const path = [...(this.path ?? []), ...points];
    this.change(() => Object.assign(this, { path, selected: null }));
  }

  // A ring of fewer than three corners is dropped.
  close() {
    if (this.path) this.replace(this.closable ? [...this.rings, this.path] : this.rings);
  }

  abandon() {
    if (this.path) this.replace(this.rings);
  }

  moveCorner(point, gesture) {
    const { ring, corner } = this.selected;
    if (String(point) === String(this.corner)) return;
    this.change(() => (this.rings[ring][corner] = point), gesture);
  }

  moveRing(corners, gesture) {
    const { ring } = this.selected;
    if (String(corners) === String(this.rings[ring])) return;
    this.change(() => (this.rings[ring] = corners), gesture);
  }

  // The new corner follows the given one.
  insert({ ring, corner }, point, gesture) {
    this.selected = { ring, corner: corner + 1 };
    this.change(() => this.rings[ring].splice(corner + 1, 0, point), gesture);
  }

  // What `remove` would take: "corner", "hole" or nothing. A triangular hole goes as a whole.
  get removable() {
    if (this.path) return this.path.length ? "corner" : null;
    if (!this.selected) return null;
    if (this.corner && this.rings[this.selected.ring].length > 3) return "corner";
    return this.selected.ring > 0 ? "hole" : null;
  }

  remove() {
    const { removable, selected } = this;
    if (!removable) return;
    this.selected = null;
    this.change(() => {
      if (this.path) this.path.pop();
      else if (removable === "hole") this.rings.splice(selected.ring, 1);
      else this.rings[selected.ring].splice(selected.corner, 1);
    });
  }

  // Selects the next corner or the one before, through all the rings.
  selectNext(step) {
    const all = this.rings.flatMap((corners, ring) => corners.map((_, corner) => ({ ring, corner })));
    const { ring, corner } = this.selected ?? {};
    const place = all.findIndex((each) => each.ring === ring && each.corner === corner);
    this.selected = all.at((place < 0 ? Math.min(step, 0) : place + step) % all.length) ?? null;
  }
}
