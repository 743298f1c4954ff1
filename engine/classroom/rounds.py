"""Closing a class's round.

One transaction stops the moves, and a second stores the results. Scoring comes between them and
holds up no other write. If its process dies, whoever next looks at the class scores the round.
"""

import time
from contextlib import suppress
from sqlite3 import Connection

import numpy as np
from filelock import FileLock, Timeout

from ..challenge.match import Match, Move
from ..challenge.simulation import simulated_moves
from ..inputs import InputError
from ..runs.database import Database
from .store import Header, add_rounds, header_of, load_match, read_header
from .students import roster, write_move

MOVERS = "SELECT 1 FROM students WHERE code = ? AND moved = ? AND NOT removed"


def close_round(database: Database, code: str, number: int) -> None:
    """Close a round by its number, so that asking twice closes only one."""
    with database.transaction() as store:
        header = read_header(store, code)
        if number != header.played + 1 or header.finished:
            return
        if not store.execute(MOVERS, (code, number)).fetchone():
            raise InputError(f"Nobody has moved in round {number} yet.")
        store.execute("UPDATE matches SET closing = 1 WHERE code = ?", (code,))
    current(database, code)


def current(database: Database, code: str) -> Header:
    """Return a class's header, after scoring a round that is due, unless someone else is."""
    if not (header := header_of(database, code)).due:
        return header
    # The system frees this lock when its holder dies.
    with suppress(Timeout), FileLock(database.path.with_name("scoring.lock"), timeout=0):
        _score(database, code)
    return header_of(database, code)


def _score(database: Database, code: str) -> None:
    with database.transaction() as store:
        if not (header := read_header(store, code)).due:
            return
        if not store.execute(MOVERS, (code, header.played + 1)).fetchone():
            # The room has left, or is listening. Its rounds are not used up meanwhile.
            store.execute(
                """UPDATE matches SET closing = 0, deadline = NULL, version = version + 1
                   WHERE code = ?""",
                (code,),
            )
            return
        store.execute("UPDATE matches SET closing = 1 WHERE code = ?", (code,))
    present = [student for student in roster(database, code) if not student.removed]
    moves = {
        student.number: Move(student.player, np.array(student.point))
        for student in present
        if student.moved == header.played + 1
    }
    if not moves:
        return
    match = load_match(database, header).play(moves)
    simulated = {student.number: student.player for student in present if student.simulated}
    coming = simulated_moves(match, simulated)
    with database.transaction(durable=True) as store:
        if add_rounds(store, header, match):
            write_moves(store, code, match, coming)
            set_timer(store, code, running=header.deadline is not None or not header.played)


def write_moves(store: Connection, code: str, match: Match, moves: dict[int, Move]) -> None:
    for person, move in moves.items():
        with suppress(InputError):
            match.check(move)
            write_move(store, code, person, len(match.rounds) + 1, move)


def set_timer(store: Connection, code: str, running: bool) -> None:
    """Give the open round its whole time from now, or stop the timer."""
    store.execute(
        """UPDATE matches SET deadline =
           CASE WHEN ? AND seconds AND played < rounds THEN ? + seconds END WHERE code = ?""",
        (running, time.time(), code),
    )
