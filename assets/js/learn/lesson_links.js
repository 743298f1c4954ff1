// A lesson's link names it, and its cue then stands above that run (components/learn/page.py).
import { all, byId } from "../shell/dom.js";
import { setStore } from "../shell/server.js";
import { onLeave, onOpen, state, watch } from "../shell/state.js";

/** @type {string | null} */
let lesson = null;
onLeave(() => (lesson = new URLSearchParams(location.search).get("lesson")));

watch(
  () => state.player,
  () => {
    byId("cue").hidden = !lesson;
    if (lesson) setStore("lesson", lesson);
    lesson = null;
    for (const link of all(".chips a")) link.ariaCurrent = link.search === `?${state.run?.link}`;
  },
);

// The page comes after its address, too late for the browser to go to /learn#lesson-3 itself.
onOpen("Learn", () => location.hash && byId(location.hash.slice(1))?.scrollIntoView());
