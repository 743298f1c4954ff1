// On a phone the settings lie far below the charts. This keeps a change and its effect in one view.
import { actions, all, byId, listen } from "../shell/dom.js";
import { onLeave, state, watch } from "../shell/state.js";

const narrow = matchMedia("(max-width: 900px)");
/** @type {Element | null} the control that was last changed */
let changed = null;

/** The settings become a sheet over the lower half of the screen, with the charts above it. */
function dock(docked) {
  document.documentElement.toggleAttribute("data-docked", docked);
  if (docked) byId("run-title").scrollIntoView();
}

function reveal() {
  const { top, bottom } = byId("run-board").getBoundingClientRect();
  const watching = top < 0.4 * innerHeight && bottom > 0.6 * innerHeight;
  // The formula's preview stood between it and the charts.
  all(".setup")[0].classList.remove("editing");
  if (watching) return;
  if (changed?.closest(".settings")) {
    dock(true);
    changed.scrollIntoView({ block: "nearest" });
  } else {
    dock(false);
    scrollTo(0, 0);
    all("#run-board .plot")[0]?.scrollIntoView({ block: "nearest" });
  }
}

watch(
  () => state.run,
  (run) => {
    if (narrow.matches && run.asked === "run") reveal();
    changed = null;
  },
);
listen("input", ".setup *", (control) => (changed = control));
listen("click", ".setup [role=checkbox]", (control) => (changed = control));
actions({ dock: () => dock(!("docked" in document.documentElement.dataset)) });
onLeave(() => dock(false));
