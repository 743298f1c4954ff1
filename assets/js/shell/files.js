// The browser's own services: the clipboard and files.
import { el } from "./dom.js";

/**
 * Copies a text box, and says in `outcome` whether that worked.
 * navigator.clipboard exists only on https and localhost, and a classroom has neither.
 * @param {HTMLTextAreaElement} box
 * @param {Element} outcome
 */
export async function copy(box, outcome) {
  box.select();
  let copied = document.execCommand("copy");
  if (!copied) await navigator.clipboard?.writeText(box.value).then(() => (copied = true), console.warn);
  box.scrollTop = 0;
  outcome.textContent = copied ? "Copied." : "Select the text and copy it.";
}

/**
 * @param {(file: File) => unknown} use
 * @param {string} accept
 */
export function chooseFile(use, accept = ".json,application/json") {
  el("input", { type: "file", accept, onchange: ({ target }) => use(target.files[0]) }).click();
}

/**
 * @param {string} name
 * @param {Blob | string} content a blob, or a data: address
 */
export function download(name, content) {
  const href = content instanceof Blob ? URL.createObjectURL(content) : content;
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
