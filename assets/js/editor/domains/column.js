// The domains in the side column (components/editor/domains/column.py).
import { actions, byId, write } from "../../shell/dom.js";
import { same, withValue } from "../../shell/draft.js";
import { edit } from "../../shell/form.js";
import { ask, setStore } from "../../shell/server.js";
import { onLeave, state, watch } from "../../shell/state.js";
import { playGame } from "../picker.js";
import { chooseDomains, keptDrawing } from "./dialog.js";

const domainsOf = (game) => ({ x: game.domain_x, y: game.domain_y });
const rulesOf = ({ payoff, parameters, domain_x, domain_y }) => ({ payoff, parameters, domain_x, domain_y });
// What the column shows, whether y follows x, what y had before that, and the game that was advised on.
let domains, linked, spare, advised;

function show() {
  const intervals = Object.values(domains).map(({ bounds }) => bounds?.length === 1);
  ["x", "y"].forEach((player, k) => {
    byId(`ends-${player}`).hidden = !intervals[k];
    byId(`edit-${player}`).hidden = intervals[k] || (linked && player === "y");
  });
  byId("domains-linked").ariaChecked = linked;
  write(byId("draw-plan").firstChild, keptDrawing() ? "Continue drawing" : "Draw a floor plan");
  if (intervals.includes(false)) setStore("domain-pair", { ...domains, linked });
}

function store({ x, y }) {
  domains = { x, y };
  edit({ "game.domain_x": x, "game.domain_y": y });
  show();
}

const playOffer = ({ title, payoff }) => playGame({ ...state.draft.game, payoff, parameters: {}, offered: title });

// Dash draws the advice a moment after its answer has come.
const revealing = new ResizeObserver(([{ target }]) => target.scrollIntoView({ block: "nearest" }));

/** Resolves to whether the formula can be played on the domains. If not, a way on is shown. */
async function advise() {
  const rules = rulesOf(state.draft.game);
  // Any other fault is shown beside its field when the game is run.
  const { misfit } = await ask("advice", rules).catch(() => ({}));
  if (!same(rules, rulesOf(state.draft.game))) return false;
  [advised, byId("domain-advice").hidden] = [rules, !misfit];
  if (misfit) revealing.observe(byId("domain-advice"));
  return !misfit;
}

async function choose(player, drawing = false) {
  const chosen = await chooseDomains({ ...domains, linked, player, drawing });
  if (!chosen) return state.page?.games && show();
  const changed = !same(chosen.domains, domains);
  if (chosen.linked && !linked) spare = domains.y;
  linked = chosen.linked;
  store(chosen.domains);
  if (chosen.offer) playOffer(chosen.offer);
  else if (changed && (await advise())) playGame(state.draft.game);
}

onLeave(() => {
  domains = null;
  revealing.disconnect();
});
watch(
  () => state.page?.games && state.draft.game,
  (game) => {
    if (!same(rulesOf(game), advised)) byId("domain-advice").hidden = true;
    if (same(domainsOf(game), domains)) return;
    [domains, linked, spare] = [domainsOf(game), same(game.domain_x, game.domain_y), null];
    show();
  },
);

// y follows x until it is given a bound of its own. This comes before the form hears of the text.
function typed({ target }) {
  const [, player, path] = target.dataset.draft?.match(/^game\.domain_(.)\.(.*)/) ?? [];
  if (!player) return;
  const domain = withValue(domains[player], path, target.value);
  linked &&= player === "x";
  store(linked ? { x: domain, y: domain } : { ...domains, [player]: domain });
}
document.addEventListener("input", typed, { capture: true });

actions({
  editDomain: ({ value }) => choose(value),
  drawPlan: () => choose("x", true),
  playOffer: ({ dataset }) => playOffer(dataset),
  linkDomains() {
    const { x, y } = domains;
    linked = !linked;
    store({ x, y: linked ? x : (spare ?? y) });
    spare = linked && !same(x, y) ? y : null;
    if (!same(y, domains.y)) advise();
  },
});
