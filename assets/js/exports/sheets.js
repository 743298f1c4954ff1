// Dialogs that are built when they open.
import { button, el, textBox } from "../shell/dom.js";

export const sheets = {
  // Opens a dialog, which leaves the page when it is closed.
  open(title, ...content) {
    const close = button("Close", () => dialog.close(), { class: "quiet icon" });
    close.dataset.icon = "close";
    const head = el("div", { class: "dialog-head" }, el("h2", {}, title), close);
    const body = el("div", {}, head, ...content);
    const dialog = el("dialog", { class: "sheet", "aria-label": title }, body);
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
  },

  // Asks for a line of text, or with no `label` for a yes. What `accept` throws is shown.
  ask({ title, words, label = "", value = "", verb, accept }) {
    const input = textBox({ id: "sheet-input", value });
    const problem = el("p", { id: "sheet-problem", class: "message", role: "alert" });
    const cancel = button("Cancel", () => dialog.close());
    const confirm = el("button", { class: label ? "primary" : "danger" }, verb);
    const caption = el("label", { for: input.id }, label);
    const form = el(
      "form",
      { class: "stack" },
      el("p", {}, words),
      label ? el("div", { class: "field" }, caption, input) : "",
      problem,
      el("div", { class: "sheet-buttons" }, cancel, confirm),
    );
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await accept(input.value);
        dialog.close();
      } catch (/** @type {any} */ error) {
        problem.textContent = error.message;
        input.ariaInvalid = true;
        input.setAttribute("aria-describedby", problem.id);
      }
    };
    const dialog = this.open(title, form);
    (label ? input : cancel).focus();
    input.select();
  },
};
