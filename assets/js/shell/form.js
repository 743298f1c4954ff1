// Ties the controls that carry data-draft to the draft, in both directions and at once.
import { all, listen, textBox } from "./dom.js";
import { valueAt, withValue } from "./draft.js";
import { state, update, watch } from "./state.js";

/** @param {Draft} changes values by their dotted paths */
export function edit(changes) {
  const change = (draft, [path, value]) => withValue(draft, path, value);
  if (state.page) update({ draft: Object.entries(changes).reduce(change, state.draft) });
}

/** Dash's own text box reports late, so that a quick Enter would send the text before. */
export function buildTextBoxes(within) {
  for (const place of all("[data-text-box]", within)) place.replaceChildren(textBox(JSON.parse(place.dataset.textBox)));
}
watch(
  () => state.page,
  () => buildTextBoxes(document),
);

watch(
  () => state.page && state.draft,
  (draft) => {
    for (const control of all("[data-draft]")) {
      const value = String(valueAt(draft, control.dataset.draft) ?? "");
      if (control.value !== value) control.value = value;
    }
  },
);

listen("input", "[data-draft]", (control) => {
  edit({ [control.dataset.draft]: control.value });
  // A game is checked again as it is typed. Any other refusal was of the text before.
  if (state.problem?.field === control.dataset.draft && !control.matches("#payoff")) update({ problem: null });
});

listen("keydown", ".setup :is(input, #payoff)", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  all(".setup [data-submit], #transport [data-submit]")[0]?.click();
});
