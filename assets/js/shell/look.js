// The theme and the mode, which the style sheets read from the root element.
import { recall } from "./storage.js";

export const darkSystem = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} theme */
export function applyLook(theme = recall("localStorage", "theme") ?? (darkSystem.matches ? "dark" : "light")) {
  const query = new URLSearchParams(location.search);
  const look = { theme, mode: ["embed", "present"].find((mode) => query.get(mode) === "1") ?? "full" };
  Object.assign(document.documentElement.dataset, look);
  return look;
}
