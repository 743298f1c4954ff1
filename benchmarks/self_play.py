"""Self-play in Python: every learner, both kinds of feedback and every kind of domain."""

import time
from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from engine.games.build import build_game, forget_games
from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.inputs import validated
from engine.learners.registry import LEARNER_NAMES
from engine.notebook import play, snapshots
from engine.runs.play import start
from engine.runs.slices import complete, warm_up
from engine.runs.spec import PlaySpec
from engine.self_play.tables import forget_tables
from engine.types import Floats

from . import baselines
from .harness import Row, seconds

MILLION = 10**6
# Games that are in neither the catalogue nor the tests.
TYPED = {
    "smooth, on an interval": ("cos(3x - 2y) + x*y^2", {"kind": "box", "bounds": [[-1, 2]]}),
    "periodic, on an interval": ("exp(cos(x - y))", {"kind": "box", "bounds": [[0, 2 * np.pi]]}),
    "kinked, on an interval": ("min(2|x - y|, 1 - xy)", {"kind": "box", "bounds": [[0, 1]]}),
    "on a disc": ("tanh(3 distance(x, y)) - x1/5", {"kind": "ball", "center": [0, 0], "radius": 1}),
    "in a 3-D box": ("|x1 - y2| + x2*y3 - (x3 - y1)^2", {"kind": "box", "bounds": [[0, 1]] * 3}),
    "on three shares": (
        "tanh(4(x1 - y1)) + tanh(4(x2 - y2)) + 2tanh(4(x3 - y3))",
        {"kind": "simplex", "dimension": 3},
    ),
    "on a polygon with a hole": (
        "sqrt(1 + geodesic(x, y))",
        {
            "kind": "polygon",
            "exterior": [[0, 0], [6, 0], [5, 3], [3, 2], [1, 4]],
            "holes": [[[2, 0.5], [4, 0.7], [2.5, 1.5]]],
        },
    ),
}


def table_of(file: GameFile, mesh: int | None = None) -> Floats:
    game = build_game(file)
    return game.payoff(game.domain_x.mesh(mesh).points, game.domain_y.mesh(mesh).points)


def run_seconds(file: GameFile, **fields: Any) -> float:
    """Time a whole run with its table, frames and proofs: the median of three seeds.

    The game is built anew for each, so that nothing is remembered from the run before.
    """
    times = []
    for seed in range(3):
        spec = PlaySpec(game=file, seed=seed, **fields)
        forget_games()
        forget_tables()
        start(spec)
        times.append(seconds(partial(complete, spec), 1))
    return median(times)


def both(learner: str) -> dict[str, Any]:
    return {"learner_x": learner, "learner_y": learner}


def entropy() -> Iterator[Row]:
    for name in ("g2", "g3"):
        file = find_game(name)
        plain = baselines.self_play_seconds_per_round(table_of(file)) * MILLION
        ours = run_seconds(file, rounds=MILLION)
        yield Row(f"{name}, 10⁶ rounds, with table and frames", ours, "s", plain, least_ratio=100)
        longer = run_seconds(file, rounds=10 * MILLION)
        yield Row(f"{name}, 10⁷ rounds over 10⁶", longer / ours, "times", at_most=11)
    for kind, (payoff, domain) in TYPED.items():
        file = validated(GameFile, {"payoff": payoff, "domain_x": domain, "domain_y": domain})
        plain = baselines.self_play_seconds_per_round(table_of(file)) * MILLION
        ours = run_seconds(file, rounds=MILLION)
        yield Row(f"Typed game {kind}, 10⁶ rounds", ours, "s", plain, least_ratio=60)


