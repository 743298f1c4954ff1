// A finite domain to choose from: a button for each action, with how often it has been played.
import { el, write } from "../shell/dom.js";

export class ActionButtons {
  constructor({ labels, letter }, play) {
    this.buttons = labels.map((label, index) =>
      el("button", { type: "button", onclick: () => play([index]) }, label, el("small", { "aria-hidden": true })),
    );
    const named = { role: "group", "aria-label": "Your actions" };
    this.element = el("div", { class: `listed ${letter}`, "data-many": labels.length > 9, ...named }, this.buttons);
  }

  show(rounds, waiting, stored) {
    this.buttons.forEach((button, index) => {
      const times = rounds.filter(([own]) => own[0] === index).length;
      write(button.lastChild, times ? `played ${times}×` : "");
      button.classList.toggle("stored", stored?.[0] === index);
      button.classList.toggle("waiting", waiting.at(-1)?.[0] === index);
    });
  }
}
