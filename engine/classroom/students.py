"""Joining a class, and moving in it."""

import json
import re
import unicodedata
from dataclasses import dataclass, fields, replace
from itertools import count
from sqlite3 import Connection
from typing import NamedTuple

from ..challenge.match import Move
from ..inputs import InputError, read_text
from ..runs.database import Database
from .store import HEADER, HEADER_COLUMNS, Header, load_match, read_header

MOST_STUDENTS = 1000
LONGEST_NAME = 30
REMOVED = "The lecturer has removed you from this class."
# Control characters, and those that turn the text around them. Joiners belong to names.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@dataclass(frozen=True, slots=True)
class Student:
    """A row of the table `students`. `move` is the latest, and belongs to the round `moved`."""

    number: int
    name: str
    player: int
    simulated: int
    removed: int
    moved: int
    serial: int
    move: str

    @property
    def point(self) -> list[float]:
        return list(json.loads(self.move))


class Membership(NamedTuple):
    """A student's class, the student, and how many have ever joined."""

    header: Header
    student: Student
    size: int


_COLUMNS = [part.name for part in fields(Student)]
STUDENT = f"SELECT {', '.join(_COLUMNS)} FROM students"
# One query, since every phone asks it every second.
MEMBERSHIP = f"""
SELECT (SELECT max(number) FROM students WHERE code = ?1), {", ".join(_COLUMNS)}, {HEADER_COLUMNS}
FROM students JOIN matches USING (code) WHERE code = ?1 AND browser = ?2"""


def read_name(typed: str) -> str:
    """Return a name on one line.

    >>> read_name("  Ada\\n Lovelace\\u202e ")
    'Ada Lovelace'
    """
    text = unicodedata.normalize("NFC", read_text(typed, "Your name", 1000))
    name = " ".join(_UNSEEN.sub(" ", text).split())
    if not any(letter.isprintable() for letter in name.replace(" ", "")):
        raise InputError("Give a name. Any will do.", "name")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name may have at most {LONGEST_NAME} characters.", "name")
    return name


def read_membership(store: Connection, code: str, browser: str) -> Membership | None:
    if not (rows := store.execute(MEMBERSHIP, (code, browser)).fetchall()):
        return None
    size, *values = rows[0]
    return Membership(Header(*values[len(_COLUMNS) :]), Student(*values[: len(_COLUMNS)]), size)


def membership(database: Database, code: str, browser: str) -> Membership | None:
    with database.connection() as store:
        return read_membership(store, code, browser)


def class_under_way(database: Database, browser: str) -> Header | None:
    """Return the latest unfinished class that a browser has joined."""
    joined = "SELECT code FROM students WHERE browser = ? AND NOT removed"
    query = f"{HEADER} WHERE code IN ({joined}) AND played < rounds ORDER BY opened DESC LIMIT 1"
    return Header(*row) if (row := database.row(query, browser)) else None


def roster(database: Database, code: str) -> list[Student]:
    """Return everyone who has ever joined, in order. Student n is at place n − 1."""
    rows = database.rows(f"{STUDENT} WHERE code = ? ORDER BY number", code)
    return [Student(*row) for row in rows]


def attendance(database: Database, header: Header) -> tuple[int, int]:
    """Return how many students a class has, and how many have moved in the open round."""
    query = "SELECT count(*), total(moved = ?) FROM students WHERE code = ? AND NOT removed"
    present, moved = database.row(query, header.played + 1, header.code)
    return present, int(moved)


def add_student(store: Connection, header: Header, name: str, browser: str | None) -> None:
    """Without a browser the student is simulated. In pairs, the smaller side gets the newcomer."""
    ever, present, on_y = store.execute(
        """SELECT count(*), total(NOT removed), total(player AND NOT removed) FROM students
           WHERE code = ?""",
        (header.code,),
    ).fetchone()
    if present >= MOST_STUDENTS or ever >= 2 * MOST_STUDENTS:
        raise InputError(f"This class is full. It takes {MOST_STUDENTS:,} students.")
    player = int(2 * on_y < present) if header.pairs else header.side - 1
    query = "SELECT name FROM students WHERE code = ? AND substr(name, 1, ?) = ? AND NOT removed"
    taken = {row[0] for row in store.execute(query, (header.code, len(name), name))}
    names = (f"{name} ({copy})" if copy > 1 else name for copy in count(1))
    own = next(each for each in names if each not in taken)
    store.execute(
        """INSERT INTO students (code, number, browser, name, player, simulated)
           VALUES (?, ?, ?, ?, ?, ?)""",
        (header.code, ever + 1, browser, own, player, browser is None),
    )


def join(database: Database, code: str, browser: str, typed: str) -> None:
    """A browser is one student, however often it joins."""
    name = read_name(typed)
    with database.transaction() as store:
        header = read_header(store, code)
        if read_membership(store, code, browser):
            return
        if header.finished:
            raise InputError("This class is over.")
        if header.locked:
            raise InputError("This class takes no more students. Ask the lecturer to let you in.")
        add_student(store, header, name, browser)


def write_move(
    store: Connection, code: str, person: int, number: int, move: Move, serial: int = 0
) -> str:
    """Return the move as it is stored."""
    query = "UPDATE students SET moved = ?, move = ?, serial = ? WHERE code = ? AND number = ?"
    text = json.dumps(move.point.tolist())
    store.execute(query, (number, text, serial, code, person))
    return text


def submit(
    database: Database, header: Header, browser: str, number: int, serial: int, move: Move
) -> Student:
    """Store a move for round `number` in place of any earlier one, and return its student.

    Each move from a browser has a greater `serial` than the last, so one that arrives twice, or
    is overtaken, changes nothing.
    """
    load_match(database, header).check(move)
    with database.transaction() as store:
        member = read_membership(store, header.code, browser)
        if member is None or member.student.removed:
            raise InputError(REMOVED if member else "Join the class first.")
        header, student, _ = member
        if serial <= student.serial:
            return student
        if number > header.played + 1:
            raise InputError(f"Round {number} has not begun.")
        if number <= header.played or header.due or header.finished:
            stands = " Your earlier move counts." if student.moved == number else ""
            raise InputError(f"Round {number} closed before that move arrived.{stands}")
        text = write_move(store, header.code, student.number, number, move, serial)
    return replace(student, moved=number, serial=serial, move=text)
