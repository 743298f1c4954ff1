"""Finite sets of actions."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, field_validator, model_validator

from ..inputs import InputError, Number, quoted, read_text
from ..types import Floats, Integers, Mesh, Mixture
from .base import LARGEST, Domain

MOST_ACTIONS = 2000
MOST_COORDINATES = 4
LONGEST_LABEL = 60
_PAIRS_AT_ONCE = 2**18


def read_labels(typed: object) -> tuple[str, ...]:
    """Read the names of a player's actions, which must tell the actions apart."""
    if isinstance(typed, str | dict) or not np.iterable(typed):
        raise InputError('Labels are a list with a name for each action: ["Heads", "Tails"].')
    names = list(typed)
    if len(names) > MOST_ACTIONS:
        raise InputError(f"A player may have at most {MOST_ACTIONS:,} actions.")
    texts = (read_text(name, "A label", LONGEST_LABEL) for name in names)
    labels = tuple(re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip() for text in texts)
    if "" in labels:
        raise InputError(f"Label {labels.index('') + 1} is empty. Name every action, or none.")
    for label, count in Counter(labels).most_common(1):
        if count > 1:
            raise InputError(f"Two actions are called {quoted(label)}. Give each its own name.")
    return labels


Labels = Annotated[tuple[str, ...], BeforeValidator(read_labels)]


class Points(Domain):
    """Listed actions, each with a label if there are `labels`. Every mesh is the set itself.

    >>> Points(points=[1, 2, 5]).project(np.array([[3.0], [4.0]])).tolist()
    [[2.0], [5.0]]
    """

    kind: Literal["points"] = "points"
    points: tuple[tuple[Number, ...], ...]
    labels: Labels = ()

    @classmethod
    def numbered(cls, count: int, labels: Sequence[str] = ()) -> "Points":
        """Return the rows or the columns of a matrix: action i is the point [i]."""
        points = tuple((float(index),) for index in range(count))
        return cls.model_construct(points=points, labels=tuple(labels))

    @field_validator("points", mode="before")
    @classmethod
    def _read_points(cls, typed: Any) -> list[Any]:
        if isinstance(typed, str | dict) or not np.iterable(typed) or not (typed := list(typed)):
            raise InputError("The points are a list of one or more, as in [[1], [2], [5]].")
        if len(typed) > MOST_ACTIONS:
            raise InputError(f"A player may have at most {MOST_ACTIONS:,} actions.")
        points = [
            list(each) if isinstance(each, list | tuple | np.ndarray) else [each] for each in typed
        ]
        size = len(points[0])
        if not 1 <= size <= MOST_COORDINATES:
            raise InputError(f"A point has 1 to {MOST_COORDINATES} coordinates, not {size}.")
        for number, point in enumerate(points, 1):
            if len(point) != size:
                raise InputError(
                    f"Point {number} has {len(point)} coordinates, but the first has {size}."
                )
        return points

    @model_validator(mode="after")
    def _check(self) -> Self:
        if np.abs(self.actions).max() > LARGEST:
            raise InputError(f"Coordinates are too large: keep them within ±{LARGEST:g}.", "points")
        point, count = Counter(self.points).most_common(1)[0]
        if count > 1:
            raise InputError(f"The point {_written(point)} is listed twice.", "points")
        if len(self.labels) not in (0, len(self.points)):
            message = f"There are {len(self.labels)} labels for {len(self.points)} points."
            raise InputError(message, "labels")
        return self

    @cached_property
    def actions(self) -> Floats:
        actions = np.array(self.points)
        actions.setflags(write=False)
        return actions

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Return what each action is called: its label, or else its coordinates."""
        return self.labels or tuple(map(_written, self.points))

    @property
    def coordinates(self) -> int:
        return len(self.points[0])

    @cached_property
    def extent(self) -> Floats:
        """A coordinate that never changes is given some width, since lengths are divided by it."""
        low, high = self.actions.min(axis=0), self.actions.max(axis=0)
        margin = np.where(low == high, np.maximum(np.abs(low), 1.0) / 2, 0.0)
        return np.array([low - margin, high + margin])

    @cached_property
    def diameter(self) -> float:
        farthest = max(np.square(self.actions - each).sum(axis=1).max() for each in self.actions)
        return float(np.sqrt(farthest)) or 1.0

    @property
    def constraints(self) -> None:
        return None

    def mesh(self, size: int | None = None) -> Mesh:
        return super().mesh(len(self.points))

    def build_mesh(self, size: int) -> Mesh:
        count = len(self.points)
        neighbours = np.clip(np.arange(count)[:, None] + np.array([-1, 1]), 0, count - 1)
        return Mesh(self.actions.copy(), np.full(count, 1 / count), neighbours)

    def index(self, points: Floats) -> Integers:
        """Return the place in `actions` of the action nearest to each point (..., d)."""
        if self.coordinates == 1:
            order, borders = self._line
            return order[np.searchsorted(borders, points[..., 0])]
        rows = points.reshape(-1, self.coordinates)
        found = np.array([self._places.get(tuple(row), -1) for row in rows.tolist()], np.int64)
        between = np.flatnonzero(found < 0)
        for part in np.array_split(between, 1 + len(between) * len(self.points) // _PAIRS_AT_ONCE):
            found[part] = np.square(rows[part, None] - self.actions).sum(axis=2).argmin(axis=1)
        return found.reshape(points.shape[:-1])

    def probabilities(self, mixture: Mixture) -> Floats:
        """Return a mixture as a mixed strategy: one probability for each action."""
        places = self.index(mixture.points)
        return np.bincount(places, mixture.weights, len(self.points)).astype(float)

    @cached_property
    def _line(self) -> tuple[Integers, Floats]:
        """Return the actions' order along their line, and the borders between neighbours."""
        order = np.argsort(self.actions[:, 0])
        line = self.actions[order, 0]
        return order, np.minimum(line[:-1] + np.diff(line) / 2, np.nextafter(line[1:], -np.inf))

    @cached_property
    def _places(self) -> dict[tuple[float, ...], int]:
        return {point: place for place, point in enumerate(self.points)}

    def project(self, points: Floats) -> Floats:
        return self.actions[self.index(points)]

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        return self.actions[rng.integers(len(self.points), size=count)]

    def ball_mass(self, radii: Floats) -> Floats:
        return np.full(np.shape(radii), 1 / len(self.points))


def _written(point: Sequence[float]) -> str:
    numbers = ", ".join(f"{value + 0.0:.12g}" for value in point)
    return f"({numbers})" if len(point) > 1 else numbers
