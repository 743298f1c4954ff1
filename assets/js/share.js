// Share and presenter mode (components/sharing/share.py).
{
  const part = (id) => document.getElementById(id);
  const presenting = () => document.documentElement.dataset.mode === "present";
  const shared = (options) =>
    Lab.site.room + Lab.address.of(Lab.player.run.link, options).slice(Lab.site.prefix.length);
  const link = () => shared({ follow: Lab.room });

  const copy = (box) => Lab.copy(box, part("share-copied"));

  const showCode = () => {
    if (presenting() && Lab.player) Lab.set("shared-link", link());
  };
  for (const name of ["run", "room"]) Lab.on(name, showCode);

  const present = (on) => {
    Lab.address.setOption("present", on && "1");
    showCode();
    (on ? part("page") : part("present")).focus({ preventScroll: true });
    scrollTo(0, 0);
  };

  Object.assign(Lab.actions, {
    share() {
      if (!Lab.player) return;
      const source = shared({ embed: "1" }).replaceAll("&", "&amp;");
      part("share-link").value = link();
      part("share-embed").value =
        `<iframe src="${source}" title="Regret Lab" width="100%" height="760"></iframe>`;
      Lab.set("shared-link", link());
      part("share-dialog").showModal();
      copy(part("share-link"));
    },
    copy: (button) => copy(part(button.dataset.source)),
    close: (button) => button.closest("dialog").close(),
    present: () => present(!presenting()),
    expand: () => open(Lab.address.of(Lab.player.run.link, {}), "_blank", "noopener"),
  });

  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && presenting() && part("present")) present(false);
  });
  // A click on a dialog itself, and not on its content, is a click on the backdrop.
  document.addEventListener("click", ({ target }) => target.matches("dialog") && target.close());
}
