// One viewer's playback of a run. The job computes ahead on the server at its own pace.

Lab.Player = class {
  static FRAMES_A_SECOND = 5;

  // `mode` is playing, paused or stopped. While `led`, a presenter moves the position.
  constructor(run, board, { index = 0, mode = "playing", view, speed = 1 }) {
    Object.assign(this, { run, board, mode, speed });
    this.view = run.views.includes(view) ? view : run.views[0];
    this.last = run.rounds.length - 1;
    this.wanted = Math.min(index, this.last);
    this.shown = null;
    this.reel = new Lab.Reel(run.key, () => this.update());
    if (mode !== "stopped") return;
    // Reloaded after Stop: fetch the frame that was on screen, and let the job go again.
    this.reel.fetch(this.view, this.wanted);
    this.reel.release();
  }

  get index() {
    return this.shown?.index ?? this.wanted;
  }

  get arrived() {
    return this.shown?.index === this.wanted && this.shown.view === this.view;
  }

  get state() {
    const { job } = this.reel;
    if (job.state === "failed" && !this.arrived) return "Failed";
    if (this.mode === "stopped") return "Stopped";
    if (this.shown?.index === this.last && this.wanted === this.last) return "Finished";
    if (this.mode === "paused") return "Paused";
    return this.shown ? "Running" : "Queued";
  }

  // Show the wanted frame or ask for it, and plan the next one.
  update() {
    if (this.closed) return;
    if (!this.arrived) {
      const text = this.reel.get(this.view, this.wanted);
      if (text) this.draw(text);
      else if (!["Stopped", "Failed"].includes(this.state)) this.reel.fetch(this.view, this.wanted);
    }
    if (this.arrived && this.state === "Running" && !this.led) this.plan();
    Lab.emit("playback", this);
  }

  draw(text) {
    this.shown = { index: this.wanted, view: this.view };
    this.board.show(JSON.parse(text));
  }

  // Faster playback skips frames rather than asking for more. So does reduced motion.
  plan() {
    if (this.timer) return;
    const pace = Lab.Player.FRAMES_A_SECOND * this.speed;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const stride = Math.ceil(pace / (calm ? 1 : 10));
    const now = performance.now();
    this.due = Math.max(now + 10, (this.due ?? now) + (1000 * stride) / pace);
    this.timer = setTimeout(() => {
      const computed = Math.max(this.reel.job.frames - 1, this.wanted + 1);
      this.wanted = Math.min(this.wanted + stride, computed, this.last);
      this.timer = null;
      this.update();
    }, this.due - now);
  }

  move(change) {
    clearTimeout(this.timer);
    Object.assign(this, { timer: null, due: null }, change);
    this.wanted = Math.max(0, Math.min(this.wanted, this.last));
    this.update();
  }

  // What the viewer does takes the lead back from a presenter.
  steer(mode, wanted) {
    this.move({ mode, wanted, led: false });
  }

  play() {
    const again = this.state !== "Paused";
    if (this.state === "Failed") this.reel.job.state = "queued";
    this.steer("playing", again ? 0 : this.wanted);
  }

  toggle() {
    if (["Running", "Queued"].includes(this.state)) this.steer("paused", this.index);
    else this.play();
  }

  step(frames) {
    this.seek((this.mode === "paused" ? this.wanted : this.index) + frames);
  }

  seek(index) {
    this.steer("paused", index);
  }

  stop() {
    this.steer("stopped", this.index);
    this.reel.release();
  }

  switchView(view) {
    this.move({ view, mode: this.mode === "stopped" ? "paused" : this.mode });
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
  }
};

{
  // Only a reload takes up the tab's old position: a link that is opened plays from round 1.
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  let saved = reloaded ? Lab.recall("sessionStorage", "position") : null;
  let preferred = {};

  Lab.on("playback", ({ run, wanted, mode, view, speed }) => {
    preferred = { view, speed };
    Lab.remember("sessionStorage", "position", { key: run.key, index: wanted, mode, view, speed });
  });

  Lab.on("leave", () => {
    Lab.player?.close();
    Lab.player = null;
  });

  const open = (run, element) => {
    const old = Lab.player;
    if (run.link && !run.substitute) Lab.address.hold(run.link, { push: old && !run.replaces });
    if (old?.run.key === run.key) return Object.assign(old, { run }).play();
    old?.close();
    old?.reel.release();
    const board = Lab.Board.in(element);
    const start = saved?.key === run.key ? saved : { ...preferred, index: run.start };
    saved = null;
    board.unzoom();
    Lab.player = new Lab.Player(run, board, start);
    Lab.player.update();
  };

  dash_clientside.player = {
    open(run) {
      if (!run || Lab.address.left()) return;
      Lab.whenShown("run-board", (element) => {
        open(run, element);
        Lab.emit("run", run);
      });
    },
  };
}
