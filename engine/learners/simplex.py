"""The gradient learners on finitely many actions, where the point that moves is the mixed strategy.

The gradient of the expected reward is then the vector of rewards itself.
"""

from ..kernels import njit
from ..simd import greatest, larger, scale_to_one
from ..types import Floats
from .base import Seat


@njit(cache=True, nogil=True, fastmath=True)
def _ascend(start: Floats, rate: float, reward: Floats, end: Floats) -> None:
    """Write the distribution nearest to start + rate·reward, by Michelot's method (1986)."""
    lead = greatest(reward)
    for action in range(len(end)):
        end[action] = start[action] + rate * (reward[action] - lead)
    # The highest entry is now at least 0, so the level that they are all lowered by is above −1.
    level, held = -1.0, len(end) + 1
    while True:
        total, count = 0.0, 0
        for action in range(len(end)):
            total += end[action] if end[action] > level else 0.0
            count += end[action] > level
        if count >= held:
            break
        level, held = (total - 1) / count, count
    total = 0.0
    for action in range(len(end)):
        end[action] = larger(end[action] - level, 0.0)
        total += end[action]
    scale_to_one(end, total)


def gradient_step(seat: Seat, t: int, rate: float) -> None:
    if t:
        _ascend(seat.masses, rate, seat.reward, seat.masses)


def optimistic_step(seat: Seat, t: int, rate: float) -> None:
    base = seat.state[0]
    if t:
        _ascend(base, seat.memory[0], seat.reward, base)
        _ascend(base, rate, seat.reward, seat.masses)
    else:
        base[:] = seat.masses
    seat.memory[0] = rate


def extragradient_step(seat: Seat, t: int, rate: float) -> None:
    base = seat.state[0]
    if t % 2:
        base[:] = seat.masses
    if t:
        _ascend(base, rate, seat.reward, seat.masses)
