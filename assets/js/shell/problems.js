// The one way to show an error: beside the field at fault, or else in the page's notice.
import { all, byId, el } from "./dom.js";
import { Refusal, receive } from "./server.js";
import { render, state, update } from "./state.js";

/**
 * Shows a problem in place of the last, and brings it into view.
 * @param {Problem} problem
 */
export function report(problem) {
  update({ problem });
  place?.scrollIntoView({ block: "nearest" });
}

/**
 * Shows a problem found during typing. If its own field is out of view, it goes beside the one being typed in.
 * @param {Problem} problem
 */
export function advise(problem) {
  const typing = all("[data-field]:has(:is(input[type=text], textarea):focus)").at(-1);
  const { top = 0, bottom = 0 } = fieldOf(problem.field)?.getBoundingClientRect() ?? {};
  const hidden = top < 0 || bottom > (window.visualViewport?.height ?? innerHeight);
  const path = typing?.dataset.field ?? "";
  update({ problem: hidden && path.startsWith("game.") ? { message: problem.message, field: path } : problem });
  if (typing?.contains(place)) place?.scrollIntoView({ block: "nearest" });
}

/**
 * Ties a control to the message about it, or unties it if there is none.
 * @param {Element} control
 * @param {Element | null | false} message
 */
export function blame(control, message) {
  control.ariaInvalid = message ? "true" : null;
  if (message) control.setAttribute("aria-describedby", message.id);
  else control.removeAttribute("aria-describedby");
}

/** The field with the longest name that begins a dotted path. An open dialog hides all but its own. */
const fieldOf = (path, within) =>
  all("[data-field]", within)
    .filter(({ dataset }) => `${path}.`.startsWith(`${dataset.field}.`))
    .sort((a, b) => b.dataset.field.length - a.dataset.field.length)[0];

function excerpt(text, [start, end]) {
  const letters = [...text];
  const part = (from, to) => letters.slice(Math.max(from, 0), to).join("");
  return el("code", {}, part(start - 20, start), el("mark", {}, part(start, end) || " "), part(end, end + 20));
}

/** @type {Problem | null} */
let shown = null;
/** @type {Element | null} */
let place = null;
let blamed = [];

render(() => {
  const { problem } = state;
  if (problem === shown) return;
  place?.replaceChildren();
  for (const control of blamed) blame(control, null);
  [shown, place, blamed] = [problem, null, []];
  if (!problem) return;
  const dialog = all("dialog[open]").at(-1);
  const field = fieldOf(problem.field, dialog);
  const line = field?.querySelector(".message") ?? dialog?.querySelector(".notice") ?? byId("notice");
  blamed = field ? all("input, textarea, select", field) : [];
  line.append(problem.message, problem.span && blamed.length ? excerpt(blamed[0].value, problem.span) : "");
  for (const control of blamed) blame(control, line);
  field?.closest("details")?.setAttribute("open", "");
  place = line;
});

// A Dash callback that raises InputError writes to this store, and `tell("problem")` empties it.
receive("problem", (problem) => (problem.message ? report(problem) : update({ problem: null })));

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  report(event.reason.problem);
});
