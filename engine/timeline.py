"""Which rounds get a frame. It depends on the round alone, so a run is a prefix of longer ones."""

from bisect import bisect_right

# Every round at first, then about 25 round numbers for each factor of ten.
_MANTISSAS = (
    *(10, 11, 12, 13, 14, 16, 18, 20, 22, 25, 27, 30, 33),
    *(36, 40, 45, 50, 55, 60, 65, 70, 75, 80, 90),
)
_ROUNDS = sorted({*range(1, 21), *(each * 10**power for power in range(11) for each in _MANTISSAS)})


def next_frame(t: int) -> int:
    """Return the first round after t that has a frame in every run that long."""
    return _ROUNDS[bisect_right(_ROUNDS, t)]


def frame_rounds(rounds: int) -> list[int]:
    """Return the rounds of all frames of a run: the last round always has one.

    >>> frame_rounds(26)[-4:]
    [20, 22, 25, 26]
    """
    return [*_ROUNDS[: bisect_right(_ROUNDS, rounds - 1)], rounds]
