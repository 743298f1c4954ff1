"""Typed payoffs against the same formulas written directly in NumPy."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import numpy as np

from engine.formula.hints import read_formula
from engine.games.build import build_game
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.types import Floats

from .harness import Row, seconds

# Each entry is a game for its domains, a payoff, and that payoff on coordinate arrays.
PAYOFFS: dict[str, tuple[str, str, Callable[[Floats, Floats], Floats]]] = {
    "G2": (
        "g2",
        "(1+x)(1+y)(1-xy)/(1+xy)^2",
        lambda x, y: (1 + x[0]) * (1 + y[0]) * (1 - x[0] * y[0]) / (1 + x[0] * y[0]) ** 2,
    ),
    "branches and cubes": (
        "g2",
        "where(x<y, (x-y)^3, sqrt(|x-y|)) + x^3",
        lambda x, y: np.where(x < y, (x - y) ** 3, np.sqrt(np.abs(x - y)))[0] + x[0] ** 3,
    ),
    "a bell in 3-D": (
        "cube",
        "exp(-5((x1-y1)^2 + (x2-y2)^2 + (x3-y3)^2))",
        lambda x, y: np.exp(-5 * ((x[0] - y[0]) ** 2 + (x[1] - y[1]) ** 2 + (x[2] - y[2]) ** 2)),
    ),
}
SHAPES = ((2000, 2000), (16, 1000), (1000, 16))
_fresh = count(1)


def _uncached(file: GameFile) -> GameFile:
    """Return the same game under a text that no cache has seen."""
    return file.edited(payoff=f"u{next(_fresh)} = {file.payoff}")


def _build_seconds(file: GameFile) -> float:
    build_game(file)
    return seconds(lambda: build_game(_uncached(file)), 5)


def measure() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for name, (host, text, plain) in PAYOFFS.items():
        game = build_game(find_game(host).edited(payoff=text))
        for rows, columns in SHAPES:
            xs, ys = game.domain_x.sample(rng, rows), game.domain_y.sample(rng, columns)
            repeats = 5 if rows == columns else 201
            ours = seconds(partial(game.payoff, xs, ys), repeats)
            baseline = seconds(partial(plain, xs.T[:, :, None], ys.T[:, None, :]), repeats)
            yield Row(f"Table of {name}, {rows} × {columns}", ours, baseline=baseline)
    g2 = find_game("g2")
    yield Row("Read and typeset G2", seconds(lambda: read_formula(_uncached(g2).payoff), 21))
    builds = sorted(_build_seconds(file) for file in catalogue().values() if file.payoff)
    yield Row("Check and measure a catalogue game, median", builds[len(builds) // 2])
    yield Row("Check and measure a catalogue game, slowest", builds[-1], at_most=0.03)
    long = g2.edited(payoff="+".join(f"|x-.{k}y|" for k in range(100, 290)))
    yield Row(f"Check and measure a formula of {len(long.payoff)} characters", _build_seconds(long))
