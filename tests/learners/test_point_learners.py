"""GP, OGD, FTAL, ONS and EWOO against their definitions, solved by SciPy instead."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from engine.domains.registry import read_domain
from engine.learners.base import Setting, compiled
from engine.learners.ewoo import EWOO
from engine.learners.gradient import GP, OGD
from engine.learners.newton import FTAL, ONS
from engine.learners.outline import outline
from engine.learners.projection import maximisers

ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
DOMAINS = {
    "interval": {"kind": "box", "bounds": [[-1, 2]]},
    "rectangle": {"kind": "box", "bounds": [[0, 1], [-3, -1]]},
    "brick": {"kind": "box", "bounds": [[0, 1], [0, 2], [1, 1.5]]},
    "segment": {"kind": "ball", "center": [1], "radius": 2},
    "disc": {"kind": "ball", "center": [1, -1], "radius": 0.5},
    "ball": {"kind": "ball", "center": [0, 1, 2], "radius": 1},
    "two shares": {"kind": "simplex", "dimension": 2},
    "three shares": {"kind": "simplex", "dimension": 3},
    "four shares": {"kind": "simplex", "dimension": 4},
    "sliver": {"kind": "polygon", "exterior": [[0, 0], [1, 0], [2, 0], [0, 0.1]]},
    "200 sides": {
        "kind": "polygon",
        "exterior": np.column_stack([2 * np.cos(ANGLES), 1 + np.sin(ANGLES)]).tolist(),
    },
}
PROJECTING = [GP, OGD, FTAL, ONS]
every_domain = pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)


def scipy_maximiser(domain, curvature, pull):
    """Maximise pull·s − sᵀAs/2 with SLSQP."""
    limits, basis = domain.constraints, domain.basis

    def point(free):
        return limits.center + free @ basis

    def room(free):
        if np.isfinite(limits.radius):
            return limits.radius**2 - free @ free
        return limits.offsets - limits.normals @ point(free)

    size = np.trace(curvature) + np.linalg.norm(pull)
    found = minimize(
        lambda free: point(free) @ (curvature @ point(free) / 2 - pull) / size,
        np.zeros(len(basis)),
        jac=lambda free: basis @ (curvature @ point(free) - pull) / size,
        constraints={"type": "ineq", "fun": room},
        method="SLSQP",
        options={"ftol": 1e-15, "maxiter": 500},
    )
    return domain.project(point(found.x)[None])[0]


def gain(point, curvature, pull):
    return point @ (pull - curvature @ point / 2)


def follow(learner, setting, gradient, rounds, rate="default"):
    """Return the points played and the gradients seen there."""
    seat, step = learner.seat(setting.domain.mesh(30), setting), compiled(learner.step)
    schedule, points, gradients = learner.schedule(rate, setting), [], []
    for t in range(rounds):
        step(seat, t, float(schedule(t)))
        seat.gradient[:] = gradient(t, seat.position)
        points.append(seat.position.copy())
        gradients.append(seat.gradient.copy())
    return np.array(points), np.array(gradients)


def shaken(domain, learner, rate, rounds=9):
    rng = np.random.default_rng(1)
    setting = Setting(domain, 1.0, 1.0, 5.0)
    points, gradients = follow(learner, setting, lambda t, s: rng.normal(size=len(s)), rounds, rate)
    return points, gradients @ domain.basis.T @ domain.basis


@every_domain
def test_projection_matches_a_qp_solver_at_every_rank(domain):
    domain, rng = read_domain(domain), np.random.default_rng(0)
    size, centre = domain.coordinates, domain.constraints.center
    for trial in range(32):
        factor = rng.normal(size=(size, trial % (size + 1))) * 10.0 ** rng.integers(
            -2, 2, (size, 1)
        )
        curvature, pull = factor @ factor.T, rng.normal(size=size) * 10.0 ** rng.integers(-2, 2)
        ours = maximisers(outline(domain), curvature[None], (pull - curvature @ centre)[None])[0]
        theirs = scipy_maximiser(domain, curvature, pull)
        assert np.allclose(domain.project(ours[None])[0], ours, rtol=0, atol=1e-11)
        assert gain(ours, curvature, pull) >= gain(theirs, curvature, pull) - 1e-9


@every_domain
def test_gp_is_a_step_of_rate_t_then_the_nearest_point(domain):
    domain = read_domain(domain)
    points, gradients = shaken(domain, GP, "paper", rounds=30)
    stepped = points[:-1] + gradients[:-1] / np.sqrt(np.arange(1, 30))[:, None]
    assert np.allclose(points[1:], domain.project(stepped), rtol=0, atol=1e-8)


@every_domain
def test_ftal_maximises_all_past_paraboloids(domain):
    domain, beta = read_domain(domain), 2.0
    points, gradients = shaken(domain, FTAL, f"{beta},0")
    for t in range(1, len(points)):
        seen = gradients[:t]
        curvature = beta * seen.T @ seen
        pull = (1 + beta * (seen * points[:t]).sum(axis=1)) @ seen
        best = gain(scipy_maximiser(domain, curvature, pull), curvature, pull)
        assert domain.contains(points[t : t + 1])[0]
        assert gain(points[t], curvature, pull) >= best - 1e-8


@every_domain
def test_ons_projects_a_newton_step_in_its_own_norm(domain):
    domain, beta = read_domain(domain), 0.7
    points, gradients = shaken(domain, ONS, f"{beta},0")
    norm = np.eye(domain.coordinates) / (beta * domain.diameter) ** 2
    for here, gradient, following in zip(points, gradients, points[1:], strict=False):
        norm += np.outer(gradient, gradient)
        target = here + np.linalg.solve(norm, gradient) / beta
        assert following == pytest.approx(scipy_maximiser(domain, norm, norm @ target), abs=1e-5)


def test_ftal_with_one_gradient_moves_only_along_it():
    setting = Setting(read_domain({"kind": "box", "bounds": [[-1, 1]] * 3}), 1.0, 1.0, 5.0)
    points, _ = follow(FTAL, setting, lambda t, s: [1.0, 2.0, 2.0], 2, "1,0")
    assert points[1] == pytest.approx(np.array([1, 2, 2]) / 9, abs=1e-4)


def test_ewoo_plays_the_mean_of_the_exponential_weights():
    domain = read_domain({"kind": "box", "bounds": [[0, 1]]})
    seat = EWOO.seat(domain.mesh(), Setting(domain, 1.0, 1.0, 1.0))
    seat.total[:] = 1e6 + 6 * seat.nodes[:, 0]
    compiled(EWOO.step)(seat, 6, 0.5)
    assert seat.position[0] == pytest.approx(1 / (1 - np.exp(-3)) - 1 / 3, abs=1e-5)


@pytest.mark.parametrize("concavity", [None, 2.0])
@pytest.mark.parametrize("learner", PROJECTING, ids=lambda learner: learner.name)
def test_default_rates_ignore_the_scale_of_domain_and_reward(learner, concavity):
    summits = np.random.default_rng(2).uniform(0, 1.3, (200, 2))

    def play(offset, length, height):
        domain = read_domain({"kind": "box", "bounds": [[offset, offset + length]] * 2})
        setting = Setting(domain, 4 * height, 4 * height, 4 * height / length)
        if concavity:
            bend = concavity * height / length**2
            setting = replace(setting, concavity=bend, exp_concavity=0.1 / height)

        def gradient(t, s):
            return 2 * height / length * (summits[t] - (s - offset) / length)

        return (follow(learner, setting, gradient, 200)[0] - offset) / length

    assert np.allclose(play(0, 1, 1), play(-5000, 1e-3, 1e9), rtol=0, atol=1e-5)


@pytest.mark.parametrize("rate", ["default", "1e100,0", "1e-100,1"])
@pytest.mark.parametrize("learner", PROJECTING, ids=lambda learner: learner.name)
@pytest.mark.parametrize("name", ["brick", "disc", "four shares"])
def test_cusps_and_extreme_rates_leave_the_point_in_the_domain(name, learner, rate):
    domain, rng = read_domain(DOMAINS[name]), np.random.default_rng(3)
    odd = [0, 1, -1, np.inf, -np.inf, np.nan, 1e-200, 1e300]
    setting = Setting(domain, 1.0, 1.0, None)
    points, _ = follow(learner, setting, lambda t, s: rng.choice(odd, len(s)), 100, rate)
    assert domain.contains(points).all()
