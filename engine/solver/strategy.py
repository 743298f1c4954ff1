"""A mixed strategy as a textbook gives it: some atoms, and on a line perhaps a density."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..domains.base import Domain
from ..types import Floats, Integers, Mixture

FEW_ATOMS = 15
# A strategy with more atoms is described by where it is spread.
MOST_ATOMS = 30


@dataclass(frozen=True, eq=False)
class Strategy:
    """`atoms` (k, d) have `weights` (k,). The cells between `edges` (c + 1, d) have `masses` (c,).

    Weights and masses add up to 1 together. Each cell is played as evenly spaced points: `grain` of
    them, or more if that leaves any heavier than `heaviest`.
    """

    atoms: Floats
    weights: Floats
    edges: Floats
    masses: Floats
    grain: int = 1
    heaviest: float = 1.0

    @classmethod
    def of(cls, mixture: Mixture) -> "Strategy":
        """Return a strategy of atoms alone, in the order of their coordinates."""
        order = np.lexsort(mixture.points.T[::-1])
        return cls(mixture.points[order], mixture.weights[order], mixture.points[:0], np.empty(0))

    @property
    def shape(self) -> str:
        if len(self.masses):
            return "density"
        count = len(self.weights)
        return "pure" if count == 1 else "atoms" if count <= MOST_ATOMS else "spread"

    @cached_property
    def mixture(self) -> Mixture:
        """Return the points that are really played, which a bracket is proved for."""
        if not len(self.masses):
            return Mixture(self.atoms, self.weights)
        counts = np.maximum(np.ceil(self.masses / self.heaviest).astype(int), self.grain)
        points = np.vstack([self.atoms, cell_points(self.edges, counts)])
        masses = np.append(self.weights, np.repeat(self.masses / counts, counts))
        order = np.lexsort(points.T[::-1])
        return Mixture.of(points[order], masses[order])


def cell_points(edges: Floats, counts: int | Integers) -> Floats:
    """Return so many evenly spaced points in each cell, cell after cell.

    >>> cell_points(np.array([[0.0], [1.0], [3.0]]), 2).ravel().tolist()
    [0.25, 0.75, 1.5, 2.5]
    """
    counts = np.broadcast_to(counts, len(edges) - 1)
    cells = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(cells)) - (counts.cumsum() - counts)[cells] + 0.5) / counts[cells]
    return edges[cells] + shares[:, None] * (edges[cells + 1] - edges[cells])


def is_line(domain: Domain) -> bool:
    """Say whether a domain is a segment: an interval, or two shares."""
    return domain.freedom == 1 and not is_finite(domain)


def is_finite(domain: Domain) -> bool:
    return domain.actions is not None


@lru_cache(maxsize=32)
def ends(line: Domain) -> Floats:
    """Return the two ends of a segment, the one of least first coordinate first."""
    points = line.mesh(3).points
    return points[[points[:, 0].argmin(), points[:, 0].argmax()]]


def along(line: Domain, shares: Floats) -> Floats:
    """Return the points at `shares` (n,) of the way along a segment."""
    first, last = ends(line)
    column = shares[:, None]
    return line.project(np.where(column >= 1, last, first + column * (last - first)))


def share_along(line: Domain, points: Floats) -> Floats:
    """Invert `along`."""
    first, last = ends(line)[:, 0]
    return (points[:, 0] - first) / (last - first)
