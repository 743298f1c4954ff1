"""The rings of a polygon: their checks, and the one form that all ways of listing them share."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

from ..inputs import InputError
from ..types import Floats
from .base import check_extent

Ring = tuple[tuple[float, float], ...]
THINNEST = 1e-7


def cross(one: Floats, other: Floats) -> Floats:
    """Return the signed area spanned by vectors (..., 2): positive if `other` lies to the left."""
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def arms(ring: Floats) -> tuple[Floats, Floats]:
    """Return the vectors from each vertex to the one before it and to the one after it."""
    return np.roll(ring, 1, axis=0) - ring, np.roll(ring, -1, axis=0) - ring


def edges_of(rings: Sequence[Floats]) -> Floats:
    """Return every edge as its start and its end, shaped (k, 2, 2)."""
    return np.concatenate([np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in rings])


def rings_of(shape: shapely.Geometry) -> list[Floats]:
    """Return the rings of a shape, not closed, each with the inside on its left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    return [shapely.get_coordinates(ring)[:-1] for ring in rings]


def canonical_rings(exterior: Ring, holes: Sequence[Ring]) -> tuple[Ring, tuple[Ring, ...]]:
    """Check a polygon and return its outline anticlockwise and its holes clockwise, in order.

    Each ring starts at its least vertex, and has no vertex that is repeated or that is no corner.
    """
    outline = _canonical(exterior, "The outline", "exterior")
    check_extent(np.array([outline.min(axis=0), outline.max(axis=0)]), "exterior")
    shell = shapely.Polygon(outline)
    cuts = [_canonical(hole, f"Hole {k}", "holes") for k, hole in enumerate(holes, 1)]
    shapes = [shapely.Polygon(cut) for cut in cuts]
    for k, shape in enumerate(shapes, 1):
        if not shell.covers(shape):
            where = "partly outside" if shell.overlaps(shape) else "outside"
            raise InputError(f"Hole {k} lies {where} the outline.", "holes")
        if shell.exterior.intersection(shape).length:
            message = f"Hole {k} runs along the outline. Draw it as a notch in the outline instead."
            raise InputError(message, "holes")
        for other in np.flatnonzero(shapely.intersects(shape, shapes[: k - 1])):
            if shape.intersection(shapes[other]).length:
                message = f"Holes {other + 1} and {k} overlap. Draw them as one hole."
                raise InputError(message, "holes")
    whole = shapely.Polygon(outline, cuts)
    if not whole.is_valid:
        raise InputError("The holes cut the polygon into separate pieces.", "holes")
    if whole.area < THINNEST * whole.length**2:
        raise InputError("The polygon is so thin that it has almost zero area.", "exterior")
    return _from_least(outline), tuple(sorted(_from_least(cut[::-1]) for cut in cuts))


def _canonical(typed: Ring, name: str, field: str) -> Floats:
    """Return the corners of one simple ring, anticlockwise."""
    if len(set(typed)) < 3:
        raise InputError(f"{name} needs at least 3 different vertices.", field)
    ring = np.array(typed)
    check_extent(np.abs(ring).max() * np.array([[-1.0], [1.0]]), field)
    rounding = 1e-12 * np.ptp(ring, axis=0).max() + 2 * np.spacing(np.abs(ring).max())
    offsets = ring - ring[0]
    longest = offsets[np.hypot(*offsets.T).argmax()]
    if np.abs(cross(offsets, longest)).max() <= rounding * np.hypot(*longest):
        raise InputError(f"{name} has zero area: its vertices lie on one line.", field)
    ring = _corners(ring, rounding)
    if len(ring) < 3:
        raise InputError(f"{name} has zero area.", field)
    shape = shapely.Polygon(ring)
    if not shape.is_valid:
        place = re.findall(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(shape))
        near = "".join(f" near ({float(x):.9g}, {float(y):.9g})" for x, y in place)
        message = f"{name} crosses itself{near}. List the vertices in order along the boundary."
        raise InputError(message, field)
    return ring if shape.exterior.is_ccw else ring[::-1]


def _corners(ring: Floats, rounding: float) -> Floats:
    """Drop each vertex that repeats the one before it, or lies on the way between its two."""
    ring = ring[np.hypot(*arms(ring)[0].T) > rounding]
    before, after = arms(ring)
    straight = np.abs(cross(before, after)) <= rounding * np.hypot(*(after - before).T)
    return ring[~(straight & ((before * after).sum(axis=1) < 0))]


def _from_least(ring: Floats) -> Ring:
    # Adding zero turns −0.0 into 0.0, so that equal polygons are also written alike.
    vertices = [(x + 0.0, y + 0.0) for x, y in ring.tolist()]
    first = vertices.index(min(vertices))
    return tuple(vertices[first:] + vertices[:first])
