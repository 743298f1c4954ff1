"""Polygons in the formats of map software, WKT and GeoJSON, read by shapely."""

import re
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from ..inputs import InputError
from .polygon import check_vertex_count

if TYPE_CHECKING:
    from shapely import Geometry

# Shapely's readers recurse, so they are spared anything deeper.
DEEPEST = 20

_CURVED = re.compile(
    r"\b(?:circularstring|compoundcurve|curvepolygon|multicurve|multisurface)\b", re.I
)
_WKT = re.compile(
    r"\b(?:(?:multi)?(?:polygon|linestring)|linearring|geometrycollection) *(?:zm?|m)?\s*"
    r"(?:empty\b|\((?=[(\s]*(?:[a-z]|[-+.\d][^\s,()]*\s+[-+.\d])))",
    re.IGNORECASE,
)
_GEOJSON = re.compile(r'\s*\{.*"type"\s*:', re.DOTALL)


def read_geometry(text: str) -> list[Any] | None:
    """Return the outline and then the holes, without heights, or None for any other format."""
    is_json, wkt = _GEOJSON.match(text), _WKT.search(text)
    if not is_json and (curve := _CURVED.search(text)):
        raise InputError(
            f"{curve[0].upper()} has curved edges, and a polygon's are straight. For a disc, "
            "choose a ball; for another shape, export it as a POLYGON."
        )
    if not is_json and not wkt:
        return None
    import shapely

    if max(_depths(text)) > DEEPEST:
        raise InputError(f"The brackets are nested more than {DEEPEST} levels deep.")
    try:
        if is_json or not wkt:
            geometry = shapely.from_geojson(text.strip())
        else:
            with np.errstate(invalid="ignore"):
                geometry = shapely.from_wkt(_one_geometry(text[wkt.start() :]), on_invalid="fix")
    except shapely.errors.GEOSException as error:
        cause = re.sub(r"^(\w+Exception: )+", "", str(error)).strip()
        raise InputError(f"This GeoJSON cannot be read: {cause[:200]}.") from None
    if geometry is None:
        raise InputError("This WKT cannot be read. Write it as POLYGON ((0 0, 4 0, 0 3, 0 0)).")
    check_vertex_count(int(shapely.get_num_coordinates(geometry)))
    return [shapely.get_coordinates(ring).tolist() for ring in _rings(geometry)]


def _depths(text: str) -> list[int]:
    return list(accumulate((letter in "([{") - (letter in ")]}") for letter in text))


def _one_geometry(text: str) -> str:
    """Cut off what follows the geometry, such as the other fields of a row."""
    depths = _depths(text)
    end = next((at + 1 for at, depth in enumerate(depths) if text[at] == ")" and not depth), None)
    if end is None and "(" in text:
        raise InputError("The brackets do not match. Some of the text may be missing.")
    if end and _WKT.search(text, end):
        raise InputError("This holds several shapes. Paste one polygon.")
    return text[:end]


def _rings(geometry: "Geometry") -> list["Geometry"]:
    while hasattr(geometry, "geoms") and not geometry.is_empty:
        if len(geometry.geoms) > 1:
            raise InputError(f"This {geometry.geom_type} has several parts. Paste one polygon.")
        geometry = geometry.geoms[0]
    if geometry.is_empty or geometry.geom_type == "Point":
        raise InputError("This shape has no area. Paste a polygon.")
    return (
        [geometry.exterior, *geometry.interiors] if geometry.geom_type == "Polygon" else [geometry]
    )
