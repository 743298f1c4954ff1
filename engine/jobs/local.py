"""Slices on computing processes of this machine."""

import threading
from collections import deque

from .process import Slot
from .tasks import Outcome, Report, Task

REMEMBERED_GAMES = 2


class LocalExecutor:
    """Each process is watched on its own, so a crash or a limit costs one slice of one run."""

    def __init__(self, workers: int, report: Report) -> None:
        self._report = report
        self._games: dict[Slot, deque[str]] = {
            Slot(): deque(maxlen=REMEMBERED_GAMES) for _ in range(workers)
        }
        self._busy: set[Slot] = set()

    def _idle(self) -> list[Slot]:
        return [slot for slot in self._games if slot not in self._busy and slot.ready()]

    def capacity(self) -> int:
        return sum(slot in self._busy or slot.ready() for slot in self._games)

    def submit(self, task: Task) -> None:
        # A process that has just worked on this game still holds its payoff table.
        def fitness(slot: Slot) -> tuple[bool, int]:
            return task.game in self._games[slot], -len(self._games[slot])

        slot = max(self._idle(), key=fitness, default=None)
        if slot is None:
            self._report(task, Outcome("lost"))
            return
        if task.game not in self._games[slot]:
            self._games[slot].append(task.game)
        self._busy.add(slot)
        threading.Thread(target=self._run, args=(slot, task), name="slice", daemon=True).start()

    def _run(self, slot: Slot, task: Task) -> None:
        outcome = slot.process.run(task)
        self._busy.discard(slot)
        self._report(task, outcome)

    def close(self) -> None:
        for slot in self._games:
            slot.process.kill()
