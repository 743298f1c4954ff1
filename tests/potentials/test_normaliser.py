import math

import numpy as np
import pytest
from scipy.optimize import brentq

from engine.learners.base import Setting, compiled
from engine.learners.dual_averaging import ENTROPY, dual_averaging
from engine.learners.registry import find_learner
from engine.notebook import interval, play
from engine.potentials.base import Potential
from engine.potentials.normaliser import NU, drift
from engine.simd import exponential, logarithm

SETTING = Setting(interval(0, 1), spread=1.0, magnitude=1.0, lipschitz=None)
MESH = SETTING.domain.mesh(101)
POINTS = MESH.points[:, 0]


def exponential_phi(z, _):
    return math.exp(z - 1)


def exponential_inverse(x, _):
    return 1 + math.log(x)


EXPONENTIAL = Potential("exponential", "Exponential", exponential_phi, exponential_inverse)


def rounds_of(learner, low, high, count=300):
    """Yield the seat after each round of random waves between two heights."""
    rng, seat = np.random.default_rng(5), learner.seat(MESH, SETTING)
    step, schedule = compiled(learner.step), learner.schedule("default", SETTING)
    step(seat, 0, float(schedule(0)))
    for t in range(1, count + 1):
        wave = np.sin(rng.uniform(1, 9) * POINTS + rng.uniform(0, 7))
        seat.reward[:] = low + (high - low) * (wave + 1) / 2
        seat.total[:] += seat.reward
        step(seat, t, float(schedule(t)))
        yield t, seat, schedule


@pytest.mark.parametrize("rho", [1.001, 1.05, 1.5, 1.75, 2, 3])
@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 0), (-1, 1), (-1001, -1000)])
def test_the_strategy_is_the_one_that_a_root_finder_gives(rho, low, high):
    for t, seat, schedule in rounds_of(find_learner(f"norm:{rho}"), low, high, 100):
        scores = schedule(t) * (seat.total - seat.total.max())

        def masses(top, scores=scores):
            return MESH.weights * np.maximum(scores + top, 0) ** (1 / (rho - 1))

        top = brentq(lambda top: masses(top).sum() - 1, 1, 201 ** (rho - 1), xtol=1e-15)
        np.testing.assert_allclose(seat.masses, masses(top), atol=1e-6)


@pytest.mark.parametrize("rho", [1.05, 1.5, 2, 3])
@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 0), (-1, 1)])
def test_the_bracket_holds_for_rewards_of_either_sign(rho, low, high):
    last = None
    for t, seat, schedule in rounds_of(find_learner(f"norm:{rho}"), low, high):
        rate = float(schedule(t))

        def excess(nu, seat=seat, rate=rate):
            return MESH.weights @ np.maximum(rate * (seat.total + nu), 0) ** (1 / (rho - 1)) - 1

        nu = brentq(excess, -seat.total.max(), 2 / rate - seat.total.min(), xtol=1e-12)
        assert seat.memory[NU] == pytest.approx(nu, abs=1e-5)
        if last is not None:
            growth = schedule(t - 1) / rate
            least, _, most = drift(seat.total, seat.reward, growth, seat.masses)
            assert least - 1e-9 <= nu - growth * last <= most + 1e-9
            assert (growth - 1) * (t - 1) * low - high <= least + 1e-9
            assert most - 1e-9 <= (growth - 1) * (t - 1) * high - low
        last = nu


@pytest.mark.parametrize(
    ("learner", "tolerance"),
    [(dual_averaging(EXPONENTIAL), 1e-7), (find_learner("norm:1.0001"), 1e-3)],
    ids=["searched", "limit"],
)
def test_other_routes_to_the_entropy_agree_with_its_closed_form(learner, tolerance):
    both = zip(rounds_of(learner, -1, 0), rounds_of(ENTROPY, -1, 0), strict=True)
    for (_, searched, _), (t, closed, schedule) in both:
        gibbs = MESH.weights * np.exp(schedule(t) * (closed.total - closed.total.max()))
        np.testing.assert_allclose(closed.masses, gibbs / gibbs.sum(), rtol=1e-12)
        np.testing.assert_allclose(searched.masses, closed.masses, atol=tolerance)


def test_a_new_potential_learns_a_game():
    assert play("g2", 10_000, learner=dual_averaging(EXPONENTIAL)).gap < 0.02


def test_the_vectorised_functions_agree_with_the_c_library():
    for z in np.linspace(-79, 600, 500):
        assert exponential(z) == pytest.approx(math.exp(z), rel=1e-12, abs=0)
    for x in [*np.geomspace(1e-200, 1e200, 500), *np.linspace(0.5, 2, 500)]:
        assert logarithm(x) == pytest.approx(math.log(x), rel=1e-14)
    assert exponential(-1e300) == 0
