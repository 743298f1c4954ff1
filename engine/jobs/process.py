"""A computing process seen from its parent, which holds it to the limits on time and memory.

A limit must be kept from outside: a compiled kernel cannot be interrupted, only killed.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue

import psutil

from ..runs.release import ENGINE
from ..threads import ONE_THREAD
from .settings import MEGABYTE
from .tasks import Outcome, Task

COMMAND = [sys.executable, "-P", "-m", "engine.jobs.worker"]
CHECK_SECONDS = 0.1
ADVICE = "Try a smaller mesh or a simpler payoff."


class WorkerProcess:
    """A fresh interpreter, so it inherits no thread or lock and never imports the web app."""

    def __init__(self) -> None:
        path = os.pathsep.join(filter(None, [str(ENGINE.parent), os.environ.get("PYTHONPATH")]))
        environment = os.environ | ONE_THREAD | {"PYTHONPATH": path}
        self._process = psutil.Popen(
            COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._messages: SimpleQueue[Outcome | bool | None] = SimpleQueue()
        self._warm = False
        self._first_game = ""
        self._mixed = False
        self.alive = True
        threading.Thread(target=self._listen, name="worker-pipe", daemon=True).start()

    @property
    def ready(self) -> bool:
        """Whether it has loaded its kernels, and is still there."""
        return self._warm and self.alive

    def _listen(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
            pickle.load(pipe)
            self._warm = True
            while True:
                self._messages.put(pickle.load(pipe))
        self.alive = False
        self._messages.put(None)

    def run(self, task: Task) -> Outcome:
        """Compute one slice. The process is dead afterwards if it crashed or passed a limit."""
        try:
            pickle.dump(task, self._process.stdin)
            self._process.stdin.flush()
        except (OSError, ValueError):
            self.kill()
            return Outcome("lost")
        compiling, spent, checked = False, 0.0, time.monotonic()
        self._first_game = self._first_game or task.game
        self._mixed |= task.game != self._first_game
        while True:
            try:
                message = self._messages.get(timeout=CHECK_SECONDS)
            except Empty:
                message = compiling
            if message is None:
                self.kill()
                return Outcome("crashed", f"exit code {self._process.returncode}")
            now = time.monotonic()
            spent, checked = spent + (0 if compiling else now - checked), now
            if refusal := self._past_a_limit(task, spent):
                self.kill()
                return refusal
            if isinstance(message, Outcome):
                return message
            compiling = message

    def _past_a_limit(self, task: Task, spent: float) -> Outcome | None:
        if spent > task.most_seconds:
            limit = f"this server's limit of {task.most_seconds:g} s"
            return Outcome("failed", f"One step of this run passed {limit}. {ADVICE}")
        if self._bytes() <= task.most_bytes:
            return None
        limit = f"this server's limit of {task.most_bytes / MEGABYTE:g} MB of memory"
        # The tables of other games may be to blame, so it gets another chance without them.
        if self._mixed:
            return Outcome("crashed", f"it passed {limit}")
        return Outcome("failed", f"This run passed {limit}. {ADVICE}")

    def _bytes(self) -> int:
        try:
            # On Windows a virtual environment's interpreter is the child of a launcher.
            family = [self._process, *(self._process.children() if os.name == "nt" else [])]
            return sum(process.memory_info().rss for process in family)
        except psutil.Error:
            return 0

    def kill(self) -> None:
        self.alive = False
        with suppress(psutil.Error):
            self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()


class Slot:
    """A place for one computing process, which is replaced when it dies."""

    RESTART_SECONDS = 1.0

    def __init__(self) -> None:
        self.process = WorkerProcess()
        self._started = time.monotonic()

    def ready(self) -> bool:
        # The pause keeps a broken install from starting interpreters as fast as it can.
        if not self.process.alive and time.monotonic() > self._started + self.RESTART_SECONDS:
            self.process.kill()
            self.process, self._started = WorkerProcess(), time.monotonic()
        return self.process.ready
