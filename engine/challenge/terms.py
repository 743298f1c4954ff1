"""What a match is played on, whether by one person or by a class."""

from typing import Annotated, Self

from pydantic import BeforeValidator, field_validator, model_validator

from ..games.build import build_game
from ..games.files import GameFile
from ..games.game import Game, Side
from ..inputs import Input, InputError, count_between, read_count
from ..learners.registry import find_learner
from ..regret.constants import why_still
from .opponent import Opponent

USUAL_LEARNER = "entropy"
USUAL_ROUNDS, MOST_ROUNDS = 30, 200
SHORTEST_TIMER, LONGEST_TIMER = 3, 3600


def can_be_tapped(game: GameFile) -> bool:
    domains = game.domain_x, game.domain_y
    return all(domain.actions is not None or domain.freedom <= 2 for domain in domains)


def _read_timer(typed: object) -> int:
    text = str(typed or "").strip().lower().removesuffix("seconds").removesuffix("s")
    seconds = read_count(text) if text else 0
    if seconds and not SHORTEST_TIMER <= seconds <= LONGEST_TIMER:
        raise InputError(
            f"Give {SHORTEST_TIMER} to {LONGEST_TIMER:,} seconds, or nothing for no timer."
        )
    return seconds


class Terms(Input):
    """People take `side`, 1 or 2, or both sides if they play in `pairs`."""

    game: GameFile
    side: Annotated[int, count_between("The side", 1, 2)] = 1
    rounds: Annotated[int, count_between("Rounds", 1, MOST_ROUNDS)] = USUAL_ROUNDS
    learner: str = USUAL_LEARNER
    pairs: bool = False
    seconds: Annotated[int, BeforeValidator(_read_timer)] = 0  # for each round, or 0 for no timer

    @field_validator("game")
    @classmethod
    def _playable(cls, game: GameFile) -> GameFile:
        if not can_be_tapped(game):
            raise InputError(
                "This game has three dimensions, and a screen has two to tap on. Pick a game in "
                "one or two, or watch two learners play this one on the Play page."
            )
        build_game(game)
        return game

    @field_validator("learner")
    @classmethod
    def _known(cls, typed: str) -> str:
        return find_learner(typed).name

    @model_validator(mode="after")
    def _learner_can_play(self) -> Self:
        for player in self.players:
            side = self.built.sides[1 - player]
            try:
                if reason := why_still(side, Opponent(side, self.learner).learner):
                    raise InputError(reason)
            except InputError as error:
                raise InputError(str(error), "learner") from None
        return self

    @property
    def built(self) -> Game:
        return build_game(self.game)

    @property
    def players(self) -> tuple[int, ...]:
        """Return the players whom people may be: 0 for x, and 1 for y."""
        return (0, 1) if self.pairs else (self.side - 1,)

    @property
    def person(self) -> Side:
        return self.built.sides[self.side - 1]
