// A student's screen (components/classroom/phone.py).
//
// The latest move waits, through a reload or a lost network, until the server has answered it.
// Only the server's answer says that a move is stored.
import { Arena, serialAfter } from "../playing/arena.js";
import { go } from "../shell/address.js";
import { all, byId, write } from "../shell/dom.js";
import { poll } from "../shell/poll.js";
import { report } from "../shell/problems.js";
import { ask, setStore } from "../shell/server.js";
import { onOpen, state } from "../shell/state.js";
import { recall, remember, token } from "../shell/storage.js";

onOpen("Class", (page) => {
  if (page.role !== "student") return;
  const { code } = page;
  let known = page.news;
  let waiting = recall("sessionStorage", `move.${code}`);

  // A whole room would ask for its tables at once, so only those that are open do.
  const showRecord = () => all(".record [open]").length && setStore("student-shown", { code, press: token() });
  for (const details of all(".record details")) details.ontoggle = showRecord;

  function show(news) {
    if (news?.seen !== undefined) showRecord();
    remember("sessionStorage", `move.${code}`, waiting);
    arena.show(waiting ? [waiting.move] : [], news);
    write(byId("receipt"), waiting ? "Sending your move…" : known.receipt);
    byId("receipt").parentNode.dataset.stored = !waiting && Boolean(known.stored);
  }

  const arena = new Arena(page, (move) => {
    waiting = { round: known.round, serial: serialAfter(Math.max(known.serial, waiting?.serial ?? 0)), move };
    show();
    exchange();
  });

  const exchange = poll(async () => {
    const sent = waiting;
    const news = await ask("student", { code, seen: known.seen, sent }).catch(({ problem }) => report(problem));
    if (news?.gone) return go(location.pathname + location.search, { push: false });
    if (news?.seen !== undefined) known = news;
    if (waiting === sent) waiting = null;
    if (sent || news?.seen !== undefined) show(news);
    write(byId("seconds"), news?.seconds ?? "");
    return news?.rest ?? 1000;
  });

  show(known);
  exchange();
  // A locked phone's timers stop.
  document.onvisibilitychange = () => page === state.page && exchange();
});
