import assert from "node:assert/strict";
import { test } from "node:test";
import { startAt } from "../../assets/js/play/starts.js";

test("a point on an interval is rounded, and stays inside", () => {
  const rule = { rows: [[0, 1, 0]], least: -2, most: Math.PI };
  assert.equal(startAt(rule, 9, 0.123456), "0.123");
  assert.equal(startAt(rule, 9, 7), `${Math.PI}`);
});

test("shares add up to 1 even outside their triangle", () => {
  const rows = [
    [1, 0, 0],
    [0, 1, 0],
    [-1, -1, 1],
  ];
  assert.equal(startAt({ rows, shares: true }, 0.2, 0.3), "0.2, 0.3, 0.5");
  assert.equal(startAt({ rows, shares: true }, 0.9, 0.6), "0.6, 0.4, 0");
});
