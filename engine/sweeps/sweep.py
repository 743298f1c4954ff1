"""A sweep as far as it has been computed: its rows, its curves and its exported form."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..runs.frames import Frame, unpack
from ..runs.sources import RESULT_VERSION
from ..runs.spec import SweepSpec
from ..runs.store import Store
from .points import Point

Row = dict[str, Any]
_BRACKET = ("value_lower", "value_upper", "gap")


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """`points` are those that have finished or failed, with the last name varying fastest."""

    spec: SweepSpec
    points: tuple[Point, ...]
    seconds: float = 0.0  # computing time, added over all cores

    @classmethod
    def of(cls, spec: SweepSpec, points: Iterable[Point], seconds: float = 0.0) -> "Sweep":
        return cls(spec, tuple(sorted(points, key=lambda point: point.index)), seconds)

    @property
    def finished(self) -> bool:
        return len(self.points) == self.spec.size

    @property
    def done(self) -> list[Point]:
        return [point for point in self.points if point.error is None]

    @property
    def failed(self) -> list[Point]:
        return [point for point in self.points if point.error is not None]

    @property
    def rows(self) -> list[Row]:
        """Return a row for each run. A failed one has an "error", and None for its numbers."""
        empty = dict.fromkeys(self.done[0].numbers if self.done else _BRACKET)
        return [
            self.spec.settings(point.index) | empty | point.numbers | {"error": point.error}
            for point in self.points
        ]

    def curve_rows(self) -> list[Row]:
        """Return a row for each frame of each run of self-play."""
        rows = []
        for point in self.done:
            settings, curves = self.spec.settings(point.index), point.curves
            for values in zip(*(curve.tolist() for curve in curves.values()), strict=True):
                row = {
                    name: None if np.isnan(value) else value
                    for name, value in zip(curves, values, strict=True)
                }
                rows.append(settings | row | {"round": int(row["round"] or 0)})
        return rows

    def as_json(self) -> dict[str, Any]:
        """Return the object that `regretlab sweep --json` prints, which can be opened again."""
        return {
            "version": RESULT_VERSION,
            "finished": self.finished,
            "seconds": self.seconds,
            "rows": self.rows,
            "spec": self.spec.model_dump(mode="json"),
        }


def read_sweep(store: Store, key: str) -> Sweep | None:
    """Return a stored sweep, or None if the key names none."""
    spec, status = store.spec(key), store.status(key)
    if not isinstance(spec, SweepSpec) or status is None:
        return None
    stored = store.database.rows("SELECT numbers, arrays FROM frames WHERE key = ?", key)
    frames = (Frame(json.loads(numbers), unpack(arrays)) for numbers, arrays in stored)
    return Sweep.of(spec, map(Point.of, frames), status.seconds)
