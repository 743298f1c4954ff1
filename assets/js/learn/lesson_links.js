// A lesson's link says what to look for in its run (components/controls/run_links.py).
import { all, byId, el } from "../shell/dom.js";
import { onOpen, state, watch } from "../shell/state.js";

/** @type {{ cue: string, search: string, back: string } | null} */
let lesson = null;
/** @type {State["player"]} */
let cued = null;

// Before the shell follows the link.
const note = ({ target }) => {
  const link = target.closest(".lesson a[data-cue]");
  if (!link) return;
  const back = `${location.pathname}#${link.closest(".lesson").querySelector("h2").id}`;
  lesson = { cue: link.dataset.cue, search: link.search, back };
};
document.addEventListener("click", note, { capture: true });

watch(
  () => state.run,
  (run) => {
    const holdsRun = ({ search }) => search === `?${run.link}`;
    for (const link of all(".chips a")) link.ariaCurrent = holdsRun(link);
    // Playing the same run again keeps its cue.
    if (state.player === cued) return;
    byId("cue")?.remove();
    if (lesson && holdsRun(lesson)) {
      const back = el("a", { href: lesson.back, "data-page": "" }, "Back to the lessons");
      byId("transport").before(el("p", { id: "cue", class: "cue" }, `${lesson.cue} `, back));
    }
    [lesson, cued] = [null, state.player];
  },
);

// The page comes after its address, too late for the browser to go to /learn#lesson-3 itself.
onOpen("Learn", () => location.hash && byId(location.hash.slice(1))?.scrollIntoView());
