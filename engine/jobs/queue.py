"""The coordinator's side of the store: whose turn it is, and what a slice leaves behind."""

import json
import logging
import time
from collections.abc import Collection
from itertools import cycle
from sqlite3 import Connection

from ..runs.database import Database
from ..runs.release import release
from . import sweeps
from .settings import MEGABYTE, Settings
from .tasks import Outcome, Task

ACTIVE = "state IN ('queued', 'running')"
SHORTEST_SLICE = 0.03
LONGEST_SLICE = 0.25
UNWATCHED_SECONDS = 30
# One turn in this many ignores who is watching, so that an unwatched run yields but still ends.
OPEN_TURN = 8
MOST_CRASHES = 4

# Visitors take turns, so a newcomer goes first however many runs the others have. Within a
# visitor's turn, a run that has not started goes first.
NEXT = f"""
SELECT key, step, owner, release, frames, points, count(*) OVER () AS waiting
FROM results LEFT JOIN turns ON turns.visitor = owner
WHERE {ACTIVE} AND key NOT IN (SELECT value FROM json_each(?))
ORDER BY watched < ?, coalesce(turns.served, 0), results.served, results.rowid
LIMIT 1
"""

log = logging.getLogger("regretlab.queue")


def erase_frames(store: Connection, key: str) -> None:
    """Take a run back to its spec. Moving the fence voids any slice of it that is still out."""
    store.execute("DELETE FROM frames WHERE key = ?", (key,))
    store.execute("DELETE FROM checkpoints WHERE key = ?", (key,))
    store.execute("DELETE FROM points WHERE key = ?", (key,))
    store.execute(
        """UPDATE results SET step = step + 1, frames = 0, bytes = 0, progress = 0, seconds = 0,
           served = 0, release = ? WHERE key = ?""",
        (release(), key),
    )


class Queue:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._turns = cycle(range(OPEN_TURN))

    def take(self, busy: Collection[str], capacity: int) -> Task | None:
        """Return the next slice whose name is not among the `busy`."""
        now = time.time()
        lately = now - UNWATCHED_SECONDS if next(self._turns) < OPEN_TURN - 1 else 0
        taken = json.dumps(sweeps.busy_keys(self._database, busy))
        if (run := self._database.row(NEXT, taken, lately)) is None:
            return None
        key = run["key"]
        with self._database.transaction() as store:
            query = f"UPDATE results SET state = 'running', served = ? WHERE key = ? AND {ACTIVE}"
            if not store.execute(query, (now, key)).rowcount:
                return None
            store.execute("REPLACE INTO turns VALUES (?, ?)", (run["owner"], now))
            if run["release"] != release():
                # Another release's checkpoint means nothing to this one.
                erase_frames(store, key)
            step, game, spec, checkpoint = store.execute(
                """SELECT step, game, spec, arrays FROM results JOIN specs USING (key)
                   LEFT JOIN checkpoints USING (key) WHERE key = ?""",
                (key,),
            ).fetchone()
            point = None
            if run["points"]:
                point, checkpoint = sweeps.next_point(store, key, busy)
        # A first slice is short, since someone is waiting for a first frame.
        share = min(1, capacity / (run["waiting"] + len(busy))) if checkpoint or point else 0
        seconds = max(SHORTEST_SLICE, LONGEST_SLICE * share)
        limits = self._settings.max_slice_seconds, self._settings.max_slice_mb * MEGABYTE
        return Task(key, step, game, spec, checkpoint, seconds, *limits, point)

    def settle(self, task: Task, outcome: Outcome) -> None:
        """Record what became of a slice, unless the run has moved on since it was handed out."""
        if outcome.kind == "lost":
            return
        with self._database.transaction() as store:
            query = "SELECT frames, crashes FROM results WHERE key = ? AND step = ?"
            if (run := store.execute(query, (task.key, task.step)).fetchone()) is None:
                return
            if task.point is not None:
                if sweeps.settle_point(store, task, outcome, MOST_CRASHES):
                    _finish(store, task.key, run["frames"] + 1)
            elif outcome.kind == "done":
                _append(store, task.key, run["frames"], outcome)
            elif outcome.kind == "failed":
                _fail(store, task.key, outcome.error, outcome.error_field)
            elif run["crashes"] + 1 >= MOST_CRASHES:
                times = f"{MOST_CRASHES} times in a row ({outcome.error})"
                _fail(store, task.key, f"This run was given up: its worker died {times}.")
            else:
                log.warning("Run %s lost its worker (%s); trying again", task.key, outcome.error)
                store.execute("UPDATE results SET crashes = crashes + 1 WHERE key = ?", (task.key,))


def _append(store: Connection, key: str, first: int, outcome: Outcome) -> None:
    frames = outcome.frames
    store.executemany(
        "INSERT INTO frames VALUES (?, ?, ?, ?)",
        [(key, position, *frame) for position, frame in enumerate(frames, first)],
    )
    store.execute(
        """UPDATE results SET step = step + 1, crashes = 0, frames = frames + ?, bytes = bytes + ?,
           progress = ?, seconds = seconds + ?, latest = coalesce(?, latest) WHERE key = ?""",
        (
            len(frames),
            sum(len(numbers) + len(arrays) for numbers, arrays in frames),
            outcome.progress,
            outcome.seconds,
            frames[-1][0] if frames else None,
            key,
        ),
    )
    if outcome.checkpoint is not None:
        store.execute("REPLACE INTO checkpoints VALUES (?, ?)", (key, outcome.checkpoint))
    else:
        _finish(store, key, first + len(frames))


def _finish(store: Connection, key: str, frames: int) -> None:
    store.execute("DELETE FROM points WHERE key = ?", (key,))
    store.execute("UPDATE results SET state = 'finished', progress = 1 WHERE key = ?", (key,))
    store.execute("DELETE FROM checkpoints WHERE key = ?", (key,))
    store.execute("DELETE FROM viewers WHERE key = ?", (key,))
    log.info("Run %s finished with %d frames", key, frames)


def _fail(store: Connection, key: str, error: str, field: str = "") -> None:
    query = """UPDATE results SET state = 'failed', error = ?, error_field = ?, step = step + 1
               WHERE key = ?"""
    store.execute(query, (error, field, key))
    log.warning("Run %s failed: %s", key, error)
