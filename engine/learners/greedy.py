"""Follow the leader, which in self-play is fictitious play. It has no regret bound."""

from ..schedules import Schedule
from ..simd import greatest, scale_to_one
from .base import Learner, Seat, Setting


def greedy_step(seat: Seat, t: int, rate: float) -> None:
    """Play uniformly among the maximisers of U_t."""
    lead = greatest(seat.total)
    for node in range(len(seat.total)):
        seat.masses[node] = seat.weights[node] if seat.total[node] == lead else 0.0
    scale_to_one(seat.masses)


def no_rate(setting: Setting) -> Schedule:
    return Schedule(1.0, exponent=0.0)


GREEDY = Learner("greedy", "Greedy", greedy_step, no_rate, no_rate)
