"""Dual averaging (Algorithm 4): play the regularised best response to the rewards so far."""

import math
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numba.extending import register_jitable

from ..arrays import PADDING
from ..potentials.base import Potential, Scalar
from ..potentials.entropy import gibbs_masses
from ..potentials.normaliser import new_memory, normalise
from ..schedules import Schedule
from ..types import Floats
from .base import Dependence, Learner, NearGibbs, Seat, Setting, Step
from .bounds import Bound, best_ball_bound, rate_sums

DEFAULT_SCALE = 6.0
OPTIMISTIC_SCALE = 4.0
BANDIT_SCALE = 2.0


def default_rate(setting: Setting) -> Schedule:
    """Return 6·√(log(t+1)/t) / range, so that the payoff's offset and scale do not matter."""
    if setting.arms:
        return bandit_rate(setting).times(BANDIT_SCALE)
    return Schedule(DEFAULT_SCALE / setting.spread, logarithmic=True)


def bandit_rate(setting: Setting) -> Schedule:
    """Return √(log K/(K·t)) / range, the rate of Exp3 with implicit exploration (Neu 2015)."""
    arms = max(setting.arms or 0, 3)
    return Schedule(math.sqrt(math.log(arms) / arms) / setting.spread)


def paper_rate(setting: Setting, growth: float = 0.0) -> Schedule:
    """Return the rate of Corollary 3, or of Corollary S.2 if the growth κ is positive."""
    if setting.arms:
        return bandit_rate(setting).times(growth or 1.0)
    dimension = 0 if setting.actions else setting.domain.freedom
    if growth:
        magnitude = setting.dual_norm(2 / growth) if setting.dual_norm else setting.magnitude
        exponent = 1 / (2 + dimension * growth)
        return Schedule(math.sqrt(growth / (1 + growth) * (1 - exponent)) / magnitude, exponent)
    if setting.actions:
        return Schedule(math.sqrt(8 * math.log(max(setting.actions, 2))) / setting.spread)
    return Schedule(math.sqrt(dimension / 2) / setting.magnitude, logarithmic=True)


def entropy_step(seat: Seat, t: int, rate: float) -> None:
    gibbs_masses(seat.total, rate, seat.weights, seat.masses)


def optimistic_step(seat: Seat, t: int, rate: float) -> None:
    """Count the last reward twice, as a forecast of the next."""
    # A pass that wrote over its own input would not vectorise.
    scores = np.empty(len(seat.total) + PADDING)[:-PADDING]
    for node in range(len(scores)):
        scores[node] = seat.total[node] + seat.reward[node]
    gibbs_masses(scores, rate, seat.weights, seat.masses)


def optimistic_rate(setting: Setting) -> Schedule:
    # A constant rate gives a gap like 1/t, but only where the last reward is a good forecast.
    if not setting.steady:
        return default_rate(setting)
    # A matrix can be as steep as its range allows, and then a rate above 1 makes play diverge.
    return Schedule((1.0 if setting.actions else OPTIMISTIC_SCALE) / setting.spread, exponent=0.0)


@cache
def _potential_step(phi: Scalar, inverse: Scalar) -> Step:
    for function in (phi, inverse):
        register_jitable(fastmath=True, error_model="numpy", forceinline=True)(function)

    def step(seat: Seat, t: int, rate: float) -> None:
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
        depends_on=Dependence.TOTAL,
    )


def with_norm_bounds(learner: Learner, rho: float) -> Learner:
    """Give dual averaging with the ρ-norm its bounds, which the theorems have up to ρ = 2."""
    if rho > 2:
        return learner
    return replace(learner, bound=partial(_norm_bound, rho), paper_bound=partial(_closed_form, rho))


def _entropy_bound(setting: Setting, schedule: Schedule) -> Bound:
    """R_t ≤ log(1/m)/η_t + r²/8·Σ η."""
    summed, variance = rate_sums(schedule), setting.spread**2 / 8

    def against_ball(t: Floats, measure: Floats) -> Floats:
        return (-np.log(measure) / schedule(t) + variance * summed(t)) / t

    return best_ball_bound("Dual averaging with entropy", setting, against_ball)


def _norm_bound(rho: float, setting: Setting, schedule: Schedule) -> Bound:
    """R_t ≤ (m^(−κ) − 1)/(ρ·η_t) + M²/(2κ)·Σ η, with κ = ρ − 1."""
    kappa, summed = rho - 1, rate_sums(schedule)
    norm = min(setting.spread / 2, _dual_norm(setting, rho))

    def against_ball(t: Floats, measure: Floats) -> Floats:
        height = np.expm1(-kappa * np.log(measure)) / rho
        return (height / schedule(t) + norm**2 / (2 * kappa) * summed(t)) / t

    return best_ball_bound("Dual averaging with the ρ-norm", setting, against_ball, M=norm, ρ=rho)


def _dual_norm(setting: Setting, rho: float) -> float:
    return setting.dual_norm(2 / (rho - 1)) if setting.dual_norm else setting.magnitude


def _closed_form(rho: float, setting: Setting) -> Bound:
    """Return what Figures 4 and 5 draw, for the paper's rate on a convex domain. Entropy is 1."""
    n, diameter, slope = setting.domain.freedom, setting.domain.diameter, setting.lipschitz or 0.0
    size = setting.magnitude if rho == 1 else _dual_norm(setting, rho)
    constants = {"M": size, "L": slope, "D": diameter, "n": n}
    if rho == 1:
        return Bound.of(
            "Entropy at the paper's rate",
            setting,
            lambda t: size * np.sqrt(8 * n * np.log1p(t) / t) + slope * diameter / t,
            **constants,
        )
    # With the radius ϑ = D, Corollary S.2's B·ϑ^(−κQ) is 1/ρ, as the paper's rate assumes.
    decay = 1 / (2 + n * (rho - 1))
    factor = 2 * size / (rho * (rho - 1) * (1 - decay)) ** 0.5 + slope * diameter
    source = "Corollary S.2, with K = ρ − 1"
    return Bound.of(source, setting, lambda t: factor * t**-decay, **constants, ρ=rho)


ENTROPY = Learner(
    name="entropy",
    title="Entropy dual averaging",
    step=entropy_step,
    default_rate=default_rate,
    paper_rate=paper_rate,
    exponential=True,
    depends_on=Dependence.TOTAL,
    bound=_entropy_bound,
    paper_bound=partial(_closed_form, 1),
    other_names=("hedge", "mwu", "multiplicative-weights", "exponential-weights"),
)
OPTIMISTIC = Learner(
    name="optimistic",
    title="Optimistic dual averaging",
    step=optimistic_step,
    default_rate=optimistic_rate,
    paper_rate=paper_rate,
    depends_on=Dependence.TOTAL_AND_LAST,
    # The forecast tilts the Gibbs masses by exp(η·u_t).
    near_gibbs=NearGibbs(per_rate=1.0),
    other_names=("omwu", "optimistic-hedge"),
)
