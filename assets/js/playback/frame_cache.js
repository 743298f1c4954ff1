// The frames of one run that have arrived. Those used least recently make room for new ones.
import { patched } from "./patches.js";

export class FrameCache {
  /** @type {Map<string, { charts: Chart[], size: number }>} */
  frames = new Map();
  size = 0;

  /** @param {number} room in characters of the replies */
  constructor(room = 12e6) {
    this.room = room;
  }

  /**
   * @param {string} view
   * @param {number} index
   */
  get(view, index) {
    const name = `${view} ${index}`;
    const frame = this.frames.get(name);
    if (frame && this.frames.delete(name)) this.frames.set(name, frame);
    return frame?.charts;
  }

  /**
   * Keeps a reply's frames, and returns their indices.
   * @param {string} view
   * @param {string} reply
   */
  add(view, reply) {
    /** @type {[number, object][]} */
    const patches = JSON.parse(reply);
    const size = reply.length / patches.length;
    let charts;
    for (const [index, patch] of patches) {
      charts = patched(charts, patch);
      this.drop(`${view} ${index}`);
      this.frames.set(`${view} ${index}`, { charts, size });
      this.size += size;
    }
    for (const name of this.frames.keys()) {
      if (this.size > this.room && this.frames.size > patches.length) this.drop(name);
    }
    return patches.map(([index]) => index);
  }

  /** @param {string} name */
  drop(name) {
    this.size -= this.frames.get(name)?.size ?? 0;
    this.frames.delete(name);
  }
}
