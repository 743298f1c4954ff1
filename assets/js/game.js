// The game being edited (components/editor/draft.py), and the ways of loading another.

Lab.stored = (id) => dash_component_api.getLayout(id)?.props.data;

{
  const part = (id) => document.getElementById(id);

  dash_clientside.game = {
    // Returns the store and the formula box. Whichever of them changed leads.
    sync(game, payoff) {
      const { no_update: same, callback_context: context } = dash_clientside;
      Lab.emit("edited");
      if (game.payoff === payoff) return [same, same];
      const typed = context.triggered.some(({ prop_id }) => prop_id === "payoff.value");
      return typed ? [{ ...game, payoff, title: undefined }, same] : [same, game.payoff];
    },
  };

  const firstReading = () => part("typeset") && !Lab.stored("draft") && Lab.emit("edited");

  // Words and pictures wait for the first frame, so that loading MathJax does not hold it up.
  Lab.on("playback", (player) => {
    const waited = player.shown || player.reel.rest > 200;
    if (player.described || !waited || !part("typeset")) return;
    player.described = true;
    setTimeout(() => {
      if (player.closed) return;
      Lab.set("described", player.run.link);
      firstReading();
    }, 50);
  });
  Lab.on("refused", firstReading);

  const pick = (id, copy = false) => {
    part("picker").value = copy ? "own" : id;
    part("gallery").close();
    Lab.set("picked", { id, copy, press: Lab.token() });
    Lab.emit("picked");
    Lab.emit("asking");
  };
  document.addEventListener("change", ({ target }) => target.id === "picker" && pick(target.value));

  // A file past the limit is refused by its size, so the rest of it need not travel.
  const send = (file, limit) => {
    const reader = new FileReader();
    reader.onload = () => {
      const content = reader.result.split(",")[1] ?? "";
      Lab.set("game-upload", { content, size: file.size, press: Lab.token() });
    };
    reader.readAsDataURL(file.slice(0, limit));
  };

  Object.assign(Lab.actions, {
    gallery() {
      Lab.set("gallery-opened", true);
      part("gallery").showModal();
    },
    playGame: ({ dataset }) => pick(dataset.game),
    copyGame({ dataset }) {
      pick(dataset.game, true);
      part("payoff").focus();
    },
    uploadGame: ({ dataset }) => Lab.chooseJson((file) => send(file, Number(dataset.limit))),
  });
}
