"""Pictures of a domain with one degree of freedom."""

import numpy as np

from ..types import Floats, Integers, Mixture
from .panels import Panel

# The kernel's standard deviation at round 1, before and after capping, as a share of the domain.
BANDWIDTH = 0.15
WIDEST = 0.08


class LinePainter:
    """Works in units of bins, so that the domain's offset and scale play no part."""

    def __init__(self, panel: Panel, points: Floats):
        (edges,) = panel.edges
        self._bins = len(edges) - 1
        self._low, self._width = edges[0], (edges[-1] - edges[0]) / self._bins
        self._nodes = np.sort(self._position(points))
        self._borders = np.concatenate(
            [[0], (self._nodes[1:] + self._nodes[:-1]) / 2, [self._bins]]
        )

    def histogram(self, mixture: Mixture) -> list[Floats]:
        places = self._position(mixture.points)
        nearest = np.searchsorted(self._borders[1:-1], places)
        # A point between nodes has no cell, and counts in the bin where it is.
        on_node = np.abs(places - self._nodes[nearest]) < 1e-3
        masses = np.bincount(nearest, mixture.weights * on_node, len(self._nodes))
        below = np.interp(np.arange(self._bins + 1), self._borders, np.append(0, masses.cumsum()))
        loose = np.bincount(self._bin(places), mixture.weights * ~on_node, self._bins)
        return [(np.maximum(np.diff(below), 0) + loose) / self._width]

    def kde(self, mixture: Mixture, rounds: int) -> list[Floats]:
        # Reflection puts a kink in a density that slopes at an edge, and then the best rate is
        # t^(−1/4), not the t^(−1/5) of a smooth one. Play often piles up at an edge.
        deviation = max(min(BANDWIDTH * rounds ** (-1 / 4), WIDEST) * self._bins, 1.0)
        reach = int(5 * deviation)
        kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
        mirrored = np.pad(self.histogram(mixture)[0], reach, mode="symmetric")
        return [np.convolve(mirrored, kernel / kernel.sum(), mode="valid")]

    def field(self, points: Floats, values: Floats) -> list[Floats]:
        order = np.argsort(points[:, 0])
        places, values = self._position(points[order]), values[order]
        curve = np.interp(np.arange(self._bins) + 0.5, places, values)
        # A peak narrower than a bin is what a player looks for, so it must not fall between two.
        peaks = 1 + np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]))
        np.maximum.at(curve, self._bin(places[peaks]), values[peaks])
        return [curve]

    def _position(self, points: Floats) -> Floats:
        return (points[:, 0] - self._low) / self._width

    def _bin(self, places: Floats) -> Integers:
        return np.clip(places, 0, self._bins - 1).astype(np.int64)
