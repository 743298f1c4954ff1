"""What only the browser that opened a class may do to it. Each is safe to repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Literal

from ..challenge.simulation import simulated_moves
from ..challenge.terms import MOST_ROUNDS, Terms
from ..inputs import InputError
from ..runs.database import Database
from . import rounds
from .store import GONE, HEADER, Header, add_match, begin, forget_games, load_match
from .students import add_student, roster

MOST_CLASSES, MOST_ON_SERVER = 100, 5000
MOST_SIMULATED = 200

Switch = Literal["names_hidden", "revealed", "locked"]


def open_class(database: Database, owner: str, terms: Terms, opening: str) -> str:
    """Return the code of a new class. `opening` names the request, which may arrive twice."""
    match = begin(terms)
    with database.transaction(durable=True) as store:
        query = "SELECT code FROM matches WHERE owner = ? AND opening = ? AND solo IS NULL"
        if row := store.execute(query, (owner, opening)).fetchone():
            return str(row["code"])
        query = "SELECT count(*), total(owner = ?) FROM matches WHERE solo IS NULL"
        everyone, own = store.execute(query, (owner,)).fetchone()
        if own >= MOST_CLASSES:
            raise InputError(f"You can keep {MOST_CLASSES} classes. Delete one to open another.")
        if everyone >= MOST_ON_SERVER:
            raise InputError(f"This server holds {MOST_ON_SERVER:,} classes, which is its limit.")
        return add_match(store, match, owner, opening, solo=None)


def classes_of(database: Database, owner: str) -> list[Header]:
    rows = database.rows(f"{HEADER} WHERE owner = ? AND solo IS NULL ORDER BY opened DESC", owner)
    return [Header(*row) for row in rows]


def owns(database: Database, code: str, owner: str) -> bool:
    query = "SELECT 1 FROM matches WHERE code = ? AND owner = ? AND solo IS NULL"
    return database.row(query, code, owner) is not None


class OwnClass:
    """One class, for its owner. To anyone else it is as if there were no such class."""

    def __init__(self, database: Database, code: str, owner: str) -> None:
        if not owns(database, code, owner):
            raise InputError(GONE)
        self.database, self.code = database, code

    def header(self) -> Header:
        return rounds.current(self.database, self.code)

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        """Every screen of the class is drawn again afterwards."""
        with self.database.transaction(durable=True) as store:
            yield store
            store.execute("UPDATE matches SET version = version + 1 WHERE code = ?", (self.code,))

    def close_round(self, number: int) -> None:
        rounds.close_round(self.database, self.code, number)

    def switch(self, name: Switch, on: bool) -> None:
        with self._changing() as store:
            store.execute(f"UPDATE matches SET {name} = ? WHERE code = ?", (on, self.code))

    def run_timer(self, running: bool) -> None:
        with self._changing() as store:
            rounds.set_timer(store, self.code, running)

    def set_rounds(self, count: int) -> None:
        """End the class early, or give it more rounds. Those that have closed stay."""
        if count > MOST_ROUNDS:
            raise InputError(f"A class has at most {MOST_ROUNDS} rounds.")
        with self._changing() as store:
            query = """UPDATE matches SET rounds = max(?, played + closing, 1), deadline = NULL
                       WHERE code = ?"""
            store.execute(query, (count, self.code))

    def remove(self, number: int, removed: bool = True) -> None:
        """A removed student's move in the open round is left out. Closed rounds stand."""
        with self._changing() as store:
            query = "UPDATE students SET removed = ? WHERE code = ? AND number = ?"
            store.execute(query, (removed, self.code, number))

    def simulate(self, count: int) -> None:
        """Bring the number of simulated students to `count`. They move as soon as a round opens."""
        if count > MOST_SIMULATED:
            raise InputError(f"A class takes at most {MOST_SIMULATED} simulated students.")
        header = self.header()
        with self._changing() as store:
            query = "SELECT number, removed FROM students WHERE code = ? AND simulated"
            ever = store.execute(query, (self.code,)).fetchall()
            present = [(self.code, number) for number, removed in ever if not removed]
            query = "UPDATE students SET removed = 1 WHERE code = ? AND number = ?"
            store.executemany(query, present[count:])
            for extra in range(count - len(present)):
                add_student(store, header, f"Robot {len(ever) + extra + 1}", browser=None)
        match = load_match(self.database, header)
        waiting = {
            student.number: student.player
            for student in roster(self.database, self.code)
            if student.simulated and not student.removed and student.moved <= header.played
        }
        moves = simulated_moves(match, waiting)
        with self._changing() as store:
            query = "SELECT 1 FROM matches WHERE code = ? AND played = ? AND NOT closing"
            if store.execute(query, (self.code, header.played)).fetchone():
                rounds.write_moves(store, self.code, match, moves)

    def delete(self) -> None:
        with self.database.transaction(durable=True) as store:
            store.execute("DELETE FROM matches WHERE code = ?", (self.code,))
            forget_games(store)
