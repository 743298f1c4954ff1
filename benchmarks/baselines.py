"""The plain NumPy and SciPy programs that a competent user would write instead."""

import time

import numpy as np
from scipy.optimize import brentq, linprog
from scipy.special import softmax

from engine.types import Floats


def self_play_seconds_per_round(table: Floats, rounds: int = 20_000) -> float:
    """Time entropy self-play that rebuilds both distributions every round, on a ready table."""
    against_y = np.ascontiguousarray(table.T)
    reward_x, reward_y = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    uniforms = np.random.default_rng(0).random((rounds, 2))
    started = time.perf_counter()
    for done in range(rounds):
        rate = np.sqrt(np.log(done + 2) / (done + 1))
        ladder_x = np.exp(rate * (reward_x - reward_x.max())).cumsum()
        ladder_y = np.exp(rate * (reward_y - reward_y.max())).cumsum()
        reward_x += against_y[ladder_y.searchsorted(uniforms[done, 1] * ladder_y[-1])]
        reward_y -= table[ladder_x.searchsorted(uniforms[done, 0] * ladder_x[-1])]
    return (time.perf_counter() - started) / rounds


def grid_solve_seconds(table: Floats) -> float:
    """Time the linear programme of a whole payoff table."""
    size_x, size_y = table.shape
    started = time.perf_counter()
    linprog(
        c=np.append(np.zeros(size_x), -1),
        A_ub=np.hstack([-table.T, np.ones((size_y, 1))]),
        b_ub=np.zeros(size_y),
        A_eq=[np.append(np.ones(size_x), 0)],
        b_eq=[1],
        bounds=[*[(0, None)] * size_x, (None, None)],
    )
    return time.perf_counter() - started


def quadratics_seconds_per_round(rounds: int = 30, repetitions: int = 2500) -> float:
    """Time entropy dual averaging on Example S.1 in the plane, on the authors' 500,000 points."""
    rng = np.random.default_rng(0)
    side = np.linspace(-0.5, 0.5, 707)
    points = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    hessian = np.array([[2.0, 0.5], [0.5, 3.0]])
    summed, suffered = np.zeros(len(points)), np.zeros(repetitions)
    started = time.perf_counter()
    for t in range(1, rounds + 1):
        masses = np.exp(np.sqrt(np.log(t + 1) / t) * (summed.min() - summed))
        drawn = rng.choice(len(points), repetitions, p=masses / masses.sum())
        shifted = points - rng.uniform(-0.5, 0.5, 2)
        losses = 0.5 * np.einsum("ij,ij->i", shifted @ hessian, shifted)
        suffered += losses[drawn]
        summed += losses
    return (time.perf_counter() - started) / rounds


def norm_seconds_per_round(table: Floats, rho: float, rounds: int = 1500) -> float:
    """Time ρ-norm self-play that finds each normaliser with SciPy's root finder."""
    rewards = (np.ascontiguousarray(table.T), -table)
    totals = [np.zeros(size) for size in table.shape]
    rng, power, spread = np.random.default_rng(0), 1 / (rho - 1), np.ptp(table)

    def excess(top: float, scores: Floats) -> float:
        return float((np.maximum(scores + top, 0) ** power).mean() - 1)

    started = time.perf_counter()
    for t in range(1, rounds + 1):
        rate, drawn = (rho - 1) * 6 * np.sqrt(np.log(t + 1) / t) / spread, []
        for total in totals:
            scores = rate * (total - total.max())
            top = brentq(excess, 0.5, (2 * len(total)) ** (rho - 1), args=(scores,))
            ladder = (np.maximum(scores + top, 0) ** power).cumsum()
            drawn.append(ladder.searchsorted(rng.random() * ladder[-1]))
        totals[0] += rewards[0][drawn[1]]
        totals[1] += rewards[1][drawn[0]]
    return (time.perf_counter() - started) / rounds


def expected_seconds_per_round(table: Floats, rounds: int = 300) -> float:
    """Time optimistic self-play in which each player sees the other's whole strategy."""
    totals = [np.zeros(size) for size in table.shape]
    last, rate = totals, 4 / np.ptp(table)
    started = time.perf_counter()
    for _ in range(rounds):
        x, y = (
            softmax(rate * (total + reward)) for total, reward in zip(totals, last, strict=True)
        )
        last = [table @ y, -(x @ table)]
        totals = [total + reward for total, reward in zip(totals, last, strict=True)]
    return (time.perf_counter() - started) / rounds
