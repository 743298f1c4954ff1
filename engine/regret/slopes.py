"""Slopes on log-log axes, fitted by least squares to every round of a window as the rounds pass."""

import numpy as np

from ..types import Floats

WINDOW_PERCENT = 30


def window_start(rounds: int) -> int:
    """Return the round after which the window of a run this long begins.

    >>> window_start(10_000)
    7000
    """
    return rounds * (100 - WINDOW_PERCENT) // 100


def moments(t: Floats, values: Floats, last: int) -> Floats:
    """Return sums (..., 5) that add over stretches of rounds. `values` is (..., rounds).

    A value that is not positive has no logarithm, and spoils the sums with NaN.
    """
    x = np.broadcast_to(np.log(t / last), values.shape)
    y = np.log(np.where(values > 0, values, np.nan))
    return np.stack([np.ones_like(x), x, y, x * x, x * y], axis=-2).sum(axis=-1)


def slope(sums: Floats) -> float | None:
    """Return the fitted slope, or None if there are too few rounds or a value was not positive.

    >>> t = np.arange(71.0, 101.0)
    >>> round(slope(moments(t, 3 / t**0.5, 100)), 9)
    -0.5
    """
    count, x, y, xx, xy = sums
    if count < 2 or np.isnan(y):
        return None
    return float((xy - x * y / count) / (xx - x * x / count))
