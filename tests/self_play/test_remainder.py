"""Learners that are only near the Gibbs strategy play their own law in the loop of blocks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chi2

from engine.learners.base import Setting, compiled
from engine.learners.registry import LEARNERS, find_learner
from engine.notebook import game_from_formula, game_from_matrix, interval
from engine.self_play import legs
from engine.self_play.options import Options
from engine.self_play.remainder import draw_remainder
from engine.self_play.run import SelfPlay
from tests.support import textbook

NEAR_GIBBS = [learner for learner in LEARNERS if learner.near_gibbs]
RATE, ROUNDS, RUNS = 0.35, 12, 3000
UNIT = interval(0, 1)


@pytest.fixture
def only_blocks(monkeypatch):
    monkeypatch.setattr(legs.Loops, "_by_rounds", None)


@pytest.mark.parametrize("learner", NEAR_GIBBS, ids=lambda learner: learner.name)
@pytest.mark.parametrize("nodes", [2, 5, 300])
def test_a_strategy_is_as_near_as_its_learner_says(learner, nodes):
    rng, (per_rate, per_mass) = np.random.default_rng(nodes), learner.near_gibbs
    seat = learner.seat(UNIT.mesh(nodes), Setting(UNIT, 1.0, 1.0, None))
    for rate in np.geomspace(0.01, 3, 40):
        seat.total[:] = rng.normal(0, 10 ** rng.uniform(-1, 1.5), len(seat.total))
        seat.reward[:] = rng.choice([-0.5, 0.5], len(seat.total))
        compiled(learner.step)(seat, 1, rate)
        gibbs = softmax(rate * seat.total + np.log(seat.weights))
        odds = np.expm1(per_rate * rate) + per_mass * gibbs.max()
        assert (seat.masses >= gibbs / (1 + odds) * (1 - 1e-8) - 1e-30).all()


def misfit(learner, rewards):
    """Return the chance of plays so far from the textbook's, against an opponent with one action.

    Each run is one leg, so most of its draws are from a stale strategy.
    """
    game = game_from_matrix(rewards[:, None])
    loop = SelfPlay(game, (learner, find_learner("entropy")), Options((str(RATE),) * 2, traced=0))
    start, counts = loop.checkpoint(), np.zeros(len(rewards))
    for seed in range(RUNS):
        loop.restore(start)
        loop._loops._seeded = np.random.PCG64(seed).state
        loop.play_until(ROUNDS)
        counts += loop.x.counts
    model = textbook.ON_MATRICES[learner.name](
        np.full(len(rewards), 1 / len(rewards)), lambda t: RATE
    )
    strategies = np.array([next(model), *(model.send(rewards) for _ in range(ROUNDS - 1))])
    error = counts - RUNS * strategies.sum(axis=0)
    covariance = RUNS * (np.diag(strategies.sum(axis=0)) - strategies.T @ strategies)
    return chi2.sf(error @ np.linalg.pinv(covariance, rcond=1e-9) @ error, len(rewards) - 1)


@pytest.mark.parametrize("learner", NEAR_GIBBS, ids=lambda learner: learner.name)
@pytest.mark.parametrize("rewards", [[0.0, 1.0], [0.1, 1.0, 0.0, 0.8, 0.3, 0.0, 0.05]])
def test_draws_follow_the_textbook_strategy(learner, rewards, only_blocks):
    assert misfit(learner, np.array(rewards)) > 1e-3


@pytest.mark.parametrize("learner", NEAR_GIBBS, ids=lambda learner: learner.name)
def test_that_test_fails_with_a_third_of_the_odds(learner, only_blocks):
    near = learner.near_gibbs._make(each / 3 for each in learner.near_gibbs)
    assert misfit(replace(learner, near_gibbs=near), np.array([0.0, 1.0])) < 1e-6


@pytest.mark.parametrize("formula", ["sin(4x + 2y) + x", "2abs(x - y) + x"])
def test_an_optimist_forecasts_the_opponents_last_action(formula, only_blocks):
    game, learner = game_from_formula(formula, UNIT, UNIT), find_learner("optimistic")
    loop = SelfPlay(game, (learner, learner), Options(rates=("0.05", "0.05"), traced=0))
    loop.play_until(700)
    for own, other in (loop.players, loop.players[::-1]):
        counts = other.counts + (np.arange(len(other.counts)) == other.marks[0])
        scores = 0.05 * own.side.rewards(own.seat.nodes, other.seat.nodes) @ counts
        assert own.seat.masses == pytest.approx(softmax(scores + np.log(own.mesh.weights)), 1e-4)


def test_a_remainder_lost_in_rounding_is_drawn_from_the_strategy():
    seat = NEAR_GIBBS[0].seat(UNIT.mesh(5), Setting(UNIT, 1.0, 1.0, None))
    seat.masses[:] *= 1 - 1e-7
    drawn = [draw_remainder(seat, 0.1, 1e-9, 0.0, np.zeros(5), u) for u in (0.0, 0.5, 0.99)]
    assert drawn == [0, 2, 4]
