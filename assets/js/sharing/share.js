// Share and presenter mode (components/sharing/share.py).
import { addressOf, options, setOption } from "../shell/address.js";
import { actions, byId, listen } from "../shell/dom.js";
import { copy } from "../shell/files.js";
import { setStore } from "../shell/server.js";
import { state, update, watch } from "../shell/state.js";

const presenting = () => state.look.mode === "present";
const linkOf = (run, more) =>
  state.site.room + addressOf(run.link, { view: options().view, ...more }).slice(state.site.prefix.length);
const shared = ({ run, room } = state) =>
  run && JSON.stringify({ link: linkOf(run), key: run.key, view: options().view, room });
const copyBox = (id) => copy(byId(id), byId("share-copied"));

// A link opens the view that was on screen when it was copied.
watch(
  () => state.run && `${state.run.link} ${state.player?.view}`,
  () => setOption("view", state.player?.view !== state.run?.views[0] && state.player?.view),
);
watch(
  () => (presenting() ? shared() : null),
  (text) => setStore("presented", JSON.parse(text)),
);
watch(
  () => (byId("share-dialog")?.open ? shared() : null),
  (text) => {
    byId("share-link").value = linkOf(state.run, { follow: state.room });
    byId("share-copied").textContent = "";
    setStore("shared", JSON.parse(text));
  },
);

function present(on) {
  setOption("present", on && "1");
  byId(on ? "page" : "present").focus({ preventScroll: true });
  scrollTo(0, 0);
}

actions({
  share() {
    if (!state.run) return;
    byId("share-dialog").showModal();
    update();
    copyBox("share-link");
  },
  copy: (button) => copyBox(button.dataset.source),
  present: () => present(!presenting()),
  expand: () => state.run && open(addressOf(state.run.link, { view: options().view }), "_blank", "noopener"),
});

listen("keydown", "*", (_, { key }) => key === "Escape" && presenting() && byId("present") && present(false));
