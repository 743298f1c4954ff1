// Opening and closing the dialogs of components/controls/dialogs.py.
import { actions, all, byId, listen } from "./dom.js";
import { receive, setStore } from "./server.js";
import { onLeave, state, update } from "./state.js";
import { token } from "./storage.js";

/**
 * @param {string} id
 * @param {object} about reaches Python in the store ID-opened
 */
export function openDialog(id, about = {}) {
  setStore(`${id}-opened`, { ...about, press: token() });
  if (!byId(id).open) byId(id).showModal();
}

actions({
  open: ({ dataset }) => openDialog(dataset.dialog, { ...dataset }),
  close: (button) => button.closest("dialog").close(),
});

receive("dialog", ({ id, open }) => (open ? openDialog(id) : byId(id).close()));
onLeave(() => all("dialog[open]").forEach((dialog) => dialog.close("cancel")));

// What a dialog complained of goes with it. The event does not bubble.
const closed = ({ target }) =>
  target.querySelector(".message:not(:empty)") && state.problem && update({ problem: null });
document.addEventListener("close", closed, { capture: true });

// A press on a dialog itself, and not on its content, is on the backdrop. It may be a slip, so it
// closes only a dialog in which nothing can be entered.
let pressed = null;
listen("pointerdown", "*", (target) => (pressed = target));
listen("click", "dialog", (dialog, { target }) => {
  const editable = dialog.matches(".editor") || dialog.querySelector("input, select, textarea:not([readonly])");
  if (target === dialog && pressed === dialog && !editable) dialog.close();
});
