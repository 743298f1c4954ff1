"""A sweep in the queue: one run whose points are out with several workers at once."""

import json
from collections.abc import Collection
from dataclasses import replace
from sqlite3 import Connection

from ..runs.database import Database
from ..runs.frames import pack
from ..sweeps.points import Point
from .tasks import Outcome, Task


def _out(busy: Collection[str]) -> dict[str, set[int]]:
    """Return the points that are out, by their sweep's key. `Task.name` is KEY/POINT for them."""
    out: dict[str, set[int]] = {}
    for key, _, point in (name.partition("/") for name in busy if "/" in name):
        out.setdefault(key, set()).add(int(point))
    return out


def busy_keys(database: Database, busy: Collection[str]) -> list[str]:
    """Return the runs that have nothing to hand out until a slice comes back."""
    query = "SELECT 1 FROM results WHERE key = ? AND points - frames <= ?"
    full = [key for key, points in _out(busy).items() if database.row(query, key, len(points))]
    return [*busy, *full]


def next_point(store: Connection, key: str, busy: Collection[str]) -> tuple[int, bytes | None]:
    """Return a point and its checkpoint: one that has been begun, or else the first new one."""
    query = """SELECT point, checkpoint FROM points WHERE key = ? AND NOT done
               AND point NOT IN (SELECT value FROM json_each(?)) ORDER BY point"""
    out = json.dumps(list(_out(busy).get(key, ())))
    if begun := store.execute(query, (key, out)).fetchone():
        return begun["point"], begun["checkpoint"]
    query = "SELECT coalesce(max(point) + 1, 0) FROM points WHERE key = ?"
    (point,) = store.execute(query, (key,)).fetchone()
    store.execute("INSERT INTO points (key, point) VALUES (?, ?)", (key, point))
    return point, None


def settle_point(store: Connection, task: Task, outcome: Outcome, most_crashes: int) -> bool:
    """Record a slice of a point, and say whether that has finished the sweep."""
    assert task.point is not None
    mine, place = "key = ? AND point = ? AND NOT done", (task.key, task.point)
    if (row := store.execute(f"SELECT crashes FROM points WHERE {mine}", place).fetchone()) is None:
        return False
    if outcome.kind == "crashed":
        if row["crashes"] + 1 < most_crashes:
            store.execute(f"UPDATE points SET crashes = crashes + 1 WHERE {mine}", place)
            return False
        outcome = replace(outcome, error=f"Its worker died {most_crashes} times ({outcome.error}).")
    if outcome.kind != "done":
        failure = Point(task.point, outcome.error).frame
        outcome = Outcome("done", frames=[(json.dumps(failure.numbers), pack({}))])
    store.execute(
        f"UPDATE points SET checkpoint = ?, done = ?, crashes = 0 WHERE {mine}",
        (outcome.checkpoint, bool(outcome.frames), *place),
    )
    store.execute(
        "UPDATE results SET seconds = seconds + ? WHERE key = ?", (outcome.seconds, task.key)
    )
    for numbers, arrays in outcome.frames:
        query = "INSERT INTO frames SELECT key, frames, ?, ? FROM results WHERE key = ?"
        store.execute(query, (numbers, arrays, task.key))
        store.execute(
            """UPDATE results SET frames = frames + 1, progress = (frames + 1.0) / points,
               bytes = bytes + ?, latest = ? WHERE key = ?""",
            (len(numbers) + len(arrays), numbers, task.key),
        )
    query = "SELECT frames = points FROM results WHERE key = ?"
    return bool(store.execute(query, (task.key,)).fetchone()[0])
