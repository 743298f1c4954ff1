"""Challenge: a match of one person, whose move closes the round."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..challenge.match import Match, Move
from ..challenge.terms import Terms
from ..inputs import InputError
from ..runs.database import Database
from ..types import Floats
from .store import (
    HEADER,
    HEADER_COLUMNS,
    Header,
    add_match,
    add_rounds,
    begin,
    game_record,
    load_match,
)

PERSON = 1
MOST_MATCHES = 50  # for each browser; the least lately used go first
FORGOTTEN = "The server no longer has this match."

Given = TypeVar("Given")


def _kind(terms: Terms) -> str:
    return f"{game_record(terms.game)[0]} {terms.side} {terms.learner}"


def unfinished_match(database: Database, owner: str, like: Terms | None = None) -> Header | None:
    """Return the match last played, or the last with the game, side and learner of `like`."""
    query = f"{HEADER} WHERE owner = ? AND solo = coalesce(?, solo) AND played ORDER BY used DESC"
    row = database.row(query, owner, like and _kind(like))
    return header if row and not (header := Header(*row)).finished else None


def open_match(database: Database, owner: str, terms: Terms, opening: str = "") -> str:
    """Return the code of the latest match on these terms, or of a new one if there is none.

    An `opening` asks for a new one, and names the request, which may arrive twice.
    """
    match, kind = begin(terms), _kind(terms)
    with database.transaction() as store:
        found = store.execute(
            """SELECT code FROM matches WHERE owner = ? AND solo = ? AND rounds = ?
               AND ? IN ('', opening) ORDER BY opened DESC""",
            (owner, kind, terms.rounds, opening),
        ).fetchone()
        if found:
            return str(found["code"])
        code = add_match(store, match, owner, opening, kind)
        query = "INSERT INTO students (code, number, name, player) VALUES (?, ?, '', ?)"
        store.execute(query, (code, PERSON, terms.side - 1))
        store.execute(
            f"""DELETE FROM matches WHERE code IN (SELECT code FROM matches WHERE owner = ?
                AND solo IS NOT NULL ORDER BY played > 0 OR code = ? DESC, used DESC
                LIMIT -1 OFFSET {MOST_MATCHES})""",
            (owner, code),
        )
        return code


def own_match(database: Database, owner: str, code: str) -> tuple[Header, int]:
    """Return a match's header, and the serial number of its last move."""
    query = f"""SELECT {HEADER_COLUMNS}, serial FROM matches JOIN students USING (code)
                WHERE code = ? AND owner = ? AND solo IS NOT NULL"""
    if (row := database.row(query, code, owner)) is None:
        raise InputError(FORGOTTEN)
    return Header(*row[:-1]), row["serial"]


def play(
    database: Database,
    owner: str,
    code: str,
    moves: Sequence[tuple[int, Given]],
    read: Callable[[Match, Given], Floats],
) -> tuple[Match, int, str]:
    """Play moves in turn. Return the match, its last serial number, and why a move was refused.

    Each move comes with a greater serial number than the last, so none is played twice. One that
    is refused uses no round, and the others are still played.
    """
    while True:
        header, serial = own_match(database, owner, code)
        match, refusal = load_match(database, header), ""
        for number, given in moves:
            if number <= serial or match.finished:
                continue
            try:
                move = Move(match.terms.side - 1, read(match, given))
                match.check(move)
                match, serial = match.play({PERSON: move}), number
            except InputError as error:
                refusal = str(error)
        if len(match.rounds) == header.played:
            return match, serial, refusal
        with database.transaction() as store:
            # Otherwise another tab moved first, and nobody has seen these rounds.
            if add_rounds(store, header, match):
                store.execute("UPDATE students SET serial = ? WHERE code = ?", (serial, code))
                return match, serial, refusal
