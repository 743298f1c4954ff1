// Dialogs that are built when they open.

Lab.sheets = {
  // Opens a dialog, which leaves the page when it is closed.
  open(title, ...content) {
    const close = Lab.button("Close", () => dialog.close(), { className: "quiet icon" });
    close.dataset.icon = "close";
    const head = Lab.make("div", { className: "dialog-head" }, Lab.make("h2", {}, title), close);
    const body = Lab.make("div", {}, head, ...content);
    const dialog = Lab.make("dialog", { className: "sheet", ariaLabel: title }, body);
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
  },

  // Asks for a line of text, or with no `label` for a yes. What `accept` throws is shown.
  ask({ title, words, label, value, verb, accept }) {
    const input = Lab.make("input", { id: "sheet-input", type: "text", value, autocomplete: "off" });
    const problem = Lab.make("p", { id: "sheet-problem", className: "message", role: "alert" });
    const cancel = Lab.button("Cancel", () => dialog.close());
    const confirm = Lab.make("button", { className: label ? "primary" : "danger" }, verb);
    const caption = Lab.make("label", { htmlFor: input.id }, label);
    const form = Lab.make(
      "form",
      { className: "stack" },
      Lab.make("p", {}, words),
      label ? Lab.make("div", { className: "field" }, caption, input) : "",
      problem,
      Lab.make("div", { className: "sheet-buttons" }, cancel, confirm),
    );
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await accept(input.value);
        dialog.close();
      } catch (error) {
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

Lab.on("leave", () => document.querySelectorAll("dialog.sheet").forEach((sheet) => sheet.close()));
