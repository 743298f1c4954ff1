"""Where play starts: a point of a domain, or a mixed strategy over finitely many actions."""

import re

import numpy as np

from ..domains.base import Domain
from ..inputs import InputError, quoted, read_number
from ..types import Floats

LONGEST_START = 2000
# Typed shares such as 0.33, 0.33, 0.33 miss 1 by up to this.
ROUGHLY = 0.011


def _numbers(text: str) -> list[float]:
    parts = re.split(r"\s*[,;]\s*|\s+", re.sub(r"\s*/\s*", "/", text.strip("()[] ")))
    return [read_number(part) for part in parts]


def spell_start(typed: object) -> str | None:
    """Return a start's one spelling, or None for the learner's own. A label stays as it is.

    >>> spell_start("(1/2; 0.50)"), spell_start([1, 0]), spell_start(" Rock "), spell_start("")
    ('0.5,0.5', '1,0', 'Rock', None)
    """
    if isinstance(typed, list | tuple | np.ndarray):
        typed = ",".join(map(str, np.ravel(typed).tolist()))
    text = "" if typed is None else " ".join(str(typed).split())
    if len(text) > LONGEST_START:
        raise InputError(f"A start may have at most {LONGEST_START:,} characters.")
    if text.lower() in ("", "default"):
        return None
    try:
        return ",".join(repr(number + 0.0).removesuffix(".0") for number in _numbers(text))
    except InputError:
        return text


def start_of(player: str, text: str | None, domain: Domain) -> Floats | None:
    """Read the start of x or y, if it has one. A refusal says whose it is."""
    try:
        return None if text is None else read_start(text, domain)
    except InputError as error:
        raise InputError(f"For {player}: {error}", f"start_{player}") from None


def read_start(text: str, domain: Domain) -> Floats:
    """Return a point (d,) or, where the actions are finite, the probability of each."""
    if domain.actions is not None:
        return _mixed_strategy(text, domain, domain.actions)
    point = np.array(_numbers(text))
    if len(point) != domain.coordinates:
        wanted = "one number" if domain.coordinates == 1 else f"{domain.coordinates} numbers"
        raise InputError(
            f"A start in this domain is {wanted}, with decimal points, and {quoted(text)} has "
            f"{len(point)}."
        )
    nearest = domain.project(point[None])[0]
    # Shares, and points on a rim, cannot be typed exactly.
    slack = ROUGHLY if domain.freedom < domain.coordinates else 1e-4 * domain.diameter
    if np.linalg.norm(nearest - point) > slack:
        shown = ",".join(f"{coordinate:.6g}" for coordinate in nearest)
        raise InputError(f"The start {quoted(text)} is outside the domain. The nearest is {shown}.")
    return nearest


def _mixed_strategy(text: str, domain: Domain, actions: Floats) -> Floats:
    count, labels = len(actions), [label.lower() for label in getattr(domain, "labels", ())]
    if text.lower() in labels:
        return np.eye(1, count, labels.index(text.lower()))[0]
    refusal = InputError(
        f"A start here is one of the actions, or a probability for each of the {count}, adding up "
        f"to 1. {quoted(text)} is neither."
    )
    try:
        numbers = np.array(_numbers(text))
    except InputError:
        raise refusal from None
    if len(numbers) == actions.shape[1] and (same := (actions == numbers).all(axis=1)).any():
        return same.astype(float)
    if len(numbers) != count or numbers.min() < 0 or abs(numbers.sum() - 1) > ROUGHLY:
        raise refusal
    return numbers / numbers.sum()
