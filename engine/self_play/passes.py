"""The passes over a mesh that a round makes: taking in rewards, and drawing a node."""

import numpy as np

from ..arrays import CACHE_LINE, prefetch
from ..kernels import njit
from ..types import Floats, Integers, Singles

# An action with less mass changes no sum: in double precision, and in single.
LEAST_MASS, LEAST_SINGLE_MASS = 1e-18, 1e-12
GROUP = 64

_kernel = njit(cache=True, fastmath=True, error_model="numpy", _nrt=False)


@_kernel
def add_multiple(totals: Floats, factor: float, values: Floats) -> None:
    for node in range(len(totals)):
        totals[node] += factor * values[node]


@_kernel
def expand_row(loadings: Singles, row: Singles, reward: Floats) -> None:
    """Write the rewards that a row of `Rewards` stands for."""
    if len(loadings):
        reward[:] = 0
        for factor in range(len(loadings)):
            gain, loading = row[factor], loadings[factor]
            for node in range(len(reward)):
                reward[node] += gain * loading[node]
    else:
        for node in range(len(reward)):
            reward[node] = row[node]


@_kernel
def receive_row(loadings: Singles, row: Singles, reward: Floats, total: Floats) -> None:
    """Write a row's rewards and add them to the total: in one pass, if it has no factors."""
    if len(loadings):
        expand_row(loadings, row, reward)
        add_multiple(total, 1.0, reward)
    else:
        for node in range(len(reward)):
            gain = reward[node] = row[node]
            total[node] += gain


@_kernel
def mix_rows(rows: Singles, slots: Integers, masses: Floats, summed: Singles) -> None:
    summed[:] = 0
    for other in range(len(masses)):
        if masses[other] > LEAST_SINGLE_MASS:
            mass, row = np.float32(masses[other]), rows[slots[other]]
            for entry in range(len(summed)):
                summed[entry] += mass * row[entry]


@_kernel
def mix_table(table: Floats, masses: Floats, reward: Floats) -> None:
    reward[:] = 0
    for other in range(len(masses)):
        if masses[other] > LEAST_MASS:
            add_multiple(reward, masses[other], table[other])


@_kernel
def draw_node(masses: Floats, height: float) -> int:
    """Invert the cumulative masses: whole groups first, since their sums vectorise."""
    for first in range(0, len(masses), GROUP):
        # A loop of fixed length would be unrolled, and left scalar.
        group, some = 0.0, masses[first : first + GROUP]
        for place in range(len(some)):
            group += some[place]
        if group <= height:
            height -= group
            continue
        for place in range(len(some)):
            height -= some[place]
            if height < 0:
                return first + place
        height = 0.0
    # Rounding left a sliver above the last node, which may have no mass.
    node = len(masses) - 1
    while masses[node] <= 0:
        node -= 1
    return node


@_kernel
def expect_row(rows: Singles, slots: Integers, node: int, entries: int) -> None:
    """A table outgrows the nearer caches, and a row takes as long to arrive as a step does."""
    if len(slots) and slots[node] >= 0:
        for entry in range(0, min(entries, rows.shape[1]), CACHE_LINE // rows.itemsize):
            prefetch(rows, slots[node] * rows.shape[1] + entry)
