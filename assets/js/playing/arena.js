// Where a person moves and sees the score, alone or in a class (components/playing/arena.py).
import { actions, byId, listen, write } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { report } from "../shell/problems.js";
import { onLeave, state, update, watch } from "../shell/state.js";
import { ActionButtons } from "./action_buttons.js";
import { MoveInput } from "./move_input.js";

/** @param {Record<string, string>} texts by the ids of their elements */
export const writeAll = (texts) => Object.entries(texts).forEach(([id, text]) => write(byId(id), text));

/** Serial numbers follow the clock, so that they grow across reloads and tabs too. */
export const serialAfter = (serial) => Math.max(Date.now(), serial + 1);

/** @type {Arena | null} */
let open = null;

export class Arena {
  view = { texts: {}, marks: [], progress: 0, stored: undefined };

  /**
   * @param {OpenPage} page
   * @param {(move: number[] | string) => unknown} play takes a place on the plot, or typed text
   */
  constructor({ pads, shared }, play) {
    this.play = (move) => {
      if (this.view.progress === 1) return;
      if (!move) return report({ field: "move", message: "That is outside your domain. Tap the shaded part." });
      if (state.problem) update({ problem: null });
      play(move);
    };
    const [own, other] = pads.map(({ kind }) => kind === "listed");
    this.pads = [own ? new ActionButtons(pads[0], this.play) : new MoveInput(pads, shared ? [0, 1] : [0], this.play)];
    if (!shared && !other) this.pads.push(new MoveInput(pads, [1], this.play));
    byId("pads").replaceChildren(...this.pads.map(({ element }) => element));
    open = this;
    this.show([]);
  }

  /** Shows the moves that are `waiting` for an answer, and what the server has said. */
  show(waiting, news = {}) {
    const before = this.view;
    const { texts, marks, progress, stored } = (this.view = { ...before, ...news });
    for (const pad of this.pads) pad.show(marks, waiting, stored, marks.length === before.marks.length + 1);
    byId("match-progress").value = progress;
    byId("arena").dataset.over = progress === 1;
    byId("tiles").dataset.long = `${texts.average}${texts.value}${texts["own-regret"]}`.length > 22;
    writeAll(texts);
    this.showStatus();
  }

  showStatus() {
    const status = this.view.texts["match-status"] ?? "Queued";
    write(byId("match-status"), state.offline && status !== "Finished" ? "Paused: waiting for the server" : status);
  }
}

// The text stays, selected, so that Enter repeats the move and typing replaces it.
function typedMove() {
  open?.play(byId("move").value.slice(0, 200) || " ");
  if (document.activeElement === byId("move")) byId("move").select();
}

actions({ typedMove });
listen(
  "keydown",
  "#move",
  (_, { key, repeat, isComposing }) => key === "Enter" && !repeat && !isComposing && typedMove(),
);
// A pasted link counts unless a listed game has just been picked.
listen("change", "#match-game", ({ value }) => value !== "linked" && edit({ link: "" }));
onLeave(() => (open = null));
watch(
  () => state.offline,
  () => open?.showStatus(),
);
