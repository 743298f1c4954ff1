"""Floor plans to start a drawing from."""

import numpy as np

from .polygon import Polygon


def _circle(radius: float, sides: int) -> list[list[float]]:
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.round(0.5 + radius * np.column_stack([np.cos(angles), np.sin(angles)]), 3).tolist()


def _plan(*rings: str) -> Polygon:
    """Build a polygon in the unit square from coordinates in twentieths."""
    outline, *holes = (np.array(ring.split(), dtype=int).reshape(-1, 2) / 20 for ring in rings)
    return Polygon(exterior=outline.tolist(), holes=[hole.tolist() for hole in holes])


PRESETS: dict[str, Polygon] = {
    "L": _plan("0 0  20 0  20 8  8 8  8 20  0 20"),
    "ring": Polygon(exterior=_circle(0.5, 16), holes=[_circle(0.25, 16)]),
    "maze": _plan(
        "0 0  4 0  4 10  5 10  5 0  20 0  20 9  14 9  14 10  20 10  20 20  10 20  10 14  9 14"
        "  9 20  0 20  0 15  5 15  5 14  0 14",
        "9 4  16 4  16 5  10 5  10 10  9 10",
        "14 14  17 14  17 15  15 15  15 17  14 17",
    ),
}
