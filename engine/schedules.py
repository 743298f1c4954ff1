"""Learning rates."""

from dataclasses import dataclass, replace
from math import isclose

import numpy as np

from .inputs import InputError, quoted, read_number
from .types import Floats

NAMED_RATES = ("default", "paper")


@dataclass(frozen=True, slots=True)
class Schedule:
    """η_t = scale · t^(−exponent), times √log(t+1) if `logarithmic`. η_0 is η_1.

    >>> float(Schedule(scale=2.0)(16))
    0.5
    """

    scale: float
    exponent: float = 0.5
    logarithmic: bool = False

    def __call__(self, t: Floats | float) -> Floats:
        t = np.maximum(t, 1.0)
        rate: Floats = self.scale * t**-self.exponent
        return rate * np.sqrt(np.log1p(t)) if self.logarithmic else rate

    def times(self, factor: float) -> "Schedule":
        return replace(self, scale=self.scale * factor)

    def matches(self, other: "Schedule") -> bool:
        """Say whether two schedules are equal but for rounding."""
        same_shape = (self.exponent, self.logarithmic) == (other.exponent, other.logarithmic)
        return same_shape and isclose(self.scale, other.scale, rel_tol=1e-9)


def read_schedule(text: str) -> Schedule:
    """Read `SCALE,EXPONENT`, or one number for a constant rate.

    >>> read_schedule("2, 0.25")
    Schedule(scale=2.0, exponent=0.25, logarithmic=False)
    """
    parts = text.replace(";", ",").split(",")
    if len(parts) > 2 or not any(map(str.isdigit, text)):
        raise InputError(
            f"The rate {quoted(text)} is not 'default', 'paper', one number or SCALE,EXPONENT "
            "with decimal points, such as 2,0.5."
        )
    scale, exponent = map(read_number, [*parts, "0"][:2])
    if not scale and exponent > 0 and parts[1].strip().isdigit():
        raise InputError(f"For a constant rate, use a decimal point: write 0.{parts[1].strip()}.")
    if not 1e-100 <= scale <= 1e100:
        raise InputError("A rate's scale must be positive, between 1e-100 and 1e100.")
    if not 0 <= exponent <= 1:
        raise InputError("A rate's exponent must be between 0 (a constant rate) and 1.")
    return Schedule(scale, exponent)


def read_rate(typed: object) -> str:
    """Return a rate's one spelling, so that equal runs are recognised as equal."""
    if isinstance(typed, tuple | list | np.ndarray):
        typed = ",".join(map(str, np.ravel(np.array(typed, dtype=object))))
    text = str(typed).strip().lower()
    if text in NAMED_RATES:
        return text
    schedule = read_schedule(text)
    return ",".join(repr(part).removesuffix(".0") for part in (schedule.scale, schedule.exponent))


def short_rate(rate: str) -> str:
    """Return a rate as a person would write it.

    >>> short_rate(read_rate("0.2")), short_rate(read_rate("2, 0.5"))
    ('0.2', '2,0.5')
    """
    return rate.removesuffix(",0")
