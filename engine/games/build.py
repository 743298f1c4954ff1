"""From a game file to a game that can be played."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from ..domains.base import Domain
from ..domains.geodesic import geodesic_metric
from ..formula.lowering import PricedMetric, lower
from ..formula.payoff import Payoff
from ..formula.tree import fault
from ..inputs import InputError
from ..types import Floats
from .files import GameFile
from .game import Game
from .matrices.game import listed_game, matrix_game
from .python_games import PythonGame
from .space import Space
from .survey import survey

# In additions, for the table of the default meshes: a few seconds of work.
COSTLIEST_TABLE = 4e9
GEODESIC_COST, GEODESIC_COST_PER_VERTEX = 20, 2

Parameters = tuple[tuple[str, float], ...]


def build_game(file: GameFile) -> Game:
    """Parse, check and measure a game. A fault is an `InputError` with the field "payoff"."""
    if isinstance(file, PythonGame):
        return file.build()
    if file.matrix:
        return matrix_game(file.matrix, file.domain_x, file.domain_y)
    rules = file.payoff, tuple(file.parameters.items()), file.domain_x, file.domain_y
    return _listed_game(*rules) if file.finite else _game(*rules)


def built_from(file: GameFile) -> Game:
    """Return a copy of `build_game`'s game, which equal rules share, that knows its file."""
    game = replace(build_game(file))
    object.__setattr__(game, "file", file)
    return game


def known_density(file: GameFile, player: int, actions: Floats) -> Floats | None:
    """Return the known density of x (player 0) or y at actions (n,), or None if there is none.

    It may be infinite at an end of the interval, so ask between the ends.
    """
    text = file.known and (file.known.density_x, file.known.density_y)[player]
    if not text or (file.domain_x, file.domain_y)[player].coordinates != 1:
        return None
    try:
        density = Payoff(lower(text, (1, 1), file.parameters), np.zeros(2))
        return density.at(np.column_stack([actions, actions]))
    except InputError as error:
        field = f"known.density_{'xy'[player]}"
        raise InputError(f"In {field}: {error}", field, error.span) from None


def _paths(domain_x: Domain, domain_y: Domain) -> PricedMetric:
    vertices = sum(len(ring) for domain in {domain_x, domain_y} for ring in domain.rings or ())
    cost = GEODESIC_COST + GEODESIC_COST_PER_VERTEX * vertices
    return PricedMetric(geodesic_metric(domain_x, domain_y), cost)


def _payoff(text: str, parameters: Parameters, domain_x: Domain, domain_y: Domain) -> Payoff:
    sizes = domain_x.coordinates, domain_y.coordinates
    program = lower(text, sizes, dict(parameters), partial(_paths, domain_x, domain_y))
    return Payoff(program, np.abs(np.hstack([domain_x.extent, domain_y.extent])).max(axis=0))


# Each holds its whole table, of up to 32 MB.
@lru_cache(maxsize=4)
def _listed_game(text: str, parameters: Parameters, domain_x: Domain, domain_y: Domain) -> Game:
    return listed_game(_payoff(text, parameters, domain_x, domain_y), domain_x, domain_y)


@lru_cache(maxsize=128)
def _game(text: str, parameters: Parameters, domain_x: Domain, domain_y: Domain) -> Game:
    payoff = _payoff(text, parameters, domain_x, domain_y)
    rows, columns = (1000 if domain.freedom == 1 else 2000 for domain in (domain_x, domain_y))
    if (cost := payoff.entry_cost * rows * columns) > COSTLIEST_TABLE:
        raise fault(
            f"One table of this payoff would cost {cost / 1e9:.2f} billion additions, and the "
            f"limit is {COSTLIEST_TABLE / 1e9:g} billion. Use fewer functions of both players, or "
            "fewer vertices with geodesic.",
            (0, len(text)),
        )
    found = survey(payoff, Space(domain_x, domain_y))
    return Game(
        domain_x,
        domain_y,
        payoff=payoff.table,
        gradient_x=partial(payoff.gradient, 0),
        gradient_y=partial(payoff.gradient, 1),
        low=found.low,
        high=found.high,
        can_jump=found.can_jump,
        entry_cost=payoff.entry_cost,
        proved=found.prover is not None,
        prover=found.prover,
        program=payoff.program,
    )


def forget_games() -> None:
    _listed_game.cache_clear()
    _game.cache_clear()
