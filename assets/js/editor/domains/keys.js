// The canvas by keyboard. The arrows move whatever is selected, or else a cursor that Enter clicks.
import { shifted } from "./plane.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const LONG_STRIDE = 5;

export const followKeys = (sketch) => {
  const { element, plan, paper } = sketch;
  const here = () => plan.corner ?? sketch.cursor?.point ?? plan.path?.at(-1) ?? paper.snap(paper.middle);

  const aim = (point) => {
    if (!paper.shows(point)) paper.pin(point, paper.spot(paper.middle));
    sketch.cursor = { ...sketch.target(paper.spot(point), 4), point, keyed: true };
  };

  const move = (arrow, strides) => {
    const step = paper.snapping ? paper.grid.step : 5 * paper.ruler.step;
    const shift = arrow.map((sign) => sign * strides * step);
    const { selected } = plan;
    if (selected && !plan.corner) {
      const corners = plan.rings[selected.ring].map((corner) => shifted(corner, shift));
      return plan.reshape(corners, selected);
    }
    const point = here().map((at, k) => (shift[k] ? paper.ruler.round(at + shift[k]) : at));
    if (selected) plan.moveCorner(point, selected);
    aim(point);
  };

  const enter = () => {
    const point = here();
    if (plan.selected) plan.selected = null;
    else sketch.press(sketch.target(paper.spot(point), 4));
    aim(point);
  };

  const select = (step) => {
    if (!plan.drawing) plan.selectNext(step);
    aim(here());
  };

  const split = () => {
    const { ring, corner } = plan.selected ?? {};
    const edge = sketch.edges().find((each) => each.ring === ring && each.corner === corner);
    if (edge) plan.insert(edge, sketch.along(edge, 0.5));
    aim(here());
  };

  const keys = {
    Enter: enter,
    " ": enter,
    Delete: () => plan.remove(),
    Backspace: () => plan.remove(),
    c: () => plan.close(),
    n: () => select(1),
    p: () => select(-1),
    a: split,
    "+": () => sketch.zoom(1.5),
    "=": () => sketch.zoom(1.5),
    "-": () => sketch.zoom(1 / 1.5),
  };

  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const act = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (event.key in ARROWS) move(ARROWS[event.key], event.shiftKey ? LONG_STRIDE : 1);
    else if (act) act();
    // With nothing to let go of, Escape closes the dialog.
    else if (event.key === "Escape" && plan.path) plan.replace(plan.rings);
    else if (event.key === "Escape" && plan.selected) plan.selected = null;
    else return;
    event.preventDefault();
    sketch.draw();
  };
};
