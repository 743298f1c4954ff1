// The pieces that the domain editor is built from, and its questions to the engine.
{
  const fill = (element, attributes, children) => {
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element[name] = value;
      else element.setAttribute(name, value);
    }
    element.append(...children.flat().filter(Boolean));
    return element;
  };
  const html = (tag, attributes = {}, ...children) =>
    fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const button = (label, onclick, attributes = {}) =>
    html("button", { type: "button", onclick, ...attributes }, html("span", {}, label));

  Lab.parts = {
    html,
    svg,
    button,

    iconButton: (label, icon, onclick) =>
      button(label, onclick, { class: "icon", title: label, "data-icon": icon }),

    // `options` maps values to names. The group's `show(value)` marks the chosen one.
    tabs(label, options, choose) {
      const values = Object.keys(options);
      const buttons = values.map((value) => button(options[value], () => choose(value)));
      const group = html("div", { class: "tabs", role: "group", "aria-label": label }, buttons);
      group.show = (chosen) =>
        buttons.forEach((each, k) => (each.ariaPressed = values[k] === String(chosen)));
      return group;
    },

    // The text goes to the engine as it was typed.
    numberField(label, id, value, type) {
      const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false };
      const box = html("input", { id, value, ...plain, oninput: () => type(box.value) });
      return html("div", { class: "field" }, html("label", { for: id }, label), box);
    },

    message: (id) => html("p", { id, class: "message", "aria-live": "polite" }),

    // Ties a control to the message about it, or unties it if there is none.
    blame(control, message) {
      control.ariaInvalid = message ? true : null;
      if (message) control.setAttribute("aria-describedby", message.id);
      else control.removeAttribute("aria-describedby");
    },

    // See components/editor/domains/routes.py.
    ask: (topic, question) =>
      Lab.api.json(`domains/${topic}`, question).catch(({ message }) => ({ problem: { field: "", message } })),
  };
}
