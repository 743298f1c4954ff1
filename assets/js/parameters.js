// A slider and a number box for each parameter. The box holds the value, exactly as typed.
{
  const SLIDING = 150;
  const TYPING = 700;
  const LOST = 10000;
  let timer;
  let sent = 0; // when the request that is still unanswered went out

  // One request at a time: a run whose answer was overtaken would never be released.
  const runSoon = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (Date.now() - sent < LOST) return runSoon(50);
      const { player } = Lab;
      const resume = player?.run.rounds[player.wanted] ?? 1;
      Lab.set("game-ready", { resume, press: Lab.token() });
      Lab.emit("asking");
      sent = Date.now();
    }, delay);
  };
  for (const name of ["run", "refused", "leave"]) Lab.on(name, () => (sent = 0));
  for (const name of ["asking", "leave"]) Lab.on(name, () => clearTimeout(timer));

  // The first of 1, 2, 5, 10, ... that is at least twice a number's size.
  const reach = (number) => {
    const least = 2 * Math.abs(number) || 1;
    const power = Math.floor(Math.log10(least));
    return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((end) => end >= least);
  };

  class Row {
    constructor(name) {
      this.name = name;
      this.element = Lab.element("div", "parameter");
      this.element.dataset.field = `game.parameters.${name}`;
      const id = `parameter-${name}`;
      const input = (properties) => Object.assign(Lab.element("input"), properties);
      const label = Object.assign(Lab.element("label", "", name), { htmlFor: id, title: name });
      this.slider = input({ type: "range", ariaLabel: `Slider for ${name}` });
      this.box = input({ type: "text", id, autocomplete: "off", spellcheck: false });
      this.ends = [Lab.element("span", "hint"), Lab.element("span", "hint")];
      const message = Lab.element("p", "message");
      Object.assign(message, { id: `${id}-message`, ariaLive: "polite" });
      this.element.append(label, this.ends[0], this.slider, this.ends[1], this.box, message);
      this.box.oninput = () => this.store(TYPING);
      this.slider.oninput = () => {
        this.box.value = this.slider.value;
        this.store(SLIDING);
      };
      this.slider.onchange = () => this.widen();
    }

    store(delay) {
      const game = Lab.stored("game");
      Lab.set("game", { ...game, parameters: { ...game.parameters, [this.name]: this.box.value } });
      runSoon(delay);
    }

    span(low, high, number) {
      Object.assign(this.slider, { min: low, max: high, step: Number((high / 100).toPrecision(2)) });
      this.slider.value = number;
      [low, high].forEach((end, place) => {
        const text = Math.abs(end) >= 1e4 ? end.toExponential().replace("+", "") : String(end);
        this.ends[place].textContent = text.replaceAll("-", "−");
      });
    }

    // Letting go at an end makes room to go further.
    widen() {
      const { min, max, value, valueAsNumber: number } = this.slider;
      if (value !== min && Number(max) !== number) return;
      const end = reach(number || max / 2);
      this.span(number <= 0 || min < 0 ? -end : 0, end, number);
    }

    show({ text, number }) {
      if (document.activeElement !== this.box) this.box.value = text;
      if (number === null || (this.slider.max && number === this.slider.valueAsNumber)) return;
      this.span(number > 0 ? 0 : -reach(number), reach(number), number);
    }
  }

  // Rows are kept while their names are, so that a reply never takes one from under a finger.
  Lab.on("parameters", (parameters) => {
    const list = document.getElementById("parameters");
    const old = new Map([...list.children].map(({ row }) => [row.name, row]));
    for (const [name, row] of old) {
      if (!parameters.some((parameter) => parameter.name === name)) row.element.remove();
    }
    for (const parameter of parameters) {
      const row = old.get(parameter.name) ?? new Row(parameter.name);
      if (!row.element.row) list.append(Object.assign(row.element, { row }));
      row.show(parameter);
    }
  });
}
