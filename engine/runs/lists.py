"""Each visitor's list of runs. An entry points at a shared result, and is the visitor's alone."""

import json
import time
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from ..inputs import InputError
from .database import Database
from .release import release
from .spec import RunSpec
from .store import SPEC_COLUMNS, Status, stored_spec

LONGEST_NAME = 120


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    spec: RunSpec | None  # None if this release rejects what an earlier one stored
    rejection: str  # why it does, fit to show as text
    name: str | None  # None until it is saved
    opened: float  # when it was last submitted, in seconds since 1970
    status: Status
    latest: dict[str, Any]  # the numbers of the last frame computed, even if that was dropped

    @property
    def saved(self) -> bool:
        return self.name is not None


def read_name(typed: object) -> str:
    """Return a run's name on one line.

    >>> read_name("  Lecture 3,\\n take two ")
    'Lecture 3, take two'
    """
    name = "".join(filter(str.isprintable, " ".join(str(typed or "").split())))
    if not name:
        raise InputError("Give the run a name.", "name")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name may have at most {LONGEST_NAME} characters.", "name")
    return name


def entries(database: Database, visitor: str) -> list[Entry]:
    query = f"""SELECT {SPEC_COLUMNS}, results.*, name, opened
               FROM entries JOIN results USING (key) JOIN specs USING (key)
               WHERE visitor = ? ORDER BY opened DESC"""
    return [
        Entry(
            row["key"],
            *stored_spec(database, row),
            row["name"],
            row["opened"],
            Status.of(row),
            json.loads(row["latest"]),
        )
        for row in database.rows(query, visitor)
    ]


def saved_key(database: Database, visitor: str, spec: RunSpec) -> str | None:
    """Return the result that a visitor saved for a spec, whichever release computed it."""
    query = "SELECT key FROM entries WHERE visitor = ? AND spec_key = ? AND name IS NOT NULL"
    row = database.row(query, visitor, spec.key)
    return row and row["key"]


def saved_name(database: Database, visitor: str, key: str) -> str | None:
    row = database.row("SELECT name FROM entries WHERE visitor = ? AND key = ?", visitor, key)
    return row and row["name"]


def add_entry(
    store: Connection, visitor: str, spec: RunSpec | None, key: str, most: int, opened: float = 0
) -> None:
    """Put a run in a list, at the top unless `opened` earlier. The `most` latest unsaved stay."""
    store.execute(
        """INSERT INTO entries VALUES (?, ?, ?, NULL, ?) ON CONFLICT (visitor, spec_key)
           DO UPDATE SET opened = excluded.opened, key = iif(name IS NULL, excluded.key, key)""",
        (visitor, spec.key if spec else key, key, opened or time.time()),
    )
    store.execute(
        """DELETE FROM entries WHERE visitor = :visitor AND spec_key IN (
               SELECT spec_key FROM entries WHERE visitor = :visitor AND name IS NULL
               ORDER BY opened DESC LIMIT -1 OFFSET :most)""",
        {"visitor": visitor, "most": most},
    )


def rekey_entries(database: Database) -> None:
    """After an upgrade, file each entry under the key that this release gives its spec.

    Otherwise a saved run's link would no longer lead to the saved numbers.
    """
    if database.row("SELECT release FROM keyed_by")[0] == release():
        return
    query = f"""SELECT {SPEC_COLUMNS} FROM results JOIN specs USING (key)
                WHERE key IN (SELECT key FROM entries)"""
    moves = [
        {"key": row["key"], "spec_key": spec.key}
        for row in database.rows(query)
        if (spec := stored_spec(database, row)[0])
    ]
    with database.transaction() as store:
        # Specs that differed may now be equal. An unsaved entry then gives way to a saved one,
        # and of two saved ones the second keeps its old key.
        for move in moves:
            store.execute(
                """DELETE FROM entries WHERE spec_key = :spec_key AND name IS NULL AND visitor IN
                   (SELECT visitor FROM entries WHERE key = :key AND name IS NOT NULL)""",
                move,
            )
            store.execute(
                "UPDATE OR IGNORE entries SET spec_key = :spec_key WHERE key = :key", move
            )
        store.execute("UPDATE keyed_by SET release = ?", (release(),))
