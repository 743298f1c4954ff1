// A match against the learner (components/challenge/routes.py).
//
// Moves wait in a queue, and one request is under way at a time. The ticket and the queue change
// together, and only on an answer, so a lost answer or a reload neither drops nor doubles a move.
{
  const part = (id) => document.getElementById(id);
  const RETRY_MS = 1000;
  const POLL_MS = 1500;
  let match = null;

  const cells = (tag, texts) => texts.map((text) => Lab.element(tag, "", text));

  class Match {
    constructor(terms, kept) {
      this.terms = terms;
      this.kept = kept ?? { link: terms.link, name: Lab.token(), ticket: "", moves: [] };
      this.rounds = [];
      const views = terms.shared ? [[0, 1]] : [[0], [1]];
      this.pads = views.map((shown) => new Lab.Pad(terms.pads, shown, (tap) => this.tap(tap)));
      this.lay();
      this.keep();
      this.send([]);
    }

    lay() {
      const { title, player, pads, rounds, choice } = this.terms;
      Lab.write(part("match-title"), title);
      Lab.write(part("aim"), `Pick ${pads[0].letter} to make u ${player ? "low" : "high"}`);
      part("match-game-select").value = choice;
      part("match-progress").max = rounds;
      part("pads").replaceChildren(...this.pads.map(({ element }) => element));
      for (const id of ["record", "proof"]) part(id).replaceChildren();
      // Dash's own input reports late, and a quick Enter would play the previous text.
      const box = part("move") ?? part("move-box").appendChild(Lab.element("input"));
      Object.assign(box, { id: "move", type: "text", value: "", autocomplete: "off", maxLength: 200 });
      box.placeholder = `or type ${pads[0].names.join(", ")}`;
      box.onkeydown = ({ key, repeat }) => key === "Enter" && !repeat && this.play(box.value);
      part("debrief").hidden = true;
      this.complain("");
      this.draw();
    }

    keep() {
      Lab.remember("sessionStorage", `match.${this.terms.link}`, this.kept);
    }

    complain(text) {
      Lab.write(part("move-message"), text);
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
      if (!this.busy) this.send();
    }

    async send(moves = this.kept.moves.slice(0, this.terms.batch)) {
      clearTimeout(this.timer);
      this.busy = true;
      const answer = await Lab.request("api/challenge", { ...this.kept, moves })
        .then((response) => response.json())
        .catch(() => null);
      if (match !== this) return;
      this.offline = !answer;
      if (!answer) {
        this.timer = setTimeout(() => this.send(moves), RETRY_MS);
        return this.draw();
      }
      if (!answer.ticket) return this.abandon(answer.refusal);
      this.busy = false;
      this.kept.ticket = answer.ticket;
      this.kept.moves.splice(0, answer.debrief ? Infinity : moves.length);
      this.keep();
      this.report(answer, moves.length > 0);
      if (this.kept.moves.length) this.send();
      else if (answer.solving) this.timer = setTimeout(() => this.send(), POLL_MS);
    }

    // If even a match with no moves is refused, another would be too.
    abandon(reason) {
      if (!this.kept.ticket && !this.kept.moves.length) {
        this.over = true;
        return Lab.write(part("match-status"), `Failed: ${reason}`);
      }
      match = new Match(this.terms);
      match.complain(`${reason} This is a new match.`);
    }

    report(answer, moved) {
      const news = answer.rounds.filter(({ number }) => number > this.rounds.length);
      for (const round of news) {
        this.rounds.push(round);
        const row = part("record").insertRow(0);
        row.append(...cells("td", [round.number, ...round.actions, round.payoff]));
      }
      // Only a seal that this page showed before the move proves anything.
      if (news.length) this.opened = this.seal && [this.seal, news[0].envelope];
      this.seal = answer.seal;
      this.over = Boolean(answer.debrief);
      if (answer.refusal && !this.over) this.complain(answer.refusal);
      for (const [name, texts] of Object.entries(answer.scoreboard)) {
        part(`tile-${name}`).querySelectorAll("dd").forEach((dd, i) => Lab.write(dd, texts[i]));
      }
      const figures = Object.values(answer.scoreboard).map(([figure]) => figure);
      part("tiles").dataset.long = figures.join("").length > 30;
      for (const [id, text] of Object.entries(answer.debrief ?? {})) Lab.write(part(id), text);
      part("debrief").hidden = !this.over;
      this.draw(moved && news.length > 0);
      // The move shows first, and plots wait for a pause in the tapping.
      clearTimeout(this.plotting);
      this.plotting = setTimeout(() => match === this && this.plot(answer), this.over ? 0 : 120);
      if (this.over && moved) setTimeout(() => match === this && this.reveal(), 900);
    }

    plot({ charts, pictures }) {
      Lab.Board.in(part("debrief-board")).show(pictures);
      Lab.Board.in(part("match-board")).show(charts);
    }

    reveal() {
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      part("verdict").focus({ preventScroll: true });
      part("debrief").scrollIntoView({ block: "nearest", behavior: calm ? "auto" : "smooth" });
    }

    draw(arriving = false) {
      const { rounds, pads } = this.terms;
      const [played, last] = [this.rounds.length, this.rounds.at(-1)];
      for (const pad of this.pads) pad.show(this.rounds, this.kept.moves, arriving);
      part("arena").dataset.over = Boolean(this.over);
      part("match-progress").value = played;
      let status = this.seal ? `Running: round ${played + 1} of ${rounds}` : "Queued";
      if (this.offline) status = "Paused: waiting for the server";
      Lab.write(part("match-status"), this.over ? "Finished" : status);
      const sealed = `The learner has already sealed move ${played + 1}`;
      const words = this.over ? "Every seal has been opened" : this.seal ? sealed : "The learner is choosing";
      part("seal").replaceChildren(words, Lab.element("code", "", this.seal?.slice(0, 8) ?? ""));
      const notes = [`Seal of move ${played + 1}`, "An earlier seal", "The note that it hid"];
      const proof = [this.seal, ...(this.opened ?? [])].flatMap((text, index) =>
        text ? [Lab.element("p", "label", notes[index]), Lab.element("code", "", text)] : [],
      );
      part("proof").replaceChildren(...proof);
      if (this.told === played) return;
      this.told = played;
      const figures = last ? [...last.actions, last.payoff] : ["–", "–", "–"];
      const styles = [`person ${pads[0].letter}`, `learner ${pads[1].letter}`, ""];
      part("last-round").replaceChildren(
        ...["You", "Learner", "Payoff u"].map((label, index) => {
          const item = Lab.element("p");
          item.append(Lab.element("span", styles[index], label), " ", ...cells("b", [figures[index]]));
          return item;
        }),
      );
    }
  }

  // Storage is outside input too. The server judges the contents, and this only the shape.
  const recalled = (link) => {
    const kept = Lab.recall("sessionStorage", `match.${link}`);
    const whole = kept?.link === link && /^[0-9a-f]{32}$/.test(kept.name) && Array.isArray(kept.moves);
    return whole ? kept : null;
  };

  dash_clientside.challenge = {
    open(terms) {
      if (terms.fresh) Lab.address.hold(terms.link, { push: true });
      Lab.whenShown("arena", () => {
        match = new Match(terms, terms.fresh ? null : recalled(terms.link));
      });
    },
  };

  Object.assign(Lab.actions, {
    typedMove: () => match?.play(part("move").value),
    playAgain() {
      match = new Match(match.terms);
      match.pads[0].element.focus({ preventScroll: true });
      scrollTo(0, 0);
    },
  });
  Lab.on("leave", () => (match = null));
}
