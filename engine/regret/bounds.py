"""Upper bounds on time-average expected regret, each only where its assumptions hold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isclose
from typing import overload

import numpy as np

from ..learners.base import Learner, Setting
from ..schedules import Schedule
from ..types import Floats

SUMMED_EXACTLY = 2048
LAST_ROUND = 1e11


@dataclass(frozen=True, slots=True)
class BoundTerms:
    """What a frame says of a bound."""

    source: str
    constants: dict[str, float]
    estimated: bool


@dataclass(frozen=True, slots=True)
class Bound:
    """A curve in t, in the setting's units. Its `constants` are in the payoff's own units."""

    source: str
    constants: dict[str, float]
    estimated: bool
    curve: Callable[[Floats], Floats]

    @overload
    def __call__(self, t: float) -> float: ...
    @overload
    def __call__(self, t: Floats) -> Floats: ...
    def __call__(self, t: Floats | float) -> Floats | float:
        values = self.curve(np.asarray(t, dtype=float))
        return values if np.ndim(t) else float(values)

    @property
    def terms(self) -> BoundTerms:
        return BoundTerms(self.source, self.constants, self.estimated)


def _bound(
    source: str, setting: Setting, curve: Callable[[Floats], Floats], **constants: float
) -> Bound:
    powers = {"G": 1, "L": 1, "H": 1, "M": 1, "r": 1, "α": -1}
    shown = {
        name: float(value * setting.unit ** powers.get(name, 0))
        for name, value in constants.items()
    }
    return Bound(source, shown, setting.estimated, curve)


@lru_cache(maxsize=64)
def rate_sums(schedule: Schedule) -> Callable[[Floats], Floats]:
    """Return t ↦ η_0 + … + η_(t−1): exact at first, then from above to within 0.2%."""
    tail = np.geomspace(SUMMED_EXACTLY, LAST_ROUND, 6000).round()[1:]
    rounds = np.concatenate([np.arange(SUMMED_EXACTLY + 1.0), tail])
    # Rates never rise, so each stretch is at most its length times its first rate.
    sums = np.append(0, np.cumsum(np.diff(rounds) * schedule(rounds[:-1])))
    return lambda t: np.interp(t, rounds, sums)


def _norm_power(learner: Learner) -> float | None:
    """Return ρ for dual averaging that the theorems cover, where entropy counts as ρ = 1."""
    family, _, power = learner.name.partition(":")
    if family == "norm" and float(power) <= 2:
        return float(power)
    return 1.0 if family == "entropy" else None


def _dual_averaging(rho: float, setting: Setting, schedule: Schedule, lipschitz: float) -> Bound:
    """Theorem 3 with the best radius ϑ for each t: bound (a) for ρ = 1, and (b) above it."""
    domain, kappa, summed = setting.domain, rho - 1, rate_sums(schedule)
    radii = domain.diameter * np.geomspace(1e-10, 1, 240)
    masses = domain.ball_mass(radii)
    radii, depth = radii[masses > 0], -np.log(masses[masses > 0])
    constants = {"L": lipschitz, "r": setting.spread, "D": domain.diameter, "n": domain.freedom}
    if kappa:
        norm = min(setting.spread / 2, _dual_norm(setting, rho))
        height, variance = np.expm1(kappa * depth) / rho, norm**2 / (2 * kappa)
        source, constants = "Dual averaging with the ρ-norm", constants | {"M": norm, "ρ": rho}
    else:
        height, variance, source = depth, setting.spread**2 / 8, "Dual averaging with entropy"

    def curve(t: Floats) -> Floats:
        reach = (height / (t * schedule(t))[..., None] + lipschitz * radii).min(axis=-1)
        return reach + variance * summed(t) / t

    return _bound(source, setting, curve, **constants)


def _dual_norm(setting: Setting, rho: float) -> float:
    return setting.dual_norm(2 / (rho - 1)) if setting.dual_norm else setting.magnitude


def _is_rate(schedule: Schedule, other: Schedule) -> bool:
    same_shape = (schedule.exponent, schedule.logarithmic) == (other.exponent, other.logarithmic)
    return same_shape and isclose(schedule.scale, other.scale, rel_tol=1e-9)


def _gradient(setting: Setting, schedule: Schedule, slope: float) -> Bound:
    """The first two rows of Table 1, and Zinkevich's theorem behind the first for other rates."""
    diameter, concavity = setting.domain.diameter, setting.concavity
    if concavity and _is_rate(schedule, Schedule(1 / concavity, 1.0)):
        return _bound(
            "Table 1, strongly concave rewards",
            setting,
            lambda t: slope**2 / (2 * concavity) * (1 + np.log(t)) / t,
            G=slope,
            H=concavity,
        )
    rooted = _is_rate(schedule, Schedule(schedule.scale))

    def curve(t: Floats) -> Floats:
        if rooted:
            summed = schedule.scale * (2 * np.sqrt(t) - 1)
        else:
            summed = rate_sums(schedule)(t + 1) - schedule(0)
        return (diameter**2 / schedule(t) + slope**2 * summed) / (2 * t)

    return _bound("Table 1, concave rewards", setting, curve, G=slope, D=diameter)


