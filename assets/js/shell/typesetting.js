// Typeset formulas (components/controls/typesetting.py). The browser draws MathML itself.
import { byId } from "./dom.js";
import { fontsInUse } from "./fonts.js";
import { receive } from "./server.js";

// A formula shrinks to fit its card, but only this far. Past that it scrolls, to stay legible.
const SMALLEST = 0.68;

/**
 * @param {string} id
 * @param {string} mathml printed by the server from a parse, never a person's own markup
 */
export function typeset(id, mathml) {
  const formula = /** @type {HTMLElement} */ (new DOMParser().parseFromString(mathml, "text/xml").documentElement);
  const box = byId(id);
  box.replaceChildren(formula);
  const fit = () => {
    formula.style.fontSize = "";
    const share = (box.clientWidth - 16) / formula.scrollWidth;
    if (share < 1) formula.style.fontSize = `${Math.max(share, SMALLEST)}em`;
  };
  fit();
  // Measuring the formula is what makes the browser fetch its font.
  fontsInUse.then(fit).then(() => document.fonts.ready.then(fit));
}

receive("formula", (mathml, id) => typeset(id, mathml));
