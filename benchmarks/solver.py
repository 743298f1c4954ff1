"""The reference solver and the gap search, on catalogue games and on games outside it."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.files import GameFile, read_game_file
from engine.games.game import Side
from engine.proof.search import Effort, best_responses
from engine.solver.solver import solve
from engine.types import Floats, Mixture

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
    for file in (find_game("g2"), find_game("g3"), typed("sqrt(abs(x-y))", LINE)):
        yield from _searching(file)


def _solving(file: GameFile, gap: float, baseline: float | None = None) -> Iterator[Row]:
    game, gaps = build_game(file), []
    taken = seconds(lambda: gaps.append(solve(game).gap), 3 if baseline else 1)
    least_ratio = 10 if baseline else None
    yield Row(f"`solve`, {file.title}", taken, "s", baseline, least_ratio, MOST_SECONDS)
    yield Row(f"Its gap, {file.title}", gaps[0] / game.spread, "of the range", at_most=gap)


def _searching(file: GameFile) -> Iterator[Row]:
    """Time y's search against 1000 atoms, beside a scan of a mesh ten times as fine as its own."""
    game = build_game(file)
    side, mesh = game.sides[1], game.domain_y.mesh()
    opponent = Mixture.of(game.domain_x.sample(np.random.default_rng(0), 1000), np.ones(1000))
    ranking = _scan(side, opponent, mesh.points) / game.spread
    baseline = seconds(partial(_scan, side, opponent, side.domain.mesh(10 * len(mesh)).points))
    for effort, name in ((Effort.FRAME, "a frame"), (Effort.FINAL, "the final figure")):
        search = partial(best_responses, side, opponent, mesh, mesh.points[:0], ranking, effort)
        yield Row(f"Gap search for {name}, {file.title}", seconds(search, 5), "s", baseline)


def _scan(side: Side, opponent: Mixture, points: Floats) -> Floats:
    parts = np.array_split(points, len(points) // 100)
    return np.concatenate(
        [side.rewards(part, opponent.points) @ opponent.weights for part in parts]
    )
