// Opening a class, and joining one (components/classroom/entrance.py).
import { go } from "../shell/address.js";
import { actions, all, listen } from "../shell/dom.js";
import { ask } from "../shell/server.js";
import { state } from "../shell/state.js";

actions({
  async openClass() {
    // One visit opens one class, however often the button is pressed.
    const choice = { ...state.draft, code: undefined, name: undefined };
    go(`${location.pathname}?code=${await ask("open-class", { choice, opening: state.visit.token })}`);
  },
  async joinClass() {
    const { code, name } = state.draft;
    const address = `?join=${await ask("join-class", { code, name })}`;
    go(location.pathname + address, { push: !state.page?.draft.code });
  },
});

listen("keydown", ".entrance input", (box, { key, isComposing }) => {
  if (key === "Enter" && !isComposing) all(".primary", box.closest("section"))[0].click();
});
