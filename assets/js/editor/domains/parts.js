// The pieces that the domain editor is built from, and its questions to the engine.
import { button, el, textBox } from "../../shell/dom.js";
import { fetchJson } from "../../shell/server.js";

export const iconButton = (label, icon, onclick) =>
  button(label, onclick, { class: "icon", title: label, "data-icon": icon });

/** `options` maps values to names. The group's `show(value)` marks the chosen one. */
export function tabs(label, options, choose) {
  const values = Object.keys(options);
  const buttons = values.map((value) => button(options[value], () => choose(value)));
  const group = el("div", { class: "tabs", role: "group", "aria-label": label }, buttons);
  group.show = (chosen) => buttons.forEach((each, k) => (each.ariaPressed = values[k] === String(chosen)));
  return group;
}

/** The text goes to the engine as it was typed. */
export function numberField(label, id, value, type) {
  const box = textBox({ id, value, oninput: () => type(box.value) });
  return el("div", { class: "field" }, el("label", { for: id }, label), box);
}

/** See components/editor/domains/routes.py. A fault is an ordinary answer, under "problem". */
export const askEngine = (topic, question) =>
  fetchJson(`domains/${topic}`, question).catch(({ problem }) => ({ problem }));
