"""The fast sampler draws from the exact dual-averaging distribution."""

import numpy as np
import pytest
from numba import njit
from scipy.special import softmax
from scipy.stats import chisquare, kstest

from engine.learners.dual_averaging import ENTROPY
from engine.notebook import game_from_formula, interval
from engine.self_play import blocks, proposals, rounds
from engine.self_play.options import Options
from engine.self_play.run import SelfPlay
from engine.self_play.tables import tables_for

RATE, ROUNDS, SAMPLES = 0.7, 7, 3000
# The first table is held as factors and the second whole, and each has its own ceiling.
GAMES = {
    "sin(4x + 2y) + x": lambda x, y: np.sin(4 * x + 2 * y) + x,
    "2abs(x - y) + x": lambda x, y: 2 * np.abs(x - y) + x,
}


def quantiles(formula):
    """Place each player's last action in its exact distribution, given the rounds before it.

    All rounds are in one leg, so the last action comes from a stale strategy by rejection. Nodes
    are ranked by U, which is the direction in which a stale strategy errs.
    """
    game = game_from_formula(formula, interval(0, 1), interval(0, 1))
    mesh = game.domain_x.mesh()
    table = GAMES[formula](mesh.points, mesh.points.T)
    loop = SelfPlay(game, (ENTROPY, ENTROPY), Options(rates=(f"{RATE},0",) * 2, traced=0))
    start, rng, found = loop.checkpoint(), np.random.default_rng(1), []
    for seed in range(SAMPLES):
        loop.restore(start)
        loop._loops._seeded = np.random.PCG64(seed).state
        loop.play_until(ROUNDS)
        for own, other, rewards in ((loop.x, loop.y, table), (loop.y, loop.x, -table.T)):
            earlier = other.counts.copy()
            earlier[other.marks[rounds.PLAYED]] -= 1
            total = rewards[:, earlier > 0] @ earlier[earlier > 0]
            masses = mesh.weights * np.exp(RATE * total)
            played = total[own.marks[rounds.PLAYED]]
            below = masses[total < played].sum() + rng.random() * masses[total == played].sum()
            found.append(below / masses.sum())
    return np.reshape(found, (SAMPLES, 2)).T, bool(tables_for(game, None)._factored)


@pytest.mark.parametrize(("formula", "factored"), list(zip(GAMES, [True, False], strict=True)))
@pytest.mark.slow
def test_draws_follow_the_exact_strategy(formula, factored):
    players, as_factors = quantiles(formula)
    assert as_factors == factored
    for sample in players:
        assert kstest(sample, "uniform").pvalue > 1e-3


@pytest.mark.slow
def test_that_test_fails_without_the_acceptance_step(monkeypatch):
    signature = blocks.compiled_blocks().nopython_signatures[0]
    monkeypatch.setattr(blocks, "_accepted", blocks.inline(lambda player, node, slack: True))
    monkeypatch.setattr(blocks, "_draw", blocks.inline(blocks._draw.py_func))
    careless = njit(signature, **blocks.OPTIONS)(blocks._play)
    monkeypatch.setattr(blocks, "compiled_blocks", lambda: careless)
    for formula in GAMES:
        for sample in quantiles(formula)[0]:
            assert kstest(sample, "uniform").pvalue < 1e-20


@njit
def proposed(state, count, rng):
    draws = [proposals.propose(state, rng) for _ in range(count)]
    return np.array([node for node, _ in draws]), np.array([slack for _, slack in draws])


@pytest.mark.parametrize("nodes", [1, 3, 16, 17, 256, 257, 5000])
def test_proposals_follow_the_gibbs_masses_with_independent_exponential_slacks(nodes):
    rng, count = np.random.default_rng(nodes), 200_000
    weights, total = rng.dirichlet(np.full(nodes, 5.0)), 1e6 + rng.uniform(0, 4, nodes)
    hopeless = np.arange(nodes) // 40 % 3 == 1
    total[hopeless] -= 500
    state = proposals.new_proposals(weights)
    proposals.propose_from(state, total, 0.5, 10.0)
    drawn, slacks = proposed(state, count, rng)
    counts, masses = np.bincount(drawn, minlength=nodes), softmax(0.5 * total + np.log(weights))
    assert len(counts) == nodes
    assert not counts[hopeless].any()
    assert nodes == 1 or chisquare(counts[~hopeless], count * masses[~hopeless]).pvalue > 1e-3
    assert kstest(slacks[drawn <= nodes // 2], "expon").pvalue > 1e-3


def test_a_group_sleeps_only_if_it_cannot_catch_up():
    total = np.repeat([0.0, -30.0, -40.0, 0.0], 16)
    state = proposals.new_proposals(np.full(64, 1 / 64))
    for growth, awake in [(0.0, [0, 48]), (10.0, [0, 16, 48]), (20.0, [0, 16, 32, 48])]:
        proposals.propose_from(state, total, 1.0, growth)
        assert state.groups[: state.sizes[proposals.AWAKE]].tolist() == awake
        assert sorted(state.groups) == [0, 16, 32, 48]


@pytest.mark.parametrize("formula", GAMES)
@pytest.mark.parametrize("rate", ["default", "1e100,0"])
def test_sleeping_nodes_miss_no_reward(formula, rate):
    game = game_from_formula(formula, interval(0, 1), interval(0, 1))
    loop = SelfPlay(game, (ENTROPY, ENTROPY), Options(rates=(rate, rate), traced=0))
    for last in (1, 1000, 30_000, 60_000):
        loop.play_until(last)
    table = (GAMES[formula](loop.x.seat.nodes, loop.y.seat.nodes.T) - game.middle) / game.spread
    np.testing.assert_allclose(loop.x.seat.total, table @ loop.y.counts, atol=2e-6 * last)
    np.testing.assert_allclose(loop.y.seat.total, -loop.x.counts @ table, atol=2e-6 * last)


@pytest.mark.parametrize("rate", ["default", "3,1", "3,0"])
def test_a_held_rate_stays_within_one_percent_and_never_rises(rate):
    game = game_from_formula("xy", interval(0, 1), interval(0, 1))
    player = SelfPlay(game, (ENTROPY, ENTROPY), Options(rates=(rate, rate))).x
    for first, last in [(0, 1), (90, 100), (1000, 1100), (10**8, 10**8 + 10**5)]:
        held, exact = blocks.held_rates(player.schedule, first, last), player.rates(first, last)
        assert np.all((exact <= held) & (held < 1.01 * exact))
        assert np.all(np.diff(held) <= 0)
