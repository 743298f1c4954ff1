"""Lets `blocks.py` draw exactly for a learner whose strategy P is only near the Gibbs one, G.

If P ≥ (1 − ε)·G, then P is a mixture of G and a remainder of mass ε. Only a draw from the remainder
needs the learner's step. Before each proposal from G, a coin with fixed odds chooses the remainder
instead. If a share Z of proposals is accepted, the remainder comes first with chance
ε = odds/(odds + Z). That is enough: Z ≤ 1, and no mass of G has grown by more than a factor 1/Z
since the odds were set.
"""

import math

import numpy as np

from ..kernels import njit
from ..learners.base import NearGibbs, Seat
from ..potentials.entropy import exponentiate
from ..simd import greatest, larger
from ..types import Floats
from .passes import draw_node

# Above this rate the remainder is drawn so often that a step in every round is as fast.
GREATEST_RATE = 0.4

_kernel = njit(fastmath=True, error_model="numpy", _nrt=False)


@_kernel
def _log_mass(seat: Seat, rate: float, summed: float) -> float:
    """Return log Σ μ·exp(η·U), given what `exponentiate` returned."""
    return float(rate * greatest(seat.total) + math.log(summed))


@_kernel
def remainder_odds(seat: Seat, near: NearGibbs, rate: float, room: Floats) -> tuple[float, float]:
    """Return the odds for a block that begins now, and its log Σ μ·exp(η·U)."""
    summed = exponentiate(seat.total, rate, seat.weights, room)
    odds = np.expm1(near.per_rate * rate) + near.per_mass * greatest(room) / summed
    return float(odds), _log_mass(seat, rate, summed)


@_kernel
def draw_remainder(
    seat: Seat, rate: float, odds: float, log_ceiling: float, room: Floats, uniform: float
) -> int:
    """Draw from P − (1 − ε)·G, where P is the seat's masses.

    `log_ceiling` is what log Σ μ·exp(η·U) would be if every node had gained the block's ceiling.
    """
    summed = exponentiate(seat.total, rate, seat.weights, room)
    accepted = math.exp(_log_mass(seat, rate, summed) - log_ceiling)
    share, left = accepted / (accepted + odds) / summed, 0.0
    for node in range(len(room)):
        mass = room[node] = larger(seat.masses[node] - share * room[node], 0.0)
        left += mass
    # Rounding can swallow the whole of a tiny remainder.
    return draw_node(room, uniform * left) if left > 0 else draw_node(seat.masses, uniform)
