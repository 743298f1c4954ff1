"""Histograms, KDEs and fields on every kind of domain."""

from functools import cache

import numpy as np
import pytest
import shapely

from engine.domains.box import Box
from engine.domains.presets import PRESETS
from engine.pictures import Pictures
from engine.types import Mixture
from tests.support.shapes import DOMAINS, THIN_WALL, moved, random_polygon

FLAT = [name for name, domain in DOMAINS.items() if domain.freedom < 3]


@cache
def pictures_of(domain, size=None):
    mesh = domain.mesh(size)
    return Pictures(domain, mesh.points, mesh.weights)


def uniform(domain, size=None):
    return Mixture(domain.mesh(size).points, domain.mesh(size).weights)


def atom(*point):
    return Mixture(np.array([point], dtype=float), np.ones(1))


def centres(panel):
    return np.stack(np.meshgrid(*panel.centres), axis=-1)


@cache
def covered(panel):
    """Return the part of each cell that is inside the outline, without the panel's own areas."""
    if panel.kind == "line":
        return np.diff(panel.edges[0])
    xs, ys = np.meshgrid(*panel.edges)
    cells = shapely.box(xs[:-1, :-1], ys[:-1, :-1], xs[1:, 1:], ys[1:, 1:])
    return shapely.area(shapely.Polygon(panel.outline[0], panel.outline[1:]).intersection(cells))


@pytest.mark.parametrize(
    ("name", "kind", "axes"),
    [
        ("interval", "line", [(0,)]),
        ("two shares", "line", [(0,)]),
        ("disc", "map", [(0, 1)]),
        ("three shares", "ternary", [(0, 1, 2)]),
        ("cuboid", "map", [(0, 1), (0, 2), (1, 2)]),
        ("four shares", "map", [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]),
    ],
)
def test_panels(name, kind, axes):
    panels = pictures_of(DOMAINS[name]).panels
    assert [(panel.kind, panel.axes) for panel in panels] == [(kind, pair) for pair in axes]


def test_pure_shares_are_the_corners_of_the_ternary_outline():
    pictures = pictures_of(DOMAINS["three shares"])
    assert np.array_equal(pictures.place(np.eye(3))[0], pictures.panels[0].outline[0][:3])


@pytest.mark.parametrize("domain", [*DOMAINS.values(), random_polygon(1), random_polygon(2)])
def test_densities_have_mass_one_and_fill_the_outline_exactly(domain):
    pictures, rng = pictures_of(domain), np.random.default_rng(0)
    strays = Mixture(domain.sample(rng, 50), rng.dirichlet(np.ones(50)))
    for mixture in (atom(*domain.mesh().points[0]), strays, uniform(domain)):
        for drawn in (pictures.histogram(mixture), *(pictures.kde(mixture, t) for t in (1, 10**9))):
            for panel, density in zip(pictures.panels, drawn, strict=True):
                area = covered(panel)
                assert np.nansum(density * area) == pytest.approx(1)
                assert (density[area > 1e-9 * area.max()] >= 0).all()
                assert np.isnan(density[area == 0]).all()


@pytest.mark.parametrize("name", DOMAINS)
def test_an_atom_is_drawn_where_it_is(name):
    domain = DOMAINS[name]
    pictures = pictures_of(domain)
    for point in domain.mesh().points[[0, 333, -1]]:
        drawn = pictures.histogram(atom(*point)), pictures.place(point)
        for panel, density, place in zip(pictures.panels, *drawn, strict=True):
            mean = np.nansum(
                centres(panel) * (density * panel.areas)[..., None], (0, 1)[: len(place)]
            )
            sides = np.array([np.ptp(edges) for edges in panel.edges])
            assert (np.abs(mean - place) < [0.003, 0.02, 0.06][domain.freedom - 1] * sides).all()


@pytest.mark.parametrize("size", [None, 300, 8000])
@pytest.mark.parametrize("name", FLAT)
def test_uniform_play_is_flat_with_no_aliasing_and_no_dip(name, size):
    domain = DOMAINS[name]
    pictures, mixture = pictures_of(domain, size), uniform(domain, size)
    area = pictures.panels[0].areas
    for (density,) in (pictures.histogram(mixture), pictures.kde(mixture, 100)):
        np.testing.assert_allclose(density[area > 0] * area.sum(), 1, atol=0.05 if size else 0.03)


@pytest.mark.parametrize(
    ("name", "marginal"),
    [
        ("cuboid", lambda x, y: 0.5 + 0 * x),
        ("ball", lambda x, y: np.sqrt(np.maximum(9 - x**2 - (y - 1) ** 2, 0)) / (18 * np.pi)),
        ("four shares", lambda x, y: 6 * (1 - x - y)),
    ],
)
def test_marginals_of_uniform_play_match_closed_forms(name, marginal):
    pictures = pictures_of(DOMAINS[name])
    panel, density = pictures.panels[0], pictures.histogram(uniform(DOMAINS[name]))[0]
    expected = marginal(*np.meshgrid(*panel.centres))
    assert np.nansum(np.abs(density - expected) * panel.areas) < 0.03


