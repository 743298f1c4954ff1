// Lays the reference solver's answer over the charts (components/play/reference.py).
{
  const part = (id) => document.getElementById(id);
  let wanted = Lab.recall("sessionStorage", "reference") === true;
  let job = null; // for the run on screen

  const ask = async (path, body) => {
    const reply = await Lab.request(path, body);
    if (reply.status === 500) return { error: "The server could not draw it. Its log says why." };
    return reply.json();
  };

  const follow = async (mine) => {
    for (let rest = 100; job === mine; rest = Math.min(1000, rest * 1.4)) {
      try {
        if (!mine.key) Object.assign(mine, await ask("api/reference", { link: mine.link }));
        const address = `api/reference/${mine.key}?viewer=${Lab.Reel.viewer}`;
        if (mine.key) Object.assign(mine, await ask(address));
      } catch {
        // The server is out of reach, which the status line already says.
      }
      render();
      if (mine.finished || mine.error) return;
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    // Letting go is left until here, since a poll still in flight would start the job again.
    if (!mine.key || mine.key === job?.key) return;
    Lab.request(`api/release/${mine.key}`, { viewer: Lab.Reel.viewer }).catch(() => {});
  };

  const describe = ({ error, finished, converged }) => {
    if (error) return "Failed";
    return !finished ? "Solving…" : converged ? "Converged" : "Not converged";
  };

  const render = () => {
    if (!part("reference")) return;
    part("reference").ariaChecked = wanted;
    Lab.write(part("reference-state"), job ? describe(job) : "");
    if (job?.error) job.overlays ??= { bracket: { notes: [`No reference solution: ${job.error}`] } };
    // Until a run's first frame arrives, the charts are still those of the run before.
    Lab.player?.board.cover(Lab.player.shown ? job?.overlays : undefined);
  };

  const update = () => {
    const link = wanted && part("reference") && Lab.player?.run.link;
    if (link !== job?.link) {
      job = link ? { link } : null;
      if (job) follow(job);
    }
    render();
  };

  Lab.actions.reference = () => {
    wanted = !wanted;
    Lab.remember("sessionStorage", "reference", wanted);
    update();
  };
  Lab.on("playback", update);
  Lab.on("leave", () => (job = null));
}
