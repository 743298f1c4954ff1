// The canvas's tools, hints and list of vertices (components/editor/domains/chooser.py).
import { actions, all, byId, el, listen, write } from "../../shell/dom.js";
import { followKeys } from "./keys.js";
import { followPointer } from "./pointer.js";
import { Sketch } from "./sketch.js";

const asText = (rings) => rings.map((ring) => ring.map((corner) => corner.join(", ")).join("\n")).join("\n\n");
/** @type {Record<string, (button: any) => unknown>} what each tool does to the plan on view */
let tools = {};
/** @type {Sketch} */
let sketch;

function hint({ rings, path, closable, selected, corner }) {
  const ring = rings.length ? "hole" : "outline";
  if (closable) return `Add more corners, or click the first one to close the ${ring}.`;
  if (path?.length) return `Click to place the next corner of the ${ring}.`;
  if (path || !rings.length) return `Click to place the corners of the ${ring}, or drag out a rectangle.`;
  if (selected && !corner) return "Drag the hole to move it.";
  return "Drag a corner to move it, or an edge to add one. Click inside to draw a hole.";
}

/** Puts a player's plan on the canvas. `judge` then takes what the server made of it. */
export function showPlan({ plan, typed }) {
  const [frame, text] = [byId("sketch-frame"), byId("vertices")];
  const buttons = Object.fromEntries(all(".sketch-tools button").map((button) => [button.name, button]));
  const readout = el("span", { class: "sketch-readout" });
  const listing = () => asText(plan.path?.length ? [...plan.rings, plan.path] : plan.rings);
  let listed = listing();
  text.value = typed.vertices ?? listed;

  const { player } = frame.closest("[data-player]").dataset;
  sketch = new Sketch(plan, player, JSON.parse(frame.dataset.beside), () => {
    const point = sketch.cursor?.point ?? plan.corner;
    if (listed !== listing()) text.value = listed = listing();
    // A pointer's every move would be too much to hear.
    readout.ariaLive = sketch.cursor?.keyed ? "polite" : "off";
    write(readout, point ? `(${point.join(", ")})` : "");
    write(byId("sketch-hint"), hint(plan));
    write(buttons.ring, plan.drawing ? `Close ${plan.rings.length ? "hole" : "outline"}` : "Add a hole");
    write(buttons.remove, `Delete ${plan.removable ?? "corner"}`);
    buttons.ring.disabled = plan.drawing && !plan.closable;
    buttons.remove.disabled = !plan.removable;
    buttons.undo.disabled = !plan.past.length;
    buttons.redo.disabled = !plan.future.length;
    buttons.clear.disabled = !plan.rings.length && !plan.path;
  });
  followPointer(sketch);
  followKeys(sketch);
  frame.append(sketch.element, readout);
  sketch.fit();

  const load = (rings) => (plan.replace(rings), sketch.fit());
  tools = {
    undo: () => sketch.travel(plan.past, plan.future),
    redo: () => sketch.travel(plan.future, plan.past),
    ring: () => (plan.path ? plan.close() : plan.extend()),
    remove: () => plan.remove(),
    clear: () => load([]),
    preset: ({ value }) => load(JSON.parse(value)),
    snap: (button) => (button.ariaChecked = sketch.paper.snapping = !sketch.paper.snapping),
    nearer: () => sketch.zoom(1.5),
    further: () => sketch.zoom(1 / 1.5),
    fit: () => sketch.fit(),
  };

  return {
    judge(problem, rings) {
      sketch.problem = problem?.field === "plan" ? problem : null;
      // Vertices that were typed stay as they were typed.
      if (rings) listed = asText(rings);
      return rings ? load(rings) : sketch.draw();
    },
  };
}

function use(name, button) {
  tools[name](button);
  sketch.draw();
  // The canvas takes the focus back, so that its keys go on working.
  sketch.element.focus({ preventScroll: true });
}

actions({ sketch: (button) => use(button.name, button) });
listen("keydown", "#domain-body:has(.sketch) :is(button, .sketch)", (_, event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (!["z", "y"].includes(key)) return;
  event.preventDefault();
  use(key === "y" || event.shiftKey ? "redo" : "undo");
});
