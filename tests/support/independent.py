"""A slow, dense measurement of the value bracket that shares no search code with the engine."""

import numpy as np
from scipy.optimize import minimize


def bracket(game, mixture_x, mixture_y, pairs=2e7):
    """Return what x's mixture secures and what y's concedes, against the whole domains."""
    xs, ys = np.asarray(mixture_x.points), np.asarray(mixture_y.points)
    lower = -_highest(lambda y: -(mixture_x.weights @ game.payoff(xs, y)), game.domain_y, xs, pairs)
    upper = _highest(lambda x: game.payoff(x, ys) @ mixture_y.weights, game.domain_x, ys, pairs)
    return lower, upper


def _highest(reward, domain, atoms, pairs):
    def evaluate(points):
        parts = np.array_split(points, 1 + len(points) * len(atoms) // 50_000)
        return np.concatenate([reward(part) for part in parts if len(part)])

    count = int(np.clip(pairs // len(atoms), 8000, 200_000))
    if domain.coordinates == 1:
        return _on_a_line(evaluate, *domain.extent[:, 0], atoms, count)
    return _in_space(evaluate, domain, atoms, count // 4)


def _on_a_line(evaluate, least, most, atoms, count):
    marks = np.unique(atoms)
    nudge = 1e-11 * (most - least)
    line = [np.linspace(least, most, count + 1), (marks[1:] + marks[:-1]) / 2]
    line = np.unique(np.concatenate([*line, marks, marks - nudge, marks + nudge]).clip(least, most))
    values = evaluate(line[:, None])
    best = values.max()
    padded = np.pad(values, 1, mode="edge")
    tops = np.flatnonzero((values >= padded[:-2]) & (values >= padded[2:]))
    for top in tops[np.argsort(-values[tops])[:12]]:
        left, right = line[max(top - 1, 0)], line[min(top + 1, len(line) - 1)]
        for _ in range(8):
            grid = np.linspace(left, right, 21)
            found = evaluate(grid[:, None])
            winner = found.argmax()
            best = max(best, found[winner])
            left, right = grid[max(winner - 1, 0)], grid[min(winner + 1, 20)]
    return float(best)


def _in_space(evaluate, domain, atoms, count):
    rng = np.random.default_rng(2016)
    least, most = domain.extent
    width = most - least
    # Points from a larger box land on the boundary and in the corners.
    outside = rng.uniform(least - width / 2, most + width / 2, (count // 4, len(width)))
    clouds = [domain.sample(rng, count), outside]
    if atoms.shape[1] == len(width):
        copies = np.repeat(atoms, max(count // (4 * len(atoms)), 1), axis=0)
        clouds += [atoms, copies + 1e-8 * width * rng.standard_normal(copies.shape)]
    points = np.unique(domain.project(np.vstack(clouds)), axis=0)
    values = evaluate(points)
    best = values.max()
    for _ in range(5):
        start = points[values.argmax()]
        values[(np.abs(points - start) < 0.05 * width).all(axis=1)] = -np.inf
        found = minimize(
            lambda step, start=start: -evaluate(domain.project(start + step[None] * width))[0],
            np.zeros(len(width)),
            method="Nelder-Mead",
            options={
                "initial_simplex": 0.01 * np.eye(len(width) + 1, len(width), -1),
                "xatol": 1e-9,
                "fatol": np.inf,
                "maxfev": 300,
            },
        )
        best = max(best, -found.fun)
    return float(best)
