"""The values that a sweep gives one name, as people type them: a list or a range."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice

from ..inputs import InputError, quoted, read_count, read_number

MOST_RUNS = 2500
_SPAN = re.compile(r"(\d+) *(?:-|–|\.\.\.?|…|to) *(\d+)")
# A comma between brackets belongs to one value, as in max(1, 2) or the rate (2, 0.5).
_COMMA = re.compile(r",(?![^()]*\))")


def split_values(typed: object, whole: bool = False, words: bool = False) -> list[object]:
    """Return each value of a list or a range, still unchecked.

    `whole` is for counts, such as seeds. `words` is for names, which may hold a colon or a space.

    >>> split_values("0:0.3:4"), split_values("3-5, 9", whole=True), split_values("1:100:3:log")
    ([0.0, 0.1, 0.2, 0.3], [3, 4, 5, '9'], [1.0, 10.0, 100.0])
    """
    if not isinstance(typed, str):
        return list(islice(typed, MOST_RUNS + 1)) if isinstance(typed, Iterable) else [typed]
    values: list[object] = []
    for part in _parts(typed, words):
        if ":" in part and not words:
            values += _range(part, whole)
        elif span := _SPAN.fullmatch(part):
            values += _span(int(span[1]), int(span[2]), whole)
        else:
            values.append(part)
        check_count(len(values))
    return values


def check_count(count: int) -> None:
    if count > MOST_RUNS:
        raise InputError(f"A sweep may have at most {MOST_RUNS:,} runs. Give fewer values.")


def _parts(typed: str, words: bool) -> list[str]:
    text = typed.strip().removeprefix("[").removesuffix("]").removeprefix("{").removesuffix("}")
    parts = re.split(r"[;\n\t]", text) if re.search(r"[;\n\t]", text) else _COMMA.split(text)
    parts = [part.strip().strip("'\"") for part in parts if part.strip()]
    if ";" not in text and any(re.fullmatch(r"0\d+", part) for part in parts[1:]):
        raise InputError(
            "Commas separate the values here, so write a thousand as 1000 and a half as 0.5."
        )
    spaced = len(parts) == 1 and re.fullmatch(r"([-−]?\d[\d.e-]* +)+[-−]?\d[\d.e-]*", parts[0])
    if spaced and not words and not re.search(r" 0\d", parts[0]):
        return parts[0].split()
    return [re.sub(r"^\(([^()]*)\)$", r"\1", part) for part in parts]


def _span(first: int, last: int, whole: bool) -> range:
    if not whole:
        raise InputError(f"Say how many values lie from {first} to {last}: {first}:{last}:11.")
    if last < first:
        raise InputError(f"Write the smaller end first: {last}-{first}.")
    check_count(last - first + 1)
    return range(first, last + 1)


def _range(text: str, whole: bool) -> list[float] | list[int]:
    parts = [part.strip() for part in text.lower().split(":")]
    logarithmic = parts[-1] == "log"
    if len(parts) != 3 + logarithmic:
        advice = "0-9" if whole else "0:1:11 or 0.01:10:7:log"
        raise InputError(f"{quoted(text)} is not a range FIRST:LAST:COUNT. Write it as {advice}.")
    first, last, count = map(read_number, parts[:3])
    if count < 2 or not count.is_integer():
        raise InputError(
            f"A range is FIRST:LAST:COUNT, and the count in {quoted(text)} must be a whole number "
            "of at least 2. From 0 to 1 in steps of 0.1 is 0:1:11."
        )
    check_count(read_count(count))
    if logarithmic and not first * last > 0:
        raise InputError("The ends of a logarithmic range must have one sign, and cannot be 0.")
    values = evenly_spaced(first, last, int(count), logarithmic)
    return list(map(round, values)) if whole else values


def evenly_spaced(first: float, last: float, count: int, logarithmic: bool) -> list[float]:
    """Work in decimals, so that the fourth of 0:1:11 is the 0.3 that someone would type."""
    start, end = Fraction(repr(float(first))), Fraction(repr(float(last)))
    shares = [Fraction(step, count - 1) for step in range(1, count - 1)]
    if logarithmic:
        sign = 1 if first > 0 else -1
        powers = (abs(first) ** float(1 - share) * abs(last) ** float(share) for share in shares)
        between = [sign * float(f"{power:.12g}") for power in powers]
    else:
        between = [float(start + (end - start) * share) for share in shares]
    return [float(first), *between, float(last)]
