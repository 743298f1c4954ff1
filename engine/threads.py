"""One thread for linear algebra: a sum that is split among threads depends on how many they are."""

from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module

from threadpoolctl import ThreadpoolController

# For a process that has yet to start.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@cache
def _libraries() -> ThreadpoolController:
    # SciPy brings a BLAS of its own, and only what is loaded can be limited.
    import_module("scipy.linalg")
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """Compute as a worker does, within a notebook whose libraries have started more threads."""
    return _libraries().limit(limits=1, user_api="blas")
