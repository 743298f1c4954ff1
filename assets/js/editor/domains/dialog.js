// The choice that the domain dialog holds. components/editor/domains/chooser.py lays it out and reads it.
import { openDialog } from "../../shell/dialogs.js";
import { actions, all, byId, listen, write } from "../../shell/dom.js";
import { same } from "../../shell/draft.js";
import { buildTextBoxes } from "../../shell/form.js";
import { poll } from "../../shell/poll.js";
import { report } from "../../shell/problems.js";
import { ask } from "../../shell/server.js";
import { state, update } from "../../shell/state.js";
import { recall, remember, token } from "../../shell/storage.js";
import { Plan } from "./plan.js";
import { showPlan } from "./plan_panel.js";

const PAUSE = { drawing: 120, typing: 350 };
const ringsOf = ({ exterior, holes }) => (exterior ? [exterior, ...holes] : []);
/** @type {any} each player's choice, the player on view, and whether both get that one's */
let work = null;

/** A drawing that was neither applied nor cancelled outlasts Escape, Back and a reload. */
export const keptDrawing = () => recall("sessionStorage", "drawing");

function choiceOf(start, typed = {}, { rings, path } = { rings: ringsOf(start), path: null }) {
  const plan = new Plan(rings, path, () => {
    delete typed.vertices;
    const drawn = plan.rings.length || plan.path?.length;
    remember("sessionStorage", "drawing", drawn ? { rings: plan.rings, path: plan.path } : null);
    [work.drew, work.final] = [true, false];
    check(PAUSE.drawing);
  });
  return { start, typed, plan };
}

const sent = ({ start, typed, plan }) => ({ start, typed: { ...typed }, rings: plan.rings, path: plan.path ?? [] });
const question = (player = work.player) => ({
  player: work.linked ? "x" : player,
  choice: sent(work[player]),
  final: work.final,
});

/** Resolves to the domains, whether they are linked and any game to play on them, or to null. */
export const chooseDomains = ({ x, y, linked, player, drawing }) =>
  new Promise((resolve) => {
    const first = drawing ? choiceOf(x, { kind: "polygon" }, keptDrawing() ?? { rings: [], path: null }) : choiceOf(x);
    work = { x: first, y: linked ? null : choiceOf(y), player, linked: linked || drawing, drew: drawing };
    byId("domain-dialog").onclose = () => {
      resolve(work.chosen);
      work = null;
      if (byId("domain-body")) dash_clientside.set_props("domain-body", { children: null });
    };
    layOut();
  });

function layOut({ focus = "#sketch-frame svg, input, [name=kind][aria-pressed=true]", final = false } = {}) {
  Object.assign(work, { stamp: token(), focus, final, sketch: null });
  const other = work.linked ? null : sent(work[work.player === "x" ? "y" : "x"]);
  byId("domain-body").ariaBusy = true;
  openDialog("domain-dialog", { ...question(), other, stamp: work.stamp });
  takeUp();
}

// Waits for the dialog's content, and adds what Dash has no component for.
const takeUp = poll(async () => {
  const body = byId("domain-body");
  if (!work || body.firstChild?.dataset.stamp !== work.stamp) return Boolean(work) && 10;
  body.ariaBusy = false;
  buildTextBoxes(body);
  if (byId("sketch-frame")) work.sketch = showPlan(work[work.player]);
  const [control] = work.focus.split(", ").flatMap((selector) => all(selector, body));
  control?.focus({ preventScroll: true });
  check();
});

const check = poll(async () => {
  if (!work) return;
  const [asked, { stamp, sketch }] = [question(), work];
  const { domain, picture, naming, problem = null } = await ask("domain", asked).catch((refusal) => refusal);
  if (work?.stamp !== stamp || byId("domain-body").ariaBusy === "true" || !same(asked, question())) return;
  // Scrolling to a message would move the canvas under the pointer.
  if (problem && (work.final || problem.field !== "plan")) report(problem);
  else if (problem || state.problem) update({ problem });
  if (sketch) return sketch.judge(problem, domain && "vertices" in asked.choice.typed && ringsOf(domain));
  if (!picture) return;
  byId("domain-figure").style.backgroundImage = `url(${picture})`;
  write(byId("domain-naming"), naming);
});

function close(chosen) {
  if (work.drew) remember("sessionStorage", "drawing", null);
  work.chosen = chosen;
  byId("domain-dialog").close();
}

// The dialog stays open on a fault, and turns to the player whose domain has it.
async function apply(hideAndSeek = false) {
  const [mine, { linked }] = [work, work];
  const domains = {};
  work.final = true;
  for (const player of linked ? [work.player] : ["x", "y"]) {
    domains[player] = (await ask("domain", question(player)).catch(() => ({}))).domain;
    if (work !== mine) return;
    if (domains[player]) continue;
    if (player === work.player) return check();
    work.player = player;
    return layOut({ final: true });
  }
  const { x = domains.y, y = domains.x } = domains;
  const advice = hideAndSeek && (await ask("advice", { payoff: "0", domain_x: x, domain_y: y }));
  if (work === mine) close({ domains: { x, y }, linked, offer: advice && advice.offers[0] });
}

listen("input", "#domain-body [name]", ({ name, value }) => {
  work[work.player].typed[name] = value;
  work.final = false;
  check(PAUSE.typing);
});
listen("keydown", "#domain-body input", (_, { key }) => key === "Enter" && apply());

actions({
  chooseDomain({ name, value }) {
    if (name === "linked") work.linked = !work.linked;
    else if (name === "player") work.player = value;
    else work[work.player].typed[name] = value;
    // y starts as a copy, but once it has a choice of its own, the switch only sets that aside.
    if (!work.linked) work.y ??= choiceOf(work.x.start, { ...work.x.typed }, work.x.plan);
    layOut({ focus: `[name="${name}"]${value && `[value="${value}"]`}` });
  },
  cancelDomains: () => close(null),
  applyDomains: () => apply(),
  hideAndSeek: () => apply(true),
});
