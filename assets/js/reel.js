// Fetches one run's frames, one request at a time, and keeps those it has seen.

Lab.Reel = class {
  static MOST_CHARACTERS = 24e6;
  static FIRST_PATIENCE = 5000;
  static UNDRAWN = "The server could not draw this round. Its log says why.";
  // A tab stays the same viewer after a reload, so that its Stop is not outvoted by its old self.
  static viewer = Lab.recall("sessionStorage", "viewer") ?? Lab.token();
  static {
    Lab.remember("sessionStorage", "viewer", this.viewer);
  }

  // `changed` is called after every reply and every failure.
  constructor(key, changed) {
    this.key = key;
    this.changed = changed;
    this.frames = new Map(); // as text, which is compact; least recently used first
    this.characters = 0;
    this.refusals = 0;
    this.patience = Lab.Reel.FIRST_PATIENCE;
    this.job = { state: "running", frames: 0 };
  }

  get(view, index) {
    const name = `${index}?view=${view}`;
    const text = this.frames.get(name);
    if (this.frames.delete(name)) this.frames.set(name, text);
    return text;
  }

  keep(name, text) {
    this.frames.set(name, text);
    this.characters += text.length;
    for (const [oldest, { length }] of this.frames) {
      if (this.characters <= Lab.Reel.MOST_CHARACTERS || oldest === name) break;
      this.frames.delete(oldest);
      this.characters -= length;
    }
  }

  // The gate: while a request is in flight, or resting after an empty reply, this does nothing.
  async fetch(view, index) {
    if (this.busy) return;
    this.busy = true;
    const name = `${index}?view=${view}`;
    let arrived = false;
    try {
      const path = `api/frames/${this.key}/${name}&viewer=${Lab.Reel.viewer}`;
      const reply = await Lab.request(path, null, this.patience);
      const text = await reply.text();
      this.refusals = [404, 500].includes(reply.status) ? this.refusals + 1 : 0;
      if (this.refusals > 3) this.job = { ...this.job, state: "failed", error: Lab.Reel.UNDRAWN };
      if (!reply.ok) throw new Error(reply.statusText);
      this.job = JSON.parse(reply.headers.get("Run-Status"));
      this.offline = false;
      arrived = reply.status === 200;
      if (arrived) this.keep(name, text);
    } catch (error) {
      this.offline = true;
      // On a crowded network every reply may be this slow, and frames must still come.
      if (error.name === "TimeoutError") this.patience = Math.min(2 * this.patience, 60000);
    }
    // Ask again quickly at first, when a frame is probably about to be ready.
    this.rest = arrived ? 0 : this.offline ? 1000 : Math.min(500, this.rest * 1.3 || 20);
    if (!arrived) {
      this.changed();
      await new Promise((resolve) => setTimeout(resolve, this.rest));
    }
    this.busy = false;
    if (this.releasing) this.release();
    this.changed();
  }

  // Tell the server that this viewer no longer needs the run. Others who watch it carry on.
  release() {
    // A request still in flight would start the job again, so this waits for it.
    this.releasing = this.busy;
    if (this.busy || ["finished", "failed"].includes(this.job.state)) return;
    Lab.request(`api/release/${this.key}`, { viewer: Lab.Reel.viewer }).catch(() => {});
  }
};
