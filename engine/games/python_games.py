"""A game that lives in Python, in the place of a game file, so that any spec can hold it."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from numbers import Integral
from typing import Any

import cloudpickle
from pydantic import Field

from ..domains.base import Domain
from ..inputs import validated
from .files import GameFile
from .functions import Function, game_from_function
from .game import Game


class Recipe:
    """Makes a game from its parameters. It pickles even if it holds a lambda."""

    def __init__(self, make: Callable[..., Game]) -> None:
        self.make = make

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (cloudpickle.dumps(self.make),)


def _unpickled(make: bytes) -> Recipe:
    return Recipe(cloudpickle.loads(make))


class PythonGame(GameFile):
    """Its `payoff` only describes it, and is no formula, so no file or link can stand for it."""

    recipe: Any = Field(exclude=True, repr=False)

    def build(self) -> Game:
        return _made(self.recipe, tuple(self.parameters.items()))

    @property
    def summary(self) -> str:
        return self.title

    @property
    def parameter_names(self) -> list[str]:
        return list(self.parameters)


@lru_cache(maxsize=32)
def _made(recipe: Recipe, parameters: tuple[tuple[str, float], ...]) -> Game:
    return recipe.make(**dict(parameters))


def of_function(
    f: Function, domains: tuple[Domain, Domain], continuous: bool, parameters: Mapping[str, object]
) -> PythonGame:
    counts = {name for name, value in parameters.items() if isinstance(value, Integral)}

    def make(**values: float) -> Game:
        # Parameters are stored as floats, but range(n) and the like need the integer back.
        values |= {name: int(values[name]) for name in counts if values[name].is_integer()}
        return game_from_function(partial(f, **values), *domains, continuous=continuous)

    return _described(Recipe(make), getattr(f, "__name__", "<lambda>"), domains, parameters)


def of_game(game: Game) -> PythonGame:
    return _described(Recipe(lambda: game), "<lambda>", (game.domain_x, game.domain_y), {})


def _described(
    recipe: Recipe, name: str, domains: tuple[Domain, Domain], parameters: Mapping[str, object]
) -> PythonGame:
    title = "Python function" if name == "<lambda>" else f"Python function {name[:80]}"
    words = {"title": title, "payoff": f"<{title}>", "parameters": parameters}
    fields = {"domain_x": domains[0], "domain_y": domains[1], "recipe": recipe}
    return validated(PythonGame, words | fields)
