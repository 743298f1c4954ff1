"""`compare` against someone's own rewards, checked by plain NumPy."""

import numpy as np
import pytest
from scipy.special import softmax

import regretlab as rl


def regret(comparison, name):
    return comparison["learners"][name]["regret"]


def test_hedge_on_a_table():
    rewards = np.random.default_rng(0).normal(size=(500, 7))
    before = rewards.cumsum(axis=0) - rewards
    earned = (softmax(0.2 * before, axis=1) * rewards).sum()
    expected = (rewards.sum(axis=0).max() - earned) / 500
    comparison = rl.compare(rewards, learners="hedge", rate=0.2)
    assert regret(comparison, "entropy") == pytest.approx(expected, abs=1e-7)
    assert regret(comparison, "entropy") <= comparison["learners"]["entropy"]["bound"]
    as_function = rl.compare(lambda t, s: rewards[t - 1, s], domain=7, rounds=500, rate=0.2)
    assert regret(as_function, "entropy") == regret(comparison, "entropy")


def test_gradient_ascent_on_a_function_of_an_interval():
    targets, point, earned = 0.5 + 0.4 * np.sin(np.arange(1, 301)), 0.5, 0.0
    for target in targets:
        earned -= (point - target) ** 2
        point += 0.1 * 2 * (target - point)
    comparison = rl.compare(
        lambda t, s: -((s - targets[t - 1]) ** 2), rounds=300, learners=["gp"], rate=0.1
    )
    assert regret(comparison, "gp") == pytest.approx(-targets.var() - earned / 300, abs=1e-4)


def test_a_function_of_single_points_and_one_of_arrays_agree():
    options = {"domain": [(0, 1), (0, 2)], "rounds": 40, "mesh": 50, "learners": ["entropy", "gp"]}
    single = rl.compare(lambda t, s: -float(np.linalg.norm(s - t % 2)), **options)
    arrays = rl.compare(lambda t, s: -np.hypot(s[0] - t % 2, s[1] - t % 2), **options)
    assert single.table["regret"] == pytest.approx(arrays.table["regret"])


def test_a_table_on_an_interval_is_a_function_there():
    nodes = np.linspace(-1, 1, 41)
    table = [np.cos(3 * nodes + t) for t in range(1, 61)]
    options = {"domain": (-1, 1), "learners": ["entropy", "gp", "ewoo"]}
    function = rl.compare(lambda t, s: np.cos(3 * s + t), rounds=60, mesh=41, **options)
    assert rl.compare(table, **options).table["regret"] == pytest.approx(function.table["regret"])
