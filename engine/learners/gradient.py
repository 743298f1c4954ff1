"""Projected gradient ascent (Algorithm 1): GP for concave rewards, OGD for strongly concave."""

from dataclasses import replace

from ..schedules import Schedule
from .base import Learner, Setting
from .outline import outline_memory, steepness
from .projection import gradient_step


def _balanced_rate(setting: Setting) -> Schedule:
    """η_t = D/(G·√(2t)), which minimises Zinkevich's bound and has no units of its own."""
    return Schedule(setting.domain.diameter / steepness(setting) / 2**0.5)


def _unit_rate(setting: Setting) -> Schedule:
    """η_t = 1/√t in the units of the payoff (Table 1)."""
    return Schedule(setting.unit)


def _strongly_concave_rate(setting: Setting) -> Schedule:
    """η_t = 1/(H·t) (Table 1). Where rewards have no H, G/D stands in for it."""
    return Schedule(1 / (setting.concavity or steepness(setting) / setting.domain.diameter), 1.0)


GP = Learner(
    name="gp",
    title="Greedy projection",
    step=gradient_step,
    default_rate=_balanced_rate,
    paper_rate=_unit_rate,
    memory=outline_memory,
    picks_point=True,
    needs_gradient=True,
    needs_convex=True,
)
OGD = replace(
    GP,
    name="ogd",
    title="Online gradient descent",
    default_rate=_strongly_concave_rate,
    paper_rate=_strongly_concave_rate,
)
