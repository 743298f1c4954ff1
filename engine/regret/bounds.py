"""Each learner declares its bound. This is where one applies at all, and the floor under all."""

import numpy as np

from ..learners.base import Learner, Setting, no_bound
from ..learners.bounds import Bound
from ..schedules import Schedule


def regret_bound(learner: Learner, setting: Setting, schedule: Schedule) -> Bound | None:
    """Return the bound on R_t/t at this rate, or None if no theorem covers the case."""
    return None if setting.lipschitz is None else learner.bound(setting, schedule)


def paper_bound(learner: Learner, setting: Setting) -> Bound | None:
    """Return the bound at the paper's rate: on a convex domain, the closed form that it draws."""
    if learner.paper_bound and setting.lipschitz is not None and setting.domain.constraints:
        return learner.paper_bound(setting)
    return regret_bound(learner, setting, learner.schedule("paper", setting))


def caveat(learner: Learner, setting: Setting) -> str | None:
    """Say which assumption of a learner's theory fails in a setting, if one does."""
    if setting.lipschitz is None:
        return "The bounds need Lipschitz rewards, and these jump or have a cusp."
    uncovered = "No theorem of the paper covers this learner."
    return learner.caveat(setting) or (uncovered if learner.bound is no_bound else None)


def worst_case(setting: Setting) -> Bound | None:
    """Return Theorem 4: some rewards within L and M force this regret. It is no floor for a run."""
    if setting.lipschitz is None:
        return None
    slope, size, diameter = setting.lipschitz, setting.magnitude, setting.domain.diameter
    height = min(slope * diameter, size)
    source = "Worst case over all reward sequences (Theorem 4)"
    return Bound.of(source, setting, lambda t: height / np.sqrt(8 * t), L=slope, M=size, D=diameter)
