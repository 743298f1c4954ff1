// The canvas under a mouse, a pen or fingers.
import { apart, between, shifted } from "./plane.js";

// In pixels: how near a corner counts as on it, and how far a click may slip.
const reach = (event) => (event.pointerType === "touch" ? 22 : 11);
const slip = (event) => (event.pointerType === "touch" ? 10 : 5);

// Returns what to do with each spot of a drag that began on `target`, at the spot `from`.
function dragging(sketch, target, from, panning) {
  const { plan, paper } = sketch;
  const gesture = Symbol();
  const grabbed = paper.point(from);
  const aim = (spot) => paper.snap(paper.point(spot));
  if (panning || target.what === "outside") return (spot) => paper.pin(grabbed, spot);
  if (plan.path?.length) return (spot) => (sketch.cursor = sketch.target(spot, 0));
  if (target.what === "draw" || target.what === "floor") {
    return (spot) => {
      const [start, point] = [target.point, aim(spot)];
      sketch.rectangle = [start, [start[0], point[1]], point, [point[0], start[1]]];
      sketch.cursor = { what: "draw", point };
    };
  }
  sketch.press(target, gesture);
  sketch.cursor = null;
  if (target.what !== "hole") return (spot) => plan.moveCorner(aim(spot), gesture);
  const corners = plan.rings[target.ring];
  return (spot) => {
    const shift = paper.snap(paper.point(spot).map((at, k) => at - grabbed[k]));
    const moved = corners.map((corner) => shifted(corner, shift));
    plan.reshape(moved, gesture);
  };
}

export const followPointer = (sketch) => {
  const { element, plan, paper } = sketch;
  const fingers = new Map();
  /** @type {any} */
  let held = null;
  const spotOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  element.onpointerdown = (event) => {
    if (event.button === 2) return;
    const from = spotOf(event);
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, from);
    const panning = event.shiftKey || event.button === 1;
    held = fingers.size === 1 ? { from, panning, target: sketch.target(from, reach(event)) } : null;
    sketch.rectangle = null;
  };

  element.onpointermove = (event) => {
    const spot = spotOf(event);
    const before = [...fingers.values()];
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, spot);
    if (fingers.size === 2) {
      const after = [...fingers.values()];
      const point = paper.point(between(...before));
      paper.zoom(apart(...after) / apart(...before) || 1);
      paper.pin(point, between(...after));
    } else if (held) {
      if (apart(spot, held.from) > slip(event)) held.drag ??= dragging(sketch, held.target, held.from, held.panning);
      held.drag?.(spot);
    } else if (!fingers.size) sketch.cursor = sketch.target(spot, reach(event));
    sketch.draw();
  };

  element.onpointerup = element.onpointercancel = (event) => {
    const [ended, { rectangle }] = [event.type === "pointerup" && held, sketch];
    fingers.delete(event.pointerId);
    held = sketch.rectangle = sketch.cursor = null;
    if (!ended) return sketch.draw();
    const hasArea = rectangle && new Set(rectangle.map(String)).size === 4;
    if (hasArea) plan.replace([...plan.rings, rectangle]);
    // A drag that came to nothing was a hasty click, and one from an open ring aimed its next corner.
    else if (!ended.drag || rectangle) sketch.press(ended.target);
    else if (plan.path && !ended.panning) sketch.press(sketch.target(spotOf(event), reach(event)));
    sketch.draw();
  };

  element.onpointerleave = () => {
    sketch.cursor = null;
    sketch.draw();
  };

  element.oncontextmenu = (event) => {
    event.preventDefault();
    const target = sketch.target(spotOf(event), reach(event));
    // A finger that rests before a drag raises this event too.
    if (fingers.size || !["corner", "hole"].includes(target.what)) return;
    sketch.press(target);
    sketch.cursor = null;
    plan.remove();
    sketch.draw();
  };

  element.onwheel = (event) => {
    event.preventDefault();
    paper.zoom(Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 400), spotOf(event));
    sketch.draw();
  };
};
