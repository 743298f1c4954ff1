// Saving a run under a name (components/exports/saving.py), and keeping every tab true to the list.
import { openDialog } from "../shell/dialogs.js";
import { actions, all, byId, listen, write } from "../shell/dom.js";
import { ask } from "../shell/server.js";
import { state, update, watch } from "../shell/state.js";
import { remember, token } from "../shell/storage.js";

const LIST = "list-changed";
let key = "";

/** Tells this tab, and through the storage all others, that the list of runs has changed. */
export function listChanged() {
  remember("localStorage", LIST, token());
  dispatchEvent(new StorageEvent("storage", { key: LIST }));
}

/** @param {() => unknown} react */
export function onListChange(react) {
  addEventListener("storage", (event) => event.key?.endsWith(LIST) && react());
  // A tab that was asleep has heard nothing.
  document.addEventListener("visibilitychange", () => document.hidden || react());
}

onListChange(async () => {
  const asked = state.run?.key;
  const name = asked && (await ask("saved-name", { key: asked }));
  if (!state.run || state.run.key !== asked || (state.run.name ?? null) === name) return;
  update({ run: { ...state.run, name, saved: Boolean(name), asked: undefined } });
});

watch(
  () => state.run,
  ({ saved }) => {
    for (const button of all("#stage [data-action=saveRun]")) {
      button.dataset.icon = saved ? "saved" : "save";
      write(button.firstChild, saved ? "Saved" : "Save");
    }
  },
);

actions({
  saveRun({ dataset }) {
    const run = dataset.key ? dataset : state.run;
    if (!run) return;
    key = run.key;
    write(byId("save-dialog-title"), run.name ? "Rename this run" : "Save this run");
    openDialog("save-dialog");
    Object.assign(byId("saved-name"), { value: run.name || run.title }).focus();
    byId("saved-name").select();
  },
});

listen("submit", "#save-dialog form", async (_, event) => {
  event.preventDefault();
  await ask("save-run", { key, name: byId("saved-name").value });
  byId("save-dialog").close();
  listChanged();
});
