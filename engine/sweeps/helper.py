"""The process that helps with a sweep. It imports the engine only once Ctrl-C cannot reach it."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection


def serve(pipe: Connection, caller: int, compute: Callable[[int], object] | None) -> None:
    """Answer each number with its point. Unless forked, it is first sent how to `compute`."""
    # Ctrl-C reaches the whole process group, and the caller decides what happens next.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=(caller,), daemon=True).start()
    # If the game cannot be rebuilt here, the caller computes every point.
    with suppress(Exception):
        work = compute or pickle.loads(pipe.recv_bytes())
        pipe.send(None)
        while True:
            pipe.send(work(pipe.recv()))


def _end_with(caller: int) -> None:
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(caller)
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)
