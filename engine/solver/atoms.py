"""From the answer of a finite game, where neighbours share an atom's weight, to clean atoms."""

from collections.abc import Iterator

import numpy as np

from ..domains.base import Domain
from ..games.game import Side
from ..types import Floats, Mixture
from .interior import solve_matrix
from .strategy import FEW_ATOMS, is_finite
from .tables import rewards

# Of the domain's width.
RADII = (0.15, 0.03, 5e-3, 5e-4, 1e-5, 1e-8)
LIGHTEST = 1e-7
MOST_MERGED = 400
TIE_BREAK = 1e-7  # of the range


def simpler(side: Side, mixture: Mixture, replies: Floats) -> Iterator[Mixture]:
    """Yield mixtures with fewer atoms that may be as safe, the simplest first."""
    count = len(mixture.weights)
    if count == 1:
        return
    yield from pure(side, mixture, replies)
    fewest = 1
    heavy = Mixture.of(mixture.points, mixture.weights * (mixture.weights > LIGHTEST))
    for radius in RADII if len(heavy.weights) <= MOST_MERGED else (0.0,):
        joined = merged(side.domain, heavy, radius)
        if fewest < len(joined.weights) < count:
            fewest = len(joined.weights)
            yield joined


def thinner(side: Side, mixture: Mixture, replies: Floats) -> Iterator[Mixture]:
    """Where many mixtures are as safe, yield some that use few of an untidy one's atoms."""
    count = len(mixture.weights)
    if count > MOST_MERGED or (count <= FEW_ATOMS and mixture.weights.min() >= 0.01):
        return
    table = rewards(side, mixture.points, replies)
    # A tiny bonus breaks the ties, and so moves the programme's answer to a vertex.
    bonus = np.random.default_rng(0).random((count, 1)) * TIE_BREAK * np.ptp(table)
    supports = [solve_matrix(table + bonus).weights[0] > 1e-3, mixture.weights > 1e-3]
    if count > side.domain.coordinates + 1 and not is_finite(side.domain):
        supports.insert(0, _same_mean(side.domain, mixture) > 1e-5)
    for support in supports:
        if 0 < support.sum() < min(count, FEW_ATOMS + 1):
            weights = solve_matrix(table[support]).weights[0]
            yield Mixture.of(mixture.points[support], weights * (weights > 1e-3))


def _same_mean(domain: Domain, mixture: Mixture) -> Floats:
    """Return weights on d + 1 atoms with the same mean, which is all that a convex payoff asks."""
    from scipy.optimize import nnls  # slow to import, and seldom needed

    offsets = mixture.points - mixture.weights @ mixture.points
    moments = np.vstack([(offsets / np.ptp(domain.extent, axis=0)).T, np.ones(len(offsets))])
    return np.asarray(nnls(moments, moments @ mixture.weights)[0])


def pure(side: Side, mixture: Mixture, replies: Floats) -> Iterator[Mixture]:
    """Yield the mixture's mean and its safest point, the safer against `replies` first."""
    points = np.vstack([merged(side.domain, mixture, np.inf).points, mixture.points])
    if is_finite(side.domain):
        points = mixture.points
    secured = rewards(side, points, replies).min(axis=1)
    for index in dict.fromkeys([int(secured.argmax()), 0]):
        yield Mixture(points[index, None], np.ones(1))


def joined_peaks(domain: Domain, actions: Floats, weights: Floats) -> Mixture:
    """Join each hump of weight along a line into one atom.

    On the central path an action's weight grows as its shortfall shrinks, so the weights dip
    exactly where the reward does.
    """
    order = np.argsort(actions[:, 0])
    points, weights = actions[order], weights[order]
    rising = np.diff(weights) > 0
    groups = np.concatenate([[0, 0], np.cumsum(rising[1:] & ~rising[:-1])])[: len(weights)]
    totals = np.bincount(groups, weights).astype(float)
    centres = np.column_stack([np.bincount(groups, weights * column) for column in points.T])
    found = Mixture.of(domain.project(centres / totals[:, None]), totals * (totals > 1e-5))
    return merged(domain, found, 0.01)


def merged(domain: Domain, mixture: Mixture, radius: float) -> Mixture:
    """Move the atoms within `radius` of a heavier one to their common centre of mass."""
    if not radius or is_finite(domain):
        return mixture
    order = np.argsort(-mixture.weights, kind="stable")
    points, weights = mixture.points[order], mixture.weights[order]
    scaled = (points - points[0]) / np.ptp(domain.extent, axis=0)
    leaders = np.full(len(points), -1)
    while len(free := np.flatnonzero(leaders < 0)):
        leaders[free[np.abs(scaled[free] - scaled[free[0]]).max(axis=1) <= radius]] = free[0]
    heads, groups = np.unique(leaders, return_inverse=True)
    totals = np.bincount(groups, weights)
    # Offsets from the heaviest keep a lone atom, or one on a face of the domain, exactly in place.
    offsets = (points - points[leaders]) * (weights / totals[groups])[:, None]
    shifts = np.column_stack([np.bincount(groups, column) for column in offsets.T])
    shifts[np.abs(shifts) < 1e-9 * np.ptp(domain.extent, axis=0) * (radius < 1)] = 0.0
    return Mixture.of(domain.project(points[heads] + shifts), totals.astype(float))
