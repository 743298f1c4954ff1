"""A sweep on this machine: the calling process computes points, and so do a few others."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import loky
import psutil

from ..inputs import InputError, count_between, validated
from ..runs.slices import SLICE_SECONDS
from ..runs.sources import given
from ..runs.spec import SweepSpec
from ..threads import ONE_THREAD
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
    helpers = [_Helper(spec, waiting, finished) for _ in range(min(count, spec.size) - 1)]

    def so_far() -> Sweep:
        timed = finished.copy()
        return Sweep.of(spec, (point for point, _ in timed), sum(taken for _, taken in timed))

    def show(share: float = 0.0) -> None:
        on_progress((len(finished) + share) / spec.size)

    try:
        for helper in helpers:
            helper.start()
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


_held: list[SweepSpec] = []  # in a helper's process: the sweep that it works on


def _hold(caller: int, spec: SweepSpec) -> None:
    def end_with_caller() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(caller)
            while parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(0)

    threading.Thread(target=end_with_caller, daemon=True).start()
    _held[:] = [spec]


def _compute_held(index: int) -> Timed:
    return _compute(_held[0], index)


class _Helper(threading.Thread):
    """Feeds one process. It takes no point until that has started, so a short sweep never waits."""

    def __init__(self, spec: SweepSpec, waiting: deque[int], finished: list[Timed]) -> None:
        super().__init__(name="sweep-helper", daemon=True)
        self._spec, self._waiting, self._finished = spec, waiting, finished
        self._pool: loky.ProcessPoolExecutor | None = None
        self._changing = threading.Lock()

    def run(self) -> None:
        # If the game cannot be sent, or no process can start, the caller computes every point.
        with suppress(Exception):
            while self._waiting:
                self._feed()

    def _feed(self) -> None:
        with self._changing:
            if not self._waiting:
                return
            # Ctrl-C reaches the whole process group, and the caller decides what happens next.
            pool = self._pool = loky.ProcessPoolExecutor(
                1,
                initializer=signal.signal,
                initargs=(signal.SIGINT, signal.SIG_IGN),
                env=ONE_THREAD,
            )
            started = pool.submit(_hold, os.getpid(), self._spec)
        started.result()
        while (index := _take(self._waiting)) is not None:
            try:
                self._finished.append(pool.submit(_compute_held, index).result())
            except Exception:
                self._finished.append((Point(index, "The process that computed it died."), 0.0))
                return

    def stop(self) -> None:
        with self._changing:
            if self._pool is not None:
                self._pool.shutdown(kill_workers=True)
