"""Scores, against closed forms."""

from math import pi

import pytest

from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.notebook import game_from_function, game_from_matrix, interval, score, solve
from engine.runs.slices import advance, complete
from engine.runs.spec import ScoreSpec
from engine.scoring.verdicts import verdict


def test_a_pair_of_strategies_has_bounds_replies_a_gap_and_shortfalls():
    found = score("squared-distance", x="0: 1/4; 1: 3/4", y=0.4)
    assert found.proved
    assert 3 / 16 - 1e-7 <= found.value_lower <= 3 / 16
    assert 0.36 <= found.value_upper <= 0.36 + 1e-7
    assert (*found.x.best_reply, *found.y.best_reply) == pytest.approx((0.75, 1), abs=1e-3)
    assert found.gap == pytest.approx(0.36 - 3 / 16, abs=1e-6)
    assert found.shortfall_x == pytest.approx([1 / 16] * 2, abs=1e-6)
    assert found.shortfall_y == pytest.approx([0.11] * 2, abs=1e-6)


@pytest.mark.parametrize(
    ("game", "stated", "secured", "error"),
    [
        ("squared-distance", "uniform", 1 / 12, 1e-6),
        ("absolute-distance", "uniform", 1 / 4, 1e-6),
        ("g2", "2/(pi*sqrt(s)*(1+s))", 4 / pi, 1e-6),
        ("exponential-kernel", "0: 1/6; 1: 1/6; uniform: 2/3", 1 / 3, 1e-6),
        ("silent-duel", "1/(4x^3) on [1/3, 1]", 0, 3e-4),
        ("all-pay", "uniform on [0, 2]", 0, 3e-4),
        ("cube", "uniform", 1 / 4, 2e-3),
        ("disc", "uniform", 2 / 3, 1e-3),
        ("blotto", "uniform", -1 / 3, 0.02),
        ("sion-wolfe", "0: 1/3; 1/2: 1/3; 1: 1/3", 1 / 3, 1e-9),
        ("needle", "0.8137", 1, 1e-6),
    ],
)
def test_the_bound_is_close_and_never_above_what_the_strategy_secures(game, stated, secured, error):
    spec = ScoreSpec(game=find_game(game), x=stated)
    first = advance(spec, None, 0).frames[0].numbers
    assert secured - error <= first["x"]["bound"] <= secured
    assert first["x"]["spread"] == any("approximate" in note for note in first["x"]["notes"])


def test_a_hidden_peak_is_the_best_reply():
    found = score("needle", y="0.5")
    assert (found.value_lower, found.gap) == (None, None)
    assert (found.value_upper, *found.y.best_reply) == pytest.approx((1, 0.8137), abs=1e-6)


def test_a_matrix_is_scored_exactly():
    game = game_from_matrix([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], ["Rock", "Paper", "Scissors"])
    found = score(game, x="Rock: 1/2; Paper: 1/2", y="uniform")
    assert (found.value_lower, found.value_upper) == pytest.approx((-0.5, 1 / 3), abs=1e-14)
    assert (found.x.best_reply.tolist(), found.y.best_reply.tolist()) == ([1], [0])
    assert not found.y.spread


def test_the_solvers_answer_scores_as_it_claims():
    solution = solve("townsend")
    found = score("townsend", solution.x, solution.y)
    assert found.gap < 1e-6
    assert found.value_lower == pytest.approx(solution.lower, abs=1e-6)


def test_a_python_function_is_scored_but_not_proved():
    game = game_from_function(lambda x, y: (x - y) ** 2, interval(0, 1), interval(0, 1))
    found = score(game, y=0.25)
    assert (found.proved, found.value_upper) == (False, pytest.approx(0.5625))
    with pytest.raises(InputError, match="Give a strategy"):
        score(game)


@pytest.mark.parametrize(
    ("game", "player", "stated", "grade", "distance"),
    [
        ("squared-distance", "x", "0: 1/2; 1: 1/2", "optimal", "the value"),
        ("squared-distance", "y", "0.4", "not optimal", "0.11 above the value"),
        ("g2", "x", "2/(pi*sqrt(s*(1+s)))", "not optimal", "0.0641 short of the value"),
        ("all-pay", "y", "uniform on [0, 2]", "as good as can be shown", "above the value"),
        ("sion-wolfe", "x", "0: 1/3; 1/2: 1/3; 1: 1/3", "undecided", "at most 0.096 short of"),
    ],
)
def test_verdicts(game, player, stated, grade, distance):
    said = verdict(complete(ScoreSpec(game=find_game(game), **{player: stated})), player, 1.0)
    assert said["grade"] == grade
    assert distance in said["distance"]
    assert said["guarantee"].endswith(
        "approximation" if "(" in stated or "u" in stated else "proved"
    )


@pytest.mark.parametrize(("stated", "words"), [("0.5", "x just below 0.5"), ("0.2", "x = 1")])
def test_a_reply_beside_a_jump_is_not_rounded_onto_it(stated, words):
    spec = ScoreSpec(game=find_game("silent-duel"), y=stated)
    assert advance(spec, None, 0).frames[0].numbers["y"]["best_reply_words"] == words
