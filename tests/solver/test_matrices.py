"""Finite games, against SciPy's linear programming and closed forms."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import linprog

from engine.notebook import game_from_formula, game_from_matrix, interval, read_domain, solve
from engine.solver.interior import solve_matrix
from engine.solver.mirror_prox import mirror_prox
from engine.solver.words import describe


def value_of(table):
    shifted = table - table.min() + 1
    rows, columns = table.shape
    return 1 / linprog(np.ones(rows), -shifted.T, -np.ones(columns)).fun + table.min() - 1


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (7, 1), (3, 3), (40, 30), (20, 300), (150, 150)])
@pytest.mark.parametrize("kind", ["random", "ties", "low rank"])
def test_a_matrix_is_solved_to_rounding(shape, kind):
    rng = np.random.default_rng(sum(shape))
    table = {
        "random": rng.normal(size=shape),
        "ties": rng.integers(-1, 2, shape).astype(float),
        "low rank": rng.normal(size=(shape[0], 2)) @ rng.normal(size=(2, shape[1])),
    }[kind]
    solution, value = solve(game_from_matrix(table)), value_of(table)
    assert (solution.converged, solution.proved) == (True, True)
    assert solution.gap <= 1e-10
    assert solution.lower == pytest.approx(value, abs=1e-8)
    rows = solution.x.points[:, 0].astype(int)
    assert (solution.x.weights @ table[rows]).min() >= solution.lower - 1e-14


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ([[0, 0], [0, 0]], 0),
        ([[2e-15, -1e-15], [-1e-15, 0]], -0.25e-15),
        ([[2e15, -1e15], [-1e15, 0]], -0.25e15),
        ([[1, 0, 1e15], [0, 1, 1e15], [-1e15, -1e15, 0]], 0.5),
        ([[1e9 + 1, 1e9], [1e9, 1e9 + 1]], 1e9 + 0.5),
    ],
)
def test_scale_and_outliers_cost_no_digits(rows, value):
    solution = solve(game_from_matrix(rows))
    assert solution.converged
    assert (solution.lower, solution.upper) == pytest.approx((value, value), rel=1e-9, abs=1e-200)


def test_labels_name_the_answer_and_a_saddle_is_pure():
    game = game_from_matrix([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], ["Rock", "Paper", "Scissors"])
    words = describe(game.domain_x, solve(game).players[0].strategy)
    assert words == "25% on Rock, 50% on Paper and 25% on Scissors"
    tied = solve(game_from_matrix([[1, 1, 3], [1, 1, 2], [0, 0, 9]]))
    assert len(tied.x.weights) == len(tied.y.weights) == 1


def test_one_player_may_have_finitely_many_actions():
    places = read_domain({"kind": "points", "points": [0, 0.3, 2]})
    solution = solve(game_from_formula("(x-y)^2", places, interval(0, 2)))
    assert solution.converged
    assert solution.x.points.tolist() == [[0], [2]]
    assert (solution.lower, *solution.y.points[:, 0]) == pytest.approx((1, 1), abs=1e-6)


def test_the_central_path_shares_the_play_between_equal_actions():
    rows, _ = solve_matrix(np.array([[1.0, 0], [1, 0], [0, 1]]), 1e-9, centred=True).weights
    assert rows == pytest.approx([0.25, 0.25, 0.5], abs=1e-6)


def test_mirror_prox_agrees_with_scipy():
    table = np.random.default_rng(0).uniform(-0.5, 0.5, (40, 30))
    rows, columns = mirror_prox(table.astype(np.float32), 5000, 5e-4)
    ends = (rows @ table).min(), (table @ columns).max()
    assert ends == pytest.approx([value_of(table)] * 2, abs=1e-3)


def test_solving_leaves_a_programme_of_the_users_own_alone():
    """HiGHS has one pool of threads in a process, and refuses whoever asks for another size."""
    script = """
import warnings
from scipy.optimize import linprog
from engine.notebook import solve
warnings.simplefilter("ignore")
assert solve("townsend").converged
assert linprog([1, 1], [[-1, -2]], [-2], options={"threads": 2}).fun == 1
assert solve("g2").converged
"""
    subprocess.run([sys.executable, "-c", script], check=True)
