// Download and upload of game files (components/editor/game_files.py).
import { actions } from "../shell/dom.js";
import { chooseFile, download } from "../shell/files.js";
import { ask } from "../shell/server.js";
import { state } from "../shell/state.js";
import { playGame } from "./picker.js";

/** A file past the limit is refused by its size, so the rest of it need not travel. */
function upload(file, limit) {
  const reader = new FileReader();
  reader.onload = async () => {
    const content = String(reader.result).split(",")[1] ?? "";
    playGame(await ask("read-game", { content, size: file.size }));
  };
  reader.readAsDataURL(file.slice(0, limit));
}

actions({
  uploadGame: ({ dataset }) => chooseFile((file) => upload(file, Number(dataset.limit))),
  async downloadGame() {
    const { name, text } = await ask("write-game", state.draft.game);
    download(name, new Blob([text], { type: "application/json" }));
  },
});
