"""Follow the leader, which in self-play is fictitious play. It has no regret bound."""

from ..kernels import njit
from ..simd import greatest, scale_to_one
from ..types import Floats
from .base import Dependence, Learner, Seat


@njit(cache=True, fastmath=True)
def _share_among_leaders(total: Floats, weights: Floats, masses: Floats) -> None:
    lead, measure = greatest(total), 0.0
    for node in range(len(total)):
        mass = masses[node] = weights[node] * (total[node] == lead)
        measure += mass
    scale_to_one(masses, measure)


def greedy_step(seat: Seat, t: int, rate: float) -> None:
    """Play uniformly among the maximisers of U_t."""
    _share_among_leaders(seat.total, seat.weights, seat.masses)


GREEDY = Learner(
    name="greedy",
    title="Greedy",
    step=greedy_step,
    depends_on=Dependence.TOTAL,
    other_names=("fictitious-play", "fp", "follow-the-leader", "ftl"),
)
