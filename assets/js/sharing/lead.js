// Leading a room, whose viewers follow this screen (components/sharing/rooms.py).
import { actions, all, byId } from "../shell/dom.js";
import { poll } from "../shell/poll.js";
import { ask } from "../shell/server.js";
import { state, update, watch } from "../shell/state.js";
import { recall, remember, token } from "../shell/storage.js";

const HEARTBEAT = 1500;
// Only this tab knows the secret. It outlives a reload, so the room's QR code stays good.
const presenter = recall("sessionStorage", "presenter") ?? { secret: token(), since: 0, on: false };
let [place, sent, sentAt] = [{}, "", 0];

// A duplicated tab copies the storage, so that says "on" only between a page and its reload.
const keep = (on) => remember("sessionStorage", "presenter", { ...presenter, on });
addEventListener("pagehide", () => keep(presenter.on));
addEventListener("pageshow", () => keep(false));

const lead = poll(async () => {
  const { run, player, reference } = state;
  const { secret, since, on } = presenter;
  if (!on && !sent) return;
  // On a page without a run, the viewers keep the last one.
  const { wanted, view, speed, mode = "paused" } = player ?? {};
  place = run ? { key: run.key, wanted, mode, view, speed, reference } : { ...place, mode };
  if (on && !("key" in place)) return;
  const news = JSON.stringify([on, since, place]);
  if (on && news === sent && performance.now() - sentAt < HEARTBEAT) return 100;
  [sent, sentAt] = [news, performance.now()];
  const room = await ask("lead", { secret, since, place: on ? place : null }).catch(() => undefined);
  // A server that failed once is told again.
  if (room === undefined) return HEARTBEAT;
  if (!room && since === presenter.since) [presenter.on, sent] = [false, ""];
  if (room !== state.room || !room) update({ room });
  return 100;
});

function showLeading() {
  byId("leading").hidden = !presenter.on;
  for (const control of all("[data-action=lead]")) control.ariaChecked = presenter.on;
  lead();
}
watch(() => state.page, showLeading);
watch(() => presenter.on, showLeading);

actions({
  lead() {
    presenter.on = !presenter.on;
    if (presenter.on) presenter.since = Date.now();
    update();
  },
});
