"""What a match is played on: a game, a side and a length, as a link holds them."""

from functools import lru_cache
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import field_validator

from engine.games.build import build_game
from engine.games.files import GameFile
from engine.games.game import Side
from engine.inputs import Input, InputError, count_between, validated
from engine.runs.links import link_fields, read_link, write_link
from engine.runs.spec import CompareSpec, PlaySpec

USUAL_GAME = "g2"
USUAL_ROUNDS = 30
MOST_ROUNDS = 200


def can_be_tapped(game: GameFile) -> bool:
    domains = game.domain_x, game.domain_y
    return all(domain.actions is None and domain.freedom <= 2 for domain in domains)


class Terms(Input):
    game: GameFile
    side: Annotated[int, count_between("The side", 1, 2)] = 1
    rounds: Annotated[int, count_between("Rounds", 1, MOST_ROUNDS)] = USUAL_ROUNDS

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

    @property
    def person(self) -> Side:
        return build_game(self.game).sides[self.side - 1]

    @property
    def link(self) -> str:
        """Return a link of the Play page's form, with a side in place of the secret seed."""
        link = write_link(PlaySpec(game=self.game, rounds=self.rounds))
        return link.replace("&seed=0&", f"&side={self.side}&")


@lru_cache(maxsize=128)
def read_terms(link: str) -> Terms:
    """Read a match's link, or take the game from a run's.

    >>> read_terms("/?game=g3&rounds=100000&seed=7&learner=greedy").link
    'game=g3&rounds=30&side=1&v=1'
    """
    fields = link_fields(link)
    chosen: dict[str, Any] = {key: fields.pop(key) for key in ("side", "rounds") if key in fields}
    spec = read_link(urlencode({"game": USUAL_GAME} if chosen and not fields else fields))
    if isinstance(spec, CompareSpec):
        raise InputError("This link holds a comparison of learners, and no game to play.")
    try:
        return validated(Terms, chosen | {"game": spec.game})
    except InputError as error:
        # A run's link has a seed, and as a rule far more rounds than anyone would tap.
        if error.field != "rounds" or "seed" not in fields:
            raise
    return validated(Terms, chosen | {"game": spec.game, "rounds": USUAL_ROUNDS})
