"""Shortest paths against closed forms and an independent visibility graph."""

from math import sqrt

import numpy as np
import pytest
import shapely
from scipy.sparse import csgraph

from engine.domains.ball import Ball
from engine.domains.box import Box
from engine.domains.geodesic import geodesic_metric
from engine.domains.polygon import Polygon
from engine.domains.presets import PRESETS
from engine.domains.simplex import Simplex
from engine.inputs import InputError
from tests.support.shapes import DOMAINS, THIN_WALL, moved, random_polygon, shape_of

L = PRESETS["L"]
LONG = Polygon(exterior=[[0, 0], [2, 0], [2, 0.4], [0.4, 0.4], [0.4, 2], [0, 2]])
HOLED = Polygon(
    exterior=[[0, 0], [2, 0], [2, 2], [0, 2]], holes=[[[0.4, 0.4], [0.4, 1], [1, 1], [1, 0.4]]]
)


def box(*bounds):
    return Box(bounds=bounds)


def table(metric, points):
    return metric(points[:, None], points[None])


def by_visibility_graph(shape, points):
    nodes = np.vstack([points, np.unique(shapely.get_coordinates(shape), axis=0)])
    segments = np.stack(np.broadcast_arrays(nodes[:, None], nodes[None]), axis=2)
    padded = shape.buffer(1e-11)
    shapely.prepare(padded)
    clear = shapely.covers(padded, shapely.linestrings(segments))
    lengths = np.where(clear, np.linalg.norm(nodes[:, None] - nodes, axis=2), np.inf)
    graph = csgraph.csgraph_from_dense(lengths, null_value=np.inf)
    return csgraph.shortest_path(graph, directed=False)[: len(points), : len(points)]


def awkward_points(polygon):
    """Return corners, points on edges, nodes in line with them, and points in general position."""
    rng = np.random.default_rng(0)
    middles = [(2 * ring + np.roll(ring, 1, axis=0)) / 3 for ring in polygon.rings]
    nodes = rng.permutation(polygon.mesh(100).points)[:20]
    return np.vstack([*polygon.rings, *middles, nodes, polygon.sample(rng, 15)])


@pytest.mark.parametrize(
    ("polygon", "a", "b", "distance"),
    [
        (L, (1, 0), (0, 1), 2 * sqrt(0.52)),
        (L, (1, 0.4), (0.4, 1), 1.2),
        (L, (0, 0), (1, 0.4), sqrt(1.16)),
        (L, (0.8, 0), (0, 0.8), 0.8 * sqrt(2)),
        (L, (0.9, 0.2), (0.1, 0.7), sqrt(0.29) + sqrt(0.18)),
        (L, (0.5, 0.1), (0.1, 0.5), 0.4 * sqrt(2)),
        (L, (1 + 1e-15, 0.4 + 1e-15), (0.4 + 1e-15, 1), 1.2),
        (LONG, (2, 0), (0, 2), 2 * sqrt(2.72)),
        (LONG, (2, 0.4), (0.4, 2), 3.2),
        (LONG, (0, 0), (2, 0.4), sqrt(4.16)),
        (LONG, (0.8, 0), (0, 0.8), 0.8 * sqrt(2)),
        (LONG, (1.5, 0.2), (0.1, 1.2), sqrt(1.25) + sqrt(0.73)),
        (LONG, (1.9, 0.3), (0.2, 0.1), sqrt(2.93)),
        (HOLED, (0, 0), (2, 2), sqrt(1.16) + sqrt(3.56)),
        (HOLED, (2, 0), (0, 2), 2 * sqrt(2)),
        (HOLED, (0.4, 0.4), (1, 1), 1.2),
        (HOLED, (0.7, 0.4), (0.7, 1), 1.2),
        (HOLED, (0.2, 0.6), (1.5, 0.6), sqrt(0.08) + 0.6 + sqrt(0.29)),
        (HOLED, (1.2, 0.1), (1.9, 1.7), sqrt(3.05)),
        (DOMAINS["pinched"], (1.5, 0.1), (2.5, 0.1), 2 * sqrt(0.26)),
    ],
)
def test_closed_forms(polygon, a, b, distance):
    metric = geodesic_metric(polygon, polygon)
    assert metric(np.array(a), np.array(b)) == pytest.approx(distance, abs=1e-12)


