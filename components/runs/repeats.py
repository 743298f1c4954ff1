"""A run repeated over many seeds. The repeats are ordinary jobs that appear in nobody's list."""

from dataclasses import dataclass, field

from engine.inputs import InputError
from engine.jobs.service import Service
from engine.runs.exports import PlayedSpec
from engine.runs.frames import History
from engine.runs.lists import saved_key
from engine.runs.store import result_key

MOST_SEEDS = 100
_ACTIVE = ("queued", "running")


@dataclass(slots=True)
class Repeats:
    """How far the seeds of one run have come."""

    asked: int
    histories: list[History] = field(default_factory=list)  # of those that have finished
    failed: int = 0
    problem: str = ""

    @property
    def busy(self) -> bool:
        return len(self.histories) + self.failed < self.asked


class Repeater:
    """Keeps one visitor's repeats going, for the length of one request."""

    def __init__(self, service: Service, visitor: str) -> None:
        self._service, self._visitor = service, visitor
        self._viewer = f"seeds:{visitor}"
        # The other half of the visitor's limit stays free, so that Run still works meanwhile.
        self._room = max(1, service.settings.max_active_runs // 2)

    def _seeds(self, spec: PlayedSpec, count: int) -> dict[str, PlayedSpec]:
        """Return the run itself and those with the next seeds, by their results' keys."""
        specs = [spec.model_copy(update={"seed": (spec.seed + n) % 2**53}) for n in range(count)]
        database = self._service.database
        return {saved_key(database, self._visitor, one) or result_key(one): one for one in specs}

    def advance(self, spec: PlayedSpec, count: int) -> Repeats:
        """Gather the seeds that have finished, and start as many more as there is room for."""
        repeats, waiting = Repeats(count), []
        for key, seeded in self._seeds(spec, count).items():
            status = self._service.status(key)
            if status is None or status.state == "stopped":
                waiting.append(seeded)
                continue
            # This also keeps finished frames from being dropped while the others compute.
            self._service.watch(key, self._viewer)
            if status.state in _ACTIVE:
                self._room -= 1
            elif status.state == "failed":
                repeats.failed, repeats.problem = repeats.failed + 1, status.error
            else:
                repeats.histories.append(self._service.numbers(key, status.frames))
        try:
            for seeded in waiting[: max(self._room, 0)]:
                key = self._service.submit(seeded, self._visitor, listed=False)
                self._service.watch(key, self._viewer)
                self._room -= 1
        except InputError as error:
            repeats.problem = str(error)
        return repeats

    def stop(self, spec: PlayedSpec) -> None:
        """Let go of a run's seeds. One that anybody else wants carries on."""
        for key in self._seeds(spec, MOST_SEEDS):
            if (status := self._service.status(key)) and status.state in _ACTIVE:
                self._service.release(key, self._viewer)
