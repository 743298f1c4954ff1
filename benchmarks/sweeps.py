"""Sweeps against grid LPs, and on two cores against one."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import regretlab

from .baselines import grid_solve_seconds
from .harness import Row, seconds

UNIT = {"kind": "box", "bounds": [[0, 1]]}
# Each with the values of a, and the one at which the baseline is timed.
SMOOTH = {"1/(1+a*(x-y)^2)": ("0.1:10:100", 5), "sin(a*x*y) + cos(2x-y)": ("0.1:6:100", 3)}


def _sweep(*arguments: object) -> float:
    command = [sys.executable, "-m", "regretlab", "sweep", *map(str, arguments), "--json"]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1)


def measure() -> Iterator[Row]:
    importing = [sys.executable, "-c", "import regretlab"]
    yield Row("`import regretlab`", seconds(lambda: subprocess.run(importing, check=True)))
    _sweep("g2", "--vary", "seed=0", "--rounds", 2000)  # Compiles whatever is not cached yet.
    grid = np.linspace(0, 1, 1000)[:, None]
    for payoff, (values, middle) in SMOOTH.items():
        game = regretlab.game_from_formula(payoff, UNIT, a=middle)
        regretlab.solve(game)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "game.json")
            file.write_text(json.dumps({"payoff": payoff, "domain_x": UNIT, "domain_y": UNIT}))
            whole = _sweep(file, "--solve", "--vary", f"a={values}")
        three = 3 * grid_solve_seconds(game.payoff(grid, grid))
        # Like the baseline, the call is timed without imports. A repeat would find its games built.
        call = seconds(partial(regretlab.sweep, game, {"a": values}, solve=True), 1)
        yield Row(f"100 solves of `{payoff}`, beside three grid LPs", call, "s", three, 1)
        yield Row("The same as a whole command, with its start-up", whole, "s", three, 1)
    one, two = (_sweep("g2", "--vary", "seed=0-199", "--workers", count) for count in (1, 2))
    yield Row("A command with 200 runs of G2 on two cores, beside one", two, "s", one, 1.7)
