// Share and presenter mode (components/sharing/share.py).
import { addressOf, setOption } from "../shell/address.js";
import { actions, byId, listen, write } from "../shell/dom.js";
import { copy } from "../shell/files.js";
import { setStore } from "../shell/server.js";
import { state, watch } from "../shell/state.js";

const presenting = () => state.look.mode === "present";
const shared = (run, options) => state.site.room + addressOf(run.link, options).slice(state.site.prefix.length);
const link = () => state.run && shared(state.run, { follow: state.room });
const copyBox = (id) => copy(byId(id), byId("share-copied"));

watch(
  () => (presenting() ? link() : null),
  (address) => setStore("shared-link", address),
);

function present(on) {
  setOption("present", on && "1");
  byId(on ? "page" : "present").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function writeLinks() {
  if (!state.run || !byId("share-link")) return;
  const source = shared(state.run, { embed: "1" }).replaceAll("&", "&amp;");
  byId("share-link").value = link();
  byId("share-embed").value = `<iframe src="${source}" title="Regret Lab" width="100%" height="760"></iframe>`;
  write(byId("share-copied"), "");
  setStore("shared-link", link());
}
watch(() => state.site.room, writeLinks);

actions({
  share() {
    if (!state.run) return;
    writeLinks();
    byId("share-dialog").showModal();
    copyBox("share-link");
  },
  copy: (button) => copyBox(button.dataset.source),
  present: () => present(!presenting()),
  expand: () => state.run && open(addressOf(state.run.link, {}), "_blank", "noopener"),
});

listen("keydown", "*", (_, { key }) => key === "Escape" && presenting() && byId("present") && present(false));
