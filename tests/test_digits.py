"""Figures keep the digits that mean something, and a bound never moves inward."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import digits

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
