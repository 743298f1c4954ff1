"""Meshes against closed forms and against shapely."""

import numpy as np
import pytest
import shapely

from engine.domains.ball import Ball
from engine.domains.box import Box
from engine.domains.polygon import Polygon
from engine.domains.presets import PRESETS
from engine.domains.simplex import Simplex
from tests.support.shapes import DOMAINS, THIN_WALL, moved, random_polygon, shape_of


@pytest.mark.parametrize(
    ("domain", "second_moment"),
    [
        (Box(bounds=[[0, 1]] * 3), 1 / 3),
        *[(Ball(center=[0] * d, radius=1), 1 / (d + 2)) for d in (1, 2, 3)],
        *[(Simplex(dimension=d), 2 / (d * (d + 1))) for d in (2, 3, 4)],
    ],
)
def test_quadrature_converges_to_the_closed_form(domain, second_moment):
    coarse, fine = (
        np.abs(mesh.weights @ mesh.points**2 - second_moment).max()
        for mesh in (domain.mesh(2000), domain.mesh(30_000))
    )
    assert coarse < 0.02 * second_moment
    assert fine < coarse / 4


@pytest.mark.parametrize(
    "name", ["interval", "rectangle", "cuboid", "disc", "ball", "three shares"]
)
def test_the_centre_is_a_node(name):
    domain = DOMAINS[name]
    assert np.abs(domain.mesh().points - domain.constraints.center).max(axis=1).min() < 1e-15


def test_the_bounds_of_a_box_are_nodes_digit_for_digit():
    points = Box(bounds=[[0.1, 0.3], [-0.7, 0.1]]).mesh().points.tolist()
    assert all([x, y] in points for x in (0.1, 0.3) for y in (-0.7, 0.1))


@pytest.mark.parametrize("polygon", [THIN_WALL, *PRESETS.values(), *map(random_polygon, range(12))])
def test_a_polygon_mesh_follows_the_boundary(polygon):
    mesh, shape = polygon.mesh(), shape_of(polygon)
    step = np.sqrt(shape.area / len(mesh))
    nodes = set(map(tuple, mesh.points.tolist()))
    assert all(corner in nodes for ring in (polygon.exterior, *polygon.holes) for corner in ring)
    centroid = shape.centroid.coords[0]
    np.testing.assert_allclose(mesh.weights @ mesh.points, centroid, atol=0.02 * step)

    points = shapely.points(mesh.points)
    on_boundary = shapely.multipoints(points[shapely.dwithin(shape.boundary, points, 1e-9)])
    probes = shapely.points(shapely.get_coordinates(shape.boundary.segmentize(step / 3)))
    assert shapely.distance(on_boundary, probes).max() < 1.2 * step

    links = np.stack(np.broadcast_arrays(mesh.points[:, None], mesh.points[mesh.neighbours]), 2)
    links = links[mesh.neighbours > np.arange(len(mesh))[:, None]]
    padded = shape.buffer(1e-7 * polygon.diameter)
    shapely.prepare(padded)
    assert shapely.covers(padded, shapely.linestrings(links)).all()


@pytest.mark.parametrize(("offset", "scale"), [(1e6, 1), (0, 1e-6), (-3e7, 1e5), (1, 1e-6)])
@pytest.mark.parametrize("polygon", [*PRESETS.values(), random_polygon(2), random_polygon(3)])
def test_offset_and_scale_leave_a_polygon_mesh_alone(polygon, offset, scale):
    mesh, other = polygon.mesh(), moved(polygon, offset, scale).mesh()
    assert len(other) == len(mesh)
    gaps = np.abs((other.points[:, None] - offset) / scale - mesh.points).sum(axis=2)
    assert gaps.min(axis=1).max() < 1e-6


def test_ball_mass_on_the_l_is_a_quarter_disc():
    radii = np.array([0.001, 0.05, 0.2])
    np.testing.assert_allclose(PRESETS["L"].ball_mass(radii), np.pi * radii**2 / (4 * 0.64))


def test_both_walls_of_a_passage_narrower_than_a_step_have_nodes():
    points = Polygon(exterior=[[0, 0], [1e4, 0], [1e4, 1], [1, 1], [1, 3], [0, 3]]).mesh().points
    assert min((points[:, 1] == wall).sum() for wall in (0, 1)) > 900


def test_a_door_narrower_than_a_step_joins_the_mesh_on_both_sides():
    spike = Polygon(exterior=[[0, 0], [1, 0], [1, 0.503], [9, 0.504], [1, 0.505], [1, 1], [0, 1]])
    mesh = spike.mesh()
    jamb = mesh.points.tolist().index([1, 0.503])
    across = mesh.points[mesh.neighbours[jamb], 0]
    assert across.min() < 1 < across.max()
