"""The reference solver and `score`, on catalogue games and on games outside it."""

import json
from collections.abc import Iterator

import numpy as np

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.file_contents import read_game_file
from engine.games.files import GameFile
from engine.games.game import Game
from engine.notebook import game_from_matrix
from engine.solver.solver import solve

from .baselines import grid_solve_seconds
from .harness import Row, seconds

MOST_SECONDS = 20
LINE = {"kind": "box", "bounds": [[-1, 2]]}
UNIT = {"kind": "box", "bounds": [[0, 1]]}
CUBE = {"kind": "box", "bounds": [[0, 1]] * 3}
DISC = {"kind": "ball", "center": [0, 0], "radius": 1}


def typed(payoff: str, domain: object) -> GameFile:
    data = {"title": payoff, "payoff": payoff, "domain_x": domain, "domain_y": domain}
    return read_game_file(json.dumps(data).encode())


def measure() -> Iterator[Row]:
    smooth = ["(x-y)^2", "1/(1+6(x-y)^2)", "sin(3xy) + cos(2x-y)"]
    for file in [*map(find_game, ("townsend", "gaussian-bell")), *(typed(u, LINE) for u in smooth)]:
        yield from _solving(file, 1e-6, least_ratio=10)
    yield from _solving(find_game("g2"), 1e-6, least_ratio=2)
    densities = map(find_game, ("exponential-kernel", "silent-duel", "all-pay"))
    duel = typed("where(x<y, x-y+x*y, where(x>y, 1-2y, 0))", UNIT)
    for file in [*densities, duel, typed("sqrt(abs(x-y))", LINE)]:
        yield from _solving(file, 1e-3, least_ratio=2)
    yield from _solving(find_game("g3-hole"), 1e-6)
    yield from _solving(typed("exp(-4distance(x,y)^2)", CUBE), 1e-6)
    yield from _solving(typed("exp(-2distance(x,y))", DISC), 1e-3)
    yield from _solving(find_game("blotto"), 5e-2)
    yield from _matrix(1000, least_ratio=5)
    yield from _matrix(2000)


def _solving(file: GameFile, gap: float, least_ratio: float | None = None) -> Iterator[Row]:
    game, baseline = build_game(file), None
    if least_ratio:
        xs, ys = (side.domain.mesh().points[:1000] for side in game.sides)
        baseline = grid_solve_seconds(game.payoff(xs, ys))
    yield from _rows(file.title, game, gap, baseline, least_ratio)


def _matrix(size: int, least_ratio: float | None = None) -> Iterator[Row]:
    table = np.random.default_rng(size).normal(size=(size, size))
    baseline = grid_solve_seconds(table) if least_ratio else None
    name = f"a random {size} × {size} matrix"
    yield from _rows(name, game_from_matrix(table), 1e-9, baseline, least_ratio)


def _rows(
    name: str, game: Game, gap: float, baseline: float | None, least_ratio: float | None
) -> Iterator[Row]:
    gaps = []
    taken = seconds(lambda: gaps.append(solve(game).gap), 3 if baseline else 1)
    yield Row(f"`solve`, {name}", taken, "s", baseline, least_ratio, MOST_SECONDS)
    yield Row(f"Its gap, {name}", gaps[0] / game.spread, "of the range", at_most=gap)
