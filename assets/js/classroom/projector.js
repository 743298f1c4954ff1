// The lecturer's screen. Dash draws it (components/classroom/projector.py); this asks, and steps.
import { writeAll } from "../playing/arena.js";
import { go } from "../shell/address.js";
import { actions, byId, listen } from "../shell/dom.js";
import { download } from "../shell/files.js";
import { poll } from "../shell/poll.js";
import { ask, fetchRoute } from "../shell/server.js";
import { onOpen, state, update } from "../shell/state.js";

let known = { seen: "", played: 0 };
/** @type {number | null} the round on screen, unless that is the latest */
let round = null;

const refresh = poll(async () => {
  const screen = { round, width: innerWidth, roster: byId("students").open };
  const news = await ask("projector", { code: state.page?.code, seen: known.seen, ...screen });
  if (news.gone) return go(location.pathname, { push: false });
  if (news.played !== known.played) round = null;
  known = news;
  writeAll(news.texts);
  byId("arrivals").value = news.share;
  return 400;
});

onOpen("Class", ({ role }) => {
  [known, round] = [{ seen: "", played: 0 }, null];
  if (role === "lecturer") refresh();
});

function step(way) {
  const wanted = Math.max((round ?? known.played) + way, 1);
  round = wanted < known.played ? wanted : null;
  refresh();
}

actions({ stepRound: ({ dataset }) => step(Number(dataset.way)) });

listen("click", "[data-command]", async ({ dataset: { command, value } }, { detail }) => {
  // The second click of a double click would meet the next round's button.
  if (detail > 1) return;
  update({ problem: null });
  await ask("class-command", { code: state.page?.code, command, value: Number(value) });
  refresh();
});

listen("click", ".projector a[download]", async (link, event) => {
  event.preventDefault();
  download(link.download, await (await fetchRoute(link.dataset.route)).blob());
});

listen("keydown", "body", (_, { key }) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (way && state.page?.role === "lecturer" && !document.querySelector("dialog[open]")) step(way);
});
