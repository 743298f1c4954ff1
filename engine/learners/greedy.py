"""Follow the leader, which in self-play is fictitious play. It has no regret bound."""

from ..simd import greatest, scale_to_one
from .base import Dependence, Learner, Seat


def greedy_step(seat: Seat, t: int, rate: float) -> None:
    """Play uniformly among the maximisers of U_t."""
    lead = greatest(seat.total)
    for node in range(len(seat.total)):
        seat.masses[node] = seat.weights[node] if seat.total[node] == lead else 0.0
    scale_to_one(seat.masses)


GREEDY = Learner(
    name="greedy",
    title="Greedy",
    step=greedy_step,
    depends_on=Dependence.TOTAL,
    other_names=("fictitious-play", "fp", "follow-the-leader", "ftl"),
)
