"""What passes between the coordinator and a worker, and what a pool of workers offers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol


@dataclass(frozen=True, slots=True)
class Task:
    """One slice to compute. It holds all that a worker needs, so workers share no disk."""

    key: str
    step: int
    game: str
    spec: str  # JSON
    checkpoint: bytes | None
    seconds: float
    most_seconds: float
    most_bytes: float
    point: int | None = None  # of a sweep

    @property
    def name(self) -> str:
        """Return what no two tasks that are out at once have in common."""
        return self.key if self.point is None else f"{self.key}/{self.point}"


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a task.

    A run that `failed` would fail again. One that `crashed` may have killed its worker, and is
    tried a few more times. One that was `lost` never reached a worker, and is not to blame.
    """

    kind: Literal["done", "failed", "crashed", "lost"]
    error: str = ""
    frames: list[tuple[str, bytes]] = field(default_factory=list)  # JSON numbers, packed arrays
    checkpoint: bytes | None = None
    progress: float = 0
    seconds: float = 0
    error_field: str = ""


Report = Callable[[Task, Outcome], None]


class Executor(Protocol):
    """Workers. Each task submitted is reported exactly once, from any thread."""

    def capacity(self) -> int:
        """Return how many tasks may be out at once, for now."""

    def submit(self, task: Task) -> None: ...

    def close(self) -> None: ...
