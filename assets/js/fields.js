// Form fields: native drop-downs, Enter to run, and messages beside the field at fault.

// Dash does not report a native <select>, so each one feeds a store.
document.addEventListener("change", ({ target }) => {
  if (target.dataset.store) Lab.set(target.dataset.store, target.value);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (!event.target.matches(".setup :is(input, #payoff)")) return;
  event.preventDefault();
  document.querySelector("[data-action=run]")?.click();
});

{
  const controls = (field) => field.querySelectorAll("input, textarea, select");

  const clear = () => {
    for (const message of document.querySelectorAll(".message")) message.replaceChildren();
    for (const control of document.querySelectorAll("[aria-invalid]")) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
  };

  // The field with the longest name that begins the problem's dotted path.
  const fieldOf = (path) =>
    [...document.querySelectorAll("[data-field]")]
      .filter(({ dataset }) => `${path}.`.startsWith(`${dataset.field}.`))
      .sort((a, b) => b.dataset.field.length - a.dataset.field.length)[0];

  // Spans count code points, as Python does.
  const excerpt = (text, [start, end]) => {
    const letters = [...text];
    const part = (from, to) => letters.slice(Math.max(from, 0), to).join("");
    const line = Lab.element("code");
    line.append(part(start - 20, start), Lab.element("mark", "", part(start, end) || " "));
    line.append(part(end, end + 20));
    return line;
  };

  dash_clientside.fields = {
    complain(problem) {
      clear();
      if (!problem) return;
      Lab.emit("refused");
      Lab.whenShown("notice", (notice) => {
        const field = fieldOf(problem.field);
        const message = field?.querySelector(".message") ?? notice;
        message.textContent = problem.message;
        for (const control of field ? controls(field) : []) {
          control.setAttribute("aria-invalid", "true");
          control.setAttribute("aria-describedby", message.id);
          if (problem.span) message.append(excerpt(control.value, problem.span));
        }
        field?.closest("details")?.setAttribute("open", "");
        message.scrollIntoView({ block: "nearest" });
      });
    },
  };
  Lab.on("leave", clear);
}
