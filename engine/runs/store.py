"""Reading results: their specs, their state and their frames."""

import json
import sqlite3
import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from ..games.files import GameFile
from ..inputs import InputError
from .database import Database
from .frames import Frame, unpack
from .release import release
from .spec import CompareSpec, RunSpec, read_spec

State = Literal["queued", "running", "finished", "stopped", "failed"]
LONGEST_SHORT, LONGEST_LONG = 10_000, 1_000_000
SPEC_COLUMNS = f"key, spec_bytes, iif(spec_bytes <= {LONGEST_SHORT}, spec, NULL) AS spec"


@dataclass(frozen=True, slots=True)
class Status:
    """How far the computation of a run has come, whatever any viewer has seen of it."""

    state: State
    frames: int  # how many can be read
    progress: float  # from 0 to 1
    seconds: float  # computing time
    error: str  # why it failed, fit to show as text
    dropped: bool  # stopped because its frames were deleted for space; `watch` brings them back
    error_field: str  # the field of the spec that `error` is about, if any

    @classmethod
    def of(cls, row: sqlite3.Row) -> "Status":
        dropped = row["state"] == "dropped"
        state: State = "stopped" if dropped else row["state"]
        facts = row["frames"], row["progress"], row["seconds"], row["error"]
        return cls(state, *facts, dropped, row["error_field"] if row["error"] else "")


def result_key(spec: RunSpec) -> str:
    """Name the result that this release computes. Another release's result has another key."""
    return spec.key + release()


def stored_spec(database: Database, row: sqlite3.Row) -> tuple[RunSpec | None, str]:
    """Return the spec of a row with `SPEC_COLUMNS`, or None and why this release rejects it."""
    # Lists and frames are polled, so a spec is checked only once, and a long one fetched once.
    if row["spec"] is not None:
        return _short_spec(row["spec"])
    recent = _long_spec if row["spec_bytes"] <= LONGEST_LONG else _huge_spec
    return recent(database, row["key"])


def _fetched_spec(database: Database, key: str) -> tuple[RunSpec | None, str]:
    return _checked_spec(database.row("SELECT spec FROM specs WHERE key = ?", key)[0])


def _checked_spec(text: str) -> tuple[RunSpec | None, str]:
    try:
        return read_spec(json.loads(text)), ""
    except (InputError, json.JSONDecodeError) as error:
        return None, f"This release cannot open it. {error}"


_short_spec = lru_cache(maxsize=512)(_checked_spec)
_long_spec = lru_cache(maxsize=64)(_fetched_spec)
_huge_spec = lru_cache(maxsize=4)(_fetched_spec)


class Store:
    """Results, by key. A key that is unknown reads as None, or as no frames."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def spec(self, key: str) -> RunSpec | None:
        """Return a run's spec, or None if the key is unknown or this release rejects the spec."""
        query = f"SELECT {SPEC_COLUMNS} FROM results JOIN specs USING (key) WHERE key = ?"
        row = self.database.row(query, key)
        return row and stored_spec(self.database, row)[0]

    def game(self, digest: str) -> GameFile | None:
        """Return the game with a digest, if any stored run has it."""
        row = self.database.row("SELECT key FROM specs WHERE substr(game, 1, 32) = ?", digest)
        spec = row and self.spec(row["key"])
        return None if spec is None or isinstance(spec, CompareSpec) else spec.game

    def status(self, key: str) -> Status | None:
        row = self.database.row("SELECT * FROM results WHERE key = ?", key)
        return row and Status.of(row)

    def frame(self, key: str, index: int) -> Frame | None:
        query = "SELECT numbers, arrays FROM frames WHERE key = ? AND position = ?"
        row = self.database.row(query, key, min(index, sys.maxsize))
        return row and Frame(json.loads(row["numbers"]), unpack(row["arrays"]))

    def numbers(self, key: str, count: int) -> list[dict[str, Any]]:
        """Return the numbers of the first `count` frames, without reading their arrays."""
        # Each row fetched gives up the GIL, which is slow to get back on a busy server.
        query = """SELECT group_concat('[' || position || ',' || numbers || ']')
                   FROM frames WHERE key = ? AND position < ?"""
        pairs = json.loads(f"[{self.database.row(query, key, count)[0] or ''}]")
        return [numbers for _, numbers in sorted(pairs)]
