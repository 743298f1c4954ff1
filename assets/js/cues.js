// A link can say how to show its run, and what to look for (components/controls/run_links.py).
{
  let [asked, clicked] = [null, null];
  // The player soon rewrites the address, so its fragment is read on arrival.
  const readFragment = () => {
    const [, view, speed] = location.hash.match(/^#([a-z]+),([\d.]+)$/) ?? [];
    asked = view && { view, speed };
  };
  readFragment();
  Lab.on("leave", readFragment);

  const note = ({ target }) => {
    const link = target.closest(".lesson a[data-cue]");
    if (!link) return;
    const back = `${location.pathname}#${link.closest(".lesson").querySelector("h2").id}`;
    clicked = { cue: link.dataset.cue, search: link.search, back };
  };
  // Before the shell follows the link.
  document.addEventListener("click", note, { capture: true });

  const cue = ({ cue: text, back }) => {
    const link = Lab.make("a", { href: back }, "Back to the lessons");
    link.dataset.page = "";
    return Lab.make("p", { id: "cue", className: "cue" }, `${text} `, link);
  };

  Lab.on("run", (run) => {
    const holdsRun = ({ search }) => search === `?${run.link}`;
    for (const link of document.querySelectorAll(".chips a")) link.ariaCurrent = holdsRun(link);
    // Playing the same run again keeps its cue.
    if (!run.arrival && Lab.player.cued) return;
    document.getElementById("cue")?.remove();
    const [showing, lesson] = [asked, clicked];
    asked = clicked = null;
    const speeds = [...document.getElementById("speed").options].map(({ value }) => value);
    if (!showing || !run.views.includes(showing.view) || !speeds.includes(showing.speed)) return;
    Lab.player.cued = true;
    Lab.player.move({ view: showing.view, speed: Number(showing.speed) });
    if (lesson && holdsRun(lesson)) document.getElementById("transport").before(cue(lesson));
  });

  // The page comes after its address, too late for the browser to go to /learn#lesson-3 itself.
  const findLesson = () => {
    if (!/\/learn\/?#lesson-\d$/.test(location.href)) return;
    const id = location.hash.slice(1);
    Lab.whenShown("lesson-1", () => document.getElementById(id)?.scrollIntoView());
  };
  Lab.on("leave", findLesson);
  addEventListener("DOMContentLoaded", findLesson);
}
