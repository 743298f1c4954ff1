"""What a person has chosen, typed and drawn for one player, and the domain that it describes."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from engine.domains.base import Domain
from engine.domains.box import Box
from engine.domains.point_lists import read_points
from engine.domains.points import Points
from engine.domains.polygon import MOST_VERTICES, Polygon, check_vertex_count
from engine.domains.registry import read_domain
from engine.domains.vertices import read_polygon
from engine.inputs import Input, InputError, validated

from ...controls.questions import Data

# The numbers of coordinates that each kind offers.
SIZES = {"box": ("2", "3"), "ball": ("1", "2", "3"), "simplex": ("2", "3", "4")}
_USUAL = {
    **{"box.size": "2", "ball.size": "2", "simplex.size": "3", "radius": "1"},
    **{f"bounds.{k}.{end}": str(end) for k in range(3) for end in (0, 1)},
    **{f"center.{k}": "0" for k in range(3)},
    "points": "0, 0.25, 0.5, 0.75, 1",
}


def _exact(number: object) -> str:
    return str(number).removesuffix(".0") if isinstance(number, float) else str(number)


Text = Annotated[str, BeforeValidator(_exact)]
# The canvas sends plain numbers, so a long list need not go through the reader of typed ones.
Ring = list[tuple[float, float]]


class _Numbers(BaseModel):
    """The numbers of a domain in the draft, which may be as they were typed."""

    kind: str
    bounds: list[tuple[Text, Text]] = []
    center: list[Text] = []
    radius: Text = "1"
    dimension: int = 0


class Choice(Input):
    """Every kind keeps its own fields, so trying another kind or size loses nothing."""

    start: Data  # the player's domain in the draft
    typed: dict[str, str] = Field(default_factory=dict)  # the fields that have been changed since
    # The canvas: the outline and holes, and the corners of a ring that is still open.
    rings: list[Ring] = Field(default_factory=list)
    path: Ring = Field(default_factory=list)

    @cached_property
    def fields(self) -> dict[str, str]:
        return _USUAL | _fields_of(self.start) | self.typed

    @property
    def kind(self) -> str:
        return self.fields["kind"]

    @property
    def size(self) -> int:
        """The number of coordinates, for a kind that is given by numbers."""
        size = self.fields.get(f"{self.kind}.size")
        return int(size) if size and size in SIZES.get(self.kind, ()) else 1

    def written(self) -> Data:
        """Return the domain as a draft holds it, where `pi` stays `pi`."""
        fields, places = self.fields, range(self.size)
        match self.kind:
            case "interval" | "box":
                pairs = [[fields[f"bounds.{k}.{end}"] for end in (0, 1)] for k in places]
                return {"kind": "box", "bounds": [_checked(*each) for each in enumerate(pairs)]}
            case "ball":
                center = [fields[f"center.{k}"] for k in places]
                return {"kind": "ball", "center": center, "radius": fields["radius"]}
            case "simplex":
                return {"kind": "simplex", "dimension": self.size}
            case "points":
                return _read(read_points, fields["points"], "points")
            case "polygon" if "vertices" in fields:
                return _read(read_polygon, fields["vertices"], "vertices")
            case "polygon":
                return _read(_drawn, self.rings + [self.path] * (len(self.path) >= 3), "plan")
        return self.start

    def is_unfinished(self) -> bool:
        """Say if a drawing is sound so far. The edge that would close it now may cross anything."""
        if self.kind != "polygon" or "vertices" in self.fields:
            return False
        if len(self.path) < 3:
            return not self.rings
        import shapely

        try:
            check_vertex_count(sum(map(len, self.rings)) + len(self.path), MOST_VERTICES)
            floor = _drawn(self.rings) if self.rings else None
        except InputError as error:
            raise InputError(str(error), "plan") from None
        line = shapely.LineString(self.path)
        inside = floor is None or shapely.Polygon(floor.exterior, floor.holes).covers(line)
        return bool(line.is_simple and inside)

    def domain(self) -> Domain:
        return read_domain(self.written())


def _fields_of(start: Data) -> dict[str, str]:
    numbers: _Numbers = validated(_Numbers, start)
    kind = "interval" if (numbers.kind, len(numbers.bounds)) == ("box", 1) else numbers.kind
    size = len(numbers.bounds or numbers.center) or numbers.dimension
    fields = {"kind": kind, f"{kind}.size": str(size), "radius": numbers.radius}
    fields |= {f"center.{k}": text for k, text in enumerate(numbers.center)}
    for k, pair in enumerate(numbers.bounds):
        fields |= {f"bounds.{k}.{end}": text for end, text in enumerate(pair)}
    if kind == "points":
        fields["points"] = _listed(validated(Points, start))
    return fields


def _listed(domain: Points) -> str:
    """Write a finite domain so that it reads back exactly.

    >>> _listed(Points(points=[1, 2.5])), _listed(Points(points=[[0, 1]], labels=["Up"]))
    ('1, 2.5', 'Up: 0, 1')
    """
    points = [", ".join(map(_exact, point)) for point in domain.points]
    if domain.labels:
        return "\n".join(map("{}: {}".format, domain.labels, points))
    return ", ".join(points) if domain.coordinates == 1 else "\n".join(map("({})".format, points))


def _checked(place: int, pair: list[str]) -> list[str]:
    """A box names its bounds as a whole, though only one pair may be at fault."""
    _read(lambda bounds: validated(Box, {"bounds": bounds}), [pair], f"bounds.{place}")
    return pair


def _drawn(rings: list[Ring]) -> Polygon:
    if not rings:
        raise InputError("Draw an outline first, or start from a preset.")
    return validated(Polygon, {"exterior": rings[0], "holes": rings[1:]})


def _read(read: Any, typed: object, field: str) -> Data:
    try:
        return dict(read(typed).model_dump(mode="json"))
    except InputError as error:
        raise InputError(str(error), field) from None
