"""Making a game: from a name, a formula, a function or a matrix."""

from collections.abc import Sequence
from typing import Any

from ..domains.base import Domain
from ..games.build import built_from
from ..games.files import GameFile
from ..games.functions import Function
from ..games.game import Game
from ..games.python_games import of_function
from ..inputs import InputError, validated
from ..runs.sources import given
from .arguments import DomainLike, GameLike, argument, domain_of, entry, game_file


@entry
def interval(low: float, high: float) -> Domain:
    """Return the actions from `low` to `high`. Wherever a domain is asked for, a pair will do."""
    return domain_of((low, high), "low, high")


@entry
def load(source: GameLike, **parameters: float) -> Game:
    """Return the game of a catalogue id, a game file, a CSV matrix, an exported result or a link.

    Keywords set its parameters. `source` may be a game already, to change those.

    >>> load("g3", pull=0.3).file.parameters
    {'pull': 0.3}
    """
    return built_from(game_file(source, parameters))


@entry
def game_from_formula(
    payoff: str, domain_x: DomainLike, domain_y: DomainLike | None = None, **parameters: float
) -> Game:
    """Return the game with a payoff typed as on the page. Its brackets are proved.

    Player 1 picks x and maximises. Without `domain_y` both have the same domain. Keywords give
    the values of the formula's parameters.

    >>> game_from_formula("a*(x-y)^2", (0, 1), a=2)
    <Game a*(x-y)^2, a = 2>
    """
    x, y = _domains(domain_x, domain_y)
    fields = {"payoff": payoff, "domain_x": x, "domain_y": y, "parameters": parameters}
    return built_from(validated(GameFile, fields))


@entry
def game_from_function(
    f: Function,
    domain_x: DomainLike,
    domain_y: DomainLike | None = None,
    *,
    continuous: bool = False,
    **parameters: float,
) -> Game:
    """Return the game with the payoff `f(x, y, **parameters)`. Its brackets are not proved.

    On an interval x is a number; otherwise its coordinates are x[0], x[1] and so on. A function
    that works on arrays is called with arrays that broadcast, and any other once for each entry,
    which is far slower. Say `continuous=True` if f has no jumps, or the solver never claims to
    have converged.
    """
    if not callable(f):
        raise InputError("Give a function of x and y. For text, use game_from_formula.", "f")
    file = of_function(f, _domains(domain_x, domain_y), continuous, parameters)
    with argument("f"):
        return built_from(file)


@entry
def game_from_matrix(
    matrix: Any, actions_x: Sequence[str] | None = None, actions_y: Sequence[str] | None = None
) -> Game:
    """Return the game of a matrix: rows, an array, a data frame, or text such as "[0 -1; 1 0]".

    Player 1 picks a row and maximises. Row i is the point [i], counted from 0. `actions_x` and
    `actions_y` are labels for the rows and the columns.
    """
    labels = given(actions_x=actions_x, actions_y=actions_y)
    return built_from(validated(GameFile, {"matrix": [] if matrix is None else matrix, **labels}))


def _domains(domain_x: DomainLike, domain_y: DomainLike | None) -> tuple[Domain, Domain]:
    x = domain_of(domain_x, "domain_x")
    return x, x if domain_y is None else domain_of(domain_y, "domain_y")
