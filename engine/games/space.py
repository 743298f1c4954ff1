"""Both players' domains as one set, whose points are rows: the coordinates of x, then of y."""

import numpy as np

from ..domains.base import Domain
from ..types import Floats

COARSE_NODES = 200


class Space:
    """`axes` has a row for each direction in which a pair can move, as long as its domain is wide.

    `reach` is the largest size of each coordinate, and `grids` holds each player's coarse nodes.
    """

    def __init__(self, domain_x: Domain, domain_y: Domain):
        self.domains = domain_x, domain_y
        self.split = domain_x.coordinates
        extent = np.hstack([domain_x.extent, domain_y.extent])
        self.reach, self.widths = np.abs(extent).max(axis=0), extent[1] - extent[0]
        self.axes = np.zeros((domain_x.freedom + domain_y.freedom, extent.shape[1]))
        self.axes[: domain_x.freedom, : self.split] = domain_x.basis
        self.axes[domain_x.freedom :, self.split :] = domain_y.basis
        self.axes *= self.widths
        # 2^8 + 1 nodes put the halves and quarters of an interval on the grid.
        self.grids = [
            domain.mesh(257 if domain.freedom == 1 else COARSE_NODES).points
            for domain in self.domains
        ]

    def project(self, pairs: Floats) -> Floats:
        """Return the nearest pairs of actions, for an array of any shape (..., d + e)."""
        rows = pairs.reshape(-1, pairs.shape[-1])
        parts = zip(self.domains, np.hsplit(rows, [self.split]), strict=True)
        nearest = [domain.project(np.ascontiguousarray(part)) for domain, part in parts]
        return np.hstack(nearest).reshape(pairs.shape)

    def scatter(self, rng: np.random.Generator, count: int) -> Floats:
        """Draw pairs of coarse nodes, starting with the first and last of each player's."""
        picks = [rng.integers(len(grid), size=count) for grid in self.grids]
        picks[0][:4], picks[1][:4] = (0, 0, -1, -1), (0, -1, 0, -1)
        return np.hstack([grid[pick] for grid, pick in zip(self.grids, picks, strict=True)])
