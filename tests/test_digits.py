"""Figures keep the digits that mean something, and a bound never moves inward."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from components.challenge.debrief import debrief_words
from components.challenge.score import Par, scoreboard
from engine import digits
from engine.challenge.match import Match
from tests.support.reference_games import Reference, box

NUMBERS = st.floats(-1e100, 1e100)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(NUMBERS, NUMBERS, st.floats(1e-100, 1e100))
def test_a_written_bracket_holds_the_true_one_and_no_negative_zero(first, second, spread):
    lower, upper = sorted((first, second))
    low, high = digits.bracket(lower, upper, spread)
    assert lower - 0.011 * abs(lower) <= float(low) <= lower
    assert upper <= float(high) <= upper + 0.011 * abs(upper)
    for text in (low, high, digits.payoff(first, spread), digits.figure(first, 0, spread)):
        assert float(text) or not text.startswith("-")


@pytest.mark.parametrize(
    ("lower", "upper", "written"),
    [
        (1e9 + 0.24991, 1e9 + 0.25012, ("1000000000.24991", "1000000000.25012")),
        (-0.55819, -0.55801, ("-0.55819", "-0.55801")),
        (-2.341e-17, 0.0, ("-2.35e-17", "0")),
        (10.0, 10.0, ("10", "10")),
    ],
)
def test_brackets(lower, upper, written):
    assert digits.bracket(lower, upper, spread=2) == written


def test_a_match_on_a_wide_range_shows_its_figures_and_has_a_winner():
    side = Reference("power", "x^y", box((1, 5))).game.sides[0]
    match = Match.begin(side, 3, seed=0)
    for _ in range(3):
        match = match.play(side.domain.extent[0])
    par = Par((5.0, 5.0), "known")
    tiles = scoreboard(match, par)
    assert (tiles["value"][0], tiles["average"]) == ("5.00", ["1.00", "4.00 behind"])
    assert debrief_words(match, par)["verdict"] == "The learner wins"
