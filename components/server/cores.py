"""Keeping each web process's threads on one core, where the system allows it.

Only one thread of a process runs Python at a time, and a request passes the turn on dozens of
times. Passing it between cores takes longer than the request's own work.
"""

import os
import sys
from contextlib import suppress
from typing import Any


def choose_core(master: Any, worker: Any) -> None:
    """Before gunicorn forks a web process, give it a core that the fewest others have."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        # Servers that share a large machine do not all begin at its first core.
        first = os.getpid() % len(cores)
        taken = [other.core for other in master.WORKERS.values()]
        worker.core = min(cores[first:] + cores[:first], key=taken.count)


def stay_on_core(worker: Any) -> None:
    """Bind this thread and those that it starts, which answer requests.

    The coordinator has started by now, so it and the computing processes keep every core.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(0, {worker.core})
