// One viewer's playback of a run. The job computes ahead on the server at its own pace.
import { poll } from "../shell/poll.js";
import { FrameCache } from "./frame_cache.js";

const FRAMES_A_SECOND = 5;
// Replies end at multiples of this, so that viewers of one run ask for the same ones.
const FRAMES_A_REPLY = 12;
const FRAMES_IN_HAND = 6;

/**
 * @typedef {{ wanted: number, mode: "playing" | "paused" | "stopped", view: string, speed: number }} Position
 * @typedef {{ state: string, frames: number, error?: string, field?: string }} Job
 * @typedef {object} Source
 * @property {(wish: object) => Promise<{ job: Job, frames?: string }>} frames
 * @property {() => unknown} release tells the server that this viewer no longer needs the run
 * @property {() => unknown} changed
 * @property {() => boolean} calm whether the person prefers reduced motion
 * @property {() => boolean} drawing whether frames can be drawn yet
 */

export class Player {
  frames = new FrameCache();
  /** @type {Job} */
  job = { state: "running", frames: 0 };
  /** @type {{ index: number, view: string, charts: Chart[] } | null} */
  shown = null;
  /** A presenter moves the position. */
  led = false;
  /** Until this time it plays on by itself, since the next word of the presenter is far off. */
  coasting = 0;
  /** Followers all show one frame, so each asks for the next dozen some frames early, by chance. */
  early = Math.floor(Math.random() * FRAMES_A_REPLY);
  /** The presenter rests on one frame. The next are fetched now, and not by all at once on Play. */
  resting = false;
  closed = false;
  /** Replies come too slowly to keep up with a presenter, so frames are skipped. */
  lagging = false;
  /** @type {number[]} the places of the learners that the charts leave out */
  hidden = [];
  /** Milliseconds until the server is asked again for frames that it did not have. */
  rest = 0;
  /** @type {"unasked" | "held" | "released"} what the server knows of this viewer */
  claim = "unasked";
  timer = 0;
  due = 0;
  wake = poll(() => this.fetch());

  /**
   * @param {Pick<Run, "rounds" | "views">} run
   * @param {Partial<Position>} position
   * @param {Source} source
   */
  constructor({ rounds, views }, { wanted = 0, mode = "playing", view = "", speed = 1 }, source) {
    this.source = source;
    this.last = rounds.length - 1;
    this.wanted = Math.min(wanted, this.last);
    this.mode = mode;
    this.view = views.includes(view) ? view : views[0];
    this.speed = speed;
  }

  get index() {
    return this.shown?.index ?? this.wanted;
  }

  /** What the server is asked to paint. */
  get sight() {
    return [this.view, ...this.hidden].join("/");
  }

  get arrived() {
    return this.shown?.index === this.wanted && this.shown.view === this.sight;
  }

  get status() {
    if (this.job.state === "failed" && !this.arrived) return "Failed";
    if (this.mode === "stopped") return "Stopped";
    if (this.shown?.index === this.last && this.wanted === this.last) return "Finished";
    if (this.mode === "paused") return "Paused";
    return this.shown ? "Running" : "Queued";
  }

  // Faster playback skips frames rather than asking for more. So does reduced motion.
  get stride() {
    return Math.ceil((FRAMES_A_SECOND * this.speed) / (this.source.calm() ? 1 : 10));
  }

  /** The frames to ask for next. The first comes alone, so that it comes soon. */
  missing() {
    const { sight: view, stride } = this;
    const moving = this.mode === "playing" || (this.led && this.resting && this.arrived);
    const flowing = this.shown && moving && !this.lagging && this.source.drawing();
    const inHand = flowing ? FRAMES_IN_HAND + (this.led ? this.early : 0) : 0;
    for (let ahead = 0; ahead <= inHand; ahead++) {
      const first = Math.min(this.wanted + ahead * stride, this.last);
      if (this.frames.get(view, first)) continue;
      return {
        view,
        first,
        stride,
        count: flowing ? FRAMES_A_REPLY - (Math.floor(first / stride) % FRAMES_A_REPLY) : 1,
      };
    }
  }

