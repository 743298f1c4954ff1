import assert from "node:assert/strict";
import { test } from "node:test";
import { same, valueAt, withValue } from "../../assets/js/shell/draft.js";
import { poll } from "../../assets/js/shell/poll.js";
import { state, update, watch } from "../../assets/js/shell/state.js";

const settled = () => new Promise(setImmediate);
const leave = () => update({ visit: { token: `${Math.random()}`, returning: false } });

test("a watcher hears each new value once, and never a missing one", () => {
  const heard = [];
  watch(
    () => state.room,
    (room) => heard.push(room),
  );
  for (const room of ["a", "a", null, "a", "b"]) update({ room });
  assert.deepEqual(heard, ["a", "a", "b"]);
});

test("an update made by a listener reaches the listeners before it", () => {
  const heard = [];
  watch(
    () => state.problem,
    ({ message }) => heard.push(message),
  );
  watch(
    () => state.offline,
    () => update({ problem: { message: "away" } }),
  );
  update({ offline: true });
  assert.deepEqual(heard, ["away"]);
});

test("an edit leaves the draft before it whole, and shares what it did not touch", () => {
  const before = { game: { payoff: "x", domain_x: {} }, seed: "0" };
  const after = withValue(before, "game.parameters.k", "2");
  assert.deepEqual([valueAt(before, "game.parameters.k"), valueAt(after, "game.parameters.k")], [undefined, "2"]);
  assert.equal(after.game.domain_x, before.game.domain_x);
});

test("drafts are the same when they would be typed alike", () => {
  assert.ok(same({ bounds: [[0, 1]], title: "" }, { bounds: [["0", "1 "]], offered: null }));
  assert.ok(
    !same(
      { bounds: [[0, 1]] },
      {
        bounds: [
          [0, 1],
          [0, 1],
        ],
      },
    ),
  );
  assert.ok(!same({ seed: 0 }, { seed: "" }));
  assert.ok(!same({ source: { title: "A" } }, { source: "g2" }));
});

test("a poll never overlaps itself, and wakes during a call come to one more", async () => {
  const ends = [];
  const wake = poll(() => new Promise((resolve) => ends.push(resolve)));
  for (let times = 0; times < 3; times++) wake();
  assert.equal(ends.length, 1);
  ends[0]();
  await settled();
  ends[1]();
  await settled();
  assert.equal(ends.length, 2);
});

test("a poll waits for a pause, repeats as told, and ends with the visit", async (context) => {
  const { timers } = context.mock;
  timers.enable({ apis: ["setTimeout"] });
  let calls = 0;
  const wake = poll(async () => (calls++, 100));
  const after = async (milliseconds) => (timers.tick(milliseconds), await settled(), calls);
  wake(50);
  await after(40);
  wake(50);
  assert.deepEqual([await after(40), await after(10), await after(100)], [0, 1, 2]);
  leave();
  assert.equal(await after(1000), 2);
});

test("a call that the last visit left unanswered does not block the next", () => {
  let calls = 0;
  const wake = poll(() => new Promise(() => calls++));
  wake();
  leave();
  wake();
  assert.equal(calls, 2);
});
