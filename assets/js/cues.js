// A link can say how to show its run, and what to look for (components/controls/run_links.py).
{
  let asked = null;
  const note = ({ target }) => {
    const link = target.closest("a[data-opens]");
    if (!link) return;
    const lesson = link.closest(".lesson")?.querySelector("h2").id;
    asked = { ...link.dataset, search: link.search, back: `${location.pathname}#${lesson}` };
  };
  // Before the shell follows the link.
  document.addEventListener("click", note, { capture: true });

  const cue = ({ cue: text, back }) => {
    const link = Object.assign(Lab.element("a", "", "Back to the lessons"), { href: back });
    link.dataset.page = "";
    const line = Object.assign(Lab.element("p", "cue", `${text} `), { id: "cue" });
    line.append(link);
    return line;
  };

  Lab.on("run", (run) => {
    const holdsRun = ({ search }) => search === `?${run.link}`;
    for (const link of document.querySelectorAll(".chips a")) link.ariaCurrent = holdsRun(link);
    // Playing the same run again keeps its cue.
    if (!run.arrival && Lab.player.cued) return;
    document.getElementById("cue")?.remove();
    const showing = asked;
    asked = null;
    if (!showing || !holdsRun(showing)) return;
    Lab.player.cued = true;
    Lab.player.move({ view: showing.opens, speed: Number(showing.speed) });
    if (showing.cue) document.getElementById("transport").before(cue(showing));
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
