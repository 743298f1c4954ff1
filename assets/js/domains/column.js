// The domains in the side column (components/editor/domains/__init__.py).
{
  const PLAYERS = ["x", "y"];
  const part = (id) => document.getElementById(id);
  const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const domainsOf = (game) => ({ x: game.domain_x, y: game.domain_y });
  const stored = () => Lab.stored("game");

  // What the column shows, whether y follows x, and the payoff that the advice is about.
  let domains, linked, advised;

  // What is said and known about a game does not hold for an edited one.
  const edited = ({ x, y }, rules = stored()) => ({
    payoff: rules.payoff,
    parameters: rules.parameters ?? {},
    domain_x: x,
    domain_y: y,
  });

  function store(changed, rules) {
    domains = changed;
    Lab.set("game", edited(domains, rules));
  }

  function play(game) {
    Lab.set("game", game);
    Lab.set("game-ready", { press: Lab.token() });
    Lab.emit("asking");
    // On a phone the plots are far above these controls.
    scrollTo(0, 0);
  }

  const offered = (offer, pair) => ({ ...edited(pair, offer), title: offer.title });

  // y follows x until the person gives y a bound of its own.
  function type(player, end, text) {
    const typed = { kind: "box", bounds: [domains[player].bounds[0].with(end, text)] };
    linked &&= player === "x";
    part("domains-linked").ariaChecked = linked;
    if (linked) part(end ? "y-to" : "y-from").value = text;
    store(linked ? { x: typed, y: typed } : { ...domains, [player]: typed });
  }

  function bounds(player) {
    const { html, numberField } = Lab.parts;
    const ends = ["from", "to"].map((word, end) =>
      numberField(`${player} ${word}`, `${player}-${word}`, domains[player].bounds[0][end], (text) =>
        type(player, end, text),
      ),
    );
    return html("div", { class: "ends" }, ends);
  }

  function summary(player) {
    const { html } = Lab.parts;
    const [name, details] = Lab.shapes.describe(domains[player]);
    const owner = linked ? "x and y" : player;
    return html(
      "button",
      { type: "button", id: `edit-${player}`, class: "domain-summary", onclick: () => edit(player) },
      Lab.shapes.picture(domains[player]),
      html("span", {}, html("strong", {}, `${name} for ${owner}`), " ", html("small", {}, details)),
      html("span", { class: "verb" }, "Edit"),
    );
  }

  function render() {
    const { html, button, message } = Lab.parts;
    const intervals = PLAYERS.every((player) => Lab.shapes.isInterval(domains[player]));
    const field = (player) => {
      const control = Lab.shapes.isInterval(domains[player]) ? bounds : summary;
      return html(
        "div",
        { "data-field": `game.domain_${player}`, "data-player": player },
        (intervals || !linked || player === "x") && control(player),
        message(`domain-${player}-message`),
      );
    };
    const link = { id: "domains-linked", role: "switch", "aria-checked": linked, class: "small" };
    const more = [
      button("Draw a floor plan", () => edit("x", true), { id: "draw-plan", "data-icon": "draw" }),
      button("Other shapes", () => edit("x"), { id: "other-shapes" }),
    ];
    const focused = part("domains").contains(document.activeElement) && document.activeElement.id;
    part("domains").replaceChildren(
      html(
        "div",
        { class: "domains-head" },
        html("span", { class: "label" }, "Domains"),
        button("y same as x", toggleLink, link),
      ),
      html("div", { class: `domain-pair ${intervals ? "intervals" : ""}` }, PLAYERS.map(field)),
      html("div", { id: "domain-advice", class: "aside-note", "aria-live": "polite" }),
      html("div", { class: "domain-more" }, more),
    );
    if (focused) (part(focused) ?? part("other-shapes")).focus({ preventScroll: true });
  }

  function toggleLink() {
    linked = !linked;
    const changes = linked && !same(domains.x, domains.y);
    if (changes) store({ x: domains.x, y: domains.x });
    render();
    if (changes) advise();
  }

  // Resolves to whether the formula can be played on the domains. If not, it offers a way on.
  async function advise() {
    const { html, button, ask } = Lab.parts;
    const game = edited(domains);
    const { problem, misfit, offers } = await ask("advice", game);
    if (!part("domains") || !same(game, edited(domains))) return false;
    // Running a game with a faulty domain puts the message beside that domain.
    if (problem || !misfit) return true;
    advised = game.payoff;
    const [x, y] = PLAYERS.map((player) => Lab.shapes.naming(domains[player], player));
    const offer = (each) =>
      button([`${each.title}: `, html("code", {}, each.payoff)], () => play(offered(each, domains)));
    part("domain-advice").replaceChildren(
      html("p", {}, html("strong", {}, `Now ${x} and ${y}. `), misfit),
      html("p", {}, "Change the formula, or play one that fits:"),
      ...offers.map(offer),
    );
    part("domain-advice").scrollIntoView({ block: "nearest" });
    return false;
  }

  async function edit(player, blank = false) {
    const chosen = await Lab.chooseDomains({ domains, linked, player, blank });
    if (!chosen || !part("domains")) return;
    const changed = !same(chosen.domains, domains);
    linked = chosen.linked;
    if (changed) store(chosen.domains);
    render();
    if (chosen.offer) play(offered(chosen.offer, domains));
    else if (changed && (await advise())) play(edited(domains));
  }

  dash_clientside.domains = {
    follow() {
      Lab.whenShown("domains", (place) => {
        // The store itself is read, because its callback may lag behind the typing.
        const game = stored();
        if (game.payoff !== advised) part("domain-advice")?.replaceChildren();
        if (place.firstChild && same(domainsOf(game), domains)) return;
        domains = domainsOf(game);
        linked = same(domains.x, domains.y);
        render();
      });
    },
  };
}
