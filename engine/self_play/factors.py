"""A payoff table as a product of two thin matrices, where that is as exact as storing it.

Smooth payoffs have a rank of ten or twenty at single precision. A round then costs that many
operations instead of one for each node, and a fine mesh needs no memory to speak of.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..types import Floats, Singles

# Of the payoff's range. Every entry of the table is checked against it.
TOLERANCE = 2e-7
GREATEST_RANK = 48
COLUMNS_AT_ONCE, SAMPLE = 64, 100

Table = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True, slots=True, eq=False)
class Factors:
    """The table is `left` (n, r) times `right` (m, r) transposed, both with orthogonal columns."""

    left: Floats
    right: Floats

    def extended(self, table: Table, xs: Floats, ys: Floats) -> "Factors | None":
        """Add the nodes at the end of `xs` and `ys`, or return None if they do not fit."""
        old_x, old_y = len(self.left), len(self.right)
        new_rows, new_columns = table(xs[old_x:], ys), table(xs, ys[old_y:])
        left = np.vstack([self.left, _coefficients(new_rows[:, :old_y], self.right)])
        right = np.vstack([self.right, _coefficients(new_columns[:old_x].T, self.left)])
        errors = (new_rows - left[old_x:] @ right.T, new_columns - left @ right[old_y:].T)
        fits = all(np.abs(error).max(initial=0) <= 4 * TOLERANCE for error in errors)
        return Factors(left, right) if fits else None


def _coefficients(rows: Floats, orthogonal: Floats) -> Floats:
    return rows @ orthogonal / (orthogonal**2).sum(axis=0)


def factorise(table: Table, xs: Floats, ys: Floats) -> Factors | None:
    """Grow an orthonormal basis until it explains every column; None if it grows too large."""
    # A table's rank is no less than that of a part of it, which is far quicker to refuse.
    if len(xs) > 2 * SAMPLE and len(ys) > COLUMNS_AT_ONCE:
        some_x, some_y = xs[:: len(xs) // SAMPLE], ys[:: len(ys) // COLUMNS_AT_ONCE]
        strengths = np.linalg.svd(table(some_x, some_y), compute_uv=False)[GREATEST_RANK:]
        if np.linalg.norm(strengths) > TOLERANCE * np.sqrt(len(some_x) * len(some_y)):
            return None
    basis = np.zeros((len(xs), 0))
    right = np.zeros((len(ys), GREATEST_RANK))
    # Interleaved columns span the domain, so a table of high rank is given up on its first block.
    blocks = -(-len(ys) // COLUMNS_AT_ONCE)
    for first in range(blocks):
        residual = table(xs, ys[first::blocks])
        coefficients = right[first::blocks]
        coefficients[:, : basis.shape[1]] = residual.T @ basis
        residual -= basis @ coefficients[:, : basis.shape[1]].T
        while max(residual.max(), -residual.min()) > TOLERANCE / 4:
            if basis.shape[1] == GREATEST_RANK:
                return None
            direction = residual[:, np.einsum("ij,ij->j", residual, residual).argmax()].copy()
            direction -= basis @ (direction @ basis)
            direction /= np.linalg.norm(direction)
            coefficients[:, basis.shape[1]] = direction @ residual
            residual -= np.outer(direction, coefficients[:, basis.shape[1]])
            basis = np.column_stack([basis, direction])
    right, strengths, turn = np.linalg.svd(right[:, : basis.shape[1]], full_matrices=False)
    return Factors(basis @ turn.T * strengths, right)


def for_player(own: Floats, other: Floats) -> tuple[Singles, Singles]:
    """Return loadings (r+1, n) and rows (m, r+1) whose product is `other @ own.T`.

    The first loading is constant and the rest are principal axes. The sampler bounds a sum of
    loadings term by term, and this is the form in which that bound is tight.
    """
    mean = own.mean(axis=0)
    axes, strengths, turn = np.linalg.svd(own - mean, full_matrices=False)
    loadings = np.vstack([np.ones(len(own)), axes.T])
    rows = np.column_stack([other @ mean, other @ turn.T * strengths])
    return loadings.astype(np.float32, order="C"), rows.astype(np.float32, order="C")
