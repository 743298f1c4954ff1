"""The one thread, among all the server's processes, that hands out slices and stores them."""

import logging
import threading
import time
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

from filelock import FileLock, Timeout

from ..runs.database import Database, DiskFullError
from .housekeeping import drop_frames, tidy
from .local import LocalExecutor
from .queue import Queue
from .settings import Settings
from .tasks import Executor, Outcome, Report, Task

# How soon a run submitted in another process is noticed, and a dead coordinator replaced.
POLL_SECONDS = 0.025
TAKEOVER_SECONDS = 0.25
RETRY_SECONDS = 1.0
TIDY_SECONDS = 5.0
# A coordinator silent for this long counts as dead.
SILENT_SECONDS = 30.0
HEARTBEAT = "coordinator.heartbeat"

log = logging.getLogger("regretlab.coordinator")


def open_executor(settings: Settings, report: Report) -> Executor:
    if settings.broker_url is None:
        return LocalExecutor(settings.workers, report)
    from .remote import CeleryExecutor

    return CeleryExecutor(settings.broker_url, report)


class Coordinator(threading.Thread):
    """Every web process has one; all but the holder of the file lock stand by.

    All that matters is in the store, so a successor needs nothing from the one that died.
    """

    def __init__(self, database: Database, settings: Settings) -> None:
        super().__init__(name="coordinator", daemon=True)
        self._database = database
        self._settings = settings
        self._queue = Queue(database, settings)
        self._heartbeat = settings.data_dir / HEARTBEAT
        self._stopping = threading.Event()
        self._inbox: SimpleQueue[tuple[Task, Outcome] | None] = SimpleQueue()

    def wake(self) -> None:
        if self._inbox.empty():
            self._inbox.put(None)

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        self.join()

    def run(self) -> None:
        lock = FileLock(self._settings.data_dir / "coordinator.lock", blocking=False)
        while not self._stopping.is_set():
            try:
                with lock:
                    self._lead()
            except Timeout:
                self._stopping.wait(TAKEOVER_SECONDS)
            except Exception:
                log.exception("The coordinator failed, and will start again")
                self._stopping.wait(RETRY_SECONDS)

    def _lead(self) -> None:
        # A new inbox, so that an earlier term's workers report to nobody.
        inbox = self._inbox = SimpleQueue()
        executor = open_executor(self._settings, lambda task, outcome: inbox.put((task, outcome)))
        log.info("Coordinating the runs in %s", self._settings.data_dir)
        busy: set[str] = set()
        tidied = -TIDY_SECONDS
        try:
            with closing(executor):
                while not self._stopping.is_set():
                    try:
                        if time.monotonic() > tidied + TIDY_SECONDS:
                            tidied = time.monotonic()
                            self._heartbeat.touch()
                            tidy(self._database, self._settings)
                        self._hand_out(executor, busy)
                    except DiskFullError:
                        log.error("The disk is full; runs wait until there is space")
                        self._stopping.wait(TIDY_SECONDS)
                    self._collect(busy)
        finally:
            self._heartbeat.unlink(missing_ok=True)

    def _hand_out(self, executor: Executor, busy: set[str]) -> None:
        capacity = executor.capacity()
        while len(busy) < capacity and (task := self._queue.take(busy, capacity)):
            busy.add(task.name)
            executor.submit(task)

    def _collect(self, busy: set[str]) -> None:
        try:
            reply = self._inbox.get(timeout=POLL_SECONDS)
        except Empty:
            return
        if reply is None or self._stopping.is_set():
            return
        task, outcome = reply
        busy.discard(task.name)
        try:
            self._queue.settle(task, outcome)
        except DiskFullError as full:
            # The slice is computed again if room can be made. If not, viewers are told why.
            with suppress(DiskFullError):
                if not drop_frames(self._database, 0):
                    self._queue.settle(task, Outcome("failed", str(full)))


def coordinator_is_alive(settings: Settings) -> bool:
    try:
        return time.time() - (settings.data_dir / HEARTBEAT).stat().st_mtime < SILENT_SECONDS
    except OSError:
        return False
