"""A progress bar for long calls, where a person is watching: on a terminal, or in a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A call that ends sooner shows nothing.
QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1
WIDTH = 30


@contextmanager
def progress_bar(label: str, wanted: bool | None = None) -> Iterator[Callable[..., None]]:
    """Yield `show(share, label)`, which draws one line on standard error until the call ends."""
    if wanted is None:
        wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    started = time.monotonic()
    due, drawn = started + QUIET_SECONDS, ""

    def show(share: float, doing: str = label) -> None:
        nonlocal due, drawn
        if not wanted or (now := time.monotonic()) < due:
            return
        left = f", {_duration((now - started) * (1 / share - 1))} left" if share > 0 else ""
        line = f"{doing} [{'#' * int(WIDTH * share):.<{WIDTH}}] {share:.0%}{left}"
        due, drawn = now + REDRAW_SECONDS, line.ljust(len(drawn))
        print(f"\r{drawn}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if drawn:
            print(f"\r{' ' * len(drawn)}\r", end="", file=sys.stderr, flush=True)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:,.0f} min"
