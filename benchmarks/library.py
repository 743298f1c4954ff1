"""Every call of the Python interface on a small and a large input, once it has been imported."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import count
from pathlib import Path

import numpy as np

import regretlab as lab

from .harness import Row, seconds
from .workloads import LARGE_PAYOFF, SMALL_PAYOFF, random_matrix, write_inputs

Call = Callable[[], object]
CUBE = [(0, 1)] * 3
# Built games and their solutions are remembered, so each call that makes one gets another.
_shifts = count(1)


def _line() -> lab.Game:
    return lab.game_from_formula(f"{SMALL_PAYOFF} + {next(_shifts)}e-9", (0, 2), a=3)


def _cube() -> lab.Game:
    return lab.game_from_formula(f"{LARGE_PAYOFF} + {next(_shifts)}e-9", CUBE)


def _function(coordinates: int) -> lab.Game:
    domain = [(0, 2)] * coordinates
    return lab.game_from_function(
        lambda x, y: np.cos(3 * x * y) if coordinates == 1 else np.cos(x[0] * y[1]) + x[1] * y[2],
        domain,
        continuous=True,
    )


def _calls() -> dict[str, tuple[Call, Call]]:
    small, large = random_matrix(10), random_matrix(1000)
    rewards = np.random.default_rng(0).random((20_000, 500))
    short, long = lab.play(_line(), 1000), lab.play(_cube(), 10**6)
    return {
        "`game_from_formula`: on a line; in a cube": (_line, _cube),
        "`game_from_function`: on a line; in a cube": (lambda: _function(1), lambda: _function(3)),
        "`game_from_matrix`: 10 × 10; 1000 × 1000": (
            lambda: lab.game_from_matrix(small + next(_shifts)),
            lambda: lab.game_from_matrix(large + next(_shifts)),
        ),
        "`load` of CSV: 10 × 10; 1000 × 1000": (
            lambda: lab.load("small.csv"),
            lambda: lab.load("large.csv"),
        ),
        "`play`: 10³ rounds on a line; 10⁶ rounds in a cube": (
            lambda: lab.play(_line(), 1000),
            lambda: lab.play(_cube(), 10**6),
        ),
        "`play` of a function, 10⁴ rounds: on a line; in a cube": (
            lambda: lab.play(_function(1), 10**4),
            lambda: lab.play(_function(3), 10**4),
        ),
        "`snapshots` on a line: 10³ rounds; 10⁶ rounds": (
            lambda: list(lab.snapshots(_line(), 1000)),
            lambda: list(lab.snapshots(_line(), 10**6)),
        ),
        "`solve`: on a line; in a cube": (lambda: lab.solve(_line()), lambda: lab.solve(_cube())),
        "`solve` of a matrix: 10 × 10; 1000 × 1000": (
            lambda: lab.solve(small + next(_shifts)),
            lambda: lab.solve(large + next(_shifts)),
        ),
        "`score`: a density on a line; 5000 points in a cube": (
            lambda: lab.score(_line(), "x/2"),
            lambda: lab.score(_cube(), "strategy.csv"),
        ),
        "`sweep` of the solver: 10 values; 200 values": (
            lambda: lab.sweep(_line(), {"a": "1:5:10"}, solve=True),
            lambda: lab.sweep(_line(), {"a": "1:5:200"}, solve=True),
        ),
        "`compare` on your own rewards: 200 × 10; 20,000 × 500": (
            lambda: lab.compare(rewards[:200, :10]),
            lambda: lab.compare(rewards),
        ),
        "`plot` of a run: on a line; in a cube": (lambda: lab.plot(short), lambda: lab.plot(long)),
        "A run's tables: on a line; in a cube": (
            lambda: (short.curves, short.strategies, short.orbit),
            lambda: (long.curves, long.strategies, long.orbit),
        ),
    }


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(Path())
        for name, (small, large) in _calls().items():
            small()  # Loads its kernels.
            feature, _, sizes = name.rpartition(": ")
            for size, call, repeats in zip(sizes.split("; "), (small, large), (3, 1), strict=True):
                yield Row(f"{feature}, {size}", seconds(call, repeats))
