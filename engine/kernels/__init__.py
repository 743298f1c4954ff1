"""numba's `njit`, with a disk cache that never holds a stale kernel."""

from .cache import njit

__all__ = ["njit"]
