// What follows typing: typesetting, hints, parameters and the preview (components/editor/formula.py).
import { ChartGrid } from "../charts/chart_grid.js";
import { byId, el, listen, write } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { poll } from "../shell/poll.js";
import { advise } from "../shell/problems.js";
import { Refusal, ask } from "../shell/server.js";
import { onLeave, state, update, watch } from "../shell/state.js";
import { typeset } from "../shell/typesetting.js";
import { showParameters } from "./parameters.js";

const PAUSE = 180;
// A formula is wrong most of the time while it is typed, so a complaint waits a little longer.
const PATIENCE = 350;
const MOST_UNDERLINED = 5000; // well past the longest formula
/** @type {Required<Problem>[]} */
let hints = [];
let typed = false;

// A copy of the text lies over the box, invisible but for its underlines.
function underline() {
  const { problem } = state;
  const letters = [...byId("payoff").value.slice(0, MOST_UNDERLINED), " "];
  const covers = (span, place) => span && span[0] <= place && place < Math.max(span[1], span[0] + 1);
  const marked = letters.map((letter, place) => {
    if (problem?.field === "game.payoff" && covers(problem.span, place)) return el("u", { class: "fault" }, letter);
    return hints.some(({ span }) => covers(span, place)) ? el("u", {}, letter) : letter;
  });
  byId("payoff-marks").replaceChildren(...marked);
  byId("payoff-marks").scrollTop = byId("payoff").scrollTop;
}

// This needs no domains, so it is answered well before the preview.
const read = poll(async () => {
  const { game } = state.draft;
  const reading = game.matrix ? null : await ask("formula", { payoff: game.payoff, parameters: game.parameters });
  if (game !== state.draft.game) return;
  byId("payoff").closest(".setup").classList.toggle("typed-matrix", Boolean(reading?.matrix));
  hints = reading?.hints ?? [];
  write(byId("payoff-hints"), hints.map((hint) => hint.message).join("\n"));
  // While a formula cannot be read, the last one that could stays.
  if (!reading && game.payoff) return;
  if (reading) typeset("typeset", reading.mathml);
  else byId("typeset").replaceChildren();
  showParameters(reading?.parameters ?? []);
  underline();
});

const preview = poll(async () => {
  // The server's time goes to a run's first frame before its picture.
  const starting = !window.Plotly || state.request || (state.player?.status === "Queued" && state.player.rest < 200);
  if (starting && !state.offline) return 100;
  const { game } = state.draft;
  /** @param {Problem | null} problem */
  const judge = (problem) => {
    if (game !== state.draft.game) return;
    byId("payoff").closest(".setup").dataset.verdict = problem ? "unplayable" : "playable";
    // A message about anything but the game is not this module's to take away.
    if (problem) advise(problem);
    else if (state.problem?.field?.startsWith("game.")) update({ problem });
  };
  try {
    const { charts, story } = await ask("preview", game);
    if (game !== state.draft.game) return;
    ChartGrid.in("payoff-picture").show(charts);
    write(byId("story"), story);
    judge(null);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    setTimeout(judge, PATIENCE, error.problem);
  }
});

watch(
  () => state.page?.games && state.draft.game,
  () => {
    byId("payoff-marks").replaceChildren();
    const { dataset } = byId("payoff").closest(".setup");
    if (dataset.verdict === "playable") dataset.verdict = "awaited";
    read(typed ? PAUSE : 0);
    preview(typed ? PAUSE : 30);
    typed = true;
  },
);
onLeave(() => ([hints, typed] = [[], false]));
watch(() => state.page?.games && (state.problem ?? "none"), underline);

listen("input", "#payoff", (box) => {
  box.closest(".setup").classList.add("editing");
  // The name that the domain editor gave a game goes with its formula.
  if (state.draft.game?.offered) edit({ "game.offered": null });
});
const keepUp = ({ target }) => target.id === "payoff" && (byId("payoff-marks").scrollTop = target.scrollTop);
document.addEventListener("scroll", keepUp, { capture: true });

// The help stays open while the formula is typed, and closes as a popover does otherwise.
const closeHelp = () => byId("formula-help")?.removeAttribute("open");
listen("keydown", "*", (_, { key }) => key === "Escape" && closeHelp());
listen("pointerdown", "*", (target) => target.closest("#formula-help, #payoff") || closeHelp());