  async fetch() {
    // Reloaded after Stop, the page still needs the frame that was on screen.
    if (this.closed || (this.mode === "stopped" && this.claim !== "unasked")) return this.release();
    const wish = this.missing();
    if (!wish || this.status === "Failed") return;
    this.claim = "held";
    const asked = performance.now();
    const { job, frames } = await this.source.frames(wish);
    this.lagging = this.led && performance.now() - asked > (this.lagging ? 1000 / FRAMES_A_SECOND : 1000);
    this.job = job;
    const indices = frames ? this.frames.add(wish.view, frames) : [];
    // Ask again quickly at first, when a frame is probably about to be ready.
    this.rest = frames ? 0 : Math.min(500, this.rest * 1.3 || 20);
    // On a slow network the position has moved on, and a late frame is better than none.
    const late = indices.filter((index) => index < this.wanted).at(-1);
    if (late !== undefined && wish.view === this.sight && (this.led || !this.shown)) this.show(late);
    this.refresh();
    if (job.state === "failed" && !frames) return;
    return this.rest || (this.arrived && indices.length < wish.count ? 300 : 0);
  }

  // It follows any request in flight, which would start the job again.
  release() {
    if (this.claim === "held" && !["finished", "failed"].includes(this.job.state)) this.source.release();
    this.claim = "released";
  }

  /** @param {number} index */
  show(index) {
    const charts = this.frames.get(this.sight, index);
    if (charts) this.shown = { index, view: this.sight, charts };
  }

  /** Shows the wanted frame if it is here, and plans the next. */
  refresh() {
    if (this.closed) return;
    if (!this.arrived) this.show(this.wanted);
    const ticking = this.source.drawing() && (!this.led || performance.now() < this.coasting);
    if (this.arrived && this.status === "Running" && ticking && !this.timer) this.plan();
    this.source.changed();
  }

  plan() {
    const [now, { stride }] = [performance.now(), this];
    this.due = Math.max(now + 10, (this.due || now) + (1000 * stride) / (FRAMES_A_SECOND * this.speed));
    this.timer = setTimeout(() => {
      const computed = Math.max(this.job.frames - 1, this.wanted + 1);
      this.wanted = Math.min(this.wanted + stride, computed, this.last);
      this.timer = 0;
      this.refresh();
      if (!this.rest || !this.arrived) this.wake();
    }, this.due - now);
  }

  /** @param {Partial<Position> & { led?: boolean }} change */
  move(change = {}) {
    clearTimeout(this.timer);
    Object.assign(this, { timer: 0, due: 0 }, change);
    this.wanted = Math.max(0, Math.min(this.wanted, this.last));
    this.refresh();
    this.wake();
  }

  /**
   * Takes up a presenter's place.
   * @param {Partial<Position> & Pick<Position, "wanted" | "mode">} place
   * @param {number} rest milliseconds until it is heard again
   */
  follow(place, rest) {
    const coasts = place.mode === "playing" && rest > (2 * 1000) / FRAMES_A_SECOND;
    this.coasting = coasts ? performance.now() + rest : 0;
    this.resting = place.wanted === this.wanted;
    // The place is a little old, and a step back to it would look like a stutter.
    const lead = this.wanted - place.wanted;
    const keeps = coasts && this.mode === "playing" && lead > 0 && lead <= 2 * this.stride;
    this.move(keeps ? { ...place, wanted: this.wanted } : place);
  }

  /**
   * What the viewer does takes the lead back from a presenter.
   * @param {Position["mode"]} mode
   * @param {number} wanted
   */
  steer(mode, wanted) {
    this.move({ mode, wanted, led: false });
  }

  play() {
    const again = this.status !== "Paused";
    if (this.job.state === "failed") this.job = { ...this.job, state: "queued" };
    this.steer("playing", again ? 0 : this.wanted);
  }

  toggle() {
    if (["Running", "Queued"].includes(this.status)) this.steer("paused", this.index);
    else this.play();
  }

  /** @param {number} frames */
  step(frames) {
    this.seek((this.mode === "paused" ? this.wanted : this.index) + frames);
  }

  /** @param {number} index */
  seek(index) {
    this.steer("paused", index);
  }

  stop() {
    this.steer("stopped", this.index);
  }

  /** @param {string} view */
  switchView(view) {
    this.move({ view, mode: this.mode === "stopped" ? "paused" : this.mode });
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
  }
}
