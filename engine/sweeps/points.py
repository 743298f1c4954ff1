"""What a sweep keeps of each run: one frame, with its last numbers, curves and support."""

from dataclasses import dataclass, field, fields

import numpy as np

from ..runs.frames import Frame
from ..types import Arrays, Floats, group

MEASURES = ("gap", "regret_x", "regret_y", "last_gap")
BINS = 100
MOST_ATOMS = 40


@dataclass(frozen=True, slots=True, eq=False)
class Support:
    """Where a player plays. On a finite domain the one coordinate is the action's number."""

    atoms: Floats  # (k, d)
    weights: Floats  # (k,)
    bins: Floats  # (d, n) the rest, in equal bins across each coordinate's extent; n may be 0

    @property
    def is_pure(self) -> bool:
        return bool(self.weights.max(initial=0) > 1 - 1e-6)


@dataclass(frozen=True, slots=True, eq=False)
class Point:
    """One run of a sweep. It has an `error`, or else the numbers that the same run has alone."""

    index: int
    error: str | None = None
    numbers: dict[str, float | bool | str | None] = field(default_factory=dict)
    spread: float = 1.0  # the payoff's range
    arrays: Arrays = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, frame: Frame) -> "Point":
        stored = dict(frame.numbers)
        return cls(stored.pop("round"), **stored, arrays=frame.arrays)

    @property
    def frame(self) -> Frame:
        kept = (part.name for part in fields(self) if part.name not in ("index", "arrays"))
        numbers = {name: getattr(self, name) for name in kept}
        return Frame({"round": self.index} | numbers, self.arrays)

    def number(self, name: str) -> float:
        value = self.numbers[name]
        return np.nan if value is None else float(value)

    @property
    def curves(self) -> Arrays:
        """Return "round" and each of `MEASURES`, at every frame of self-play."""
        return group("curve.", self.arrays)

    def support(self, player: int) -> Support:
        return Support(**group(f"{'xy'[player]}.", self.arrays))