def other_learners() -> Iterator[Row]:
    rounds = 10**5
    for name in ("g2", "g3"):
        file = find_game(name)
        table = table_of(file)
        for rho in (1.5, 1.3):
            plain = baselines.norm_seconds_per_round(table, rho) * rounds
            ours = run_seconds(file, rounds=rounds, **both(f"norm:{rho}"))
            yield Row(f"{name}, {rho}-norm, 10⁵ rounds", ours, "s", plain, least_ratio=10)
        plain = baselines.expected_seconds_per_round(table) * 5000
        ours = run_seconds(file, rounds=5000, feedback="expected", **both("optimistic"))
        yield Row(f"{name}, optimistic, expected feedback, 5000 rounds", ours, "s", plain)
    file = find_game("g2")
    entropys = run_seconds(file, rounds=rounds)
    for learner in LEARNER_NAMES[1:]:
        ours = run_seconds(file, rounds=rounds, **both(learner))
        yield Row(f"g2, {learner}, 10⁵ rounds over entropy's", ours / entropys, "times", at_most=3)
    for learner in LEARNER_NAMES:
        ours = run_seconds(file, rounds=10**4, feedback="expected", **both(learner))
        yield Row(f"g2, {learner}, expected feedback, a round", ours / 10**4 * 1e6, "µs")


def random_matrix(rows: int, columns: int) -> GameFile:
    return validated(GameFile, {"matrix": np.random.default_rng(rows).normal(size=(rows, columns))})


def matrices() -> Iterator[Row]:
    for size in (3, 10, 30, 100, 300, 1000, 2000):
        file = random_matrix(size, size)
        plain = baselines.self_play_seconds_per_round(table_of(file)) * MILLION
        ours = run_seconds(file, rounds=MILLION)
        yield Row(f"Random {size} × {size} matrix, 10⁶ rounds", ours, "s", plain, least_ratio=20)


def course() -> Iterator[Row]:
    """The accuracy that each of a course's methods reaches, as a share of the payoff's range."""
    smooth, large = ["g2", "gaussian-bell"], random_matrix(200, 300)
    alternating = {"feedback": "expected", "updates": "alternating", "average": "linear"}
    goals: list[tuple[str, int, dict[str, Any], list[tuple[str | GameFile, float]]]] = [
        (
            "rm+, alternating",
            5000,
            {"learner": "rm+", **alternating},
            [*((name, 3e-4) for name in smooth), (large, 1e-5)],
        ),
        ("ftpl", 10**5, {"learner": "ftpl"}, [("g2", 3e-2), (large, 3e-2)]),
        (
            "Bandit",
            MILLION,
            {"feedback": "bandit"},
            [*((name, 3e-2) for name in smooth), (random_matrix(5, 5), 1e-2)],
        ),
    ]
    for method, rounds, options, games in goals:
        for source, goal in games:
            name = source if isinstance(source, str) else source.summary
            game = build_game(find_game(source) if isinstance(source, str) else source)
            share = play(game, rounds, **options).gap / game.spread
            yield Row(f"{method}, {name}, gap at round {rounds:,}", share, "", at_most=goal)
    for learner in ("ogda", "extragradient"):
        end = play("bilinear", 5000, learner=learner)
        away = float(np.hypot(end.x.drawn[0], end.y.drawn[0]))
        yield Row(
            f"{learner}, distance from the saddle of x·y at round 5000", away, "", at_most=1e-6
        )


def time_to_accuracy() -> Iterator[Row]:
    for name in ("g2", "g3"):
        game = build_game(find_game(name))
        forget_tables()
        started = time.perf_counter()
        frames = snapshots(game, MILLION, learner="optimistic", feedback="expected")
        next(frame for frame in frames if frame.gap <= 1e-3 * game.spread)
        ours = time.perf_counter() - started
        plain = baselines.grid_solve_seconds(table_of(find_game(name)))
        yield Row(f"{name}, to a gap of 10⁻³ of the range", ours, "s", plain, least_ratio=1)


def measure() -> Iterator[Row]:
    warm_up(everything=True)
    yield from entropy()
    yield from other_learners()
    yield from matrices()
    yield from course()
    yield from time_to_accuracy()
