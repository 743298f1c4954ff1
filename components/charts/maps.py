"""Heat maps of a domain with two or three degrees of freedom, side by side in one figure."""

import base64
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.pictures import Panel
from engine.types import Floats

from .theme import GUIDE, LEVELS, Figure, Trace, axis
from .words import short

COLUMNS = 3
_SUBSCRIPTS = "₁₂₃₄"
# Past this ratio of its sides, a domain is stretched to fill its plot.
LONGEST_TRUE_SHAPE = 5


def coordinate(letter: str, index: int) -> str:
    return letter + _SUBSCRIPTS[index]


def heat_map(shares: Floats, edges: Sequence[Floats], ramp: str) -> Trace:
    """Draw `shares` (y, x), which run from 0 to 1 and are NaN outside, at one byte a cell."""
    levels = np.where(np.isnan(shares), 0, 1 + np.rint(shares.clip(0, 1) * (LEVELS - 1)))
    packed = base64.b64encode(levels.astype(np.uint8).tobytes()).decode()
    trace: Trace = {"type": "heatmap", "coloraxis": ramp, "hoverinfo": "x+y"}
    trace["z"] = {"dtype": "u1", "bdata": packed, "shape": ",".join(map(str, shares.shape))}
    for letter, lines in zip("xy", edges, strict=True):
        step = float(lines[-1] - lines[0]) / (len(lines) - 1)
        trace |= {f"{letter}0": float(lines[0]) + step / 2, f"d{letter}": step}
    return trace


def stretched(pictures: Sequence[Floats]) -> list[Floats]:
    """Scale some pictures together so that they run from 0 to 1. A flat one is ½."""
    low, high = min(map(np.nanmin, pictures)), max(map(np.nanmax, pictures))
    return [0.5 + (picture - (low + high) / 2) / ((high - low) or 1.0) for picture in pictures]


