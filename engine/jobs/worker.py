"""The computing process: it reads tasks on standard input and writes outcomes on standard output.

Both pipes lead to its parent alone, so they may carry pickles. Beside outcomes it writes True
when it begins work that does not count against a slice's time limit, and False when that ends.
"""

import json
import logging
import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import BinaryIO

from numba.core import event

from ..inputs import InputError
from ..runs.frames import pack, unpack
from ..runs.slices import advance, warm_up
from ..runs.spec import RunSpec, SweepSpec, read_spec
from ..sweeps.slices import advance_point
from .logs import configure_logs
from .tasks import Outcome, Task

IDLE_SECONDS = 1.0

log = logging.getLogger("regretlab.worker")


@lru_cache(maxsize=2)
def _spec_of(text: str) -> RunSpec:
    """A large matrix takes about as long to read as a slice does to compute."""
    return read_spec(json.loads(text))


def compute(task: Task) -> Outcome:
    try:
        start = None if task.checkpoint is None else unpack(task.checkpoint)
        spec = _spec_of(task.spec)
        if isinstance(spec, SweepSpec):
            piece = advance_point(spec, task.point or 0, start, task.seconds)
        else:
            piece = advance(spec, start, task.seconds)
        return Outcome(
            "done",
            frames=[(json.dumps(frame.numbers), pack(frame.arrays)) for frame in piece.frames],
            checkpoint=None if piece.checkpoint is None else pack(piece.checkpoint),
            progress=float(piece.progress),
            seconds=float(piece.seconds),
        )
    except InputError as error:
        return Outcome("failed", str(error), error_field=error.field)
    except MemoryError:
        return Outcome("failed", "The server ran out of memory for this run. Try a smaller mesh.")
    except Exception as error:
        log.exception("Run %s raised an error", task.key)
        name = type(error).__name__
        return Outcome(
            "failed", f"An internal error ({name}) ended this run. See the server's log."
        )


class CompilerListener(event.Listener):
    """Reports when numba starts and stops compiling. Its lock is taken recursively."""

    def __init__(self, send: Callable[[bool], None]) -> None:
        self._send = send
        self._depth = 0

    def on_start(self, _: event.Event) -> None:
        self._depth += 1
        if self._depth == 1:
            self._send(True)

    def on_end(self, _: event.Event) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._send(False)


def receive(pipe: BinaryIO, tasks: SimpleQueue[Task]) -> None:
    """Queue tasks, and end the process as soon as the parent is gone, even mid-slice."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            tasks.put(pickle.load(pipe))
    os._exit(0)


def next_task(tasks: SimpleQueue[Task]) -> Task:
    """An idle moment goes on an import that would hold up some games' first frame by 0.3 s."""
    with suppress(Empty):
        return tasks.get(timeout=IDLE_SECONDS)
    import_module("scipy.spatial")
    return tasks.get()


def main() -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what happens next.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move out of the libraries' way: whatever they print must not land among the pickles.
    inbound, outbound = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    configure_logs("warning")

    def send(message: Outcome | bool) -> None:
        try:
            pickle.dump(message, outbound)
            outbound.flush()
        except OSError:
            os._exit(0)

    tasks: SimpleQueue[Task] = SimpleQueue()
    threading.Thread(target=receive, args=(inbound, tasks), daemon=True).start()
    warm_up()
    event.register("numba:compiler_lock", CompilerListener(send))
    send(False)
    while True:
        send(compute(next_task(tasks)))


if __name__ == "__main__":
    main()