@pytest.mark.parametrize(
    "polygon", [THIN_WALL, DOMAINS["corridor"], *PRESETS.values(), *map(random_polygon, range(16))]
)
def test_agrees_with_a_visibility_graph(polygon):
    points = awkward_points(polygon)
    expected = by_visibility_graph(shape_of(polygon), points)
    np.testing.assert_allclose(
        table(geodesic_metric(polygon, polygon), points), expected, atol=1e-9
    )


@pytest.mark.parametrize("polygon", [*PRESETS.values(), *map(random_polygon, range(8))])
def test_a_wide_table_which_skips_hidden_walls_equals_single_pairs(polygon):
    metric, a, b = geodesic_metric(polygon, polygon), awkward_points(polygon), polygon.mesh().points
    picked = np.arange(0, len(b), 20)
    pairs = metric(*np.broadcast_arrays(a[:, None], b[picked]))
    assert np.array_equal(metric(a[:, None], b[None])[:, picked], pairs)


@pytest.mark.parametrize(("offset", "scale"), [(1e6, 1), (0, 1e-6), (-1e12, 1e9), (1, 1e-6)])
@pytest.mark.parametrize("polygon", [PRESETS["maze"], PRESETS["ring"], random_polygon(2)])
def test_offset_and_scale_change_nothing(polygon, offset, scale):
    points, other = awkward_points(polygon), moved(polygon, offset, scale)
    found = table(geodesic_metric(other, other), offset + scale * points) / scale
    np.testing.assert_allclose(found, table(geodesic_metric(polygon, polygon), points), atol=1e-8)


@pytest.mark.parametrize("domain", [PRESETS["maze"], DOMAINS["disc"]])
def test_every_broadcast_gives_the_same_bits(domain):
    metric, rng = geodesic_metric(domain, domain), np.random.default_rng(1)
    a, b = domain.sample(rng, 12), domain.sample(rng, 30)
    expected = np.array([[metric(one, other) for other in b] for one in a])
    assert np.array_equal(metric(a[:, None], b[None]), expected)
    assert np.array_equal(metric(b[None], a[:, None]), expected)
    assert np.array_equal(metric(a[None], b[:, None]), expected.T)
    assert np.array_equal(metric(a[:, None], b[0]), expected[:, :1])
    assert np.array_equal(metric(a, b[:12]), expected.diagonal())
    assert np.array_equal(metric(*np.broadcast_arrays(a[:, None], b)), expected)
    woven = metric(a.reshape(3, 1, 4, 2), b[:, None])
    assert np.array_equal(woven, expected.reshape(3, 4, 30).transpose(0, 2, 1))
    assert metric(a[:0, None], b[None]).shape == (0, 30)


@pytest.mark.parametrize("domain", [L, PRESETS["maze"], random_polygon(4), DOMAINS["ball"]])
def test_the_gradient_matches_differences(domain):
    metric, rng = geodesic_metric(domain, domain), np.random.default_rng(2)
    a, b = domain.sample(rng, 20)[:, None], domain.sample(rng, 30)[None]
    steps = 1e-6 * np.eye(domain.coordinates)
    slopes = np.stack([(metric(a + step, b) - metric(a - step, b)) / 2e-6 for step in steps], -1)
    np.testing.assert_allclose(metric.gradient(a, b), slopes, atol=1e-5)
    assert not metric.gradient(a, a).any()


def test_the_gradient_at_a_corner_follows_the_path():
    metric = geodesic_metric(HOLED, HOLED)
    np.testing.assert_allclose(metric.gradient(np.array([1, 0.4]), np.array([0.9, 1])), [0, -1])


