// What is known about the game on screen.
import { byId, el } from "../shell/dom.js";
import { state, watch } from "../shell/state.js";

const line = ([heading, text]) => el("p", {}, el("strong", {}, `${heading}: `), text);

watch(
  () => state.run,
  ({ facts }) => byId("theory")?.replaceChildren(...facts.map(line)),
);
