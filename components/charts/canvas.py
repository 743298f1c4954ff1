"""One player's domain, ready to be drawn on."""

import textwrap
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from engine.domains.base import Domain
from engine.domains.points import Points
from engine.pictures import Pictures
from engine.types import Floats

from . import words
from .maps import Atlas, coordinate
from .theme import PLAYER_COLOURS, PLAYER_RAMPS, Figure, Trace, axis, faded, plain

# Up to this many actions each have a bar and a label of their own.
MOST_NAMED = 32
MOST_STACKED = 12
MOST_LEVELS = 130
# Labels that total more characters than a phone's plot holds are turned.
ROOM_FOR_LABELS, LONGEST_TICK = 42, 16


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
    def listed(self) -> Points | None:
        """Return the domain if it is finite. Its actions are drawn on a line, at 0, 1, 2, …"""
        return self.domain if isinstance(self.domain, Points) else None

    @property
    def is_line(self) -> bool:
        return self.listed is not None or self.domain.freedom == 1

    def position(self, point: Floats) -> float:
        """Return where a point is drawn along a line."""
        return float(self.listed.index(point) if self.listed else point[0])

    def name(self, point: Floats) -> str:
        """Write an action. A label is the user's own text, so a figure needs it made `plain`."""
        if self.listed:
            return self.listed.names[int(self.listed.index(point))]
        return words.place(point, self.domain.diameter)

    @property
    def pictures(self) -> Pictures:
        return (_resized_pictures if self.mesh else _default_pictures)(self.domain, self.mesh)

    def atlas(self, *layers: str) -> Atlas:
        return _atlas(self, layers)

    @property
    def line_name(self) -> str:
        """Two shares lie on a line too, and are drawn by the first."""
        whole = self.listed or self.domain.coordinates == 1
        return self.letter if whole else coordinate(self.letter, 0)

    def line_axis(self, upright: bool = False, room: int = ROOM_FOR_LABELS) -> Figure:
        if self.listed:
            return _action_axis(self.listed, self.letter, upright, room)
        low, high = self.domain.extent[:, 0].tolist()
        margin = 0.015 * (high - low)
        return axis(self.line_name, range=[low - margin, high + margin], showgrid=False)

    def curve(self, name: str, heights: Floats, **line: Any) -> Trace:
        """Return a line through one height for each bin."""
        start, step = self._bins()
        along = {"x0": start + step / 2, "dx": step, "y": _rounded(heights)}
        return {"name": name, "mode": "lines", "line": {"width": 2} | line, **along}

    def levels(self, name: str, heights: Floats, **line: Any) -> Trace:
        """Return a short level line at each action's height, or else a curve."""
        if self.listed and len(heights) > MOST_LEVELS:
            # A thicker line through so many would hide the bars.
            return self.curve(name, heights, **(line | {"width": 0.5})) | {"opacity": 0.7}
        if not self.listed:
            return self.curve(name, heights, **({"width": 1.5} | line))
        x = [end for at in range(len(heights)) for end in (at - 0.44, at + 0.44, None)]
        y = [end for height in _rounded(heights) for end in (height, height, None)]
        return {"name": name, "mode": "lines", "line": {"width": 2} | line, "x": x, "y": y}

    def bars(self, name: str, heights: Floats, opacity: float) -> Trace:
        """Return a histogram as one filled outline, which draws far faster than 200 bars."""
        if self.listed and len(heights) <= MOST_NAMED:
            corners = np.outer(_rounded(heights), [0, 1, 1, 0]).ravel().tolist()
            sides = np.add.outer(np.arange(len(heights)), [-0.36, -0.36, 0.36, 0.36]).ravel()
            outline = {"name": name, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
            outline |= {"x": sides.round(2).tolist(), "y": corners}
            return outline | {"fill": "tozeroy", "fillcolor": faded(self.colour, opacity)}
        start, _ = self._bins()
        trace = self.curve(name, np.append(heights, heights[-1]), width=0, shape="hv")
        return trace | {"x0": start, "fill": "tozeroy", "fillcolor": faded(self.colour, opacity)}

    def _bins(self) -> tuple[float, float]:
        (edges,) = self.pictures.panels[0].edges
        return float(edges[0]), float(edges[-1] - edges[0]) / (len(edges) - 1)


def _action_axis(domain: Points, letter: str, upright: bool, room: int) -> Figure:
    count = len(domain.names)
    stride = (
        1 if count <= (MOST_STACKED if upright else MOST_NAMED) else int(float(f"{count / 6:.1g}"))
    )
    ticks = list(range(0, count, stride))
    names = [
        name if len(name) <= LONGEST_TICK else f"{name[: LONGEST_TICK - 1]}…"
        for name in domain.names[::stride]
    ]
    scale = axis("" if domain.labels else letter, range=[-0.5, count - 0.5], showgrid=False)
    scale |= {"tickvals": ticks, "ticktext": [plain(name) for name in names]}
    if upright:
        return scale | {"automargin": True, "range": scale["range"][::-1]}
    room = max(1, room // len(names) - 1)
    wrapped = [textwrap.wrap(name, room, break_long_words=False) for name in names]
    if all(len(lines) <= 2 and max(map(len, lines)) <= room for lines in wrapped):
        return scale | {"ticktext": ["<br>".join(map(plain, lines)) for lines in wrapped]}
    scale |= {"tickangle": -40 if len(names) <= 10 else -90, "automargin": True}
    return scale | ({"tickfont": {"size": 10}} if len(names) > 16 else {})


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
