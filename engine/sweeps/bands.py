"""Runs that differ only in their seed, as one curve with a band and a slope."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..regret.slopes import moments, slope
from ..runs.axes import Value
from ..runs.spec import SweepSpec
from ..types import Floats
from .points import Point

QUANTILES = (0.1, 0.5, 0.9)
# A regret this small, as a share of the payoff's range, is rounding around zero.
NOTHING = 1e-12


@dataclass(frozen=True, slots=True, eq=False)
class Band:
    """One measure at each frame: its 10%, 50% and 90% quantiles over the seeds."""

    places: tuple[int, ...]  # which value it has of each axis, with 0 for the seed
    settings: dict[str, Value]  # all but the seed
    points: list[Point]
    rounds: Floats
    low: Floats
    median: Floats
    high: Floats

    @property
    def has_width(self) -> bool:
        """Say whether the seed matters. It does not to learners that never draw an action."""
        return bool((self.low < self.high).any())

    @property
    def slope(self) -> float | None:
        """Fit the median on log-log axes, from a tenth of the run on. None if it reaches zero."""
        late = self.rounds >= self.rounds[-1] / 10
        return slope(moments(self.rounds[late], self.median[late], int(self.rounds[-1])))


def over_seeds(spec: SweepSpec, points: Iterable[Point], measure: str = "gap") -> list[Band]:
    """Return a band for each combination of the other values that has a run of self-play."""
    kept = [axis.setting != "seed" for axis in spec.vary]
    groups: dict[tuple[int, ...], list[Point]] = {}
    for point in points:
        if f"curve.{measure}" in point.arrays:
            pairs = zip(spec.places(point.index), kept, strict=True)
            groups.setdefault(tuple(place * keep for place, keep in pairs), []).append(point)
    bands = []
    for places, seeds in sorted(groups.items()):
        named = zip(spec.vary, places, kept, strict=True)
        settings = {axis.name: axis.shown[place] for axis, place, keep in named if keep}
        table = np.array([point.arrays[f"curve.{measure}"] for point in seeds])
        # The last iterate is measured in only some of the frames.
        measured = ~np.isnan(table).any(axis=0)
        table, rounds = table[:, measured], seeds[0].arrays["curve.round"][measured]
        table[np.abs(table) <= NOTHING * seeds[0].spread] = 0.0
        quantiles = np.quantile(table, QUANTILES, axis=0) if len(seeds) > 1 else [table[0]] * 3
        bands.append(Band(places, settings, seeds, rounds, *quantiles))
    return bands
