// Choosing a game from the list or the gallery (components/editor/picker.py).
import { focusStage } from "../playback/keys.js";
import { hasUnrunChanges, runDraft } from "../playback/launch.js";
import { actions, all, byId, listen } from "../shell/dom.js";
import { same } from "../shell/draft.js";
import { edit } from "../shell/form.js";
import { state, watch } from "../shell/state.js";

/** @param {Draft} game as components/editor/draft.py writes it */
export function playGame(game) {
  const { draft, run } = state;
  const typed = hasUnrunChanges() && ![game.payoff, run?.draft.game.payoff].includes(draft.game.payoff);
  // A start is a point of the last game's domain.
  edit({ game, ...("start_x" in draft && { start_x: "", start_y: "" }) });
  runDraft({ displaced: typed ? draft : null });
}

watch(
  () => state.page?.games && state.draft.game,
  (game) => {
    const listed = typeof game.source === "string" && state.page?.games[game.source];
    const untouched = listed && same({ ...game, parameters: null }, { ...listed, parameters: null });
    byId("picker").value = untouched ? game.source : game.matrix ? "own-matrix" : "own";
    byId("game-title").placeholder = game.offered ?? "Custom game";
  },
);

listen("change", "#picker", ({ value }) => state.page && playGame(state.page.games[value]));

actions({
  playGame({ dataset }) {
    byId("gallery").close();
    focusStage();
    playGame(state.page?.games[dataset.game]);
  },
  copyGame({ dataset }) {
    byId("gallery").close();
    playGame({ ...state.page?.games[dataset.game], title: `Copy of ${dataset.title}` });
    (all("#matrix :is(tbody td input, button)")[0] ?? byId("payoff")).focus();
  },
});
