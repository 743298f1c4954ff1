"""From a tap or typed text to a point of the person's domain."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from engine.domains.base import Domain
from engine.domains.points import Points
from engine.domains.vertices import read_point
from engine.inputs import InputError, quoted
from engine.pictures.panels import Panel, lift, panels_of
from engine.types import Floats

from ..charts.words import place

# Of the domain's extent: 0.33, 0.33, 0.33 means thirds, and 0.71, 0.71 the rim of the unit disc.
TYPED_SLACK = 0.005
MOST_SUGGESTED = 12

# A move as a browser gives it: a place on the domain's plot, or typed text.
Given = Annotated[list[float], Field(max_length=2)] | Annotated[str, Field(max_length=200)]
Serial = Annotated[int, Field(ge=1, lt=2**53)]


@lru_cache(maxsize=64)
def panel_of(domain: Domain) -> Panel:
    return panels_of(domain)[0]


def spoken(point: Floats, domain: Domain) -> str:
    """Write an action as finely as a finger can place it."""
    if isinstance(domain, Points):
        return domain.names[int(domain.index(point))]
    return place(point, domain.diameter / (10 if domain.freedom == 1 else 1))


def read_move(domain: Domain, given: list[float] | str) -> Floats:
    try:
        return typed_point(domain, given) if isinstance(given, str) else tapped_point(domain, given)
    except InputError as error:
        raise InputError(str(error), "move") from None


def tapped_point(domain: Domain, tap: list[float]) -> Floats:
    """Return the point of the domain that is nearest to a place on its plot."""
    panel = panel_of(domain)
    if len(tap) != len(panel.edges):
        raise InputError("That tap does not belong to this game.")
    if panel.listed:
        return panel.listed.actions[round(min(max(tap[0], 0), len(panel.listed.actions) - 1))]
    within = np.clip(tap, *np.transpose([edges[[0, -1]] for edges in panel.edges]))
    if domain.freedom < domain.coordinates:
        within = lift(domain, panel.projection, within)
    return domain.project(within[None])[0]


def typed_point(domain: Domain, text: str) -> Floats:
    """Read a point's coordinates. The last share may be left out.

    >>> from engine.domains.simplex import Simplex
    >>> typed_point(Simplex(dimension=3), "(0.5; 0.25)").tolist()
    [0.5, 0.25, 0.25]
    """
    if isinstance(domain, Points):
        return _typed_action(domain, text)
    numbers = read_point(text)
    if len(numbers) not in (domain.freedom, domain.coordinates):
        example = spoken(domain.project(domain.extent.mean(axis=0)[None])[0], domain)
        wanted = f"{domain.coordinates} numbers with decimal points"
        if domain.coordinates == 1:
            wanted = "one number with a decimal point"
        raise InputError(f"Enter {wanted}, as {example}.")
    point = np.array(numbers + [1 - sum(numbers)] * (domain.coordinates - len(numbers)))
    low, high = domain.extent
    nearest = domain.project(point.clip(low, high)[None])[0]
    if (np.abs(nearest - point) > TYPED_SLACK * (high - low)).any():
        shares = " Shares are not negative, and add up to 1." * (domain.freedom < len(point))
        raise InputError(
            f"{quoted(text.strip())} is outside your domain.{shares} Try {spoken(nearest, domain)}."
        )
    return nearest


def _typed_action(domain: Points, text: str) -> Floats:
    """Read a label in any case, or the start of just one, or else the action's coordinates."""
    typed = " ".join(text.split())
    folded = [label.casefold() for label in domain.labels]
    # Where labels are numbers, a number must not also stand for a place in the list.
    numeric = any(re.fullmatch(r"[-−+]?[\d.,/ ]+", label) for label in domain.labels)
    for found in (
        [at for at, label in enumerate(domain.labels) if label == typed],
        [at for at, label in enumerate(folded) if label == typed.casefold()],
        [at for at, label in enumerate(folded) if label.startswith(typed.casefold())]
        if typed[:1].isalpha()
        else [],
    ):
        if len(found) == 1:
            return domain.actions[found[0]]
    with suppress(InputError):
        point = np.array(read_point(typed))
        if not numeric and len(point) == domain.coordinates and domain.contains(point[None])[0]:
            return domain.project(point[None])[0]
    choices = f"Choose from: {', '.join(domain.names[:MOST_SUGGESTED])}"
    choices += "…" if len(domain.names) > MOST_SUGGESTED else "."
    raise InputError(f"{quoted(typed)} is not one of your actions. {choices}" if typed else choices)
