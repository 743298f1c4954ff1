"""The solver's answer in the words of a textbook."""

import numpy as np

from .. import digits
from ..domains.base import Domain
from ..domains.points import Points
from ..games.game import Game
from ..types import Floats, Mixture
from .atoms import MOST_MERGED, merged
from .solution import is_closed
from .strategy import Strategy, is_line

MOST_NAMED = 12
# Lighter atoms beside a density are the edge of its histogram.
LIGHTEST = 0.005
# Of a coordinate's scale: the step whose two digits a place is written to.
EXACT, ROUGH = 1e-3, 0.1
# Of the diameter: play this close together is named as one place, so that a peak is not split.
NEAR = 0.07


def describe(domain: Domain, strategy: Strategy) -> str:
    """Say where a strategy plays, and how often.

    >>> from engine.domains.box import Box
    >>> edges = np.array([[0.0], [0.45], [1.0]])
    >>> duel = Strategy(edges[2:], np.array([0.18]), edges, np.array([0, 0.82]))
    >>> describe(Box(bounds=[[0, 1]]), duel)
    '18% at 1, and the rest spread evenly over 0.45 to 1'
    >>> bell = np.exp(-np.square((nodes := np.linspace(0, 1, 1001)) - 0.5) / 0.001)
    >>> describe(Box(bounds=[[0, 1]]), Strategy.of(Mixture.of(nodes[:, None], bell)))
    '99.83% near 0.5'
    """
    if strategy.shape == "pure":
        return f"always {_pure(domain, strategy.atoms[0])}"
    if strategy.shape == "density":
        return _density(domain, strategy)
    mixture = strategy.mixture
    even = len(mixture.weights) > 3 and np.ptp(mixture.weights) < 1e-9
    if even and isinstance(domain, Points) and len(domain.points) == len(mixture.weights):
        return f"all {len(domain.points):,} actions equally often"
    if isinstance(domain, Points) or strategy.shape == "atoms":
        return _listed(domain, mixture, "on" if isinstance(domain, Points) else "at", EXACT)
    heaviest = np.argsort(-mixture.weights)[:MOST_MERGED]
    weights = mixture.weights[heaviest]
    groups = merged(domain, Mixture.of(mixture.points[heaviest], weights), NEAR)
    if np.sort(groups.weights)[-MOST_NAMED:].sum() * weights.sum() > 0.95:
        groups = Mixture(groups.points, groups.weights * weights.sum())
        return _listed(domain, Strategy.of(groups).mixture, "near", ROUGH / 10)
    mean = mixture.weights @ mixture.points
    deviation = np.sqrt(mixture.weights @ np.square(mixture.points - mean))
    mean_text, deviation_text = (place(domain, each, ROUGH / 10) for each in (mean, deviation))
    count = len(mixture.weights)
    return f"spread over {count:,} points, with mean {mean_text} and deviation {deviation_text}"


def ending(game: Game, lower: float, upper: float, converged: bool) -> str:
    """Say how a finished solver ended."""
    if converged:
        return "converged"
    if is_closed(game, lower, upper):
        return "found no better reply, but cannot rule one out"
    return "stopped with the bracket still open"


def place(domain: Domain, point: Floats, fineness: float = EXACT) -> str:
    """Write an action: its label, or its coordinates to a share of their scale."""
    if isinstance(domain, Points):
        return domain.names[int(domain.index(point[None])[0])]
    sizes = list(map(digits.scale, point, np.ptp(domain.extent, axis=0)))
    return digits.place(point, fineness * np.array(sizes))


def _pure(domain: Domain, point: Floats) -> str:
    """Where a payoff jumps at the end of a line, the best action may be just inside it."""
    inside = np.abs(domain.extent - point).min() / digits.scale(point[0], domain.diameter)
    beside = is_line(domain) and 1e-12 < inside < EXACT / 10
    return place(domain, point, inside if beside else EXACT)


def percent(weight: float, count: int = 3) -> str:
    return f"{digits.figure(100 * weight, count, 100 * (1 - weight) * (weight > 0.99))}%"


def listing(parts: list[str]) -> str:
    """Join parts with commas and a last "and"."""
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]


def _listed(domain: Domain, mixture: Mixture, where: str, fineness: float) -> str:
    weights = mixture.weights
    named = np.sort(np.argsort(-weights, kind="stable")[:MOST_NAMED])
    if where == "near":
        named = named[weights[named] >= min(4 * LIGHTEST, weights.max())]
    parts = [
        f"{percent(weights[i])} {where} {place(domain, mixture.points[i], fineness)}" for i in named
    ]
    if (others := len(weights) - len(named)) and where != "near":
        parts.append(f"the rest on {others:,} other action{'s' * (others > 1)}")
    return listing(parts)


def _density(line: Domain, strategy: Strategy) -> str:
    masses, edges = strategy.masses, strategy.edges
    # Play starts and stops within a cell, so the ends are read off the distribution function.
    below = np.append(0, masses.cumsum()) / masses.sum()
    levels = np.array([0.001, 0.011, 0.989, 0.999])
    marks = np.column_stack([np.interp(levels, below, column) for column in edges.T])
    first, last = line.project(marks[[0, 3]] + 0.1 * (marks[[0, 3]] - marks[[1, 2]]))
    step = 2 * ROUGH * np.abs(last - first).max()
    length = (edges[:, 0] - first[0]) / (last[0] - first[0])
    evenly = " evenly" * bool(np.abs(below - length.clip(0, 1)).max() < 0.01)
    spread = f"spread{evenly} over {digits.place(first, step)} to {digits.place(last, step)}"
    atoms = [
        f"{percent(weight, 2)} at {place(line, atom)}"
        for atom, weight in zip(strategy.atoms, strategy.weights, strict=True)
        if weight >= LIGHTEST
    ]
    return f"{', '.join(atoms)}, and the rest {spread}" if atoms else spread
