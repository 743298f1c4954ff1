// Switching between light and dark.
import { actions } from "./dom.js";
import { applyLook, darkSystem } from "./look.js";
import { state, update } from "./state.js";
import { remember } from "./storage.js";

darkSystem.addEventListener("change", () => update({ look: applyLook() }));

actions({
  theme() {
    update({ look: applyLook(state.look.theme === "dark" ? "light" : "dark") });
    remember("localStorage", "theme", state.look.theme);
  },
});
