"""What a bound on regret is, and the parts that several learners build theirs from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import overload

import numpy as np

from ..schedules import Schedule
from ..types import Floats
from .setting import Setting

SUMMED_EXACTLY = 2048
LAST_ROUND = 1e11
# How each constant scales with the unit of reward.
_POWERS = {"G": 1, "L": 1, "H": 1, "M": 1, "r": 1, "α": -1}

Curve = Callable[[Floats], Floats]


@dataclass(frozen=True, slots=True)
class BoundTerms:
    """What a frame says of a bound. `constants` are in the payoff's own units."""

    source: str
    constants: dict[str, float]
    estimated: bool


@dataclass(frozen=True, slots=True)
class Bound:
    """An upper bound on expected regret per round, as a curve in t, in the setting's units."""

    terms: BoundTerms
    curve: Curve

    @classmethod
    def of(cls, source: str, setting: Setting, curve: Curve, **constants: float) -> "Bound":
        """`constants` are in the setting's units."""
        shown = {
            name: float(value * setting.unit ** _POWERS.get(name, 0))
            for name, value in constants.items()
        }
        return cls(BoundTerms(source, shown, setting.estimated), curve)

    @overload
    def __call__(self, t: float) -> float: ...
    @overload
    def __call__(self, t: Floats) -> Floats: ...
    def __call__(self, t: Floats | float) -> Floats | float:
        values = self.curve(np.asarray(t, dtype=float))
        return values if np.ndim(t) else float(values)


@lru_cache(maxsize=64)
def rate_sums(schedule: Schedule) -> Curve:
    """Return t ↦ η_0 + … + η_(t−1): exact at first, then from above to within 0.2%."""
    tail = np.geomspace(SUMMED_EXACTLY, LAST_ROUND, 6000).round()[1:]
    rounds = np.concatenate([np.arange(SUMMED_EXACTLY + 1.0), tail])
    # Rates never rise, so each stretch is at most its length times its first rate.
    sums = np.append(0, np.cumsum(np.diff(rounds) * schedule(rounds[:-1])))
    return lambda t: np.interp(t, rounds, sums)


def best_ball_bound(
    source: str,
    setting: Setting,
    against_ball: Callable[[Floats, Floats], Floats],
    **constants: float,
) -> Bound:
    """Turn a bound against uniform play on a ball into one against its centre (Theorem 3).

    `against_ball(t, m)` bounds regret per round against any set of measure m. The ball of radius ϑ
    has measure m(ϑ) or more, and earns at most L·ϑ less than its centre. The best ϑ is taken at
    each t. Among K actions, m is 1/K and there is nothing to add.
    """
    domain, slope = setting.domain, setting.lipschitz or 0.0
    radii = domain.diameter * np.geomspace(1e-10, 1, 1 if setting.actions else 240)
    measures = domain.ball_mass(radii) * setting.thinning
    radii, measures = radii[measures > 0], measures[measures > 0]
    shape = {"L": slope, "r": setting.spread, "D": domain.diameter, "n": domain.freedom}
    if setting.actions:
        shape = {"r": setting.spread, "K": setting.actions}

    def curve(t: Floats) -> Floats:
        return (against_ball(t[..., None], measures) + slope * radii).min(axis=-1)

    return Bound.of(source, setting, curve, **shape, **constants)
