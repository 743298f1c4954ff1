"""A small and a large input for each feature, shared by the command's and the library's tables."""

import json
from pathlib import Path

import numpy as np

SMALL_PAYOFF = "cos(a*x*y) + x/(2+y)"
LARGE_PAYOFF = "sin(x1*y2 + x2*y3) + x3*y1 - abs(x1-y1)"


def random_matrix(size: int) -> np.ndarray:
    return np.random.default_rng(size).normal(size=(size, size))


def write_inputs(folder: Path) -> None:
    """Write line.json and cube.json, small.csv and large.csv, and strategy.csv for the cube."""
    for name, payoff, parameters, bounds in (
        ("line", SMALL_PAYOFF, {"a": 3}, [[0, 2]]),
        ("cube", LARGE_PAYOFF, {}, [[0, 1]] * 3),
    ):
        domain = {"kind": "box", "bounds": bounds}
        game = {"payoff": payoff, "parameters": parameters, "domain_x": domain, "domain_y": domain}
        (folder / f"{name}.json").write_text(json.dumps(game))
    for name, size in (("small", 10), ("large", 1000)):
        np.savetxt(folder / f"{name}.csv", random_matrix(size), delimiter=",")
    points = np.random.default_rng(0).random((5000, 3))
    np.savetxt(folder / "strategy.csv", np.insert(points, 3, 1 / len(points), 1), delimiter=",")
