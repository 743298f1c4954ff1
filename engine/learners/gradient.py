"""Projected gradient ascent (Algorithm 1), and its optimistic and extragradient forms.

On a convex domain the point that moves is the action. Among finitely many actions it is the mixed
strategy, and the same rates and bounds apply to the simplex.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ..schedules import Schedule
from ..types import Floats
from . import point_steps, simplex
from .base import Learner, Setting, Step
from .bounds import Bound, rate_sums
from .outline import outline_memory, steepness

# Both methods converge on smooth convex-concave games at constant rates below 1/(2Λ) and 1/Λ.
OPTIMISTIC_SHARE, EXTRAGRADIENT_SHARE = 0.4, 0.7


def _diameter_and_slope(setting: Setting) -> tuple[float, float]:
    if setting.arms:
        return 2**0.5, setting.spread * setting.arms
    if setting.actions:
        return 2**0.5, setting.spread * setting.actions**0.5 / 2
    return setting.domain.diameter, steepness(setting)


def _balanced_rate(setting: Setting) -> Schedule:
    """η_t = D/(G·√(2t)), which minimises Zinkevich's bound and has no units of its own."""
    diameter, slope = _diameter_and_slope(setting)
    return Schedule(diameter / slope / 2**0.5)


def _unit_rate(setting: Setting) -> Schedule:
    """η_t = 1/√t in the units of the payoff (Table 1)."""
    return Schedule(setting.unit)


def _strongly_concave_rate(setting: Setting) -> Schedule:
    """η_t = 1/(H·t) (Table 1). Where rewards have no H, G/D stands in for it."""
    if setting.actions:
        # Rewards are linear in a mixed strategy, and at a rate of 1/t it would stop short.
        return _balanced_rate(setting)
    diameter, slope = _diameter_and_slope(setting)
    return Schedule(1 / (setting.concavity or slope / diameter), 1.0)


def _constant_rate(share: float, setting: Setting) -> Schedule:
    """η = share/Λ. Where gradients are random a constant rate never settles, so it decays."""
    if setting.smoothness:
        return Schedule(share / setting.smoothness, exponent=0.0)
    return _balanced_rate(setting)


def _concave(setting: Setting) -> bool:
    return bool(setting.actions) or setting.concavity is not None


def _gradient_bound(setting: Setting, schedule: Schedule) -> Bound | None:
    """The first two rows of Table 1, and Zinkevich's theorem behind the first for other rates."""
    if not _concave(setting):
        return None
    (diameter, slope), concavity = _diameter_and_slope(setting), setting.concavity
    if concavity and schedule.matches(Schedule(1 / concavity, 1.0)):
        return Bound.of(
            "Table 1, strongly concave rewards",
            setting,
            lambda t: slope**2 / (2 * concavity) * (1 + np.log(t)) / t,
            G=slope,
            H=concavity,
        )
    rooted = schedule.matches(Schedule(schedule.scale))

    def curve(t: Floats) -> Floats:
        if rooted:
            summed = schedule.scale * (2 * np.sqrt(t) - 1)
        else:
            summed = rate_sums(schedule)(t + 1) - schedule(0)
        return (diameter**2 / schedule(t) + slope**2 * summed) / (2 * t)

    return Bound.of("Table 1, concave rewards", setting, curve, G=slope, D=diameter)


def _optimistic_bound(setting: Setting, schedule: Schedule) -> Bound | None:
    """R_t ≤ D²/(2η_t) + Σ η/2·|g_k − g_(k−1)|², where at worst a forecast misses by 2G."""
    if not _concave(setting):
        return None
    (diameter, slope), summed = _diameter_and_slope(setting), rate_sums(schedule)
    return Bound.of(
        "Optimistic gradient, concave rewards",
        setting,
        lambda t: (diameter**2 / (2 * schedule(t)) + 2 * slope**2 * summed(t)) / t,
        G=slope,
        D=diameter,
    )


def _needs_concave(setting: Setting) -> str | None:
    return None if _concave(setting) else "The bound needs concave rewards."


def _needs_strongly_concave(setting: Setting) -> str | None:
    if setting.concavity:
        return None
    return "These rewards are not strongly concave, so G/D stands in for H in the paper's rate."


def _in_both_forms(learner: Learner, point_step: Step) -> Learner:
    """Given the form that moves a mixed strategy, add the one that moves a point."""
    return replace(
        learner,
        step=point_step,
        memory=outline_memory,
        node_state=0,
        picks_point=True,
        needs_gradient=True,
        needs_convex=True,
        needs_rewards=False,
        on_finite=learner,
    )


GP = _in_both_forms(
    Learner(
        name="gp",
        title="Greedy projection",
        step=simplex.gradient_step,
        default_rate=_balanced_rate,
        paper_rate=_unit_rate,
        keeps_start=True,
        bound=_gradient_bound,
        caveat=_needs_concave,
        other_names=("gda", "gradient-descent-ascent"),
    ),
    point_steps.gradient_step,
)
OGD = _in_both_forms(
    Learner(
        name="ogd",
        title="Online gradient descent",
        step=simplex.gradient_step,
        default_rate=_strongly_concave_rate,
        keeps_start=True,
        bound=_gradient_bound,
        caveat=_needs_strongly_concave,
    ),
    point_steps.gradient_step,
)
OGDA = _in_both_forms(
    Learner(
        name="ogda",
        title="Optimistic gradient",
        step=simplex.optimistic_step,
        default_rate=partial(_constant_rate, OPTIMISTIC_SHARE),
        needs_smoothness=True,
        memory=lambda setting: np.zeros(1),
        node_state=1,
        keeps_start=True,
        bound=_optimistic_bound,
        caveat=_needs_concave,
        other_names=("optimistic-gradient", "optimistic-gda"),
    ),
    point_steps.optimistic_step,
)
EXTRAGRADIENT = _in_both_forms(
    Learner(
        name="extragradient",
        title="Extragradient",
        step=simplex.extragradient_step,
        default_rate=partial(_constant_rate, EXTRAGRADIENT_SHARE),
        needs_smoothness=True,
        node_state=1,
        keeps_start=True,
        caveat=lambda setting: "Extragradient has no regret bound: an opponent can exploit it.",
        other_names=("eg", "extra-gradient"),
    ),
    point_steps.extragradient_step,
)
