"""Figures written to the digits that mean something. Bounds are rounded outward."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal

from .types import Floats

UP, DOWN, NEAREST = ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
MOST_DIGITS = 15
# Of a figure's scale. What is smaller is not worth a reader's time.
NEGLIGIBLE = 1e-6


def scale(value: float, spread: float) -> float:
    """Return what an error in a payoff is compared with: its size, or its range if that is less.

    A size below 1 counts as 1, since no error is small beside 0.

    >>> scale(10, spread=1e10), scale(1e9, spread=2), scale(0, spread=1e10)
    (10, 2, 1.0)
    """
    return min(spread, max(abs(value), 1.0))


def figure(number: float, digits: int = 3, step: float = 0.0, rounding: str = NEAREST) -> str:
    """Write a number to `digits` significant digits, or to two digits of `step` if that is finer.

    With `digits=0` the step alone decides, and trailing zeros stay to show it.

    >>> figure(-0.012345), figure(1234.5), figure(2.5e-7), figure(2 / 3, rounding=DOWN)
    ('-0.0123', '1230', '2.5e-7', '0.666')
    >>> figure(1.2732395, 0, step=0.003), figure(-1e-9, 0, step=0.1), figure(-0.0)
    ('1.2732', '0.00', '0')
    """
    if not math.isfinite(number):
        return str(float(number))
    exact = Decimal(repr(float(number)))
    places = [digits - 1 - exact.adjusted()] if digits and number else []
    if step:
        places.append(1 - Decimal(repr(abs(float(step)))).adjusted())
    most = MOST_DIGITS - 1 - exact.adjusted() if number else MOST_DIGITS - 3
    kept = min(max(places, default=most if number else 0), most)
    rounded = exact.quantize(Decimal(1).scaleb(-kept), rounding)
    rounded = rounded if rounded else abs(rounded)
    if rounded and not -5 < rounded.adjusted() < MOST_DIGITS:
        return f"{rounded.normalize():e}".replace("+", "")
    return f"{rounded.normalize() if digits or not 0 < kept <= 12 else rounded:f}"


def payoff(number: float, spread: float) -> str:
    """Write a payoff or a value of a game whose range is `spread`.

    >>> payoff(4.0712, spread=3124), payoff(1000250012.3, spread=1e3), payoff(0.00312, spread=2)
    ('4.07', '1000250010', '0.0031')
    >>> payoff(-1e-17, spread=2)
    '0.00'
    """
    size = scale(number, spread)
    step = min(size / 10, abs(number)) if abs(number) > NEGLIGIBLE * size else size / 10
    return figure(number, 0, step)


def bracket(lower: float, upper: float, spread: float) -> tuple[str, str]:
    """Write both ends, rounded outward, with enough digits to tell them apart.

    >>> bracket(1.27218, 1.27436, spread=2), bracket(1.0004, 5.3e11, spread=1e13)
    (('1.2721', '1.2744'), ('1', '530000000000'))
    >>> bracket(0.25 - 1e-16, 0.25, spread=1)
    ('0.24999999', '0.25')
    """
    step = max(upper - lower, NEGLIGIBLE * min(spread, max(abs(lower), abs(upper))))
    return figure(lower, 3, step, DOWN), figure(upper, 3, step, UP)


def place(point: Floats, step: Floats | float) -> str:
    """Write a point, each coordinate to two digits of its `step`.

    >>> import numpy as np
    >>> place(np.array([0.33333, -1e-9]), 1e-3), place(np.array([1e6 + 0.5]), 1e-3)
    ('(0.3333, 0)', '1000000.5')
    """
    steps = step + 0 * point
    texts = [figure(along, 0, fine) for along, fine in zip(point, steps, strict=True)]
    texts = [t.rstrip("0").rstrip(".") if "." in t and "e" not in t else t for t in texts]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def at_most(bound: float, digits: int = 3) -> str:
    """Write an upper bound, such as a gap, so that it stays one."""
    return figure(bound, digits, rounding=UP)


def proof_status(proved: bool) -> str:
    return "proved" if proved else "found by a search, and not proved"