def test_a_line_has_200_bins_that_follow_a_density():
    domain = Box(bounds=[[0, 1]])
    mesh, pictures = domain.mesh(1234), pictures_of(domain, 1234)
    (density,) = pictures.histogram(
        Mixture.of(mesh.points, mesh.weights * np.exp(mesh.points[:, 0]))
    )
    expected = np.exp((np.arange(200) + 0.5) / 200) / (np.e - 1)
    np.testing.assert_allclose(density, expected, rtol=1e-3)


def test_a_point_between_coarse_nodes_counts_in_its_own_bin():
    (density,) = pictures_of(Box(bounds=[[0, 1]]), 11).histogram(atom(0.8137))
    assert density[162] == pytest.approx(200)


@pytest.mark.parametrize("axes", [1, 2])
def test_the_kernel_is_a_gaussian_folded_at_the_edge_that_narrows_with_rounds(axes):
    pictures = pictures_of(Box(bounds=[[0, 1]] * axes))
    (middle,), (corner,) = (pictures.kde(atom(*[at] * axes), 1) for at in (0.5, 0))
    assert corner.argmax() == 0
    assert corner.max() == pytest.approx(2**axes * middle.max(), rel=0.03)
    squares = ((centres(pictures.panels[0]) - 0.5) ** 2).sum(axis=-1)
    variance = (squares * middle).mean() / axes
    gaussian = np.exp(-squares / (2 * variance)) / (2 * np.pi * variance) ** (axes / 2)
    np.testing.assert_allclose(middle, gaussian, atol=0.02 * gaussian.max())
    assert pictures.kde(atom(*[0.5] * axes), 10**6)[0].max() > 5 * middle.max()


@pytest.mark.parametrize("size", [None, 100])
def test_nothing_passes_a_wall_thinner_than_a_cell(size):
    pictures, points = pictures_of(THIN_WALL, size), THIN_WALL.mesh(size).points
    left = points[(points[:, 0] <= 0.507 + points[:, 1] / 45 + 1e-9) & (points[:, 1] < 0.3)]
    mixture = Mixture.of(np.vstack([left, [0.5114, 0.2]]), np.ones(len(left) + 1))
    x, y = np.meshgrid(*pictures.panels[0].centres)
    for (density,) in (pictures.histogram(mixture), pictures.kde(mixture, 1)):
        assert density[(np.abs(x - 0.49) < 0.01) & (y < 0.2)].min() > 1
        assert density[(x > 0.535) & (y < 0.8)].max() < 1e-9


@pytest.mark.parametrize("name", DOMAINS)
def test_a_field_reproduces_a_coordinate(name):
    domain = DOMAINS[name]
    pictures, panel = pictures_of(domain), pictures_of(domain).panels[0]
    for points in (domain.mesh().points, domain.mesh(5000).points):
        painted = pictures.field(points, panel.place(points)[:, 0])[0]
        assert np.array_equal(np.isfinite(painted), panel.areas > 0)
        errors = np.abs(painted - centres(panel)[..., 0]) / np.ptp(panel.edges[0])
        assert np.nanmax(errors) < [0.001, 0.03, 0.09][domain.freedom - 1]


def test_a_marginal_field_shows_the_greatest_value():
    domain = DOMAINS["cuboid"]
    points = domain.mesh().points
    np.testing.assert_allclose(pictures_of(domain).field(points, points[:, 2])[0], 4, atol=0.03)


def test_a_field_keeps_a_peak_narrower_than_a_bin():
    domain = Box(bounds=[[0, 1]])
    points = np.vstack([domain.mesh().points, [0.8137]])
    (curve,) = pictures_of(domain).field(points, np.append(np.zeros(len(points) - 1), 1))
    assert (curve.argmax(), curve.max()) == (162, 1)


@pytest.mark.parametrize(("offset", "scale"), [(1e6, 1), (0, 1e-6), (-5e9, 1e7)])
@pytest.mark.parametrize("name", ["maze", "ring"])
def test_offset_and_scale_change_nothing(name, offset, scale):
    point = np.array([0.5, 0.125])
    (plain,) = pictures_of(PRESETS[name]).kde(atom(*point), 10)
    (other,) = pictures_of(moved(PRESETS[name], offset, scale)).kde(
        atom(*offset + scale * point), 10
    )
    np.testing.assert_allclose(other * scale**2, plain, atol=0.02 * np.nanmax(plain))
