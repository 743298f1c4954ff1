// Plotly is over half of what a new phone loads. It is fetched once the other scripts have come, so
// that the page is laid out, and its run computed, while it arrives.
import { byId, el } from "../shell/dom.js";

const RETRY = 1000;

/** @type {Promise<unknown>} settles when `Plotly` can be used */
export const plotlyLoaded = new Promise((resolve) => {
  const load = () => {
    const script = el("script", { src: byId("plotly").content, onload: resolve });
    script.onerror = () => (script.remove(), setTimeout(load, RETRY));
    document.head.append(script);
  };
  load();
});
