"""Whatever a learner's step writes is checked before it is played."""

import numpy as np

from ..domains.base import Domain
from ..inputs import InputError
from ..kernels import njit
from ..types import Floats
from .base import Learner

# Single precision may have had a part in a strategy.
ROUNDING = 1e-6


class BadStrategyError(Exception):
    """Stops a compiled loop, whose caller then says what is wrong with `check_strategy`."""


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def is_distribution(masses: Floats) -> bool:
    total = size = 0.0
    for node in range(len(masses)):
        total += masses[node]
        size += abs(masses[node])
    return abs(total - 1) <= ROUNDING and size - total <= 1e-12


def check_strategy(learner: Learner, masses: Floats) -> None:
    if is_distribution(masses):
        return
    if not np.isfinite(masses).all():
        fault = "some masses are not finite"
    elif masses.min() < 0:
        fault = f"one mass is {masses.min():.3g}"
    else:
        fault = f"its masses add up to {masses.sum():.9g}"
    raise InputError(
        f"The strategy of {learner.title} is not a distribution: {fault}. Its step must write "
        "masses that are 0 or more and add up to 1 into seat.masses[:].",
        "learner",
    )


def check_points(learner: Learner, domain: Domain, points: Floats) -> None:
    """Refuse actions (m, d) that are not all in the domain."""
    finite = np.isfinite(points).all(axis=1)
    inside = domain.contains(points) if finite.all() else finite
    if not inside.all():
        point = ", ".join(f"{coordinate:.6g}" for coordinate in points[inside.argmin()])
        raise InputError(f"{learner.title} picked ({point}), outside its domain.", "learner")
