// Dialogs that are built when they open, and the requests behind them.

Lab.sheets = {
  // An element with properties and children. Strings become text, never markup.
  make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  },

  button(text, onclick, properties = {}) {
    return this.make("button", { type: "button", onclick, ...properties }, this.make("span", {}, text));
  },

  // Opens a dialog, which leaves the page when it is closed.
  open(title, ...content) {
    const close = this.button("Close", () => dialog.close(), { className: "quiet icon" });
    close.dataset.icon = "close";
    const head = this.make("div", { className: "dialog-head" }, this.make("h2", {}, title), close);
    const body = this.make("div", {}, head, ...content);
    const dialog = this.make("dialog", { className: "sheet", ariaLabel: title }, body);
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
  },

  // Asks for a line of text, or with no `label` for a yes. What `accept` throws is shown.
  ask({ title, words, label, value, verb, accept }) {
    const input = this.make("input", { id: "sheet-input", type: "text", value, autocomplete: "off" });
    const problem = this.make("p", { id: "sheet-problem", className: "message", role: "alert" });
    const cancel = this.button("Cancel", () => dialog.close());
    const confirm = this.make("button", { className: label ? "primary" : "danger" }, verb);
    const caption = this.make("label", { htmlFor: input.id }, label);
    const form = this.make(
      "form",
      { className: "stack" },
      this.make("p", {}, words),
      label ? this.make("div", { className: "field" }, caption, input) : "",
      problem,
      this.make("div", { className: "sheet-buttons" }, cancel, confirm),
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

  // Returns the server's reply, or throws its reason. A body is form data, or else sent as JSON.
  async send(path, body) {
    const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const post = { method: "POST", ...(body instanceof FormData ? { body } : json) };
    const options = { signal: AbortSignal.timeout(60000), ...(body !== undefined && post) };
    const reply = await fetch(`${Lab.site.prefix}api/${path}`, options).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    if (reply.ok) return reply;
    const explained = reply.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(explained ? await reply.text() : `The server failed with error ${reply.status}.`);
  },

  async json(path, body) {
    return (await this.send(path, body)).json();
  },

  // Calls `work` now, and again after as many milliseconds as it returns, while `wanted()`.
  // Returns a function that calls it early. Calls never overlap, so replies keep their order.
  poll(wanted, work) {
    let [timer, queue] = [null, Promise.resolve()];
    const turn = async () => {
      clearTimeout(timer);
      if (!wanted()) return;
      const started = performance.now();
      const rest = await work();
      // A server that answers slowly is asked less often.
      const patience = Math.min(5 * (performance.now() - started), 5000);
      if (rest) timer = setTimeout(again, Math.max(rest, patience));
    };
    const again = () => (queue = queue.then(turn));
    again();
    return again;
  },
};

Lab.on("leave", () => document.querySelectorAll("dialog.sheet").forEach((sheet) => sheet.close()));
