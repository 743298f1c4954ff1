// A match against the learner (components/challenge/routes.py).
//
// Moves wait in a queue, and one request is under way at a time. The ticket and the queue change
// together, and only on an answer, so a lost answer or a reload neither drops nor doubles a move.
import { ChartGrid } from "../charts/chart_grid.js";
import { hold } from "../shell/address.js";
import { actions, byId, el, listen, textBox, write } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { poll } from "../shell/poll.js";
import { ask, fetchJson, setStore } from "../shell/server.js";
import { onLeave, onOpen, state, update, watch } from "../shell/state.js";
import { recall, remember, token } from "../shell/storage.js";
import { typeset } from "../shell/typesetting.js";
import { MoveInput } from "./move_input.js";

const POLL_MS = 1500;
/** @type {Match | null} */
let match = null;

const cells = (tag, texts) => texts.map((text) => el(tag, {}, String(text)));

class Match {
  over = false;
  /** @type {string | null} */
  seal = null;
  opened = [];
  told = -1;
  plotting = 0;
  send = poll(() => this.exchange());

  constructor(terms, kept) {
    this.terms = terms;
    this.kept = kept ?? { link: terms.link, name: token(), ticket: "", moves: [] };
    this.rounds = [];
    const views = terms.shared ? [[0, 1]] : [[0], [1]];
    this.pads = views.map((shown) => new MoveInput(terms.pads, shown, (tap) => this.tap(tap)));
    this.lay();
    this.keep();
    this.send(1);
  }

  lay() {
    const { title, player, pads, rounds } = this.terms;
    write(byId("match-title"), title);
    write(byId("aim"), `Pick ${pads[0].letter} to make u ${player ? "low" : "high"}`);
    byId("match-progress").max = rounds;
    byId("pads").replaceChildren(...this.pads.map(({ element }) => element));
    for (const id of ["record", "proof"]) byId(id).replaceChildren();
    // Dash's own input reports late, and a quick Enter would play the previous text.
    const box = byId("move") ?? byId("move-box").appendChild(textBox({ id: "move", maxlength: 200 }));
    box.value = "";
    box.placeholder = `or type ${pads[0].names.join(", ")}`;
    box.addEventListener("keydown", ({ key, repeat }) => key === "Enter" && !repeat && this.play(box.value));
    byId("debrief").hidden = true;
    this.complain("");
    this.draw();
  }

  keep() {
    remember("sessionStorage", `match.${this.terms.link}`, this.kept);
  }

  complain(text) {
    write(byId("move-message"), text);
  }

  tap(place) {
    if (place) this.play(place);
    else if (!this.over) this.complain("That is outside your domain. Tap the shaded part.");
  }

  play(move) {
    if (this.over) return;
    this.complain("");
    this.kept.moves.push(move);
    this.keep();
    this.draw();
    this.send();
  }

  async exchange() {
    if (match !== this) return;
    // Until the first answer, the rounds played so far are still to be fetched.
    const moves = this.seal ? this.kept.moves.slice(0, this.terms.batch) : [];
    const answer = await fetchJson("challenge", { ...this.kept, moves });
    if (match !== this) return;
    if (!answer.ticket) return this.abandon(answer.refusal);
    this.kept.ticket = answer.ticket;
    this.kept.moves.splice(0, answer.debrief ? Infinity : moves.length);
    this.keep();
    this.report(answer, moves.length > 0);
    return this.kept.moves.length ? 0 : answer.solving && POLL_MS;
  }

  // If even a match with no moves is refused, another would be too.
  abandon(reason) {
    if (!this.kept.ticket && !this.kept.moves.length) {
      this.over = true;
      return write(byId("match-status"), `Failed: ${reason}`);
    }
    match = new Match(this.terms);
    match.complain(`${reason} This is a new match.`);
  }

