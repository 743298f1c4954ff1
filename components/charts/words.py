"""Numbers as they are written in a reading."""

import math

from engine.types import Floats


def short(number: float, digits: int = 2) -> str:
    """Write a number with a few significant digits and a real minus sign.

    >>> short(-0.012345), short(1234.5), short(2.5e-7)
    ('−0.012', '1,200', '2.5e−7')
    """
    rounded = float(f"{number:.{digits}g}") + 0.0
    return f"{rounded:,.15g}".replace("e-0", "e-").replace("-", "−")


def resolved(number: float, step: float) -> str:
    """Write a number with enough digits to show a difference of `step`.

    >>> resolved(1.2732395, 0.003), resolved(1000250012.3, 900.0)
    ('1.2732', '1,000,250,010')
    """
    step = max(abs(step), abs(number) * 1e-12)
    if not step:
        return "0"
    places = 1 - math.floor(math.log10(step))
    if places > 12 or abs(number) >= 1e15:
        return short(number, max(2, places + math.ceil(math.log10(abs(number) or step))))
    return f"{round(number, places) + 0.0:,.{max(places, 0)}f}".replace("-", "−")


def place(point: Floats, size: float) -> str:
    """Write a point of a domain that is `size` across."""
    parts = [resolved(float(coordinate), size / 5) for coordinate in point]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def rounds(count: int) -> str:
    return "1 round" if count == 1 else f"{count:,} rounds"
