// Saving a run under a name, from the Runs page or from the stage of a playback page.
import { actions, all } from "../shell/dom.js";
import { fetchJson, fetchRoute } from "../shell/server.js";
import { state, update, watch } from "../shell/state.js";
import { sheets } from "./sheets.js";

export const saveRun = (key, { name, saved }, done) =>
  sheets.ask({
    title: saved ? "Rename this run" : "Save this run",
    words: saved
      ? "It is saved on this browser's Runs page."
      : "A saved run is computed to its end, and stays on this browser's Runs page until you delete it.",
    label: "Name",
    value: name,
    verb: saved ? "Rename" : "Save",
    async accept(typed) {
      await fetchRoute("runs/save", { key, name: typed });
      await done(typed);
    },
  });

const mark = (saved) => {
  const [button] = all("[data-action=saveRun]");
  if (!button) return;
  button.dataset.icon = saved ? "saved" : "save";
  button.firstChild.textContent = saved ? "Saved" : "Save";
};

watch(
  () => state.run,
  (run) => mark(run.saved),
);

actions({
  async saveRun() {
    if (!state.run) return;
    const { key, title } = state.run;
    // If the server cannot say, the attempt to save will tell why.
    const about = await fetchJson(`exports/${key}`).catch(() => ({ name: title }));
    if (document.querySelector("dialog.sheet")) return;
    saveRun(
      key,
      about,
      (name) => state.run?.key === key && update({ run: { ...state.run, name, saved: true, asked: undefined } }),
    );
  },
});
