"""The points that a search reports. Each is a row: its coordinates, then a value."""

import numpy as np

from ..types import Floats
from .rounding import inline
from .switches import LEFT, RIGHT

# The best point in each of this many parts of the domain is kept, with what it surely earns.
DISTRICTS = 256
# Two more rows hold a point and the bound of the highest cell too small to cut, and of the highest.
STUCK, HIGHEST, FINDINGS = range(DISTRICTS, DISTRICTS + 3)
_ACROSS = np.array([int(DISTRICTS ** (1 / max(axes, 1)) + 1e-9) for axes in range(17)])


@inline
def district_of(point: Floats, whole: Floats) -> int:
    district, across = 0, _ACROSS[len(point)]
    for axis in range(len(point)):
        share = (point[axis] - whole[LEFT, axis]) / (whole[RIGHT, axis] - whole[LEFT, axis])
        district = district * across + (int(min(share * across, across - 1)) if share > 0 else 0)
    return district


@inline
def keep_higher(row: Floats, point: Floats, value: float) -> None:
    if value > row[-1]:
        for axis in range(len(point)):
            row[axis] = point[axis]
        row[-1] = value
