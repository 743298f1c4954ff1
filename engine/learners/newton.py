"""The second-order learners of Hazan, Agarwal and Kale: FTAL (Algorithm 3) and ONS.

Their rate is β, the curvature of the paraboloid that stands in for each reward.
"""

from dataclasses import replace
from math import inf

from ..schedules import Schedule
from .base import Learner, Setting
from .outline import outline_memory, steepness
from .projection import leader_step, newton_step


def _curvature(setting: Setting) -> Schedule:
    """β = min(1/(8GD), α/2) (Table 1), or the first of them where rewards have no α."""
    flattest = 1 / (8 * steepness(setting) * setting.domain.diameter)
    return Schedule(min(flattest, (setting.exp_concavity or inf) / 2), 0.0)


FTAL = Learner(
    name="ftal",
    title="Follow the approximate leader",
    step=leader_step,
    default_rate=_curvature,
    paper_rate=_curvature,
    memory=outline_memory,
    picks_point=True,
    needs_gradient=True,
    needs_convex=True,
)
ONS = replace(FTAL, name="ons", title="Online Newton step", step=newton_step)
