// Saving a run under a name, from the Runs page or from the stage of a playback page.

Lab.saveRun = (key, { name, saved }, done) =>
  Lab.sheets.ask({
    title: saved ? "Rename this run" : "Save this run",
    words: saved
      ? "It is saved on this browser's Runs page."
      : "A saved run is computed to its end, and stays on this browser's Runs page until you delete it.",
    label: "Name",
    value: name,
    verb: saved ? "Rename" : "Save",
    async accept(typed) {
      await Lab.api.send("runs/save", { key, name: typed });
      await done(typed);
    },
  });

{
  const mark = (saved) => {
    const button = document.querySelector("[data-action=saveRun]");
    if (!button) return;
    button.dataset.icon = saved ? "saved" : "save";
    button.firstChild.textContent = saved ? "Saved" : "Save";
  };

  Lab.on("run", (run) => mark(run.saved));
  Lab.actions.saveRun = async () => {
    if (!Lab.player) return;
    const { key, title } = Lab.player.run;
    // If the server cannot say, the attempt to save will tell why.
    const about = await Lab.api.json(`exports/${key}`).catch(() => ({ name: title }));
    if (document.querySelector("dialog.sheet")) return;
    Lab.saveRun(key, about, () => mark(Lab.player?.run.key === key));
  };
}
