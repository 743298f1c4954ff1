"""Who leads a class."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.challenge.match import Match
from engine.classroom.store import Header
from engine.classroom.students import Student, roster
from engine.digits import NEGLIGIBLE, scale
from engine.runs.database import Database

from ..playing.value import GameValue

RULE = "Payoff won beyond the game's value, over all rounds."


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    points: float


@dataclass(frozen=True, slots=True)
class Standings:
    """`ranked` is by students' numbers, best first, and leaves out those removed or yet to play."""

    students: list[Student]
    ranked: dict[int, Standing]


def shown_name(student: Student, header: Header) -> str:
    return (
        f"Student {student.number}"
        if header.names_hidden and not student.simulated
        else student.name
    )


# Every phone asks for the same table within a second. `header` changes whenever the table does.
@lru_cache(maxsize=16)
def standings(
    database: Database, header: Header, match: Match, game_value: GameValue, upto: int
) -> Standings:
    """Measuring from the value is fair to both sides, and to those who missed rounds."""
    students, game = roster(database, header.code), match.terms.built
    if not upto:
        return Standings(students, {})
    lower, upper = game_value.ends or match.rounds[upto - 1].bracket
    value, plays = lower / 2 + upper / 2, match.plays[match.plays["round"] <= upto]
    gains = np.where(plays["player"] == 0, 1.0, -1.0) * (plays["payoff"] - value)
    totals = np.bincount(plays["person"], gains).tolist()
    people = [who for who in np.unique(plays["person"]).tolist() if not students[who - 1].removed]
    ranked: dict[int, Standing] = {}
    above = Standing(0, np.inf)
    for place, person in enumerate(sorted(people, key=lambda who: -totals[who]), 1):
        if above.points - totals[person] > NEGLIGIBLE * scale(value, game.spread):
            above = Standing(place, totals[person])
        ranked[person] = above
    return Standings(students, ranked)
