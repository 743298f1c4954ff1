"""Proofs on their own, and whole runs of the games that are hardest to prove."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import psutil

from engine.domains.registry import read_domain
from engine.games.game import Game, Side
from engine.notebook import game_from_formula, load, snapshots
from engine.proof.response import best_response
from engine.types import Floats, Mixture

from .harness import Row, seconds

MOST_SECONDS, MOST_MEGABYTES = 20, 600
LINE, SQUARE, CUBE = ({"kind": "box", "bounds": [[0, 1]] * size} for size in (1, 2, 3))
_ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
_POINTS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * np.tile([[1], [0.8]], (100, 1))
HARD = {
    "flat on a square": ("cos(2pi(x1-y1)) + cos(2pi(x2-y2))", SQUARE),
    "flat in a cube": ("cos(2pi(x1-y1)) + cos(2pi(x2-y2)) + cos(2pi(x3-y3))", CUBE),
    "a bell in a cube": ("exp(-4distance(x, y)^2)", CUBE),
    "Blotto": ("sign(x1-y1) + sign(x2-y2) + sign(x3-y3)", {"kind": "simplex", "dimension": 3}),
    "a star of 200 vertices": ("geodesic(x, y)", {"kind": "polygon", "exterior": _POINTS.tolist()}),
    "98 sines": ("+".join(f"sin({k}xy)" for k in range(2, 100)), LINE),
}


def _scan(side: Side, opponent: Mixture, points: Floats) -> None:
    for part in np.array_split(points, len(points) // 100):
        side.rewards(part, opponent.points) @ opponent.weights


def _one_proof(name: str) -> Row:
    """Time y's proof against 1000 atoms, beside a mere scan of ten times its mesh."""
    game = load(name)
    side, atoms = game.sides[1], game.domain_x.sample(np.random.default_rng(0), 1000)
    opponent = Mixture.of(atoms, np.ones(len(atoms)))
    fine = side.domain.mesh(10 * len(side.mesh())).points
    ours = seconds(partial(best_response, side, opponent, tolerance=1e-6 * game.spread), 5)
    title = f"{name}, a proof to 10⁻⁶ against 1000 atoms"
    return Row(title, ours, "s", seconds(partial(_scan, side, opponent, fine)))


def _whole_run(title: str, game: Game, started: float) -> Iterator[Row]:
    *_, before, last = snapshots(game)
    yield Row(f"{title}, a default run", time.perf_counter() - started, at_most=MOST_SECONDS)
    held = psutil.Process().memory_info().rss / 1e6
    yield Row("… memory afterwards", held, "MB", at_most=MOST_MEGABYTES)
    pairs = zip(game.sides, (last.x, last.y), (last.y, last.x), strict=True)
    attained = sum(
        (side.rewards(own.best[None], other.mixture.points) @ other.mixture.weights).item()
        for side, own, other in pairs
    )
    yield Row("… proved gap over attained", last.gap / attained, "times", at_most=1.1)
    yield Row("… the frame before, over the last", before.gap / last.gap, "times")


def measure() -> Iterator[Row]:
    yield from map(_one_proof, ("g2", "g3", "silent-duel"))
    for title, (payoff, written) in HARD.items():
        started, domain = time.perf_counter(), read_domain(written)
        yield from _whole_run(title, game_from_formula(payoff, domain, domain), started)
