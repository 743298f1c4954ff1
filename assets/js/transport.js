// The playback controls (components/playback/stage.py) and their keys.
{
  const part = (id) => document.getElementById(id);
  // Between a press of Run and the server's answer, the last run's ending is old news.
  let awaiting = null;

  const describe = (player) => {
    const { job, offline } = player.reel;
    const round = Lab.count(player.run.rounds[player.index]);
    if (awaiting) return "Queued";
    if (player.state === "Failed") return `Failed: ${job.error}`;
    if (player.state === "Finished") return "Finished";
    if (player.state === "Stopped") return `Stopped at round ${round}`;
    if (offline && !player.arrived) return `${player.state}: waiting for the server`;
    if (player.state === "Queued") return "Queued";
    const behind = !player.arrived && player.reel.rest > 200;
    const wanted = Lab.count(player.run.rounds[player.wanted]);
    if (behind) return `${player.state}: computing round ${wanted}`;
    return player.state === "Paused" ? `Paused at round ${round}` : "Running";
  };

  // Dash's own slider would pass every move through React, and report it late.
  const slider = () => {
    if (!part("round")) {
      const input = Object.assign(Lab.element("input"), { type: "range", id: "round", min: 0 });
      input.oninput = () => Lab.player.seek(input.valueAsNumber);
      part("scrubber").append(input);
    }
    return part("round");
  };

  const render = (player) => {
    if (!player || !part("transport")) return;
    const { run, state, last } = player;
    const place = player.mode === "paused" ? player.wanted : player.index;
    const input = Object.assign(slider(), { max: last, value: place });
    input.ariaValueText = `Round ${Lab.count(run.rounds[place])} of ${Lab.count(run.rounds[last])}`;
    input.style.setProperty("--played", last ? place / last : 1);
    part("progress").value = player.reel.job.frames / (last + 1);
    part("transport").dataset.state = awaiting ? "Queued" : state;
    part("pause").ariaPressed = state === "Paused";
    part("speed").value = player.speed;
    Lab.write(part("round-now"), Lab.count(run.rounds[player.index]));
    Lab.write(part("round-last"), `of ${Lab.count(run.rounds[last])}`);
    Lab.write(part("status"), describe(player));
    Lab.write(part("run-title"), run.title);
    for (const tab of document.querySelectorAll("[data-action=view]")) {
      tab.ariaPressed = tab.dataset.view === player.view;
    }
  };

  const answered = () => {
    clearTimeout(awaiting);
    awaiting = null;
    render(Lab.player);
  };
  Lab.on("playback", render);
  for (const name of ["run", "refused", "leave"]) Lab.on(name, answered);
  Lab.on("asking", () => {
    if (!["Finished", "Stopped", "Failed"].includes(Lab.player?.state)) return;
    clearTimeout(awaiting);
    awaiting = setTimeout(answered, 10000);
    render(Lab.player);
  });

  const underway = () => ["Queued", "Running", "Paused"].includes(Lab.player?.state);
  Object.assign(Lab.actions, {
    run: () => Lab.emit("asking"),
    longer: () => Lab.emit("asking"),
    pause: () => underway() && Lab.player.toggle(),
    step: () => Lab.player?.step(1),
    stop: () => underway() && Lab.player.stop(),
    view: (tab) => Lab.player?.switchView(tab.dataset.view),
  });

  document.addEventListener("change", ({ target }) => {
    if (target.id === "speed") Lab.player?.move({ speed: Number(target.value) });
  });

  // PageUp and PageDown are what a presenter's clicker sends.
  const steps = { ArrowLeft: -1, ArrowRight: 1 };
  const clicker = { PageUp: -1, PageDown: 1 };
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!Lab.player || event.altKey || event.ctrlKey || event.metaKey) return;
    const typing = "input:not(#round), textarea, select, dialog, [tabindex='0']";
    if (target.closest(typing)) return;
    const step = steps[key] ?? (document.documentElement.dataset.mode === "present" && clicker[key]);
    // Space presses a button that was reached by keyboard, but not one left focused by a click.
    const pressing = target.matches("button, summary, a") && target !== clicked;
    if (step) Lab.player.step(step);
    else if (key === " " && !pressing) event.repeat || Lab.player.toggle();
    else return;
    event.preventDefault();
  });

  let clicked = null;
  document.addEventListener("pointerdown", ({ target }) => (clicked = target.closest("button")));
  document.addEventListener("keyup", (event) => {
    if (event.key === "Tab") clicked = null;
    if (event.key === " " && event.target === clicked) event.preventDefault();
  });
}
