// A presenter leads a room, and viewers follow it (components/sharing/rooms.py).
{
  const part = (id) => document.getElementById(id);
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  // Only this tab knows the secret. It outlives a reload, so the room's QR code stays good.
  const presenter = Lab.recall("sessionStorage", "presenter") ?? { secret: Lab.token() };
  let leading = false;

  async function lead() {
    if (leading || !presenter.on) return;
    leading = true;
    let [sent, sentAt] = ["", 0];
    while (presenter.on) {
      const { run, wanted, view, mode } = Lab.player ?? {};
      const place = run && { link: run.link, index: wanted, view, mode };
      // It is sent again now and then, because the server may lose its cache or restart.
      if (place && (JSON.stringify(place) !== sent || performance.now() - sentAt > 2000)) {
        [sent, sentAt] = [JSON.stringify(place), performance.now()];
        try {
          const reply = await Lab.request("api/rooms", { secret: presenter.secret, ...place });
          announce((await reply.json()).room);
        } catch {}
      }
      await sleep(100);
    }
    announce(null);
    await Lab.request("api/rooms", { secret: presenter.secret }).catch(() => {});
    leading = false;
    lead();
  }

  function announce(room) {
    if (room === Lab.room) return;
    Lab.room = room;
    Lab.emit("room");
  }

  async function follow(player, room) {
    if (player.following) return player.move({ led: true });
    player.following = true;
    let place = null;
    player.led = true;
    while (player.led && !player.closed) {
      try {
        const path = `api/rooms/${encodeURIComponent(room)}?have=${player.run.key}`;
        place = await (await Lab.request(path)).json();
      } catch {}
      if (!player.led || player.closed) break;
      if (place?.link) {
        const query = Lab.address.of(place.link).slice(location.pathname.length);
        const address = Lab.site.prefix + place.page + query;
        return Lab.address.go(address, { push: false });
      }
      const view = player.run.views.includes(place?.view) ? place.view : player.view;
      const mode = place?.mode === "playing" ? "playing" : "paused";
      player.move(place ? { wanted: place.index, view, mode } : { mode });
      Lab.write(part("follow-note"), place ? "" : "The presenter is not leading just now.");
      await sleep(place ? 200 : 1000);
    }
    player.following = false;
  }

  Lab.on("run", () => {
    const room = Lab.address.options().follow;
    part("following").hidden = !room;
    part("lead").ariaChecked = Boolean(presenter.on);
    // A run that the viewer starts is their own.
    if (room && Lab.player.run.arrival) follow(Lab.player, room);
    lead();
  });
  Lab.on("playback", (player) => {
    if (part("follow")) part("follow").ariaChecked = Boolean(player.led);
  });

  Object.assign(Lab.actions, {
    lead(button) {
      presenter.on = !presenter.on;
      button.ariaChecked = presenter.on;
      Lab.remember("sessionStorage", "presenter", presenter);
      lead();
    },
    follow() {
      if (Lab.player.led) Lab.player.move({ led: false });
      else follow(Lab.player, Lab.address.options().follow);
    },
  });
}