class Atlas:
    """A layout, built once, with a plot of each panel for each layer, such as the KDE."""

    def __init__(self, panels: Sequence[Panel], letter: str, layers: Sequence[str]):
        self.panels = panels
        self._covers = [_cover(panel) for panel in panels]
        count = len(panels) * len(layers)
        self._columns = count if len(panels) == 1 else COLUMNS
        self._rows = math.ceil(count / self._columns)
        self.height = 0.72 * self._rows if self._rows > 1 else 1.14 if len(layers) > 1 else 1.0
        self.layout: Figure = {"annotations": []}
        self.layout["margin"] = {"l": 44, "r": 14, "t": 22 if layers[0] else 8, "b": 38}
        lift = 1
        if panels[0].kind == "ternary":
            # A caption must clear the label of the top corner.
            lift = 10
            self.layout["margin"] |= {"l": 12, "r": 12, "t": 31 if layers[0] else 8, "b": 10}
        for layer, caption in enumerate(layers):
            for number, panel in enumerate(panels):
                cell = layer * len(panels) + number
                self._add_axes(cell, panel, letter)
                if caption and (number == 1 or len(panels) == 1):
                    self._label(
                        cell, caption, x=0.5, y=1, yanchor="bottom", yshift=lift, on=" domain"
                    )

    def paint(self, layer: int, shares: Sequence[Floats], ramp: str, **first: Any) -> list[Trace]:
        """Return a layer's heat maps. `first` goes to one of them, to name it in the legend."""
        traces = []
        for number, (panel, picture) in enumerate(zip(self.panels, shares, strict=True)):
            cell = self.cell(layer, number)
            traces += [heat_map(picture, panel.edges, ramp) | cell, self._covers[number] | cell]
        return [traces[0] | first, *traces[1:]]

    def mark(self, layer: int, points: Floats, marker: Trace) -> list[Trace]:
        """Return markers at a point (d,) or points (n, d), on each panel of a layer."""
        traces, named = [], "name" in marker
        for number, panel in enumerate(self.panels):
            x, y = panel.place(np.atleast_2d(points)).T.tolist()
            cell = self.cell(layer, number)
            traces.append(marker | cell | {"x": x, "y": y, "showlegend": named and not number})
        return traces

    def cell(self, layer: int, number: int) -> dict[str, str]:
        """Return the keys that put a trace on one panel of a layer."""
        return self._axes(layer * len(self.panels) + number)

    @staticmethod
    def _axes(cell: int) -> dict[str, str]:
        suffix = str(cell + 1) if cell else ""
        return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}

    def _label(self, cell: int, text: str, on: str = "", **where: Any) -> None:
        x, y = self._axes(cell).values()
        self.layout["annotations"].append({"text": text, "xref": x + on, "yref": y + on, **where})

    def _add_axes(self, cell: int, panel: Panel, letter: str) -> None:
        x, y = self._axes(cell).values()
        row, column = divmod(cell, self._columns)
        ternary = panel.kind == "ternary"
        # Layers of one panel stand side by side, and share the first one's upright axis.
        alone = len(self.panels) == 1
        spans = (
            _span(column, self._columns, 0.02 if ternary else 0.07 if alone else 0.11),
            _span(self._rows - 1 - row, self._rows, 0.32 / self._rows),
        )
        sides = [float(lines[-1] - lines[0]) for lines in panel.edges]
        for own, other, span, lines, index in zip(
            (x, y), (y, x), spans, panel.edges, panel.axes, strict=False
        ):
            low, high = float(lines[0]), float(lines[-1])
            room = (high - low) * (0.14 if ternary else 0.03)
            scale: Figure = {"domain": span, "anchor": other, "range": [low - room, high + room]}
            scale |= {"constrain": "domain", "showgrid": False, "showline": False}
            scale |= self._ticks(coordinate(letter, index), low, high) | {"visible": not ternary}
            if alone and column and own == y:
                scale["visible"] = False
            self.layout[f"{own[0]}axis{own[1:]}"] = scale
        if max(sides) <= LONGEST_TRUE_SHAPE * min(sides):
            self.layout[f"yaxis{y[1:]}"]["scaleanchor"] = x
        for index, (across, up) in enumerate(panel.outline[0][:3].tolist() if ternary else ()):
            side = {"yanchor": "bottom" if up else "top", "x": across, "y": up}
            side["yshift"] = 6 if up else -6  # clear of a marker on the corner
            # A label that stood out beyond the base would meet the next triangle's.
            side["xanchor"] = ("left", "right", "center")[index]
            side["xshift"] = (-6, 6, 0)[index]
            self._label(cell, f"{coordinate(letter, index)} = 1", **side)

    def _ticks(self, name: str, low: float, high: float) -> Figure:
        if len(self.panels) == 1:
            return {"title": {"text": name, "standoff": 2}, "nticks": 4}
        # Small plots have no room for a title, so the name stands between the two ends.
        labels = [short(low, 3), name, short(high, 3)]
        ticks = {"tickvals": [low, (low + high) / 2, high], "ticktext": labels}
        return axis("", fixedrange=True, **ticks)


def _span(place: int, count: int, gap: float) -> list[float]:
    size = (1 - gap * (count - 1)) / count
    start = place * (size + gap)
    return [round(start, 4), round(start + size, 4)]


def _cover(panel: Panel) -> Trace:
    """Draw the outline. Cells reach past it, so all outside is filled with the card's colour.

    The fill is between the outline and a frame out of sight, and needs the outer ring to wind
    against the frame and the holes.
    """
    (left, right), (bottom, top) = (lines[[0, -1]] for lines in panel.edges)
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])
    frame = corners + 20 * (corners - corners[:4].mean(axis=0))
    digits = 5 - math.floor(math.log10(min(right - left, top - bottom)))
    path: list[list[float | None]] = []
    for number, ring in enumerate((frame, *panel.outline)):
        across, up = (ring - ring[0]).T
        clockwise = across[:-1] @ up[1:] < across[1:] @ up[:-1]
        path += [
            *ring[:: 1 if clockwise == (number == 1) else -1].round(digits).tolist(),
            [None] * 2,
        ]
    x, y = map(list, zip(*path, strict=True))
    style = {"mode": "lines", "fill": "toself", "line": {"width": 1, "color": GUIDE}}
    return {"x": x, "y": y, **style, "hoverinfo": "skip", "showlegend": False}
