"""What every kind of domain promises."""

import json
import pickle

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

from engine.domains.points import Points
from engine.domains.registry import KINDS, AnyDomain, read_domain
from engine.inputs import Input
from tests.support.shapes import DOMAINS


class Holder(Input):
    domain: AnyDomain


@pytest.fixture(params=DOMAINS)
def domain(request):
    return DOMAINS[request.param]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def in_extent(domain, points):
    return (points - domain.extent[0]) / np.ptp(domain.extent, axis=0)


def test_every_kind_is_tested():
    # A finite set has no cells or boundary to promise anything about: see tests/matrices.
    assert {type(domain) for domain in DOMAINS.values()} == set(KINDS.values()) - {Points}


def test_a_domain_in_use_still_equals_its_copies(domain):
    domain.contains(domain.mesh().points)
    written = Holder(domain=domain).model_dump_json()
    assert json.loads(written)["domain"].keys() == type(domain).model_fields.keys()
    for copy in (Holder.model_validate_json(written).domain, pickle.loads(pickle.dumps(domain))):
        assert copy.diameter == domain.diameter
        assert copy == domain
        assert hash(copy) == hash(domain)
    assert sum(other == domain for other in DOMAINS.values()) == 1


@pytest.mark.parametrize("size", [1, 50, None, 10_000])
def test_a_mesh_is_a_connected_quadrature_inside_the_domain(domain, size):
    mesh = domain.mesh(size)
    asked = size or (1000 if domain.freedom == 1 else 2000)
    assert len(mesh) >= asked
    assert asked < 1000 or len(mesh) <= 1.25 * asked
    assert len(np.unique(mesh.points, axis=0)) == len(mesh)
    assert domain.contains(mesh.points).all()
    assert mesh.weights.min() > 1e-3 / len(mesh)
    assert mesh.weights.sum() == pytest.approx(1, abs=1e-12)
    rows = np.repeat(np.arange(len(mesh)), mesh.neighbours.shape[1])
    graph = csr_array((np.ones(len(rows)), (rows, mesh.neighbours.ravel()))) > 0
    assert (graph != graph.T).sum() == 0
    assert csgraph.connected_components(graph)[0] == 1


def test_a_mesh_is_shared_and_reaches_the_extent(domain):
    mesh = domain.mesh()
    assert read_domain(domain.model_dump()).mesh() is mesh
    assert not any(array.flags.writeable for array in (mesh.points, mesh.weights, mesh.neighbours))
    reached = in_extent(domain, mesh.points)
    np.testing.assert_allclose(reached.min(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(reached.max(axis=0), 1)


def test_weights_and_samples_agree_on_integrals(domain, rng):
    def wave(points):
        return np.cos(in_extent(domain, points) @ [3, -2, 1, 2][: domain.coordinates])

    samples, mesh = domain.sample(rng, 100_000), domain.mesh()
    assert domain.contains(samples).all()
    assert mesh.weights @ wave(mesh.points) == pytest.approx(wave(samples).mean(), abs=0.01)


def test_projection_finds_the_nearest_point(domain, rng):
    low, high = domain.extent
    points = low + (high - low) * rng.uniform(-0.5, 1.5, (200, domain.coordinates))
    nearest = domain.project(points)
    assert domain.contains(nearest).all()
    moves = np.linalg.norm(points - nearest, axis=1)
    to_nodes = np.linalg.norm(points[:, None] - domain.mesh().points, axis=2).min(axis=1)
    assert (moves <= to_nodes * (1 + 1e-12)).all()
    assert np.array_equal(domain.contains(points), moves == 0)
    inside = domain.sample(rng, 200)
    assert np.array_equal(domain.project(inside), inside)


def test_constraints_describe_the_same_set(domain, rng):
    limits = domain.constraints
    if limits is None:
        ends = domain.sample(rng, 1000).reshape(2, -1, 2)
        assert not domain.contains(ends.mean(axis=0)).all()
        return
    np.testing.assert_allclose(domain.basis @ domain.basis.T, np.eye(domain.freedom), atol=1e-15)
    np.testing.assert_allclose(np.linalg.norm(limits.normals @ domain.basis.T, axis=1), 1)
    points = limits.center + 1.5 * (domain.sample(rng, 500) - limits.center)
    allowed = (points @ limits.normals.T <= limits.offsets).all(axis=1)
    allowed &= np.linalg.norm(points - limits.center, axis=1) <= limits.radius
    assert np.array_equal(allowed, domain.contains(points))


def test_the_diameter_is_that_of_the_mesh(domain):
    points = domain.mesh(200).points
    assert np.linalg.norm(points[:, None] - points, axis=2).max() == pytest.approx(domain.diameter)


def test_ball_mass_is_a_lower_bound(domain, rng):
    radii = domain.diameter * np.array([0.1, 0.3, 0.6, 1.1])
    bounds = domain.ball_mass(radii)
    assert (bounds > 0).all()
    samples = domain.sample(rng, 20_000)
    for centre in domain.mesh(30).points:
        masses = (np.linalg.norm(samples - centre, axis=1)[:, None] <= radii).mean(axis=0)
        assert (masses + 4 * np.sqrt(bounds / len(samples)) >= bounds).all()
