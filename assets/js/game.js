// Keeps the game's fields and the store "game" in step (components/controls/game.py).
{
  const isInterval = ({ kind, bounds }) => kind === "box" && bounds.length === 1;
  const ends = (domain) => (isInterval(domain) ? domain.bounds[0].map(String) : ["", ""]);

  // What is said and known about a game does not hold for an edited one.
  const edited = (game, payoff, bounds) => {
    const domain = (old, typed) => (isInterval(old) ? { kind: "box", bounds: [typed] } : old);
    return {
      payoff,
      parameters: game.parameters,
      domain_x: domain(game.domain_x, bounds.slice(0, 2)),
      domain_y: domain(game.domain_y, bounds.slice(2)),
    };
  };

  dash_clientside.game = {
    // Returns the store, the five fields, and whether each player's bounds are hidden.
    sync(game, payoff, ...bounds) {
      const { no_update: same, callback_context: context } = dash_clientside;
      const stored = [game.payoff, ...ends(game.domain_x), ...ends(game.domain_y)];
      const hidden = [game.domain_x, game.domain_y].map((domain) => !isInterval(domain));
      const typed = context.triggered.length && context.triggered_id !== "game";
      if (!typed) return [same, ...stored, ...hidden];
      const changed = [payoff, ...bounds].some((text, place) => text !== stored[place]);
      return [changed ? edited(game, payoff, bounds) : same, ...stored.map(() => same), ...hidden];
    },

    pick: (id) => Lab.whenShown("picker", (picker) => (picker.value = id)),
  };

  Lab.on("playback", (player) => {
    const waited = player.shown || player.reel.rest > 200;
    if (player.described || !waited || !document.getElementById("typeset")) return;
    player.described = true;
    setTimeout(() => player.closed || Lab.set("described", player.run.link), 50);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.id !== "picker") return;
    Lab.set("picked", { id: target.value, press: Lab.token() });
    Lab.emit("asking");
  });
}
