"""Finite zero-sum games, by a primal-dual interior-point method (Mehrotra 1992).

Where a game has many equilibria, the simplex method ends at a vertex: a few arbitrary spikes. The
central path ends among the answers, with every action that is worth playing in play.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from ..types import Floats

MOST_ITERATIONS = 80
MOST_STALLS = 3
# Eliminating a column squares its part of the condition number. Stiffer ones stay in the system.
STIFFEST_ELIMINATED = 1e4
SMALL_SYSTEM = 70
# Of the distance between the pure maximin and minimax. Larger entries would only lose digits.
LARGEST_ENTRY = 1e14


@dataclass(frozen=True, slots=True, eq=False)
class MatrixSolution:
    """Weights for a table's rows, which secure `lower`, and its columns, which concede `upper`."""

    weights: tuple[Floats, Floats]
    lower: float
    upper: float
    work: float  # in units of about a nanosecond


def solve_matrix(
    table: Floats, gap: float = 0.0, prior: Floats | None = None, centred: bool = False
) -> MatrixSolution:
    """Solve the game in which rows maximise `table`, to within `gap` or as rounding allows.

    `prior` is positive, with an entry for each row and then each column. Among equally good
    answers, the path ends at the one of greatest Σ prior·log(weight). It is followed closely only
    if `centred`, which takes more steps.

    >>> solve_matrix(np.array([[2.0, -1.0], [-1.0, 0.0]])).weights[0].round(9)
    array([0.25, 0.75])
    """
    rows, columns = table.shape
    floor, ceiling = float(table.min(axis=1).max()), float(table.max(axis=0).min())
    # The value lies between those two, which may be far closer than the table's range.
    middle = floor / 2 + ceiling / 2
    unit = max(ceiling - floor, min(float(np.ptp(table)), 1e6 * gap) if gap else 0.0)
    unit = unit or float(np.ptp(table)) or 1.0
    prior = np.ones(rows + columns) if prior is None else prior / prior.mean()
    # The equations have an unknown for each row, so the player with fewer actions takes the rows.
    if rows > columns:
        path = _Path((middle - table.T) / unit, np.roll(prior, columns))
        q, p = path.follow(gap / unit, centred)
    else:
        path = _Path((table - middle) / unit, prior)
        p, q = path.follow(gap / unit, centred)
    return MatrixSolution((p, q), float((p @ table).min()), float((table @ q).max()), path.work)


class _Path:
    """Weights (p, q) and slacks (u − A·q, Aᵀ·p − v), whose products fall together to zero."""

    def __init__(self, table: Floats, prior: Floats):
        self.rows = rows = len(table)
        np.clip(table, -LARGEST_ENTRY, LARGEST_ENTRY, out=table)
        self.prior, self.work = prior, 0.0
        # With a last row of −1, the columns' slacks are linear in (p, v).
        self.bordered = np.vstack([table, -np.ones(table.shape[1])])
        self.table = self.bordered[:rows]
        self.sizes = np.square(self.bordered).max(axis=0)
        p, q = (part / part.sum() for part in np.split(prior, [rows]))
        earned, paid = table @ q, p @ table
        room = 1 + earned.max() - paid.min()
        self.weights = np.concatenate([p, q])
        self.slacks = room + np.concatenate([earned.max() - earned, paid - paid.min()])

    def follow(self, goal: float, centred: bool) -> tuple[Floats, Floats]:
        rows, best, least, stalls = self.rows, self.weights, np.inf, 0
        for _ in range(MOST_ITERATIONS):
            p, q = self.weights[:rows], self.weights[rows:]
            gap = (self.table @ q).max() / q.sum() - (p @ self.table).min() / p.sum()
            expected = self.weights @ self.slacks
            # Once the true gap parts from the slacks', only rounding is left.
            stalls += expected < 0.5 * gap or expected < 1e-15
            if gap < least or (centred and gap <= goal):
                best, least = self.weights, gap
            if (expected if centred else gap) <= goal or stalls >= MOST_STALLS:
                break
            if not self._step(0.25 if centred else 0.0):
                break
        return best[:rows] / best[:rows].sum(), best[rows:] / best[rows:].sum()

    def _step(self, least_centring: float) -> bool:
        weights, slacks = self.weights, self.slacks
        system = _Newton(self)
        if system.singular:
            return False
        products = weights * slacks
        total = products.sum()
        moves = system.solve(-products)
        ahead = self._moved(*moves, 1.0)
        centring = max((ahead[0] @ ahead[1] / total) ** 3, least_centring)
        target = (centring * total / len(weights)) * self.prior - products
        moves = system.solve(target - moves[0] * moves[1])
        moved = self._moved(*moves, 0.9 if least_centring else 0.995)
        if not np.isfinite(moved[0] @ moved[1]):
            return False
        self.weights, self.slacks = moved
        return True

    def _moved(self, weights: Floats, slacks: Floats, share: float) -> tuple[Floats, Floats]:
        """Go the whole step, or `share` of the way to where something would turn negative."""
        length = share / max(-(weights / self.weights).min(), -(slacks / self.slacks).min(), share)
        return self.weights + length * weights, self.slacks + length * slacks


class _Newton:
    """The factored equations of one step. The unknowns are p, v, the stiff columns of q, and u."""

    def __init__(self, path: _Path):
        self.path, rows, table = path, path.rows, path.bordered
        ratios = path.weights / path.slacks
        self.eased = ratios[rows:].copy()
        small = len(ratios) <= SMALL_SYSTEM
        self.stiff = stiff = np.flatnonzero(small | (self.eased * path.sizes > STIFFEST_ELIMINATED))
        self.eased[stiff] = 0.0
        size = rows + len(stiff) + 2
        system = np.zeros((size, size), order="F")
        if not small:
            root = table * np.sqrt(self.eased)
            system[: rows + 1, : rows + 1] = (root @ root.T).T
            del root
        kept = table[:, stiff]
        system[: rows + 1, rows + 1 : -1] = -kept
        system[rows + 1 : -1, : rows + 1] = kept.T
        system[:rows, -1] = system[-1, :rows] = 1.0
        diagonal = system.reshape(-1, order="F")[:: size + 1]
        diagonal[:rows] += 1 / ratios[:rows]
        diagonal[rows + 1 : -1] = 1 / ratios[rows + stiff]
        self.factors, self.pivots, self.singular = dgetrf(system, overwrite_a=True)
        path.work += 1e5 + 4 * table.size + (size**3 + rows * table.size) / 60

    def solve(self, change: Floats) -> tuple[Floats, Floats]:
        """Return the moves of the weights and the slacks that add `change` to their products."""
        path, rows, stiff = self.path, self.path.rows, self.stiff
        shares = change / path.weights
        known = np.zeros(len(self.pivots))
        known[: rows + 1] = path.bordered @ (self.eased * shares[rows:])
        known[:rows] += shares[:rows]
        known[rows + 1 : -1] = shares[rows + stiff]
        found = dgetrs(self.factors, self.pivots, known)[0]
        paid = found[: rows + 1] @ path.bordered
        q = self.eased * (shares[rows:] - paid)
        q[stiff] = found[rows + 1 : -1]
        return np.concatenate([found[:rows], q]), np.concatenate([found[-1] - path.table @ q, paid])
