"""From a tap or typed text to a point of the person's domain."""

import re
from functools import lru_cache

import numpy as np

from engine.domains.base import Domain
from engine.inputs import InputError, quoted, read_number
from engine.pictures.panels import Panel, lift, panels_of
from engine.types import Floats

from ..charts.words import place

# Of the domain's extent: 0.33, 0.33, 0.33 means thirds, and 0.71, 0.71 the rim of the unit disc.
TYPED_SLACK = 0.005
_SEPARATOR = re.compile(r"\s*[;,]\s*|\s+")


@lru_cache(maxsize=64)
def panel_of(domain: Domain) -> Panel:
    return panels_of(domain)[0]


def spoken(point: Floats, domain: Domain) -> str:
    """Write an action as finely as a finger can place it."""
    return place(point, domain.diameter / (10 if domain.freedom == 1 else 1))


def tapped_point(domain: Domain, tap: list[float]) -> Floats:
    """Return the point of the domain that is nearest to a place on its plot."""
    panel = panel_of(domain)
    if len(tap) != domain.freedom:
        raise InputError("That tap does not belong to this game.")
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
    bare = text.strip().strip("()[]").strip()
    parts = [bare] if domain.coordinates == 1 else _SEPARATOR.split(bare)
    if len(parts) not in (domain.freedom, domain.coordinates):
        example = spoken(domain.project(domain.extent.mean(axis=0)[None])[0], domain)
        raise InputError(f"Enter {domain.coordinates} numbers with decimal points, as {example}.")
    numbers = [read_number(part) for part in parts]
    point = np.array(numbers + [1 - sum(numbers)] * (domain.coordinates - len(numbers)))
    low, high = domain.extent
    nearest = domain.project(point.clip(low, high)[None])[0]
    if (np.abs(nearest - point) > TYPED_SLACK * (high - low)).any():
        shares = " Shares are not negative, and add up to 1." * (domain.freedom < len(point))
        raise InputError(
            f"{quoted(text.strip())} is outside your domain.{shares} Try {spoken(nearest, domain)}."
        )
    return nearest
