// A match against the learner (components/challenge/turns.py).
//
// Moves wait in a queue that outlasts a reload, and leave it only on an answer. Each has a serial
// number, so the server plays none twice.
import { Arena, serialAfter } from "../playing/arena.js";
import { addressOf, go, hold } from "../shell/address.js";
import { actions, byId, listen } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { poll } from "../shell/poll.js";
import { report } from "../shell/problems.js";
import { ask, setStore } from "../shell/server.js";
import { onOpen, state } from "../shell/state.js";
import { recall, remember, token } from "../shell/storage.js";

const tab = recall("sessionStorage", "tab") ?? token();
/** The id of the control that chose the match which is on its way. */
let chooser = "";

onOpen("Challenge", (page) => {
  const { link, batch } = page;
  const recalled = recall("sessionStorage", `match.${link}`);
  // Storage is outside input too. The server judges the contents, and this only the shape.
  let { code, moves } = recalled?.moves?.every?.(Array.isArray) ? { code: "", ...recalled } : { code: "", moves: [] };
  let serial = 0;

  const show = (news) => {
    remember("sessionStorage", `match.${link}`, { code, moves });
    arena.show(
      moves.map(([, move]) => move),
      news,
    );
  };
  const arena = new Arena(page, (move) => {
    moves.push([serialAfter(Math.max(serial, moves.at(-1)?.[0] ?? 0)), move]);
    show();
    exchange();
  });
  // The move shows first, and tables and plots wait for a pause in the tapping.
  const showResults = poll(async () => setStore("match-shown", { claim: { code, tab }, press: token() }));

  const exchange = poll(async () => {
    const sent = moves.slice(0, batch);
    const answer = await ask("turn", { code, tab, link: code ? "" : link, moves: sent }).finally(() =>
      moves.splice(0, sent.length),
    );
    if (answer.forgotten) {
      [code, moves] = ["", []];
      report({ field: "move", message: answer.forgotten });
      return 0;
    }
    const over = answer.progress === 1;
    ({ code, serial } = answer);
    if (over) moves = [];
    show(answer);
    showResults(over || !sent.length ? 0 : 150);
    if (answer.refusal && !over) report({ field: "move", message: answer.refusal });
    if (over && sent.length) setTimeout(() => page === state.page && reveal(), 900);
    return moves.length ? 0 : answer.solving && 1000;
  });

  remember("sessionStorage", "tab", tab);
  if (page.resumed) hold(link, { push: false });
  (byId(chooser) ?? (chooser && byId("pads").querySelector("[tabindex], button")))?.focus?.({ preventScroll: true });
  chooser = "";
  exchange();
});

function reveal() {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  byId("verdict").focus({ preventScroll: true });
  byId("debrief").scrollIntoView({ block: "nearest", behavior: calm ? "auto" : "smooth" });
}

/** With an `opening` the match is a new one. Without, one that was left on those terms goes on. */
async function choose(draft, opening, control) {
  const { link, code } = await ask("match", { choice: { ...draft, move: undefined }, opening, tab }).catch(
    (refusal) => {
      // The lists name the match on screen, which has not changed.
      const { game, side, learner } = state.page?.draft ?? {};
      edit({ side, learner, game: draft.game === "linked" ? draft.game : game });
      throw refusal;
    },
  );
  const kept = recall("sessionStorage", `match.${link}`);
  if (kept?.code !== code) remember("sessionStorage", `match.${link}`, { code, moves: [] });
  chooser = control;
  go(addressOf(link), { push: link !== state.page?.link });
  scrollTo(0, 0);
}

listen("change", ".challenge .setup select", ({ id }) => choose(state.draft, "", id));

actions({
  newMatch: () => choose(state.draft, token(), "the domain"),
  playAgain: () => choose(state.page?.draft, token(), "the domain"),
});
