"""Domains as people write them."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.domains.point_lists import read_points
from engine.domains.polygon import Polygon
from engine.domains.registry import read_domain
from engine.domains.vertices import read_polygon
from engine.inputs import InputError
from tests.support.reference_games import polygon

SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
HOLE = [[1, 1], [2.5, 1], [1, 2]]
WITH_HOLE = Polygon(exterior=SQUARE, holes=[HOLE])
GEOMETRY = {
    "type": "Polygon",
    "coordinates": [[[*vertex, 9] for vertex in [*ring, ring[0]]] for ring in (SQUARE, HOLE)],
}
FEATURE = {
    "type": "Feature",
    "id": 7,
    "bbox": [0, 0, 4, 4],
    "properties": {"name": "Room (2, 3)", "centre": [2, 2], "was": "CurvePolygon"},
    "geometry": GEOMETRY,
}


def circle(count):
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)]).tolist()


@pytest.mark.parametrize(
    "exterior",
    [
        SQUARE[::-1],
        [*SQUARE, SQUARE[0]],
        SQUARE[2:] + SQUARE[:2],
        [[2, 0], [3, 0], [4, 0], [4, 0], [4, 0.1 + 0.2], [4, 4], [0, 4], [-0.0, 0], [1, 0]],
        [["0", " 0"], ["4.0", "0"], ["4e0", "+4"], ["0", "4"]],
        np.array(SQUARE),
        [[x / 100, 0] for x in range(400)] + SQUARE[1:],
    ],
)
def test_every_listing_gives_the_same_polygon(exterior):
    listed = read_domain(polygon(exterior, HOLE[::-1]))
    assert listed == WITH_HOLE
    assert listed.model_dump_json() == WITH_HOLE.model_dump_json()


def test_the_order_of_holes_and_rounded_midpoints_change_nothing():
    other = [[3, 3], [3.5, 3], [3, 3.5]]
    assert read_domain(polygon(SQUARE, HOLE, other)) == read_domain(polygon(SQUARE, other, HOLE))
    assert len(Polygon(exterior=[[0, 0], [0.1, 0.3], [0.3, 0.9], [0, 1]]).exterior) == 3
    assert len(Polygon(exterior=circle(200)).exterior) == 200


def test_an_interval_needs_no_outer_brackets():
    assert read_domain({"kind": "Box", "bounds": ["−1", "1e-3"]}).bounds == ((-1, 0.001),)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"kind": "box", "bounds": [[1, 0]]}, "1 and 0 are reversed"),
        ({"kind": "box", "bounds": [[1, 1]]}, "zero width"),
        ({"kind": "box", "bounds": [[0, 1]] * 4}, "one to three dimensions"),
        ({"kind": "box", "bounds": [[0, 1], [0]]}, r"\[low, high\]"),
        ({"kind": "box", "bounds": []}, r"\[low, high\]"),
        ({"kind": "box", "bounds": [["0,5", 1]]}, "decimal point"),
        ({"kind": "box", "bounds": [[0, float("inf")]]}, "not a number"),
        ({"kind": "box", "bounds": [[-1e308, 1e308]]}, "too large"),
        ({"kind": "box", "bounds": [[0, 1e-200]]}, "too small"),
        ({"kind": "box", "bounds": [[1e15, 1e15 + 1]]}, "nearer to 0"),
        ({"kind": "box", "bonds": [[0, 1]]}, "'bonds'. Did you mean 'bounds'"),
        ({"kind": "box"}, "'bounds' is missing"),
        ({"knid": "box", "bounds": [[0, 1]]}, "'knid'. Did you mean 'kind'"),
        ({"bounds": [[0, 1]]}, "needs a 'kind'"),
        ({"kind": "poligon"}, "Did you mean 'polygon'"),
        ([0, 1], "is written like"),
        ({"kind": "ball", "centre": [0], "radius": 1}, "Did you mean 'center'"),
        ({"kind": "ball", "center": [0], "radius": 0}, "must be positive"),
        ({"kind": "ball", "center": 0, "radius": 1}, "list of coordinates"),
        ({"kind": "ball", "center": [0] * 4, "radius": 1}, "one to three"),
        ({"kind": "simplex", "dimension": 5}, "between 2 and 4"),
        ({"kind": "simplex", "dimension": 2.5}, "not a whole number"),
        (polygon([[0, 0], [1, 1], [1, 0], [0, 1]]), r"crosses itself near \(0.5, 0.5\)"),
        (polygon([[0, 0], [2, 0], [1, 0], [1, 1]]), "crosses itself"),
        (polygon([[0, 0], [0.1, 0.3], [0.3, 0.9]]), "zero area"),
        (polygon([[0, 0], [1, 0], [0.5, 1e-9]]), "almost zero area"),
        (polygon([[0, 0], [1, 0], [0, 0]]), "at least 3"),
        (polygon([[0, 0], [1e200, 0], [0, 1e200]]), "too large"),
        (polygon([[0, 0, 0], [1, 0, 0], [0, 1, 0]]), "not a vertex"),
        (polygon("0 0 1 0 0 1"), "list of vertices"),
        (polygon(SQUARE, *HOLE), "'holes' is a list of such lists"),
        (polygon(SQUARE, [[5, 5], [6, 5], [5, 6]]), "Hole 1 lies outside"),
        (polygon(SQUARE, HOLE, [[3, 3], [6, 3], [3, 6]]), "Hole 2 lies partly outside"),
        (polygon(SQUARE, [[1, 0], [2, 0], [1, 1]]), "runs along the outline"),
        (polygon(SQUARE, HOLE, HOLE), "Holes 1 and 2 overlap"),
        (polygon(SQUARE, [[2, 0], [3, 2], [2, 4]]), "separate pieces"),
        (polygon(circle(201)), "at most 200 vertices"),
        (polygon(circle(198), [[0, 0], [0.1, 0], [0, 0.1]]), "at most 200 vertices"),
        (polygon([[0, 0]] * 100_000), "at most 200 vertices"),
    ],
)
def test_a_bad_domain_gets_a_message(data, cause):
    with pytest.raises(InputError, match=cause):
        read_domain(data)


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n4,0\n4,4\n0,4\n\n1,1\n2.5,1\n1,2",
        "\ufeffx;y\r\n0;0\r\n4;0\r\n4;4\r\n0;4\r\n;\r\n1;1\r\n2.5;1\r\n1;2\r\n",
        "x (m)\ty (m)\n0\t0\n4\t0\n4\t4\n0\t4\n\n\n1\t1\n2.5\t1\n1\t2",
        "# plan 3\nx1 x2\n 0  0\n4\u00a00\n4 , 4\n0, 4,\nHole 1:\n1 1\n2.5 1\n1 2",
        '"id","y","x"\n1,0,0\n2,0,4\n3,4,4\n4,4,0\n\n5,1,1\n6,1,2.5\n7,2,1',
        "(0,0), (4,0), (4,4), (0,4)\n\n(1,1), (2.5,1), (1,2)",
        "A(0; 0) B(4; 0) C(4; 4) D(0; 4)\nhole: P1 = (1; 1) P2 = (2.5; 1) P3 = (1; 2)",
        "[[[0,0],[4,0],[4,4],[0,4]], [[1,1],[2.5,1],[1,2]]]",
        "[0 0; 4 0; 4 4; 0 4]\n[1 1\n2.5 1\n1 2]",
        "0,0 4,0 4,4 0,4\n\n1,1; 2.5,1; 1,2",
        "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 2.5 1, 1 2, 1 1))",
        "SRID=4326;multipolygon(((0 0,4 0,\n4 4,0 4),\n(1 1,2.5 1,1 2)))",
        WITH_HOLE.model_dump_json(indent=2),
        "POLYGON Z ((0 0 7, 4 0 7, 4 4 8, 0 4 7, 0 0 7), (1 1 0, 2.5 1 0, 1 2 0, 1 1 0))",
        "PolygonZM((0 0 7 1, 4 0 7 1, 4 4 8 1, 0 4 7 1), (1 1 0 1, 2.5 1 0 1, 1 2 0 1))",
        'WKT,id\n"POLYGON ((0 0,4 0,4 4,0 4,0 0),(1 1,2.5 1,1 2,1 1))",17',
        "GEOMETRYCOLLECTION (POLYGON ((0 0,4 0,4 4,0 4,0 0),(1 1,2.5 1,1 2,1 1)))",
        "Polygon([(0, 0), (4, 0), (4, 4), (0, 4)], [[(1, 1), (2.5, 1), (1, 2)]])",
        json.dumps(GEOMETRY),
        json.dumps(FEATURE, indent=1),
        json.dumps({"type": "FeatureCollection", "name": "plan 2", "features": [FEATURE]}),
        "(0, 0), (2^2, 0), (sqrt(16), 8 / 2), (0, 2²)\n\n(1, 1), ((1 + 4)/2, 1), (1, \\frac{4}{2})",
        "0 0\n√16 0\nsqrt(16) 4\n0 4\n\n1 pi/π\n5/2 1\n1 2",
    ],
)
def test_pasted_vertices_give_the_same_polygon(text):
    assert read_polygon(text) == WITH_HOLE


@pytest.mark.parametrize(
    "text", ["0,0,4,0,4,4,0,4", "0 0\n\n4 0\n\n4 4\n\n0 4", "```\n0 0\n4 0\n \n4 4\n0 4\n```"]
)
def test_a_flat_list_or_one_with_stray_lines_is_one_ring(text):
    assert read_polygon(text) == Polygon(exterior=SQUARE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Enter the vertices"),
        ("#REF!,0\n4,0\n4,4\n0,4", "'#REF!' is not a number"),
        ("0,0\n4,0\n4,4\n\n0,4", "A blank line starts a hole"),
        ("0;0\n1,5;0\n0;1", "Line 2: Use a decimal point"),
        ("0,0 0,0\n1,5 0,0\n0,0 1,5", "decimal point"),
        ("0,0\n1,5,0\n0,1", "Line 2: .* decimal points"),
        ("(0; 0) (1,5; 0) (0; 1)", "decimal point"),
        ("0 0\n1\n0 1", "Line 2: '1' is not a vertex"),
        ("0 0\n1 O\n0 1", "Line 2: 'O' is not a number"),
        ("0 0\n1 0\nten ten\n0 1", "Line 3"),
        ("(0,0) (1,0) 1,1 (0,1)", "'1,1' is outside the brackets"),
        ("[[0,0], [1,0], [1,1]", "brackets do not match"),
        ("0 0 1\n1 0 1\n0 1 1", "two numbers"),
        ("CURVEPOLYGON(CIRCULARSTRING(0 0, 2 2, 4 0, 2 -2, 0 0))", "curved edges"),
        ("COMPOUNDCURVE((0 0, 4 0), CIRCULARSTRING(4 0, 2 2, 0 0))", "curved edges"),
        ("POLYGON ((0 0, 1 0, 0 1))\nPOLYGON ((5 5, 6 5, 5 6))", "several shapes"),
        ("POLYGON ((0 0, 1 0, 0 1)", "brackets do not match"),
        ("POLYGON ((0 0, 1 O, 0 1, 0 0))", "WKT cannot be read"),
        ("POLYGON ((0 0, 1 nan, 0 1, 0 0))", "not a number"),
        (json.dumps(GEOMETRY | {"coordinates": [SQUARE]}), "GeoJSON cannot be read.*closed"),
        ("POLYGON EMPTY", "no area"),
        ('{"type": "Point", "coordinates": [0, 0]}', "no area"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1, 0]', "GeoJSON cannot be read"),
        pytest.param("GEOMETRYCOLLECTION(" * 4000, "nested", id="deep"),
        ("MULTIPOLYGON (((0 0, 1 0, 0 1)), ((5 5, 6 5, 5 6)))", "several parts"),
        ("0 0\n1 1\n1 0\n0 1", "crosses itself"),
        pytest.param("1 2\n" * 5000, "at most 200 vertices", id="many lines"),
        pytest.param(" " * 200_000, "at most 100,000 characters", id="long"),
    ],
)
def test_bad_vertices_get_a_message(text, cause):
    with pytest.raises(InputError, match=cause):
        read_polygon(text)


VERTEX = st.builds("{} {}\n".format, st.integers(0, 4), st.integers(0, 4))
SCRAPS = st.sampled_from([*"()[],; \t\n.-x", "1e400", "0.5", "POLYGON", "hole"])


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(VERTEX | SCRAPS, max_size=12) | st.lists(VERTEX, min_size=3, max_size=7))
def test_any_text_gives_a_usable_polygon_or_a_message(parts):
    try:
        read = read_polygon("".join(parts))
    except InputError:
        return
    assert read.contains(read.mesh(20).points).all()
    assert read_domain(read.model_dump()) == read


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1, 2, 5", [[1], [2], [5]]),
        ("{1; 2; 5}", [[1], [2], [5]]),
        ("[1 2 5]", [[1], [2], [5]]),
        ("[[1], [2], [5]]", [[1], [2], [5]]),
        ("1\r\n2\r\n\r\n5", [[1], [2], [5]]),
        ("1..2, sqrt(25)", [[1], [2], [5]]),
        ("-1 to 1", [[-1], [0], [1]]),
        ("(0, 1), (1/2, 3)", [[0, 1], [0.5, 3]]),
        ("[[0, 1], [0.5, 3]]", [[0, 1], [0.5, 3]]),
        ("0 1\n1/2\t3", [[0, 1], [0.5, 3]]),
        ("(0, 1)", [[0, 1]]),
        ("(1 + 2)/4, 1", [[0.75], [1]]),
    ],
)
def test_typed_points(text, points):
    assert read_points(text).actions.tolist() == points


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Enter the points"),
        ("1\nten", "Line 2: 'ten' is not a number"),
        ("a: 1\n2", "1 labels for 2 points"),
        ("0..99999999", "at most 2,000"),
        ("0..1999\n" * 9000, "at most 2,000"),
        ("0..1999," * 9000, "at most 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_points_get_a_message(text, cause):
    with pytest.raises(InputError, match=cause):
        read_points(text)
