"""Domains in words."""

from collections.abc import Iterable

from engine.domains.ball import Ball
from engine.domains.base import Domain
from engine.domains.box import Box
from engine.domains.points import Points
from engine.domains.polygon import Polygon
from engine.domains.simplex import Simplex


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def numbers(values: Iterable[float], between: str = ", ") -> str:
    return between.join(f"{value + 0.0:.6g}" for value in values)


def coordinates(player: str, count: int) -> list[str]:
    return [player] if count == 1 else [f"{player}{k + 1}" for k in range(count)]


def naming(player: str, count: int) -> str:
    """Say what a formula may call a player's action.

    >>> naming("x", 1), naming("y", 2)
    ('x is a number', 'y is the point (y1, y2)')
    """
    point = f"the point ({', '.join(coordinates(player, count))})"
    return f"{player} is {'a number' if count == 1 else point}"


def describe(domain: Domain) -> tuple[str, str]:
    """Return a name, and the details."""
    match domain:
        case Box(bounds=bounds):
            name = ("Interval", "Rectangle", "Box")[len(bounds) - 1]
            return name, " × ".join(f"[{numbers(pair)}]" for pair in bounds)
        case Ball(center=center, radius=radius):
            name = "Disc" if len(center) == 2 else "Ball"
            return name, f"centre ({numbers(center)}), radius {numbers([radius])}"
        case Simplex(dimension=shares):
            return "Simplex", f"{shares} shares that add up to 1"
        case Polygon(rings=rings):
            corners = counted(sum(map(len, rings)), "corner")
            return "Polygon", f"{corners}, {counted(len(rings) - 1, 'hole')}"
        case Points(names=names):
            shown = names if len(names) <= 5 else [*names[:4], "…"]
            return counted(len(names), "point"), ", ".join(shown)
    return type(domain).__name__, counted(domain.coordinates, "coordinate")
