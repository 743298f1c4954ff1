// The boxes of components/compare/learner_picker.py, and the choice of scenario.
import { actions, all, listen } from "../shell/dom.js";
import { same } from "../shell/draft.js";
import { edit } from "../shell/form.js";
import { state, watch } from "../shell/state.js";

const boxes = () => all("[data-action=tick]");
const usualLearners = () => edit(state.page?.scenarios[state.draft.scenario] ?? {});

actions({
  usualLearners,
  tick(box) {
    const ticked = boxes().filter((each) => (each.ariaChecked === "true") !== (each === box));
    edit({ learners: ticked.map(({ dataset }) => dataset.learner) });
  },
});

watch(
  () => state.draft.learners,
  (names) => boxes().forEach((box) => (box.ariaChecked = names.includes(box.dataset.learner))),
);

// A scenario brings the learners that it was made for, unless the person has chosen their own.
listen("input", "#scenario", () => {
  const unchosen = ({ learners, rhos }) => same([learners, rhos], [state.draft.learners, state.draft.rhos]);
  if (Object.values(state.page?.scenarios ?? {}).some(unchosen)) usualLearners();
});
