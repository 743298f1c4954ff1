"""The reference solver, against known values and an independent dense search."""

import json
from functools import cache

import numpy as np
import pytest
from scipy.optimize import linprog

from engine.runs.frames import pack, unpack
from engine.runs.solve import advance, result
from engine.runs.spec import SolveSpec
from engine.solver.matrix import UNPLAYED, mirror_prox, solve_matrix
from engine.solver.solver import solve
from tests.support.independent import bracket
from tests.support.reference_games import ALL_GAMES, BY_NAME, UNIT, Reference


@cache
def solved(name):
    return solve(BY_NAME[name].game)


@pytest.mark.parametrize("reference", ALL_GAMES, ids=lambda reference: reference.name)
def test_the_bracket_is_narrow_true_and_holds_the_value(reference):
    game, solution = reference.game, solved(reference.name)
    assert reference.lies_in(solution.lower, solution.upper)
    lower, upper = bracket(game, solution.x, solution.y, pairs=4e6)
    assert solution.gap >= 0.9 * (upper - lower) - 1e-9 * game.spread
    if reference.continuous:
        assert solution.gap <= (1e-6 if reference.simple else 1e-3) * game.spread
    assert solution.converged == (reference.continuous and solution.gap <= 1e-6 * game.spread)
    for mixture, side in zip((solution.x, solution.y), game.sides, strict=True):
        assert side.domain.contains(mixture.points).all()
        assert mixture.weights.min() > 0
        assert mixture.weights.sum() == pytest.approx(1)


def test_a_game_without_a_value_keeps_its_gap():
    solution = solved("sion_wolfe")
    assert 0.333 < solution.lower <= 1 / 3
    assert 3 / 7 <= solution.upper < 0.429


def test_a_unique_equilibrium_is_found():
    solution = solved("parrilo_mixed")
    assert solution.x.weights @ np.abs(solution.x.points[:, 0] - 0.2) < 1e-3
    assert solution.y.weights[solution.y.points[:, 0] == 1].sum() == pytest.approx(0.78, abs=1e-3)


@pytest.mark.parametrize(("payoff", "value"), [("0", 0), ("1", 1), ("x", 1), ("x-y", 0)])
def test_constant_payoffs_and_unused_players(payoff, value):
    solution = solve(Reference("plain", payoff, UNIT).game)
    assert solution.converged
    assert (solution.lower, solution.upper) == pytest.approx((value, value), abs=2e-8)


@pytest.mark.parametrize("name", ["townsend", "g3-hole", "sion_wolfe"])
def test_slicing_changes_nothing(name):
    spec = SolveSpec(game=BY_NAME[name].file)
    whole = advance(spec, None, np.inf).frames
    pieces = [advance(spec, None, 0)]
    while pieces[-1].checkpoint is not None:
        pieces.append(advance(spec, unpack(pack(pieces[-1].checkpoint)), 0))
    assert len(pieces) == len(whole) > 1
    assert pieces[-1].progress == 1
    for piece, frame in zip(pieces, whole, strict=True):
        assert piece.frames[0].numbers == frame.numbers
        assert pack(piece.frames[0].arrays) == pack(frame.arrays)


def test_the_result_is_json_with_the_public_keys():
    spec = SolveSpec(game=BY_NAME["triangle"].file)
    summary = json.loads(json.dumps(result(spec, advance(spec, None, np.inf).frames, 0.5)))
    assert summary.keys() >= {"seconds", "mesh", "value_lower", "value_upper", "gap", "x", "y"}
    assert summary["converged"] is True
    assert summary["value_lower"] <= 5 <= summary["value_upper"]
    assert np.dot(summary["y"]["weights"], summary["y"]["points"]) == pytest.approx(
        [2, 1], abs=1e-2
    )


def test_finite_games_agree_with_scipy():
    table = np.random.default_rng(0).uniform(-0.5, 0.5, (40, 30))
    value = 1 / linprog(np.ones(40), -(table.T + 1), -np.ones(30)).fun - 1
    cold = solve_matrix(table, (np.full(40, UNPLAYED[0]), np.full(30, UNPLAYED[1])))
    assert solve_matrix(table, cold.basis).pivots == 0 < cold.pivots
    rough = mirror_prox(table.astype(np.float32), 5000, 5e-4)
    for (rows, columns), error in ((cold.weights, 1e-9), (rough, 1e-3)):
        assert (rows @ table).min() == pytest.approx(value, abs=error)
        assert (table @ columns).max() == pytest.approx(value, abs=error)
