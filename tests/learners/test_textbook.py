"""Self-play against plain textbook loops, round for round."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from engine.learners.registry import LEARNER_NAMES
from engine.notebook import (
    game_from_formula,
    game_from_function,
    game_from_matrix,
    interval,
    play,
    snapshots,
)
from tests.support import textbook

MATRIX = 7 + 3 * np.random.default_rng(4).normal(size=(5, 4))
GAME = game_from_matrix(MATRIX)
LINE = interval(-1, 1)
CURVED = "-log(1 + exp(-3x*y)) + sin(x - y)/2"
every_order = pytest.mark.parametrize("updates", ["simultaneous", "alternating"])


def eta(t):
    return 0.2 * max(t, 1) ** -0.25


def curved(x, y):
    return np.log(expit(3 * x * y)) + np.sin(x - y) / 2


def to_x(x, y):
    return 3 * y * expit(-3 * x * y) + np.cos(x - y) / 2


def to_y(x, y):
    return np.cos(x - y) / 2 - 3 * x * expit(-3 * x * y)


def test_no_learner_is_left_out():
    assert {*textbook.ON_MATRICES, *textbook.ON_GRADIENTS, "ewoo"} == set(LEARNER_NAMES)


@every_order
@pytest.mark.parametrize(("average", "power"), [("uniform", 0), ("linear", 1), ("quadratic", 2)])
@pytest.mark.parametrize("name", textbook.ON_MATRICES)
def test_expected_feedback_on_a_matrix(name, updates, average, power):
    starts = np.array([0.4, 0.3, 0.1, 0.1, 0.1]), np.array([0.1, 0.2, 0.3, 0.4])
    learners = [textbook.ON_MATRICES[name](start, eta) for start in starts]
    feedback = (lambda x, y: MATRIX @ y), (lambda x, y: -x @ MATRIX)
    xs, ys = textbook.self_play(*learners, *feedback, 40, updates == "alternating")
    options = {"learner": name, "rate": "0.2,0.25", "updates": updates, "average": average}
    for now in snapshots(
        GAME, 40, feedback="expected", start=starts[0], start_y=starts[1], **options
    ):
        t = now.round
        assert now.x.masses == pytest.approx(xs[t], abs=1e-7)
        assert now.y.masses == pytest.approx(ys[t], abs=1e-7)
        x, y = (np.average(s[:t], axis=0, weights=np.arange(1, t + 1) ** power) for s in (xs, ys))
        assert (now.value_lower, now.value_upper) == pytest.approx(
            (min(x @ MATRIX), max(MATRIX @ y))
        )
        assert now.last_gap == pytest.approx(max(MATRIX @ ys[t]) - min(xs[t] @ MATRIX), abs=1e-6)
        # Regret weighs all rounds alike, whatever the average does.
        paid = np.einsum("ti,ij,tj->", xs[:t], MATRIX, ys[:t]) / t
        assert now.regret_x == pytest.approx(max(MATRIX @ ys[:t].mean(axis=0)) - paid, abs=1e-6)
        assert now.regret_y == pytest.approx(paid - min(xs[:t].mean(axis=0) @ MATRIX), abs=1e-6)


@every_order
@pytest.mark.parametrize("name", textbook.ON_MATRICES)
def test_sampled_feedback_on_a_matrix(name, updates):
    x, y = (textbook.ON_MATRICES[name](np.full(size, 1 / size), eta) for size in MATRIX.shape)
    next(x), next(y)
    for now in snapshots(GAME, 20, learner=name, rate="0.2,0.25", updates=updates, seed=3):
        row = now.x.drawn if updates == "alternating" else now.x.played
        # Two exponential learners read a table in single precision.
        assert now.x.masses == pytest.approx(x.send(MATRIX[:, int(now.y.played[0])]), abs=1e-6)
        assert now.y.masses == pytest.approx(y.send(-MATRIX[int(row[0])]), abs=1e-6)


def test_bandit_feedback_is_exp3_with_implicit_exploration():
    losses, masses, scale = np.zeros(5), np.full(5, 0.2), np.sqrt(np.log(5) / 5)
    for now in snapshots(GAME, 20, feedback="bandit", rate="paper", seed=2):
        row, column, t = int(now.x.played[0]), int(now.y.played[0]), now.round
        loss = (MATRIX.max() - MATRIX[row, column]) / np.ptp(MATRIX)
        losses[row] += loss / (masses[row] + scale / np.sqrt(max(t - 1, 1)) / 2)
        masses = softmax(-scale / np.sqrt(t) * losses)
        assert now.x.masses == pytest.approx(masses, abs=1e-12)


@pytest.mark.parametrize("actions", [4, 300])
def test_the_perturbed_leader_wins_as_often_as_its_strategy_says(actions):
    rng = np.random.default_rng(0)
    rewards = rng.random(actions)
    end = play(game_from_matrix(rewards[:, None]), 3, learner="ftpl", rate="2")
    leaders = (6 * rewards + rng.exponential(size=(30_000, actions))).argmax(axis=1)
    drawn = np.bincount(leaders, minlength=actions) / len(leaders)
    assert np.abs((drawn - end.x.masses).cumsum()).max() < 0.01
    if actions == 4:
        assert np.abs(softmax(6 * rewards) - end.x.masses).max() > 0.03


@pytest.mark.parametrize("actions", [2, 24, 49, 51, 60, 400])
@pytest.mark.parametrize("rate", [1e-9, 1, 8, 60, 1000])
def test_the_perturbed_leaders_chances_are_the_exact_integrals(actions, rate):
    rewards = np.random.default_rng(actions).random(actions)
    end = play(game_from_matrix(rewards[:, None]), 1, learner="ftpl", rate=rate)
    # The integrand is a polynomial, for which Gauss's rule with this many points is exact.
    places, weights = np.polynomial.legendre.leggauss(actions // 2 + 1)
    relative = np.exp(rate * (rewards - rewards.max()))
    factors = 1 - np.outer(relative, (places + 1) / 2)
    chances = relative * (factors.prod(axis=0) / factors @ weights) / 2
    assert end.x.masses == pytest.approx(chances, rel=1e-7, abs=1e-30)


@every_order
@pytest.mark.parametrize("name", textbook.ON_GRADIENTS)
def test_gradient_learners_follow_their_exact_points(name, updates):
    rate, schedule = ("0.8", lambda t: 0.8) if name in ("ons", "ftal") else ("0.2,0.25", eta)
    starts = 0.71234, -0.33377
    learners = [
        textbook.ON_GRADIENTS[name](s, schedule, lambda s: np.clip(s, -1, 1)) for s in starts
    ]
    xs, ys = textbook.self_play(*learners, to_x, to_y, 60, updates == "alternating")
    options = {"learner": name, "rate": rate, "updates": updates, "average": "linear", "mesh": 5}
    # A formula is interpreted in the compiled loop, and a function is called from Python.
    for game, error in (
        (game_from_formula(CURVED, LINE, LINE), 1e-8),
        (game_from_function(curved, LINE, LINE, continuous=True), 1e-4),
    ):
        path = []
        for now in snapshots(game, 60, start=starts[0], start_y=starts[1], **options):
            t, average = now.round, now.x.mixture
            assert (*now.x.drawn, *now.y.drawn) == pytest.approx((xs[t], ys[t]), abs=error)
            assert now.payoff == pytest.approx(curved(xs[:t], ys[:t]).mean(), abs=error)
            mean = np.average(xs[:t], weights=np.arange(1, t + 1))
            assert average.weights @ average.points == pytest.approx(mean, abs=error)
            assert 2 * now.orbit.averages[-1, 0] - 1 == pytest.approx(mean, abs=error)
            path += now.orbit.strategies.tolist()
        assert 2 * np.array(path) - 1 == pytest.approx(np.column_stack([xs, ys])[:60], abs=error)


@pytest.mark.parametrize("name", ["entropy", "ewoo"])
def test_a_learner_on_the_mesh_is_paid_against_the_exact_point(name):
    mesh, game = LINE.mesh(9), game_from_formula(CURVED, LINE, LINE)
    nodes, total, y = mesh.points[:, 0], 0.0, 0.3141
    masses = mesh.weights
    options = {"learner_y": "gp", "rate": "0.5", "start_y": y, "feedback": "expected", "mesh": 9}
    for now in snapshots(game, 20, learner=name, **options):
        slope = to_y(masses @ nodes, y) if name == "ewoo" else masses @ to_y(nodes, y)
        total, y = total + curved(nodes, y), np.clip(y + 0.5 * slope, -1, 1)
        masses = softmax(0.5 * total + np.log(mesh.weights))
        strategy = now.x.strategy
        assert strategy.weights @ strategy.points == pytest.approx(masses @ nodes, abs=1e-9)
        assert now.y.drawn == pytest.approx(y, abs=1e-9)
