// The boxes of components/compare/learner_picker.py, and the choice of scenario.
import { actions, all, listen } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { state, watch } from "../shell/state.js";

const boxes = () => all("[data-action=tick]");

actions({
  tick(box) {
    const ticked = boxes().filter((each) => (each.ariaChecked === "true") !== (each === box));
    edit({ learners: ticked.map(({ dataset }) => dataset.learner) });
  },
});

watch(
  () => state.draft.learners,
  (names) => boxes().forEach((box) => (box.ariaChecked = names.includes(box.dataset.learner))),
);

// Each scenario opens with the learners that it was made for.
listen("input", "#scenario", ({ value }) => edit(state.page?.scenarios[value] ?? {}));
