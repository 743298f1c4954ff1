// Runs in the head, before the first paint, so that the page never flashes the wrong theme.
// The scripts in js/ load in any order, and may use only what is here while they load.
window.Lab = {};
window.dash_clientside = window.dash_clientside || {};

// Storage throws when it is blocked, as in a course page's frame. Then nothing is remembered.
Lab.recall = (storage, name) => {
  try {
    return JSON.parse(window[storage].getItem(`regretlab.${name}`));
  } catch {
    return null;
  }
};
Lab.remember = (storage, name, value) => {
  try {
    window[storage].setItem(`regretlab.${name}`, JSON.stringify(value));
  } catch {}
};

// crypto.randomUUID exists only on https.
Lab.token = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

Lab.emit = (name, detail) => document.dispatchEvent(new CustomEvent(`lab:${name}`, { detail }));
Lab.on = (name, listen) => document.addEventListener(`lab:${name}`, (event) => listen(event.detail));

// An element with data-action="NAME" calls Lab.actions.NAME(element) when it is clicked.
Lab.actions = {};
document.addEventListener("click", (event) => {
  const element = event.target.closest("[data-action]");
  if (element) Lab.actions[element.dataset.action](element);
});

{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (theme) => {
    root.dataset.theme = theme ?? (system.matches ? "dark" : "light");
    Lab.emit("look");
  };
  const restore = () => apply(Lab.recall("localStorage", "theme"));
  restore();
  system.addEventListener("change", restore);
  Lab.actions.theme = () => {
    apply(root.dataset.theme === "dark" ? "light" : "dark");
    Lab.remember("localStorage", "theme", root.dataset.theme);
  };

  Lab.applyMode = () => {
    const query = new URLSearchParams(location.search);
    root.dataset.mode = ["embed", "present"].find((mode) => query.get(mode) === "1") ?? "full";
    Lab.emit("look");
  };
  Lab.applyMode();
}
