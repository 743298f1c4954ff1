"""Every picture of one player's domain."""

from typing import Protocol

from ..domains.base import Domain
from ..types import Floats, Mixture
from .actions import ActionPainter
from .lines import LinePainter
from .panels import panels_of


class Painter(Protocol):
    def histogram(self, mixture: Mixture) -> list[Floats]: ...

    def kde(self, mixture: Mixture, rounds: int) -> list[Floats]: ...

    def field(self, points: Floats, values: Floats) -> list[Floats]: ...


class Pictures:
    """Built once for a mesh's nodes and weights; after that each picture is cheap.

    Each method returns one array a panel, shaped like the panel's `areas`. A cell wholly outside
    the outline is NaN. Densities are per unit of the panel's axes: Σ density · area = 1.

    >>> from engine.domains.box import Box
    >>> domain = Box(bounds=[[0, 4]])
    >>> mesh = domain.mesh()
    >>> pictures = Pictures(domain, mesh.points, mesh.weights)
    >>> (bins,) = pictures.histogram(Mixture(mesh.points, mesh.weights))
    >>> len(bins), set(bins.round(9).tolist())
    (200, {0.25})
    """

    def __init__(self, domain: Domain, points: Floats, weights: Floats):
        self.panels = panels_of(domain)
        self._painter: Painter
        if listed := self.panels[0].listed:
            self._painter = ActionPainter(listed)
        elif domain.freedom == 1:
            self._painter = LinePainter(self.panels[0], points)
        else:
            # Maps need SciPy and shapely, which a game on intervals should not wait for.
            from .maps import MapPainter

            self._painter = MapPainter(domain, self.panels, points, weights)

    def histogram(self, mixture: Mixture) -> list[Floats]:
        """Return the density after spreading each node's mass over the node's own cell."""
        return self._painter.histogram(mixture)

    def kde(self, mixture: Mixture, rounds: int) -> list[Floats]:
        """Return the histogram smoothed by a Gaussian kernel that is reflected at every wall.

        The bandwidth shrinks with the number of rounds: as t^(−1/4) on a line, else t^(−1/6).
        """
        return self._painter.kde(mixture, max(rounds, 1))

    def field(self, points: Floats, values: Floats) -> list[Floats]:
        """Paint a function that is known at some points. A marginal shows its greatest value."""
        return self._painter.field(points, values)

    def place(self, points: Floats) -> list[Floats]:
        """Return where points (n, d) are drawn: (n, 1) on a line, and (n, 2) on other panels."""
        return [panel.place(points) for panel in self.panels]
