"""The reference solver, against known values and an independent dense search."""

import json

import numpy as np
import pytest

from engine.notebook import game_from_function, interval
from engine.runs.frames import pack, unpack
from engine.runs.solve import advance, result
from engine.runs.spec import SolveSpec
from engine.solver.solver import solve
from engine.solver.words import ending
from tests.support.independent import bracket
from tests.support.reference_games import ALL_GAMES, BY_NAME, UNIT, Reference, box
from tests.support.solutions import solved


@pytest.mark.parametrize("reference", ALL_GAMES, ids=lambda reference: reference.name)
def test_the_bracket_is_narrow_true_and_holds_the_value(reference):
    game, solution = reference.game, solved(reference.name)
    assert reference.lies_in(solution.lower, solution.upper)
    lower, upper = bracket(game, solution.x, solution.y, pairs=4e6)
    rounding = 1e-13 * max(abs(game.low), abs(game.high))
    assert solution.lower <= lower + rounding
    assert solution.upper >= upper - rounding
    six_digits = 1e-6 * min(game.spread, max(1, abs(lower)))
    assert solution.converged == (solution.gap <= six_digits)
    if reference.continuous:
        assert solution.gap <= (six_digits if reference.simple else 1e-3 * game.spread)
    for mixture, side in zip((solution.x, solution.y), game.sides, strict=True):
        assert side.domain.contains(mixture.points).all()
        assert mixture.weights.min() > 0
        assert mixture.weights.sum() == pytest.approx(1)


def test_a_game_without_a_value_keeps_its_gap():
    solution = solved("sion_wolfe")
    assert 0.333 < solution.lower <= 1 / 3
    assert 3 / 7 <= solution.upper < 0.429
    assert not solution.converged


@pytest.mark.parametrize(
    ("payoff", "domain", "value"),
    [
        ("0", UNIT, 0),
        ("1", UNIT, 1),
        ("x", UNIT, 1),
        ("x-y", UNIT, 0),
        ("x^y", box((1, 10)), 10),
        ("exp(x-y)", box((0, 30)), 1),
        ("(x-y)^2 - 1e9*max(0, x-0.8)", UNIT, 0.16),
        ("1e-9*(x-y)^2", UNIT, 2.5e-10),
    ],
)
def test_the_value_has_six_digits_whatever_the_range(payoff, domain, value):
    solution = solve(Reference("plain", payoff, domain).game)
    assert solution.converged
    assert (solution.lower, solution.upper) == pytest.approx((value, value), rel=1e-6, abs=1e-20)


def test_a_python_function_is_not_proved_and_converges_only_if_it_is_continuous():
    for continuous in (True, False):
        game = game_from_function(
            lambda x, y: (x - y) ** 2, interval(0, 1), interval(0, 1), continuous=continuous
        )
        solution = solve(game)
        assert 0.25 - 1e-6 <= solution.lower <= solution.upper <= 0.25 + 1e-6
        assert (solution.proved, solution.converged) == (False, continuous)
        assert "still open" not in ending(game, solution.lower, solution.upper, solution.converged)


@pytest.mark.parametrize("name", ["g2", "sion_wolfe"])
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


def summary_of(name):
    spec = SolveSpec(game=BY_NAME[name].file)
    return json.loads(json.dumps(result(spec, advance(spec, None, np.inf).frames, 0.5)))


def test_the_result_is_json_with_the_public_keys():
    summary = summary_of("triangle")
    assert summary.keys() >= {"seconds", "steps", "mesh", "gap"}
    assert (summary["converged"], summary["proved"]) == (True, True)
    assert summary["value_lower"] <= 5 <= summary["value_upper"]
    assert (summary["y"]["shape"], summary["y"]["words"]) == ("pure", "always (2, 1)")
    assert summary["y"]["points"] == [pytest.approx([2, 1], abs=1e-5)]


def test_a_density_comes_with_its_cells_its_atoms_and_the_points_that_were_proved():
    x = summary_of("exponential_kernel")["x"]
    assert x["atoms"] == {"points": [[0], [1]], "weights": pytest.approx([1 / 6] * 2, abs=1e-3)}
    heights = np.array(x["density"]["masses"]) / np.diff(np.ravel(x["density"]["edges"]))
    assert np.quantile(heights, [0.05, 0.95]) == pytest.approx([2 / 3] * 2, rel=0.02)
    assert len(x["points"]) == len(x["weights"]) > len(heights)
    assert sum(x["weights"]) == pytest.approx(1)
