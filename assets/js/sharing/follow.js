// Following a presenter (components/sharing/rooms.py). A tab follows while its address says so.
import { hasUnrunChanges } from "../playback/launch.js";
import { viewer } from "../playback/source.js";
import { addressOf, go, options, setOption } from "../shell/address.js";
import { actions, all, byId, write } from "../shell/dom.js";
import { poll } from "../shell/poll.js";
import { ask } from "../shell/server.js";
import { render, state, update, watch } from "../shell/state.js";
import { recall, remember } from "../shell/storage.js";

// The room stays on offer after the viewer has gone their own way.
let room = options().embed ? null : recall("sessionStorage", "followed");
/** @type {Record<string, any>} the presenter's last place */
let heard = {};
let away = false;

const follow = poll(async () => {
  if (!options().follow) return;
  const answer = await ask("follow", { room, key: state.run?.key, viewer }).catch(() => ({ away: true }));
  const { place, address, rest = 0 } = answer;
  if (!options().follow) return;
  away = answer.away;
  if (address && !all("dialog[open]").length) {
    const [path, link] = address.split("?");
    return go(state.site.prefix + path + addressOf(link).slice(location.pathname.length), { push: false });
  }
  if (place && !address) {
    // The viewer's own choice of these holds until the presenter makes another.
    const changed = ["view", "speed", "reference"].filter((name) => place[name] !== heard[name]);
    const { reference = state.reference, ...shown } = Object.fromEntries(changed.map((name) => [name, place[name]]));
    if (!state.run?.views.includes(shown.view)) delete shown.view;
    heard = place;
    const mode = away || place.mode !== "playing" ? "paused" : "playing";
    state.player?.follow({ ...shown, wanted: place.wanted, mode }, rest);
    update({ reference });
  } else {
    state.player?.move({ mode: "paused" });
    update();
  }
  return Math.max(rest, away ? 1000 : 0);
});

function setFollowing(led, delay = 0) {
  // The player first, since one that is not led takes the option off the address.
  if (state.player) state.player.led = led;
  setOption("follow", led && room);
  state.player?.move();
  follow(delay);
}

watch(
  () => state.page,
  ({ problem }) => {
    if (!options().follow) return;
    remember("sessionStorage", "followed", (room = options().follow));
    // The presenter's run may have been refused, as when the queue is full.
    setFollowing(true, problem ? 3000 : 0);
  },
);

render(() => {
  const { page, player, request, offline } = state;
  if (!page || !room) return;
  const following = Boolean(options().follow);
  // Whatever the viewer steers or runs is their own.
  if (following && (request || (player && !player.led))) return setFollowing(false);
  if (following && offline && player?.mode === "playing") player.move({ mode: "paused" });
  byId("following").hidden = false;
  byId("follow").ariaChecked = following;
  const trouble = offline ? "Out of touch with the presenter." : away ? "The presenter is not leading just now." : "";
  write(byId("follow-note"), following ? trouble : "");
});

// The presenter's next run would take an edit away.
watch(
  () => state.draft,
  () => options().follow && hasUnrunChanges() && setFollowing(false),
);

actions({
  follow() {
    // Back then returns to what the viewer had of their own.
    if (!options().follow) history.pushState(null, "");
    heard = {};
    setFollowing(!options().follow);
  },
});
