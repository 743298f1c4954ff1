// A presenter leads a room, and viewers follow it (components/sharing/rooms.py).
import { addressOf, go, options } from "../shell/address.js";
import { actions, byId, write } from "../shell/dom.js";
import { poll } from "../shell/poll.js";
import { fetchJson } from "../shell/server.js";
import { render, state, update, watch } from "../shell/state.js";
import { recall, remember, token } from "../shell/storage.js";

// Only this tab knows the secret. It outlives a reload, so the room's QR code stays good.
const presenter = recall("sessionStorage", "presenter") ?? { secret: token() };
let [sent, sentAt] = ["", 0];

const lead = poll(async () => {
  const { run, player } = state;
  if (!presenter.on) {
    if (state.room) await fetchJson("rooms", { secret: presenter.secret });
    sent = "";
    return update({ room: null });
  }
  if (!run || !player) return;
  const place = { link: run.link, index: player.wanted, view: player.view, mode: player.mode };
  // It is sent again now and then, because the server may lose its cache or restart.
  if (JSON.stringify(place) !== sent || performance.now() - sentAt > 2000) {
    [sent, sentAt] = [JSON.stringify(place), performance.now()];
    const { room } = await fetchJson("rooms", { secret: presenter.secret, ...place });
    if (room !== state.room) update({ room });
  }
  return 100;
});

const follow = poll(async () => {
  const { run, player } = state;
  if (!run || !player?.led) return;
  const place = await fetchJson(`rooms/${encodeURIComponent(options().follow)}?have=${run.key}`);
  if (!player.led || player.closed) return;
  if (place?.link) {
    const query = addressOf(place.link).slice(location.pathname.length);
    return go(state.site.prefix + place.page + query, { push: false });
  }
  const view = run.views.includes(place?.view) ? place.view : player.view;
  const mode = place?.mode === "playing" ? "playing" : "paused";
  player.move(place ? { wanted: place.index, view, mode } : { mode });
  write(byId("follow-note"), place ? "" : "The presenter is not leading just now.");
  return place ? 200 : 1000;
});

function setFollowing(led) {
  state.player?.move({ led });
  follow();
}

watch(
  () => state.run,
  (run) => {
    byId("following").hidden = !options().follow;
    byId("lead").ariaChecked = Boolean(presenter.on);
    // A run that the viewer starts is their own.
    if (options().follow && run.arrival) setFollowing(true);
    if (presenter.on) lead();
  },
);
render(() => state.player && (byId("follow").ariaChecked = state.player.led));

actions({
  lead(button) {
    button.ariaChecked = presenter.on = !presenter.on;
    remember("sessionStorage", "presenter", presenter);
    lead();
  },
  follow: () => setFollowing(!state.player?.led),
});
