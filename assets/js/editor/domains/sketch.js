// The canvas: it draws a plan on graph paper, and says what lies under a spot.
import { el } from "../../shell/dom.js";
import { Paper } from "./paper.js";
import { apart, between, encloses, extent } from "./plane.js";

const nearest = (found, reach) =>
  found.filter(({ distance }) => distance <= reach).sort((a, b) => a.distance - b.distance)[0];
// An edge shorter than this has no room for the handle that adds a corner.
const SHORTEST_HANDLED = 56;

export class Sketch {
  paper = new Paper();
  /** @type {any} the pointer's or the keyboard's place in the plane */
  cursor = null;
  /** @type {any} one that is being dragged out */
  rectangle = null;
  /** @type {Problem | null} */
  problem = null;
  element = el("svg:svg", { class: "sketch", tabindex: 0, role: "application", "aria-label": "Floor plan" });

  /** `beside` is the other player's domain as rings, and `drawn` is called after each drawing. */
  constructor(plan, player, beside, drawn) {
    this.plan = plan;
    this.player = player;
    this.beside = beside;
    this.drawn = drawn;
    this.element.setAttribute("aria-describedby", "sketch-hint sketch-keys");
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return;
      this.paper.resize([contentRect.width, contentRect.height]);
      this.draw();
    }).observe(this.element);
  }

  fit() {
    const { rings, path } = this.plan;
    this.paper.fit([...rings.flat(), ...(rings.length ? (path ?? []) : []), ...this.beside.flat()]);
    this.draw();
  }

  /** The step undone may have been a polygon in quite another part of the plane. */
  travel(from, to) {
    const outline = () => String(extent(this.plan.rings[0] ?? []));
    const before = outline();
    this.plan.travel(from, to);
    if (this.paper.fitted && !this.plan.path && outline() !== before) this.fit();
  }

  zoom(factor) {
    this.paper.zoom(factor, this.plan.corner && this.paper.spot(this.plan.corner));
    this.draw();
  }

  edges() {
    return this.plan.rings.flatMap((corners, ring) =>
      corners.map((start, corner) => ({ ring, corner, start, end: corners[(corner + 1) % corners.length] })),
    );
  }

  // One of "close", "draw", "corner", "edge", "hole", "floor" and "outside", with its details.
  target(spot, reach) {
    const { plan, paper } = this;
    const point = paper.snap(paper.point(spot));
    if (plan.drawing) {
      const ends = plan.closable ? [plan.path[0], plan.path.at(-1)] : [];
      // A wide reach would swallow the grid points beside the ends.
      const closes = (end, k) =>
        String(end) === String(point) || apart(paper.spot(end), spot) <= (k ? 6 : Math.min(reach, 13));
      return { what: ends.some(closes) ? "close" : "draw", point };
    }
    const edges = this.edges();
    const corners = edges.map((edge) => ({ ...edge, distance: apart(paper.spot(edge.start), spot) }));
    const feet = edges.map((edge) => this.foot(edge, spot));
    const [corner, edge] = [nearest(corners, reach), nearest(feet, 0.7 * reach)];
    if (corner) return { ...corner, what: "corner", point: corner.start };
    if (edge) return { ...edge, what: "edge" };
    // The topmost ring around the spot is the outline, a hole, or none.
    const ring = plan.rings.map((each) => encloses(each, paper.point(spot))).lastIndexOf(true);
    return { what: ["outside", "floor"][ring + 1] ?? "hole", ring, point };
  }

  // The point of an edge that is nearest to a spot.
  foot(edge, spot) {
    const [start, end] = [edge.start, edge.end].map(this.paper.spot);
    const along = (spot[0] - start[0]) * (end[0] - start[0]) + (spot[1] - start[1]) * (end[1] - start[1]);
    const share = Math.min(Math.max(along / apart(start, end) ** 2, 0), 1);
    return { ...edge, point: this.along(edge, share), distance: apart(between(start, end, share), spot) };
  }

  // A new corner leaves a level or upright wall exactly where it is.
  along({ start, end }, share) {
    const snapped = this.paper.snap(between(start, end, share));
    return snapped.map((at, k) => (start[k] === end[k] ? start[k] : at));
  }

  // What a click does, and Enter too.
  press(target, gesture) {
    const { plan } = this;
    const { what, ring, corner, point } = target;
    if (what === "close") plan.close();
    else if (what === "edge") plan.insert(target, point, gesture);
    else if (what === "draw" || what === "floor") {
      if (String(plan.path?.at(-1)) !== String(point)) plan.extend(point);
    } else plan.selected = { corner: { ring, corner }, hole: { ring } }[what] ?? null;
    this.draw();
  }

  draw() {
    const { plan, paper, cursor } = this;
    const { rings, path, selected } = plan;
    const trace = (ring) => `M${ring.map(paper.spot).join("L")}Z`;
    const shape = (name, polygon) => el("svg:path", { class: name, d: polygon.map(trace).join("") });
    const line = (name, points) => el("svg:polyline", { class: name, points: points.map(paper.spot).join(" ") });
    const dot = (name, point, r) => {
      const [cx, cy] = paper.spot(point);
      return el("svg:circle", { class: name, cx, cy, r });
    };
    const handles = this.edges()
      .filter(({ start, end }) => !plan.drawing && apart(start, end) > SHORTEST_HANDLED * paper.unit)
      .map(({ start, end }) => dot("handle", between(start, end), 3));
    const crowded = rings.flat().length > 60;
    const crossing = this.problem?.message.match(/near \((\S+), (\S+)\)/)?.slice(1);
    const aimed = cursor?.what === "close" ? path?.[0] : cursor?.point;
    const { lines, labels } = paper.draw(this.player);
    const parts = [
      lines,
      shape("other", this.beside),
      shape(this.problem ? "floor faulty" : "floor", rings),
      selected && !plan.corner && shape("chosen-hole", [rings[selected.ring]]),
      this.rectangle && shape("pending", [this.rectangle]),
      path && line(this.problem ? "path faulty" : "path", path),
      path?.length && aimed && line("pending", [path.at(-1), aimed]),
      ...labels,
      ...handles,
      ...[...rings.flat(), ...(path ?? [])].map((point) => dot("vertex", point, crowded ? 3 : 5)),
      plan.closable && dot("start", path[0], 10),
      plan.corner && dot("vertex chosen", plan.corner, 7),
      crossing && dot("crossing", crossing.map(Number), 12),
      aimed && (cursor.keyed || !["outside", "hole"].includes(cursor.what)) && dot("cursor", aimed, 8),
    ];
    this.element.replaceChildren(...parts.filter(Boolean));
    this.element.dataset.over = cursor?.what ?? "";
    this.drawn();
  }
}
