"""The second-order learners of Hazan, Agarwal and Kale: FTAL (Algorithm 3) and ONS.

Their rate is β, the curvature of the paraboloid that stands in for each reward.
"""

from dataclasses import replace
from math import inf

import numpy as np

from ..schedules import Schedule
from .base import Learner, Setting
from .bounds import Bound
from .ewoo import EXP_CONCAVE, needs_exp_concave
from .outline import outline_memory, steepness
from .point_steps import leader_step, newton_step


def _curvature(setting: Setting) -> Schedule:
    """β = min(1/(8GD), α/2) (Table 1), or the first of them where rewards have no α."""
    flattest = 1 / (8 * steepness(setting) * setting.domain.diameter)
    return Schedule(min(flattest, (setting.exp_concavity or inf) / 2), 0.0)


def _bound(setting: Setting, schedule: Schedule) -> Bound | None:
    """The third row of Table 1, which holds at its own rate alone."""
    alpha, slope = setting.exp_concavity, steepness(setting)
    if not alpha or setting.concavity is None or not schedule.matches(_curvature(setting)):
        return None
    n, diameter = setting.domain.freedom, setting.domain.diameter
    factor = 64 * n * (1 / alpha + slope * diameter)
    constants = {"G": slope, "D": diameter, "α": alpha, "n": n}
    return Bound.of(EXP_CONCAVE, setting, lambda t: factor * (1 + np.log(t)) / t, **constants)


FTAL = Learner(
    name="ftal",
    title="Follow the approximate leader",
    step=leader_step,
    default_rate=_curvature,
    memory=outline_memory,
    picks_point=True,
    needs_gradient=True,
    needs_convex=True,
    needs_rewards=False,
    keeps_start=True,
    bound=_bound,
    caveat=needs_exp_concave,
)
ONS = replace(FTAL, name="ons", title="Online Newton step", step=newton_step)
