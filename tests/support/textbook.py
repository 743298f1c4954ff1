"""Each learner as a textbook writes it, in plain NumPy, with no code from the engine.

A learner is a generator. It yields a strategy or a point, and is sent the rewards or the gradient.
`eta(t)` is the rate after t rounds.
"""

import numpy as np
from numpy.polynomial import Polynomial
from scipy.optimize import brentq
from scipy.special import softmax


def of_totals(rule):
    """Make a learner from a rule that turns η·U_t and η·u_t into a strategy."""

    def learner(first, eta):
        total, last, t = np.zeros(len(first)), np.zeros(len(first)), 0
        while True:
            last = yield rule(eta(t) * total, eta(t) * last, first)
            total, t = total + last, t + 1

    return learner


def norm_strategy(scores, _, prior):
    def masses(level):
        return prior * np.maximum(scores - scores.max() + level, 0) ** 2

    return masses(brentq(lambda level: masses(level).sum() - 1, 0, 1e3, xtol=1e-14))


def leader_strategy(scores, _, prior):
    leaders = prior * (scores == scores.max())
    return leaders / leaders.sum()


def perturbed_strategy(scores, _, prior):
    """Integrate the chance that each action's score, plus exponential noise, is the highest."""
    heights = softmax(scores + np.log(prior))
    heights /= heights.max()
    below = [Polynomial([1, -height]) for height in heights]
    others = [np.prod(below[:i] + below[i + 1 :]) for i in range(len(below))]
    return heights * [chance.integ()(1) for chance in others]


def regret_matching(clipped, forecast):
    def learner(first, eta):
        x, regrets = first, np.zeros(len(first))
        while True:
            rewards = yield x
            now = rewards - rewards @ x
            regrets = np.maximum(regrets + now, 0) if clipped else regrets + now
            positive = np.maximum(regrets + forecast * now, 0)
            x = positive / positive.sum() if positive.any() else np.full(len(x), 1 / len(x))

    return learner


def onto_simplex(point):
    ordered = np.sort(point)[::-1]
    levels = (ordered.cumsum() - 1) / np.arange(1, len(point) + 1)
    return np.maximum(point - levels[ordered > levels][-1], 0)


def gradient_ascent(x, eta, project=onto_simplex):
    for t in range(1, 10**9):
        x = project(x + eta(t) * (yield x))


def optimistic_gradient(x, eta, project=onto_simplex):
    base = x
    for t in range(1, 10**9):
        gradient = yield x
        base = project(base + eta(t - 1) * gradient)
        x = project(base + eta(t) * gradient)


def extragradient(x, eta, project=onto_simplex):
    for t in range(1, 10**9, 2):
        ahead = project(x + eta(t) * (yield x))
        x = project(x + eta(t + 1) * (yield ahead))


def newton_step(x, eta, project):
    """On an interval of length 2, where the projection is the same in every norm."""
    curvature = 1 / (2 * eta(0)) ** 2
    while True:
        gradient = yield x
        curvature += gradient**2
        x = project(x + gradient / curvature / eta(0))


def approximate_leader(x, eta, project):
    """On an interval."""
    curvature = pull = 0.0
    while True:
        gradient = yield x
        curvature, pull = curvature + gradient**2, pull + gradient**2 * x + gradient / eta(0)
        x = project(pull / curvature)


ON_MATRICES = {
    "entropy": of_totals(lambda scores, _, prior: softmax(scores + np.log(prior))),
    "optimistic": of_totals(lambda scores, last, prior: softmax(scores + last + np.log(prior))),
    "norm:1.5": of_totals(norm_strategy),
    "greedy": of_totals(leader_strategy),
    "ftpl": of_totals(perturbed_strategy),
    "rm": regret_matching(clipped=False, forecast=0),
    "rm+": regret_matching(clipped=True, forecast=0),
    "prm+": regret_matching(clipped=True, forecast=1),
    "gp": gradient_ascent,
    "ogd": gradient_ascent,
    "ogda": optimistic_gradient,
    "extragradient": extragradient,
}
ON_GRADIENTS = {
    "gp": gradient_ascent,
    "ogd": gradient_ascent,
    "ogda": optimistic_gradient,
    "extragradient": extragradient,
    "ons": newton_step,
    "ftal": approximate_leader,
}


def self_play(x_learner, y_learner, to_x, to_y, rounds, alternating=False):
    """Return what each played in rounds 1 to `rounds` + 1. `to_x(x, y)` is x's feedback."""
    xs, ys = [next(x_learner)], [next(y_learner)]
    for _ in range(rounds):
        x, y = xs[-1], ys[-1]
        xs.append(x_learner.send(to_x(x, y)))
        ys.append(y_learner.send(to_y(xs[-1] if alternating else x, y)))
    return np.array(xs), np.array(ys)
