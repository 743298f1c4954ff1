// What follows typing in the formula box (components/editor/formula.py).
{
  const part = (id) => document.getElementById(id);
  const PAUSE = 180;
  // A formula is wrong most of the time while it is typed, so a complaint waits a little longer.
  const PATIENCE = 350;
  const MOST_UNDERLINED = 5000; // well past the longest formula
  let token, timer;
  let [hints, fault] = [[], null];

  // A copy of the text lies over the box, invisible but for its underlines.
  const underline = () => {
    // Spans count code points, as Python does.
    const letters = [...part("payoff").value.slice(0, MOST_UNDERLINED), " "];
    const within = (place) => ({ span: [start, end] }) =>
      start <= place && place < Math.max(end, start + 1);
    const marked = letters.map((letter, place) => {
      if (fault?.span && within(place)(fault)) return Lab.element("u", "fault", letter);
      return hints.some(within(place)) ? Lab.element("u", "", letter) : letter;
    });
    part("payoff-marks").replaceChildren(...marked);
    part("payoff-marks").scrollTop = part("payoff").scrollTop;
  };

  const forget = () => {
    clearTimeout(timer);
    [token, hints, fault] = [null, [], null];
  };
  for (const name of ["picked", "leave"]) Lab.on(name, forget);
  Lab.on("edited", () => {
    forget();
    part("payoff-marks").replaceChildren();
    timer = setTimeout(() => Lab.set("draft", (token = Lab.token())), PAUSE);
  });

  const complain = (problem) => {
    fault = problem?.field === "game.payoff" ? problem : null;
    part("payoff").closest(".setup").classList.toggle("unplayable", Boolean(problem));
    underline();
    // A message about anything but the game is not this script's to take away.
    if (problem || Lab.stored("problem")?.field.startsWith("game.")) Lab.set("problem", problem);
  };

  const showHints = () =>
    Lab.write(part("payoff-hints"), hints.map((hint) => hint.message).join("\n"));

  dash_clientside.formula = {
    reading(reply) {
      if (reply.token !== token) return;
      hints = reply.hints;
      showHints();
      underline();
      Lab.emit("parameters", reply.parameters);
    },

    verdict({ token: answered, problem, listed, title }) {
      if (answered !== token) return;
      if (!problem) {
        part("picker").value = listed ?? "own";
        if (!part("game-title").value) part("game-title").placeholder = title;
        return complain(null);
      }
      timer = setTimeout(() => {
        showHints();
        complain(problem);
      }, PATIENCE);
    },
  };

  document.addEventListener("input", ({ target }) => {
    if (target.id === "payoff") target.closest(".setup").classList.add("editing");
  });
  document.addEventListener(
    "scroll",
    ({ target }) => target.id === "payoff" && (part("payoff-marks").scrollTop = target.scrollTop),
    true,
  );

  // The help stays open while the formula is typed, and closes as a popover does otherwise.
  const closeHelp = () => part("formula-help")?.removeAttribute("open");
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeHelp());
  document.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest("#formula-help, #payoff")) closeHelp();
  });
}
