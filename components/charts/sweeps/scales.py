"""The axes of a sweep as the axes of a plot, and its settings in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.runs.axes import SWEPT, Axis, Value
from engine.runs.spec import SweepSpec
from engine.sweeps.points import Point
from engine.types import Floats

from .. import words
from ..symbols import label
from ..theme import Figure, axis, log_axis, plain

# What each is called on an axis, and within a sentence.
MEASURES = {
    "gap": ("Gap", "gap"),
    "last_gap": ("Gap of the last iterate", "last iterate's gap"),
    "regret_x": ("Player 1's regret per round", "regret of player 1"),
    "regret_y": ("Player 2's regret per round", "regret of player 2"),
}


@dataclass(frozen=True)
class Scale:
    """Axis number `place` of a sweep, whose values are numbers."""

    spec: SweepSpec
    place: int

    @property
    def axis(self) -> Axis:
        return self.spec.vary[self.place]

    @property
    def name(self) -> str:
        return name_of(self.axis.name)

    @cached_property
    def values(self) -> Floats:
        """Return the values from least to greatest, in whatever order they were given."""
        return np.sort(np.array(self.axis.shown, dtype=float))

    @cached_property
    def logarithmic(self) -> bool:
        """Say whether the values are spaced more evenly on a logarithmic scale."""
        values = self.values
        if len(values) < 3 or values[0] <= 0 or values[-1] < 20 * values[0]:
            return False
        plain, logs = np.diff(values), np.diff(np.log(values))
        return bool(logs.max() / logs.sum() < plain.max() / plain.sum())

    @cached_property
    def edges(self) -> Floats:
        """Return the sides of a cell around each value."""
        values = np.log(self.values) if self.logarithmic else self.values
        halves = np.diff(values) / 2 if len(values) > 1 else np.array([abs(values[0]) / 2 or 0.5])
        edges = np.append(
            values - np.append(halves[0], halves)[: len(values)], values[-1] + halves[-1]
        )
        return np.exp(edges) if self.logarithmic else edges

    def value(self, point: Point) -> float:
        return float(self.axis.shown[self.spec.places(point.index)[self.place]])

    def cell(self, point: Point) -> int:
        return int(np.searchsorted(self.values, self.value(point)))

    def layout(self) -> Figure:
        low, high = self.edges[[0, -1]].tolist()
        if self.logarithmic:
            return log_scale(plain(self.name), low, high)
        return axis(plain(self.name), range=[low, high])


def log_scale(title: str, low: float, high: float) -> Figure:
    """Return a logarithmic axis. A short one has too few powers of ten, so it marks 2 and 5 too."""
    scale = log_axis(title, low, high)
    if high > 100 * low:
        return scale
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1, 2, 5) if high > 6 * low else (1, 1.5, 2, 3, 5, 7)
    ticks = [step * 10.0**power for power in powers for step in steps]
    return scale | {"tickvals": ticks, "ticktext": list(map(words.short, ticks))}


def parameters_of(spec: SweepSpec) -> list[Scale]:
    """Return the game's parameters that take several values, or else the first that is named."""
    named = [
        Scale(spec, place) for place, each in enumerate(spec.vary) if each.setting not in SWEPT
    ]
    several = [scale for scale in named if len(scale.values) > 1]
    return several or named[: spec.run.kind == "solve"]


def name_of(name: str) -> str:
    return name.rpartition(".")[2]


def value_in_words(name: str, value: Value) -> str:
    if isinstance(value, str):
        return label(value) if name_of(name).startswith("learner") else value
    return f"{value:,}" if isinstance(value, int) else words.short(value, 6)


def in_words(spec: SweepSpec, settings: Mapping[str, Value]) -> str:
    """Name a run by the values that set it apart. A learner's name speaks for itself."""
    parts = []
    for each in spec.vary:
        if len(each.values) > 1 and each.name in settings:
            text = value_in_words(each.name, settings[each.name])
            parts.append(text if each.setting == "learner" else f"{name_of(each.name)} = {text}")
    return ", ".join(parts)


def tightest(points: list[Point]) -> tuple[float, float]:
    """Return the best bounds of some runs of one game. Each holds alone, so they hold together."""
    lower = max(point.number("value_lower") for point in points)
    return lower, max(lower, min(point.number("value_upper") for point in points))


def closest(points: list[Point]) -> Point:
    return min(points, key=lambda point: point.number("gap"))


def bracket_in_words(points: list[Point]) -> str:
    low, high = words.bracket(*tightest(points), points[0].spread)
    return low if low == high else f"{low} to {high}"
