// Download and upload of game files (components/editor/game_files.py).
import { actions, byId, count, write } from "../shell/dom.js";
import { chooseFile, download } from "../shell/files.js";
import { Refusal, fetchJson, fetchRoute } from "../shell/server.js";
import { state } from "../shell/state.js";
import { playGame } from "./picker.js";

const MEGABYTE = 2 ** 20;
const SLOWEST = 200; // bytes a millisecond, below which a transfer is taken to have failed

/** A large matrix takes seconds, so the page says what it is waiting for. */
async function saying(words, work) {
  const lines = ["game-file-state", "matrix-note"].map(byId).filter(Boolean);
  const slow = setTimeout(() => lines.forEach((line) => write(line, words)), 400);
  try {
    return await work;
  } finally {
    clearTimeout(slow);
    lines.forEach((line) => line.textContent === words && write(line, ""));
  }
}

/**
 * @param {File} file
 * @param {string} field where a refusal is shown
 */
async function upload(file, field) {
  const limit = Number(byId("upload-game").dataset.limit);
  if (file.size > limit) {
    const sizes = `It has ${count(file.size)} bytes, and this server takes ${count(limit / MEGABYTE)} MB.`;
    throw new Refusal({ field, message: `That file was not opened. ${sizes}` });
  }
  const form = new FormData();
  form.set("file", file);
  const { game, problem } = await saying(`Reading ${file.name}…`, fetchJson("games/upload", form, file.size / SLOWEST));
  if (problem) throw new Refusal({ ...problem, field });
  playGame(game);
}

actions({
  uploadGame: ({ dataset }) =>
    chooseFile(
      (file) => upload(file, dataset.refusals ?? "game-file"),
      ".json,.csv,.tsv,.txt,application/json,text/csv",
    ),
  async downloadGame() {
    const { game } = state.draft;
    const longer = game.source?.large ? (128 * MEGABYTE) / SLOWEST : 0;
    const reply = await saying("Writing the file…", fetchRoute("games/download", game, longer));
    const name = reply.headers.get("X-File-Name");
    if (!name) throw new Refusal((await reply.json()).problem);
    download(decodeURIComponent(name), await reply.blob());
  },
});