  report(answer, moved) {
    const news = answer.rounds.filter(({ number }) => number > this.rounds.length);
    for (const round of news) {
      this.rounds.push(round);
      const row = byId("record").insertRow(0);
      row.append(...cells("td", [round.number, ...round.actions, round.payoff]));
    }
    // Only a seal that this page showed before the move proves anything.
    if (news.length) this.opened = this.seal ? [this.seal, news[0].envelope] : [];
    this.seal = answer.seal;
    this.over = Boolean(answer.debrief);
    if (answer.refusal && !this.over) this.complain(answer.refusal);
    for (const [name, texts] of Object.entries(answer.scoreboard)) {
      byId(`tile-${name}`)
        .querySelectorAll("dd")
        .forEach((dd, i) => write(dd, texts[i]));
    }
    const figures = Object.values(answer.scoreboard).map(([figure]) => figure);
    byId("tiles").dataset.long = figures.join("").length > 30;
    for (const [id, text] of Object.entries(answer.debrief ?? {})) write(byId(id), text);
    byId("debrief").hidden = !this.over;
    this.draw(moved && news.length > 0);
    // The move shows first, and plots wait for a pause in the tapping.
    clearTimeout(this.plotting);
    this.plotting = setTimeout(() => match === this && this.plot(answer), this.over ? 0 : 120);
    if (this.over && moved) setTimeout(() => match === this && this.reveal(), 900);
  }

  plot({ charts, pictures }) {
    ChartGrid.in("debrief-board").show(pictures);
    ChartGrid.in("match-board").show(charts);
  }

  reveal() {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    byId("verdict").focus({ preventScroll: true });
    byId("debrief").scrollIntoView({ block: "nearest", behavior: calm ? "auto" : "smooth" });
  }

  draw(arriving = false) {
    const { rounds, pads } = this.terms;
    const [played, last] = [this.rounds.length, this.rounds.at(-1)];
    for (const pad of this.pads) pad.show(this.rounds, this.kept.moves, arriving);
    byId("arena").dataset.over = Boolean(this.over);
    byId("match-progress").value = played;
    let status = this.seal ? `Running: round ${played + 1} of ${rounds}` : "Queued";
    if (state.offline) status = "Paused: waiting for the server";
    write(byId("match-status"), this.over ? "Finished" : status);
    const sealed = `The learner has already sealed move ${played + 1}`;
    const words = this.over ? "Every seal has been opened" : this.seal ? sealed : "The learner is choosing";
    byId("seal").replaceChildren(words, el("code", {}, this.seal?.slice(0, 8) ?? ""));
    const notes = [`Seal of move ${played + 1}`, "An earlier seal", "The note that it hid"];
    const proof = [this.seal, ...this.opened].flatMap((text, index) =>
      text ? [el("p", { class: "label" }, notes[index]), el("code", {}, text)] : [],
    );
    byId("proof").replaceChildren(...proof);
    if (this.told === played) return;
    this.told = played;
    const figures = last ? [...last.actions, last.payoff] : ["–", "–", "–"];
    const styles = [`person ${pads[0].letter}`, `learner ${pads[1].letter}`, ""];
    byId("last-round").replaceChildren(
      ...["You", "Learner", "Payoff u"].map((label, index) => {
        const item = el("p");
        item.append(el("span", { class: styles[index] }, label), " ", ...cells("b", [figures[index]]));
        return item;
      }),
    );
  }
}

// Storage is outside input too. The server judges the contents, and this only the shape.
const recalled = (link) => {
  const kept = recall("sessionStorage", `match.${link}`);
  const whole = kept?.link === link && /^[0-9a-f]{32}$/.test(kept.name) && Array.isArray(kept.moves);
  return whole ? kept : null;
};

function begin(terms, kept) {
  typeset("match-formula", terms.mathml);
  write(byId("match-story"), terms.story);
  ChartGrid.in("match-payoff").show(terms.charts);
  setStore("match-terms", terms.link);
  match = new Match(terms, kept);
}

async function newMatch() {
  const terms = await ask("terms", { ...state.draft, shown: match?.terms.link });
  hold(terms.link, { push: true });
  update({ draft: { ...state.draft, game: terms.choice, link: "" }, problem: null });
  begin(terms, null);
}

onOpen("Challenge", ({ terms }) => begin(terms, recalled(terms.link)));
onLeave(() => (match = null));
watch(
  () => state.offline,
  () => match?.draw(),
);

listen("change", "#match-game, #side", ({ id, value }) => {
  // A pasted link counts unless a listed game has just been picked.
  if (id === "match-game" && value !== "linked") edit({ link: "" });
  return newMatch();
});

actions({
  newMatch,
  typedMove: () => match?.play(byId("move").value),
  playAgain() {
    if (!match) return;
    match = new Match(match.terms);
    match.pads[0].element.focus({ preventScroll: true });
    scrollTo(0, 0);
  },
});
