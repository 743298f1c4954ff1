// Playback by keyboard.
import { byId, listen } from "../shell/dom.js";
import { state } from "../shell/state.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
// What a presenter's clicker sends.
const CLICKER = { PageUp: -1, PageDown: 1 };
// Drop-downs that change what is playing. ↑ and ↓ go through their options, and ← and → still step.
const STEERING = "#picker, #speed, select[data-runs]";
/** @type {Element | null} a button that has the focus only because it was clicked */
let clicked = null;
let browsing = false;

/** After a choice, the keys belong to playback and not to the control that made it. */
export const focusStage = () => byId("transport")?.focus({ preventScroll: true });

listen("keydown", "*", (target, event) => {
  const { key } = event;
  const { player } = state;
  browsing = !event.altKey && !["Enter", " ", "F4"].includes(key);
  if (!player || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = STEPS[key] ?? (state.look.mode === "present" && CLICKER[key]);
  const typing = target.closest("input:not(#round), textarea, select, dialog, [tabindex='0']");
  if (typing && !(step && target.matches(STEERING))) return;
  // Space presses a button that was reached by keyboard, but not one left focused by a click.
  const pressing = target.matches("button, summary, a") && target !== clicked;
  if (step) player.step(step);
  else if (key !== " " || pressing) return;
  else if (!event.repeat) player.toggle();
  event.preventDefault();
});

listen("pointerdown", "*", (target) => ([clicked, browsing] = [target.closest("button"), false]));
listen("keyup", "*", (target, event) => {
  browsing = false;
  if (event.key === "Tab") clicked = null;
  if (event.key === " " && target === clicked) event.preventDefault();
});
// Someone who is going through the options key by key keeps the focus.
listen("change", STEERING, (select) => !browsing && select === document.activeElement && focusStage());
