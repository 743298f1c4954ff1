import pytest

from engine.jobs.queue import Queue
from engine.jobs.service import Service
from engine.jobs.settings import Settings
from engine.jobs.worker import compute


class Bench(Service):
    """A service whose slices the test hands out itself, one at a time."""

    def __init__(self, settings):
        super().__init__(settings)
        self.queue = Queue(self.database, settings)

    def take(self):
        return self.queue.take([], capacity=1)

    def drain(self):
        while task := self.take():
            self.queue.settle(task, compute(task))

    def age(self, key, seconds):
        """Make it that long since anyone watched a run."""
        with self.database.transaction() as store:
            store.execute("UPDATE results SET watched = watched - ? WHERE key = ?", (seconds, key))
            store.execute("UPDATE viewers SET seen = seen - ? WHERE key = ?", (seconds, key))


@pytest.fixture
def open_service(tmp_path):
    opened = []

    def open_one(**settings):
        opened.append(Bench(Settings(**{"data_dir": tmp_path / "data", "workers": 1} | settings)))
        return opened[-1]

    yield open_one
    for service in opened:
        service.stop()


@pytest.fixture
def service(open_service):
    return open_service()
