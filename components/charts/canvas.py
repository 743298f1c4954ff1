"""One player's domain, ready to be drawn on."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from engine.domains.base import Domain
from engine.pictures import Pictures
from engine.types import Floats

from .maps import Atlas, coordinate
from .theme import PLAYER_COLOURS, PLAYER_RAMPS, Figure, Trace, axis, faded


@dataclass(frozen=True, slots=True)
class Canvas:
    """Equal canvases share their pictures and layouts, which are slow to build."""

    domain: Domain
    player: int  # 0 for x and 1 for y
    mesh: int | None = None

    @property
    def letter(self) -> str:
        return "xy"[self.player]

    @property
    def colour(self) -> str:
        return PLAYER_COLOURS[self.player]

    @property
    def ramp(self) -> str:
        return PLAYER_RAMPS[self.player]

    @property
    def is_line(self) -> bool:
        return self.domain.freedom == 1

    @property
    def pictures(self) -> Pictures:
        return (_resized_pictures if self.mesh else _default_pictures)(self.domain, self.mesh)

    def atlas(self, *layers: str) -> Atlas:
        return _atlas(self, layers)

    @property
    def line_name(self) -> str:
        """Two shares lie on a line too, and are drawn by the first."""
        return self.letter if self.domain.coordinates == 1 else coordinate(self.letter, 0)

    def line_axis(self) -> Figure:
        low, high = self.domain.extent[:, 0].tolist()
        room = 0.015 * (high - low)
        return axis(self.line_name, range=[low - room, high + room], showgrid=False)

    def curve(self, name: str, heights: Floats, **line: Any) -> Trace:
        """Return a line through one height for each bin."""
        start, step = self._bins()
        along = {"x0": start + step / 2, "dx": step, "y": _rounded(heights)}
        return {"name": name, "mode": "lines", "line": {"width": 2} | line, **along}

    def bars(self, name: str, heights: Floats, opacity: float) -> Trace:
        """Return a histogram as one filled outline, which draws far faster than 200 bars."""
        start, _ = self._bins()
        trace = self.curve(name, np.append(heights, heights[-1]), width=0, shape="hv")
        return trace | {"x0": start, "fill": "tozeroy", "fillcolor": faded(self.colour, opacity)}

    def _bins(self) -> tuple[float, float]:
        (edges,) = self.pictures.panels[0].edges
        return float(edges[0]), float(edges[-1] - edges[0]) / (len(edges) - 1)


def _rounded(heights: Floats) -> list[float]:
    """Keep four digits of the range, which is more than a screen shows."""
    size = np.ptp(heights) or np.abs(heights).max() or 1.0
    return heights.round(min(4 - int(np.ceil(np.log10(size))), 300)).tolist()


def _pictures(domain: Domain, size: int | None) -> Pictures:
    mesh = domain.mesh(size)
    return Pictures(domain, mesh.points, mesh.weights)


_default_pictures = lru_cache(maxsize=32)(_pictures)
# Those of a fine mesh take tens of megabytes each.
_resized_pictures = lru_cache(maxsize=4)(_pictures)


@lru_cache(maxsize=128)
def _atlas(canvas: Canvas, layers: tuple[str, ...]) -> Atlas:
    return Atlas(canvas.pictures.panels, canvas.letter, layers)