def _exp_concave(
    learner: Learner, setting: Setting, schedule: Schedule, slope: float, alpha: float
) -> Bound | None:
    """The third and fourth rows of Table 1."""
    source = "Table 1, exp-concave rewards"
    n, diameter = setting.domain.freedom, setting.domain.diameter
    if learner.name in ("ftal", "ons") and _is_rate(schedule, learner.paper_rate(setting)):
        factor = 64 * n * (1 / alpha + slope * diameter)
        constants = {"G": slope, "D": diameter, "α": alpha, "n": n}
        return _bound(source, setting, lambda t: factor * (1 + np.log(t)) / t, **constants)
    # α-exp-concave rewards are so for every smaller α too.
    rate = schedule.scale
    if learner.name == "ewoo" and schedule == Schedule(rate, 0.0) and rate <= alpha * (1 + 1e-9):
        return _bound(source, setting, lambda t: n / rate * (1 + np.log1p(t)) / t, α=rate, n=n)
    return None


def regret_bound(learner: Learner, setting: Setting, schedule: Schedule) -> Bound | None:
    """Return the bound on R_t/t at this rate, or None if no theorem covers the case."""
    slope = setting.lipschitz
    if slope is None:
        return None
    if rho := _norm_power(learner):
        return _dual_averaging(rho, setting, schedule, slope)
    if setting.concavity is None:
        return None
    if learner.name in ("gp", "ogd"):
        return _gradient(setting, schedule, slope)
    if setting.exp_concavity:
        return _exp_concave(learner, setting, schedule, slope, setting.exp_concavity)
    return None


def on_nodes(bound: Bound, setting: Setting, distance: float) -> Bound:
    """Widen the bound of a learner that picks points, where it plays a node up to h away.

    Its gradient is that of the node. The move costs G·h a round, and H·D·h of the curvature's help.
    """
    slope = (setting.lipschitz or 0.0) + (setting.concavity or 0.0) * setting.domain.diameter
    return replace(
        bound,
        source=f"{bound.source}, plus the cost of playing the nearest node",
        constants=bound.constants | {"h": distance},
        curve=lambda t: bound.curve(t) + slope * distance,
    )


def caveat(learner: Learner, setting: Setting) -> str | None:
    """Say which assumption of a learner's theory fails in a setting, if one does."""
    if setting.lipschitz is None:
        return "The bounds need Lipschitz rewards, and these jump or have a cusp."
    if _norm_power(learner):
        return None
    if learner.name == "ogd" and not setting.concavity:
        return "These rewards are not strongly concave, so G/D stands in for H in the paper's rate."
    if learner.name in ("ftal", "ons", "ewoo") and not setting.exp_concavity:
        return (
            "These rewards are not exp-concave: there is no bound, and no α for the paper's rate."
        )
    if learner.picks_point:
        return None if setting.concavity is not None else "The bound needs concave rewards."
    return "No theorem of the paper covers this learner."


def paper_bound(learner: Learner, setting: Setting) -> Bound | None:
    """Return the closed form that Figures 4 and 5 draw, for the paper's rate on a convex domain."""
    rho, slope = _norm_power(learner), setting.lipschitz
    if rho is None or slope is None or setting.domain.constraints is None:
        return regret_bound(learner, setting, learner.paper_rate(setting))
    n, diameter = setting.domain.freedom, setting.domain.diameter
    size = setting.magnitude if rho == 1 else _dual_norm(setting, rho)
    constants = {"M": size, "L": slope, "D": diameter, "n": n}
    if rho == 1:
        return _bound(
            "Entropy at the paper's rate",
            setting,
            lambda t: size * np.sqrt(8 * n * np.log1p(t) / t) + slope * diameter / t,
            **constants,
        )
    # With the radius ϑ = D, Corollary S.2's B·ϑ^(−κQ) is 1/ρ, as the paper's rate assumes.
    decay = 1 / (2 + n * (rho - 1))
    factor = 2 * size / (rho * (rho - 1) * (1 - decay)) ** 0.5 + slope * diameter
    source = "Corollary S.2, with K = ρ − 1"
    return _bound(source, setting, lambda t: factor * t**-decay, **constants, ρ=rho)


def worst_case(setting: Setting) -> Bound | None:
    """Return Theorem 4: some rewards within L and M force this regret. It is no floor for a run."""
    if setting.lipschitz is None:
        return None
    slope, size, diameter = setting.lipschitz, setting.magnitude, setting.domain.diameter
    height = min(slope * diameter, size)
    source = "Worst case over all reward sequences (Theorem 4)"
    return _bound(source, setting, lambda t: height / np.sqrt(8 * t), L=slope, M=size, D=diameter)
