// Grows the formula's box with its text where CSS cannot: Safari and Firefox got `field-sizing` late.
import { byId } from "../shell/dom.js";
import { state, watch } from "../shell/state.js";

function fit() {
  const box = byId("payoff");
  if (!box?.offsetWidth) return;
  box.style.height = "0";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

if (!CSS.supports("field-sizing", "content")) {
  // By the next frame the form has written the draft into the box.
  const fitSoon = () => requestAnimationFrame(fit);
  watch(() => state.page && state.draft, fitSoon);
  addEventListener("resize", fitSoon);
}
