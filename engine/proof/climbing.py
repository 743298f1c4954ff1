"""Local search from many starts at once, without derivatives, so that kinks and jumps are safe."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..types import Floats
from .objective import Objective

MOST_MOVES = 120
# A start is given up once the best value is this many times its own relief above it.
HOPELESS = 4.0

Reshape = Callable[[Floats, Floats, Floats], Floats]


def climb(
    objective: Objective,
    points: Floats,
    values: Floats,
    reach: Floats,
    trials: int,
    tolerance: float,
    finest: float,
) -> tuple[Floats, Floats]:
    """Move each start (s, d) uphill, and return the points reached and their values.

    Each move tries `trials` points in an ellipsoid, at first of half-widths `reach` (s, d). A start
    stops when its trials differ by less than `tolerance`, when its ellipsoid has shrunk to `finest`
    of its first size, or when it can no longer catch up with the best.
    """
    domain = objective.side.domain
    basis = domain.basis
    points, values = points.copy(), values.copy()
    axes = basis * reach[:, None, :]
    smallest = finest * np.abs(axes).max(axis=(1, 2))
    reshape: Reshape = _narrow if len(basis) == 1 else _adapt
    active = np.arange(len(points))
    for stencil in _stencils(len(basis), trials):
        tried = points[active, None] + stencil @ axes
        tried = domain.project(tried.reshape(-1, points.shape[1]))
        gains = objective(tried).reshape(len(active), -1) - values[active, None]
        winners = gains.argmax(axis=1) + np.arange(len(active)) * len(stencil)
        best = gains.ravel()[winners]
        moved = best > 0
        points[active[moved]] = tried[winners[moved]]
        values[active[moved]] += best[moved]
        axes = reshape(axes, stencil, gains)
        relief = np.maximum(best, 0) - gains.min(axis=1)
        going = relief > np.maximum(tolerance, (values.max() - values[active]) / HOPELESS)
        going &= np.abs(axes).max(axis=(1, 2)) > smallest[active]
        active, axes = active[going], axes[going]
        if not len(active):
            break
    return points, values


@cache
def _stencils(freedom: int, trials: int) -> Floats:
    """Return each move's trial offsets, shaped (moves, trials, freedom), in opposite pairs."""
    half = trials // 2
    if freedom == 1:
        offsets = np.tile(np.arange(1, half + 1)[:, None] / half, (MOST_MOVES, 1, 1))
    else:
        # Directions change from move to move, so that no ridge can stay between them.
        rng = np.random.default_rng(0)
        offsets = rng.standard_normal((MOST_MOVES, half, freedom))
        offsets /= np.linalg.norm(offsets, axis=2, keepdims=True)
        offsets *= np.linspace(1, 0.4, half)[:, None]
    return np.concatenate([offsets, -offsets], axis=1)


def _narrow(axes: Floats, stencil: Floats, gains: Floats) -> Floats:
    """On a line the peak lies between the winner's neighbours, unless the winner is outermost."""
    half = len(stencil) // 2
    onward = (gains.argmax(axis=1) % half == half - 1) & (gains.max(axis=1) > 0)
    return axes * np.where(onward, 1.5, 1 / (half + 0.5))[:, None, None]


def _adapt(axes: Floats, stencil: Floats, gains: Floats) -> Floats:
    """Stretch each ellipsoid towards its best trials, as CMA-ES does, so that it follows ridges."""
    trials, freedom = stencil.shape
    order = np.argsort(-gains, axis=1)
    chosen = stencil[order[:, : max(trials // 4, 2)]]
    shape = chosen.transpose(0, 2, 1) @ chosen
    shape *= 0.75 * freedom / np.trace(shape, axis1=1, axis2=2)[:, None, None]
    shape += 0.25 * np.eye(freedom)
    stride = np.linalg.norm(stencil[order[:, 0]], axis=1)
    growth = np.where(gains.max(axis=1) > 0, 1.4 * stride, 0.45)
    return growth[:, None, None] * (np.linalg.cholesky(shape).transpose(0, 2, 1) @ axes)
