// The domains in the side column (components/editor/domains/__init__.py).
import { button, byId, el, message } from "../../shell/dom.js";
import { same } from "../../shell/draft.js";
import { edit } from "../../shell/form.js";
import { state, watch } from "../../shell/state.js";
import { playGame } from "../picker.js";
import { chooseDomains } from "./dialog.js";
import { askEngine, numberField } from "./parts.js";
import { shapes } from "./shapes.js";

const PLAYERS = ["x", "y"];
const domainsOf = (game) => ({ x: game.domain_x, y: game.domain_y });
const stored = () => state.draft.game;

// What the column shows, whether y follows x, and the payoff that the advice is about.
let domains, linked, advised;

const edited = ({ x, y }, rules = stored()) => ({
  payoff: rules.payoff,
  parameters: rules.parameters ?? {},
  domain_x: x,
  domain_y: y,
});

function store(changed) {
  domains = changed;
  edit({ game: { ...stored(), ...edited(domains) } });
}

const offered = (offer, pair) => ({ ...stored(), ...edited(pair, offer), offered: offer.title });

// y follows x until the person gives y a bound of its own.
function type(player, end, text) {
  const typed = {
    kind: "box",
    bounds: [domains[player].bounds[0].map((bound, each) => (each === end ? text : bound))],
  };
  linked &&= player === "x";
  byId("domains-linked").ariaChecked = linked;
  if (linked) byId(end ? "y-to" : "y-from").value = text;
  store(linked ? { x: typed, y: typed } : { ...domains, [player]: typed });
}

function bounds(player) {
  const ends = ["from", "to"].map((word, end) =>
    numberField(`${player} ${word}`, `${player}-${word}`, domains[player].bounds[0][end], (text) =>
      type(player, end, text),
    ),
  );
  return el("div", { class: "ends" }, ends);
}

function summary(player) {
  const [name, details] = shapes.describe(domains[player]);
  const owner = linked ? "x and y" : player;
  return el(
    "button",
    { type: "button", id: `edit-${player}`, class: "domain-summary", onclick: () => choose(player) },
    shapes.picture(domains[player]),
    el("span", {}, el("strong", {}, `${name} for ${owner}`), " ", el("small", {}, details)),
    el("span", { class: "verb" }, "Edit"),
  );
}

function draw() {
  const intervals = PLAYERS.every((player) => shapes.isInterval(domains[player]));
  const field = (player) => {
    const control = shapes.isInterval(domains[player]) ? bounds : summary;
    return el(
      "div",
      { "data-field": `game.domain_${player}`, "data-player": player },
      (intervals || !linked || player === "x") && control(player),
      message(`domain-${player}-message`),
    );
  };
  const link = { id: "domains-linked", role: "switch", "aria-checked": linked, class: "small" };
  const more = [
    button("Draw a floor plan", () => choose("x", true), { id: "draw-plan", "data-icon": "draw" }),
    button("Other shapes", () => choose("x"), { id: "other-shapes" }),
  ];
  const focused = byId("domains").contains(document.activeElement) && document.activeElement?.id;
  byId("domains").replaceChildren(
    el(
      "div",
      { class: "domains-head" },
      el("span", { class: "label" }, "Domains"),
      button("y same as x", toggleLink, link),
    ),
    el("div", { class: `domain-pair ${intervals ? "intervals" : ""}` }, PLAYERS.map(field)),
    el("div", { id: "domain-advice", class: "aside-note", "aria-live": "polite" }),
    el("div", { class: "domain-more" }, more),
  );
  if (focused) (byId(focused) ?? byId("other-shapes")).focus({ preventScroll: true });
}

function toggleLink() {
  linked = !linked;
  const changes = linked && !same(domains.x, domains.y);
  if (changes) store({ x: domains.x, y: domains.x });
  draw();
  if (changes) advise();
}

// Resolves to whether the formula can be played on the domains. If not, it offers a way on.
async function advise() {
  const game = edited(domains);
  const { problem, misfit, offers } = await askEngine("advice", game);
  if (!byId("domains") || !same(game, edited(domains))) return false;
  // Running a game with a faulty domain puts the message beside that domain.
  if (problem || !misfit) return true;
  advised = game.payoff;
  const [x, y] = PLAYERS.map((player) => shapes.naming(domains[player], player));
  const offer = (each) =>
    button([`${each.title}: `, el("code", {}, each.payoff)], () => playGame(offered(each, domains)));
  byId("domain-advice").replaceChildren(
    el("p", {}, el("strong", {}, `Now ${x} and ${y}. `), misfit),
    el("p", {}, "Change the formula, or play one that fits:"),
    ...offers.map(offer),
  );
  byId("domain-advice").scrollIntoView({ block: "nearest" });
  return false;
}

async function choose(player, blank = false) {
  const chosen = await chooseDomains({ domains, linked, player, blank });
  if (!chosen || !byId("domains")) return;
  const changed = !same(chosen.domains, domains);
  linked = chosen.linked;
  if (changed) store(chosen.domains);
  draw();
  if (chosen.offer) playGame(offered(chosen.offer, domains));
  else if (changed && (await advise())) playGame(stored());
}

watch(
  () => state.page?.games && state.draft.game,
  (game) => {
    if (game.payoff !== advised) byId("domain-advice")?.replaceChildren();
    if (byId("domains").firstChild && same(domainsOf(game), domains)) return;
    domains = domainsOf(game);
    linked = same(domains.x, domains.y);
    draw();
  },
);