def test_a_point_outside_has_no_distance_unless_it_is_all_but_inside():
    metric = geodesic_metric(L, L)
    points = np.array([[0.4 + 1e-13, 1], [0.4 + 1e-7, 1], [0.7, 0.7], [np.nan, 0], [np.inf, 0]])
    assert metric.contains(points).tolist() == [True, False, False, False, False]
    expected = [1.2, 1.2, np.nan, np.nan, np.nan]
    np.testing.assert_allclose(metric(points, np.array([1, 0.4])), expected)
    np.testing.assert_allclose(metric(points[:, None], np.full((9, 2), [1, 0.4]))[:, 0], expected)


@pytest.mark.parametrize(
    ("one", "other", "a", "b", "distance"),
    [
        (box([0, 1], [0, 0.4]), box([0, 0.4], [0, 1]), (1, 0), (0, 1), 2 * sqrt(0.52)),
        (box([0, 1], [0, 1]), box([1, 2], [1, 2]), (1, 0), (2, 1), 2),
        (box([0, 0.3], [0, 1]), box([0.1 + 0.2, 1], [0.5, 2]), (0.3, 0), (1, 0.5), 1.2),
        (L, box([0.4, 1], [0.4, 1]), (1, 0), (0, 1), sqrt(2)),
        (L, box([0, 1], [0, 1]), (1, 0.4), (0.4, 1), 0.6 * sqrt(2)),
        (L, Ball(center=[0.2, 0.8], radius=0.2), (1, 0.4), (0.4, 0.8), 1),
        (L, Ball(center=[0, 0], radius=2), (1, 0), (0, 1), sqrt(2)),
        (box([0, 1]), box([1, 3]), (0,), (3,), 3),
        (box([0, 2]), Ball(center=[3], radius=2), (0,), (5,), 5),
        (Ball(center=[0, 0], radius=2), Ball(center=[1, 0], radius=1), (-2, 0), (2, 0), 4),
        (box(*[[-1, 1]] * 3), Ball(center=[0, 0, 0], radius=1), (1, 1, 1), (0, 0, 1), sqrt(2)),
        (box(*[[0, 1]] * 3), box([1, 3], [0, 1], [0, 1]), (0, 0, 0), (2, 1, 1), sqrt(6)),
        (Simplex(dimension=3), Simplex(dimension=3), (1, 0, 0), (0, 1, 0), sqrt(2)),
        (Simplex(dimension=3), box(*[[0, 1]] * 3), (1, 0, 0), (1, 1, 1), sqrt(2)),
    ],
)
def test_paths_cross_the_union_of_two_domains(one, other, a, b, distance):
    for metric in (geodesic_metric(one, other), geodesic_metric(other, one)):
        assert metric.contains(np.array([a, b], dtype=float)).all()
        assert metric(np.array(a), np.array(b)) == pytest.approx(distance, abs=1e-12)


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_a_union_of_polygons_agrees_with_a_visibility_graph(seed):
    one, other = random_polygon(seed), moved(random_polygon(seed + 1), 4, 1)
    points = np.vstack([awkward_points(one)[::3], awkward_points(other)[::3]])
    expected = by_visibility_graph(shape_of(one).union(shape_of(other)), points)
    np.testing.assert_allclose(table(geodesic_metric(one, other), points), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        (box([0, 1]), L, "same dimension"),
        (box([0, 1]), box([2, 3]), "not connected"),
        (L, box([0.5, 1], [0.5, 1]), "not connected"),
        (L, Ball(center=[0.8, 0.8], radius=0.1), "not connected"),
        (L, Ball(center=[0.3, 0.8], radius=0.2), "exact only if"),
        (Ball(center=[0, 0], radius=1), Ball(center=[1, 0], radius=1), "exact only if"),
        (box(*[[0, 2]] * 3), box(*[[1, 3]] * 3), "exact only if"),
    ],
)
def test_a_union_with_no_exact_metric_gets_a_message(one, other, cause):
    for pair in ((one, other), (other, one)):
        with pytest.raises(InputError, match=cause):
            geodesic_metric(*pair)
