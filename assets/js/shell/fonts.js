// The fonts are put to use, and so fetched, once Plotly has come: text is legible without them (base.css).
import { plotlyLoaded } from "../charts/plotly.js";

/** Settles after the first plot has been drawn. */
export const fontsInUse = plotlyLoaded
  .then(() => new Promise((resolve) => setTimeout(resolve)))
  .then(() => document.documentElement.toggleAttribute("data-fonts", true));
