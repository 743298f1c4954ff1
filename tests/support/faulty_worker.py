"""The real computing process, except that runs with certain seeds misbehave."""

import os
import time

import numpy as np
from numba.core.compiler_lock import global_compiler_lock

from engine.jobs import worker
from engine.runs.slices import advance

DIES, HANGS, HOGS, RAISES, COMPILES, PRINTS = range(101, 107)
COMPILE_SECONDS = 3


def misbehave(spec, checkpoint, seconds):
    if spec.seed == DIES:
        os._exit(70)
    if spec.seed in (HANGS, HOGS):
        held = np.ones(10**8 if spec.seed == HOGS else 1)
        time.sleep(600 * held[0])
    if spec.seed == RAISES:
        raise KeyError("a private detail")
    if spec.seed == COMPILES and checkpoint is None:
        with global_compiler_lock, global_compiler_lock:
            time.sleep(COMPILE_SECONDS)
    if spec.seed == PRINTS:
        os.write(1, b"A library's chatter\n")
    return advance(spec, checkpoint, seconds)


if __name__ == "__main__":
    worker.advance = misbehave
    worker.main()
