"""The reference solver and the gap search, on catalogue games and on games outside it."""

import json
from collections.abc import Iterator

import numpy as np

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.files import GameFile, read_game_file
from engine.solver.solver import solve

from .baselines import grid_solve_seconds
from .harness import Row, seconds

MOST_SECONDS = 20
LINE = {"kind": "box", "bounds": [[-1, 2]]}
CUBE = {"kind": "box", "bounds": [[0, 1]] * 3}
DISC = {"kind": "ball", "center": [0, 0], "radius": 1}


def typed(payoff: str, domain: object) -> GameFile:
    data = {"title": payoff, "payoff": payoff, "domain_x": domain, "domain_y": domain}
    return read_game_file(json.dumps(data).encode())


def measure() -> Iterator[Row]:
    smooth = ["(x-y)^2", "1/(1+6(x-y)^2)", "sin(3xy) + cos(2x-y)"]
    listed = map(find_game, ("g2", "townsend", "gaussian-bell"))
    for file in [*listed, *(typed(payoff, LINE) for payoff in smooth)]:
        game = build_game(file)
        xs, ys = (
            np.linspace(side.domain.extent[0], side.domain.extent[1], 1000) for side in game.sides
        )
        yield from _solving(file, 1e-6, grid_solve_seconds(game.payoff(xs, ys)))
    yield from _solving(find_game("g3-hole"), 1e-6)
    yield from _solving(typed("exp(-4distance(x,y)^2)", CUBE), 1e-6)
    yield from _solving(typed("sqrt(abs(x-y))", LINE), 1e-3)
    yield from _solving(typed("exp(-2distance(x,y))", DISC), 1e-3)


def _solving(file: GameFile, gap: float, baseline: float | None = None) -> Iterator[Row]:
    game, gaps = build_game(file), []
    taken = seconds(lambda: gaps.append(solve(game).gap), 3 if baseline else 1)
    least_ratio = 10 if baseline else None
    yield Row(f"`solve`, {file.title}", taken, "s", baseline, least_ratio, MOST_SECONDS)
    yield Row(f"Its gap, {file.title}", gaps[0] / game.spread, "of the range", at_most=gap)
