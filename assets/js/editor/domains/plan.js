// A polygon being drawn, with its history. A corner is named by its ring and its place in it.

const spliced = (list, place, count, ...items) => [...list.slice(0, place), ...items, ...list.slice(place + count)];

export class Plan {
  /** @type {any} {ring, corner}, or {ring} for a whole hole */
  selected = null;
  past = [];
  future = [];

  /** `rings` are the outline and the holes, and `path` a ring that is still open. Both are replaced, never changed. */
  constructor(rings, path, changed) {
    this.rings = rings;
    this.path = path;
    this.changed = changed;
  }

  get drawing() {
    return this.path !== null || !this.rings.length;
  }

  get closable() {
    return this.path?.length >= 3;
  }

  get corner() {
    return this.rings[this.selected?.ring]?.[this.selected?.corner];
  }

  /** What `remove` would take: "corner", "hole" or nothing. A triangular hole goes as a whole. */
  get removable() {
    if (this.path) return this.path.length ? "corner" : null;
    if (this.corner && this.rings[this.selected.ring].length > 3) return "corner";
    return this.selected?.ring > 0 ? "hole" : null;
  }

  /** Changes that share a `gesture`, such as the moves of one drag, are undone together. */
  change(changes, gesture = Symbol()) {
    if (gesture !== this.gesture) this.past.push({ rings: this.rings, path: this.path });
    this.gesture = gesture;
    Object.assign(this, changes, { future: [] }).changed();
  }

  travel(from, to) {
    if (!from.length) return;
    to.push({ rings: this.rings, path: this.path });
    Object.assign(this, from.pop(), { selected: null, gesture: null }).changed();
  }

  replace = (rings) => this.change({ rings, path: null, selected: null });
  extend = (...points) => this.change({ path: [...(this.path ?? []), ...points], selected: null });
  /** A ring of fewer than three corners is dropped. */
  close = () => this.path && this.replace(this.closable ? [...this.rings, this.path] : this.rings);

  /** Gives the selected ring other corners. */
  reshape(corners, gesture) {
    const { ring } = this.selected;
    if (`${corners}` !== `${this.rings[ring]}`) this.change({ rings: spliced(this.rings, ring, 1, corners) }, gesture);
  }

  moveCorner(point, gesture) {
    this.reshape(spliced(this.rings[this.selected.ring], this.selected.corner, 1, point), gesture);
  }

  /** The new corner follows the given one. */
  insert({ ring, corner }, point, gesture) {
    this.selected = { ring, corner: corner + 1 };
    this.reshape(spliced(this.rings[ring], corner + 1, 0, point), gesture);
  }

  remove() {
    const { removable, selected, rings, path } = this;
    if (!removable) return;
    if (path) this.change({ path: path.slice(0, -1) });
    else if (removable === "hole") this.replace(spliced(rings, selected.ring, 1));
    else this.reshape(spliced(rings[selected.ring], selected.corner, 1));
    this.selected = null;
  }

  /** Selects the next corner or the one before, through all the rings. */
  selectNext(step) {
    const all = this.rings.flatMap((corners, ring) => corners.map((_, corner) => ({ ring, corner })));
    const place = all.findIndex(({ ring, corner }) => ring === this.selected?.ring && corner === this.selected.corner);
    this.selected = all.at((place < 0 ? Math.min(step, 0) : place + step) % all.length) ?? null;
  }
}
