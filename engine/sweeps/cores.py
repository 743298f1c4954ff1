"""A sweep on this machine: the calling process computes points, and so do a few others."""

import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import cloudpickle
import loky
from loky.backend.process import LokyProcess

from ..games.python_games import PythonGame
from ..inputs import InputError, count_between, validated
from ..runs.slices import SLICE_SECONDS
from ..runs.sources import given
from ..runs.spec import SweepSpec
from ..threads import ONE_THREAD
from .helper import serve
from .points import Point
from .slices import advance_point
from .sweep import Sweep

Workers = Annotated[int, count_between("The number of workers", 1, 256)]
Timed = tuple[Point, float]


class Interrupted(KeyboardInterrupt):
    """Ends a sweep as any interrupt would. `sweep` holds the runs that had finished."""

    def __init__(self, sweep: Sweep) -> None:
        super().__init__()
        self.sweep = sweep


def compute_sweep(
    spec: SweepSpec,
    workers: object = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Sweep:
    """Compute every point, on as many cores as this process may use unless `workers` says."""
    asked: dict[str, int] = validated(dict[str, Workers], given(workers=workers))
    count = asked.get("workers") or loky.cpu_count()
    waiting, finished = deque(range(spec.size)), list[Timed]()
    # A worker of someone's own pool may have no children.
    count = 1 if multiprocessing.current_process().daemon else count
    wanted, helpers = min(count, spec.size) - 1, list[_Helper]()
    # A fork has the kernels that the first slice loads, where a new interpreter takes a second to
    # start. It is unsafe beside other threads, or with whatever someone's own function may call.
    alone = threading.active_count() == 1 and not isinstance(spec.game, PythonGame)
    forking = alone and sys.platform == "linux"

    def start_helpers() -> None:
        nonlocal wanted
        # Without helpers the caller computes every point.
        with suppress(OSError):
            helpers.extend(_Helper(spec, waiting, finished, forking) for _ in range(wanted))
        for helper in helpers if wanted else ():
            helper.start()
        wanted = 0

    def so_far() -> Sweep:
        timed = finished.copy()
        return Sweep.of(spec, (point for point, _ in timed), sum(taken for _, taken in timed))

    def show(share: float = 0.0) -> None:
        start_helpers()
        on_progress((len(finished) + share) / spec.size)

    try:
        if not forking:
            start_helpers()
        while len(finished) < spec.size:
            if (index := _take(waiting)) is not None:
                finished.append(_compute(spec, index, show))
            else:
                time.sleep(0.005)
            show()
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    finally:
        waiting.clear()
        for helper in helpers:
            helper.stop()
    return so_far()


def _take(waiting: deque[int]) -> int | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def _compute(
    spec: SweepSpec, index: int, show: Callable[[float], None] = lambda share: None
) -> Timed:
    checkpoint, seconds = None, 0.0
    try:
        while True:
            piece = advance_point(spec, index, checkpoint, SLICE_SECONDS)
            checkpoint, seconds = piece.checkpoint, seconds + piece.seconds
            if checkpoint is None:
                return Point.of(piece.frames[0]), seconds
            show(piece.progress)
    except InputError as error:
        return Point(index, str(error)), seconds
    except Exception as error:  # A payoff or a learner of the user's own may raise anything.
        return Point(index, f"{type(error).__name__}: {error}"), seconds


class _Helper(threading.Thread):
    """Feeds one process. It takes no point until that has started, so a short sweep never waits."""

    def __init__(
        self, spec: SweepSpec, waiting: deque[int], finished: list[Timed], forking: bool
    ) -> None:
        super().__init__(name="sweep-helper", daemon=True)
        self._waiting, self._finished, self._forked = waiting, finished, forking
        self._compute, self._plenty = partial(_compute, spec), spec.size // 5 + 4
        self._pipe, theirs = multiprocessing.Pipe()
        arguments = theirs, os.getpid(), self._compute if forking else None
        if forking:
            self._process: Any = multiprocessing.get_context("fork").Process(
                target=serve, args=arguments
            )
        else:
            # Unlike Python's own, these processes do not run the caller's script again.
            self._process = LokyProcess(target=serve, args=arguments, env=ONE_THREAD)
        with theirs:
            self._process.start()

    def run(self) -> None:
        out: deque[int] = deque()
        with suppress(Exception), self._pipe as pipe:
            if not self._forked:
                pipe.send_bytes(cloudpickle.dumps(self._compute))
            pipe.recv()
            while True:
                # This thread must wait for the caller's, so the process is kept a point ahead,
                # except near the end, where that would leave others idle.
                ahead = 1 + (len(self._waiting) > self._plenty)
                while len(out) < ahead and (index := _take(self._waiting)) is not None:
                    out.append(index)
                    pipe.send(index)
                if not out:
                    return
                self._finished.append(pipe.recv())
                out.popleft()
        if out:
            self._finished.append((Point(out.popleft(), "The process that computed it died."), 0.0))
            self._waiting.extend(out)

    def stop(self) -> None:
        self._process.terminate()
        self._process.join()
        if self.ident:
            self.join()
