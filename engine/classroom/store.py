"""Writing and reading a match, which is a class or one person's Challenge."""

import hashlib
import json
import secrets
import time
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from sqlite3 import Connection

import numpy as np

from ..challenge.match import Match, Round
from ..challenge.plays import play_type
from ..challenge.scoring import Tally
from ..challenge.terms import Terms
from ..games.files import GameFile
from ..inputs import InputError, validated
from ..runs.database import Database
from .codes import new_code

DAY = 24 * 3600
# After its last round, or its opening if it has had none.
CLASS_DAYS, SOLO_DAYS = 180, 30
MOST_SOLO_MATCHES = 20_000
GONE = "This class has been deleted, or belongs to another browser."


@dataclass(frozen=True, slots=True)
class Header:
    """A row of the table `matches`, which engine/runs/migrations.py explains."""

    code: str
    owner: str
    game: str
    title: str
    side: int
    rounds: int
    learner: str
    pairs: int
    seconds: int
    seed: str
    sealed: str
    opened: float
    played: int
    closing: int
    deadline: float | None
    version: int
    names_hidden: int
    revealed: int
    locked: int

    @property
    def finished(self) -> bool:
        return self.played >= self.rounds

    @property
    def due(self) -> bool:
        """Whether the open round has stopped taking moves, and waits to be scored."""
        return bool(self.closing) or (self.deadline is not None and self.deadline <= time.time())

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(self.deadline - time.time(), 0.0)


HEADER_COLUMNS = ", ".join(part.name for part in fields(Header))
HEADER = f"SELECT {HEADER_COLUMNS} FROM matches"


def read_header(store: Connection, code: str) -> Header:
    if (row := store.execute(f"{HEADER} WHERE code = ?", (code,)).fetchone()) is None:
        raise InputError(GONE)
    return Header(*row)


def header_of(database: Database, code: str) -> Header:
    with database.connection() as store:
        return read_header(store, code)


def game_record(game: GameFile) -> tuple[str, str]:
    """Return the key and the text under which a game is stored."""
    text = game.model_dump_json(exclude_none=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32], text


def begin(terms: Terms) -> Match:
    return Match.begin(terms, secrets.token_hex(16))


def add_match(store: Connection, match: Match, owner: str, opening: str, solo: str | None) -> str:
    """Store a match that has not begun, and return its code."""
    terms, code, now = match.terms, new_code(), time.time()
    key, text = game_record(terms.game)
    store.execute("INSERT OR IGNORE INTO match_games VALUES (?, ?)", (key, text))
    row = terms.model_dump(exclude={"game"}) | {"game": key, "title": terms.game.title}
    row |= {"code": code, "owner": owner, "opening": opening, "solo": solo}
    row |= {"seed": match.seed, "sealed": json.dumps(match.sealed), "opened": now, "used": now}
    store.execute(f"INSERT INTO matches ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
    return code


def add_rounds(store: Connection, header: Header, match: Match) -> bool:
    """Store the rounds played since `header` was read, unless another process has stored its."""
    fenced = store.execute(
        """UPDATE matches SET played = ?, sealed = ?, used = ?, closing = 0, version = version + 1
           WHERE code = ? AND played = ?""",
        (len(match.rounds), json.dumps(match.sealed), time.time(), header.code, header.played),
    )
    for number in range(header.played + 1, len(match.rounds) + 1) if fenced.rowcount else ():
        plays = match.plays[match.plays["round"] == number].tobytes()
        row = header.code, number, json.dumps(asdict(match.rounds[number - 1])), plays
        store.execute("INSERT INTO match_rounds VALUES (?, ?, ?, ?)", row)
    return bool(fenced.rowcount)


def load_match(database: Database, header: Header) -> Match:
    """Return the match as it stood when its header was read."""
    chosen = header.side, header.rounds, header.learner, bool(header.pairs), header.seconds
    return _match(
        database, header.code, header.game, chosen, header.seed, header.sealed, header.played
    )


# Every phone of a class asks for the same one.
@lru_cache(maxsize=16)
def _match(
    database: Database,
    code: str,
    game: str,
    chosen: tuple[int, int, str, bool, int],
    seed: str,
    sealed: str,
    played: int,
) -> Match:
    side, rounds, learner, pairs, seconds = chosen
    terms = Terms.model_construct(
        game=_game(database, game),
        side=side,
        rounds=rounds,
        learner=learner,
        pairs=pairs,
        seconds=seconds,
    )
    query = "SELECT summary, plays FROM match_rounds WHERE code = ? AND number <= ? ORDER BY number"
    if len(rows := database.rows(query, code, played)) < played:
        raise InputError(GONE)
    plays = np.frombuffer(b"".join(row["plays"] for row in rows), play_type(terms.built))
    history = tuple(_round(row["summary"]) for row in rows)
    return Match(terms, seed, plays, history, json.loads(sealed))


def _round(summary: str) -> Round:
    data = json.loads(summary)
    x, y = (Tally(**tally) if tally else None for tally in data["tallies"])
    return Round(data["sealed"], (x, y))


@lru_cache(maxsize=16)
def _game(database: Database, key: str) -> GameFile:
    if (row := database.row("SELECT game FROM match_games WHERE key = ?", key)) is None:
        raise InputError(GONE)
    return validated(GameFile, json.loads(row["game"]))


def forget_games(store: Connection) -> None:
    store.execute("DELETE FROM match_games WHERE key NOT IN (SELECT game FROM matches)")


def forget_old_matches(store: Connection) -> None:
    now = time.time()
    forgotten = store.execute(
        f"""DELETE FROM matches WHERE used < ? OR (solo IS NOT NULL AND used < ?) OR code IN
            (SELECT code FROM matches WHERE solo IS NOT NULL
             ORDER BY used DESC LIMIT -1 OFFSET {MOST_SOLO_MATCHES})""",
        (now - CLASS_DAYS * DAY, now - SOLO_DAYS * DAY),
    )
    if forgotten.rowcount:
        forget_games(store)
