"""Numbers as the page writes them: the engine's digits, with real minus signs and separators."""

import re

from engine import digits
from engine.types import Floats

_WHOLE = re.compile(r"(?<![\d.])\d{4,}")


def typeset(figure: str) -> str:
    """Give a figure a real minus sign, and commas between its thousands."""
    return _WHOLE.sub(lambda whole: f"{int(whole[0]):,}", figure).replace("-", "−")


def signed(sentence: str) -> str:
    """Give the figures in one of the engine's sentences real minus signs."""
    return re.sub(r"-(?=\d)", "−", sentence)


def short(number: float, count: int = 2) -> str:
    """Write a number with a few significant digits.

    >>> short(-0.012345), short(1234.5), short(2.5e-7)
    ('−0.012', '1,200', '2.5e−7')
    """
    return typeset(digits.figure(number, count))


def at_most(bound: float) -> str:
    """Write a gap, or any other upper bound, rounded up."""
    return typeset(digits.figure(bound, 2, rounding=digits.UP))


def payoff(number: float, spread: float) -> str:
    return typeset(digits.payoff(number, spread))


def bracket(lower: float, upper: float, spread: float) -> tuple[str, str]:
    low, high = digits.bracket(lower, upper, spread)
    return typeset(low), typeset(high)


def place(point: Floats, size: float) -> str:
    """Write a point of a domain that is `size` across."""
    parts = [typeset(digits.figure(coordinate, 0, size / 5)) for coordinate in point]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def rounds(count: int) -> str:
    return "1 round" if count == 1 else f"{count:,} rounds"
