"""What every benchmark module shares. Each module has `measure() -> Iterator[Row]`."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    """One figure. `baseline` is in the same unit; a target bounds the ratio or the figure."""

    name: str
    figure: float
    unit: str = "s"
    baseline: float | None = None
    least_ratio: float | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.baseline is None else self.baseline / self.figure

    @property
    def met(self) -> bool:
        fast = self.least_ratio is None or (self.ratio or 0) >= self.least_ratio
        return fast and (self.at_most is None or self.figure <= self.at_most)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """Return the median wall time of some work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]
