import assert from "node:assert/strict";
import { test } from "node:test";
import { FrameCache } from "../../assets/js/playback/frame_cache.js";
import { Player } from "../../assets/js/playback/player.js";

const reply = (indices) => JSON.stringify(indices.map((index) => [index, { is: [{ name: `frame ${index}` }] }]));

/** A player of 40 frames, on a server that has computed `job.frames` of them. */
function playing(context, position = {}, job = { state: "finished", frames: 40 }, drawingFrom = 0) {
  const { timers } = context.mock;
  timers.enable({ apis: ["setTimeout", "Date"] });
  context.mock.method(performance, "now", () => Date.now());
  const [calls, seen] = [[], []];
  const player = new Player({ rounds: [...Array(40).keys()], views: ["one", "two"] }, position, {
    calm: () => false,
    drawing: () => Date.now() >= drawingFrom,
    changed: () => player.shown && seen.at(-1) !== player.index && seen.push(player.index),
    release: () => calls.push("release"),
    async frames({ first, stride, count }) {
      calls.push([first, count]);
      const indices = Array.from({ length: count }, (_, k) => first + k * stride).filter((index) => index < job.frames);
      return { job: { ...job }, frames: indices.length ? reply(indices) : undefined };
    },
  });
  player.move();
  async function pass(milliseconds) {
    for (let time = 0; time <= milliseconds; time += 20) {
      await new Promise(setImmediate);
      timers.tick(20);
    }
  }
  return { player, calls, seen, pass, job };
}

test("every frame is shown in order, from a few aligned replies", async (context) => {
  const { player, calls, seen, pass } = playing(context);
  await pass(8200);
  assert.equal(player.status, "Finished");
  assert.deepEqual(seen, [...Array(40).keys()]);
  assert.equal(calls.join(" "), "0,1 1,11 12,12 24,12 36,12");
});

test("a run stays at its first frame, and asks for no more, until it can be drawn", async (context) => {
  const { player, calls, seen, pass } = playing(context, {}, undefined, 2000);
  await pass(2000);
  assert.deepEqual([seen, calls], [[0], [[0, 1]]]);
  player.move();
  await pass(500);
  assert.deepEqual(seen, [0, 1, 2]);
});

test("a follower who hears seldom plays every frame between, and stops when word stops", async (context) => {
  const { player, seen, pass } = playing(context);
  player.move({ led: true });
  for (const wanted of [0, 4, 10, 14]) {
    player.follow({ wanted, mode: "playing" }, 1000);
    await pass(1000);
  }
  await pass(3000);
  assert.deepEqual(seen, [...Array(21).keys()]);
  player.follow({ wanted: 19, mode: "paused" }, 1000);
  await pass(1000);
  assert.deepEqual([player.index, player.status], [19, "Paused"]);
});

test("fast playback skips frames and still ends on the last", async (context) => {
  const { seen, pass } = playing(context, { speed: 20 });
  await pass(1000);
  assert.deepEqual(seen, [0, 10, 20, 30, 39]);
});

test("playback waits for a slow job, and asks ever less often", async (context) => {
  const { player, calls, pass, job } = playing(context, {}, { state: "running", frames: 3 });
  await pass(10_000);
  assert.deepEqual([player.index, player.status], [2, "Running"]);
  assert.ok(calls.length < 40);
  job.frames = 40;
  await pass(9000);
  assert.equal(player.status, "Finished");
});

test("Stop lets the job go once, and asks for nothing more", async (context) => {
  const { player, calls, pass } = playing(context, {}, { state: "running", frames: 20 });
  await pass(500);
  player.stop();
  player.stop();
  await pass(5000);
  assert.deepEqual(calls.slice(2), ["release"]);
});

test("a failed job shows the frames that it has, and then says so", async (context) => {
  const { player, calls, pass } = playing(context, {}, { state: "failed", frames: 3, error: "No." });
  await pass(5000);
  assert.deepEqual([player.index, player.status], [2, "Failed"]);
  assert.ok(calls.length < 8);
});

test("the cache drops the frames used least recently, and never the newest reply", () => {
  const cache = new FrameCache(2.1 * reply([0]).length);
  const kept = () => [0, 1, 2, 3, 4, 5].filter((index) => cache.frames.has(`one ${index}`));
  cache.add("one", reply([0, 1]));
  cache.get("one", 0);
  cache.add("one", reply([2]));
  assert.deepEqual(kept(), [0, 2]);
  cache.add("one", reply([3, 4, 5]));
  assert.deepEqual(kept(), [3, 4, 5]);
});
