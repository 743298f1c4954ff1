"""Finite domains as people type them."""

import re

from ..inputs import InputError, read_count, validated
from .points import MOST_ACTIONS, Points
from .vertices import read_point

LONGEST_TEXT = 200_000
_RANGE = re.compile(r"(?<![\d.])([-−]?\d+) *(?:\.\.\.?|…| to ) *([-−]?\d+)")
_IN_BRACKETS = re.compile(r"[(\[].*[)\]]")
_BETWEEN_POINTS = re.compile(r"(?<=[)\]])[,; ]*(?=[(\[])")


def read_points(text: str) -> Points:
    r"""Read a point on each line, perhaps after a label. On a single line, numbers are points.

    >>> read_points("1..3, 5").points == read_points("a: 1\nb: 2\nc: 3\nd: 10/2").points
    True
    """
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A list of points may have at most {LONGEST_TEXT:,} characters.")
    text = text.replace("\ufeff", "").strip()
    if re.fullmatch(r"\{.*\}|\[\s*[\[(].*\]|\[[^][]*\]", text, re.DOTALL):
        text = text[1:-1]
    lines = [line.strip(" \t,;") for line in text.splitlines() if line.strip(" \t,;")]
    if not lines:
        raise InputError("Enter the points, such as: 1, 2, 5")
    points: list[list[float]] = []
    labels: list[str] = []
    for number, line in enumerate(lines, 1):
        label, colon, rest = line.rpartition(":")
        try:
            points += [read_point(rest)] if colon else _unlabelled(line, alone=len(lines) == 1)
        except InputError as error:
            raise InputError(f"Line {number}: {error}" if lines[1:] else str(error)) from None
        labels += [label] * bool(colon)
        if len(points) > MOST_ACTIONS:
            break
    return validated(Points, {"points": points, "labels": labels})


def _unlabelled(line: str, alone: bool) -> list[list[float]]:
    if _IN_BRACKETS.fullmatch(line):
        return [read_point(part) for part in _BETWEEN_POINTS.split(line)[: MOST_ACTIONS + 1]]
    spans = [(read_count(first), read_count(last)) for first, last in _RANGE.findall(line)]
    if any(last < first for first, last in spans):
        raise InputError("A range goes upwards, as in 0..10.")
    if sum(last - first + 1 for first, last in spans) > MOST_ACTIONS:
        raise InputError(f"A player may have at most {MOST_ACTIONS:,} actions.")
    written = (", ".join(map(str, range(first, last + 1))) for first, last in spans)
    numbers = read_point(_RANGE.sub(lambda _: next(written), line))
    return [[number] for number in numbers] if alone or spans else [numbers]
