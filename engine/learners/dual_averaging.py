"""Dual averaging (Algorithm 4): play the regularised best response to the rewards so far."""

import math
import zlib
from functools import cache

from numba.extending import register_jitable

from ..potentials.base import Potential, Scalar
from ..potentials.entropy import gibbs_masses
from ..potentials.normaliser import new_memory, normalise
from ..schedules import Schedule
from .base import Learner, Seat, Setting, Step

DEFAULT_SCALE = 6.0
OPTIMISTIC_SCALE = 4.0


def default_rate(setting: Setting) -> Schedule:
    """Return 6·√(log(t+1)/t) / range, so that the payoff's offset and scale do not matter."""
    return Schedule(DEFAULT_SCALE / setting.spread, logarithmic=True)


def paper_rate(setting: Setting, growth: float = 0.0) -> Schedule:
    """Return the rate of Corollary 3, or of Corollary S.2 if the growth κ is positive."""
    dimension = setting.domain.freedom
    if not growth:
        return Schedule(math.sqrt(dimension / 2) / setting.magnitude, logarithmic=True)
    magnitude = setting.dual_norm(2 / growth) if setting.dual_norm else setting.magnitude
    exponent = 1 / (2 + dimension * growth)
    return Schedule(math.sqrt(growth / (1 + growth) * (1 - exponent)) / magnitude, exponent)


def entropy_step(seat: Seat, t: int, rate: float) -> None:
    gibbs_masses(seat.total, rate, seat.weights, seat.masses)


def optimistic_step(seat: Seat, t: int, rate: float) -> None:
    """Count the last reward twice, as a forecast of the next."""
    for node in range(len(seat.total)):
        seat.masses[node] = seat.total[node] + seat.reward[node]
    gibbs_masses(seat.masses, rate, seat.weights, seat.masses)


def optimistic_rate(setting: Setting) -> Schedule:
    # A constant rate gives a gap like 1/t, but only where the last reward is a good forecast.
    if setting.steady:
        return Schedule(OPTIMISTIC_SCALE / setting.spread, exponent=0.0)
    return default_rate(setting)


@cache
def _potential_step(phi: Scalar, inverse: Scalar) -> Step:
    for function in (phi, inverse):
        register_jitable(fastmath=True, error_model="numpy", forceinline=True)(function)
    # numba's disk cache is keyed on a closure's values, and would not notice an edited φ.
    edition = zlib.crc32(
        repr([(f.__code__.co_code, f.__code__.co_consts) for f in (phi, inverse)]).encode()
    )

    def step(seat: Seat, t: int, rate: float) -> None:
        _ = edition
        normalise(
            phi, inverse, seat.total, seat.reward, rate, seat.weights, seat.memory, seat.masses
        )

    return step


def dual_averaging(potential: Potential) -> Learner:
    """Return dual averaging with any ω-potential."""
    return Learner(
        name=potential.name,
        title=f"{potential.title} dual averaging",
        step=_potential_step(potential.phi, potential.inverse),
        default_rate=lambda setting: default_rate(setting).times(potential.gentleness),
        paper_rate=lambda setting: paper_rate(setting, potential.growth),
        memory=lambda setting: new_memory(potential.parameter),
    )


ENTROPY = Learner(
    "entropy", "Entropy dual averaging", entropy_step, default_rate, paper_rate, exponential=True
)
OPTIMISTIC = Learner(
    "optimistic", "Optimistic dual averaging", optimistic_step, optimistic_rate, paper_rate
)
