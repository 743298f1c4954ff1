"""Finite zero-sum games: exactly by linear programming, or roughly when the table is large."""

from dataclasses import dataclass

import highspy
import numpy as np

from ..types import Floats, Integers, Singles

_STATUS = {int(status): status for status in highspy.HighsBasisStatus.__members__.values()}
# The basis status of a row, and of a column, that is not played.
UNPLAYED = (int(highspy.HighsBasisStatus.kBasic), int(highspy.HighsBasisStatus.kLower))
_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "threads": 1,
    "solver": "simplex",
    "presolve": "off",
    "simplex_scale_strategy": 0,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
    "small_matrix_value": 1e-12,
}


@dataclass(frozen=True, slots=True, eq=False)
class MatrixSolution:
    """Optimal weights for the table's rows and columns, and the basis status of each."""

    weights: tuple[Floats, Floats]
    basis: tuple[Integers, Integers]
    pivots: int


def solve_matrix(table: Floats, basis: tuple[Integers, Integers] | None = None) -> MatrixSolution:
    """Solve the game in which rows maximise `table`, whose entries lie within about ±1/2.

    With A the table shifted to be positive, the columns' weights are proportional to the q ≥ 0 of
    greatest sum with A·q ≤ 1. The model is built afresh each time, so that the answer depends on
    the arguments alone and a resumed run repeats an unbroken one.

    >>> solve_matrix(np.array([[0.5, -0.25], [-0.25, 0.0]])).weights[0].round(9)
    array([0.25, 0.75])
    """
    highs = _programme(table + 1.5)
    if basis is not None:
        start = highspy.HighsBasis()
        start.row_status, start.col_status = ([_STATUS[s] for s in part.tolist()] for part in basis)
        highs.setBasis(start)
    highs.run()
    pivots = highs.getInfo().simplex_iteration_count
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        # Nearly equal strategies can defeat the tight tolerances. A looser answer still serves,
        # since its bracket is measured afterwards.
        highs.clearSolver()
        for option in ("primal_feasibility_tolerance", "dual_feasibility_tolerance"):
            highs.setOptionValue(option, 1e-7)
        highs.setOptionValue("solver", "ipm")
        highs.run()
        pivots += 2 * min(table.shape)
    solution, end = highs.getSolution(), highs.getBasis()
    rows = np.maximum(-np.array(solution.row_dual), 0)
    columns = np.maximum(solution.col_value, 0)
    return MatrixSolution(
        (rows / rows.sum(), columns / columns.sum()),
        (np.array([int(s) for s in end.row_status]), np.array([int(s) for s in end.col_status])),
        pivots,
    )


def mirror_prox(table: Singles, steps: int, gap: float) -> tuple[Floats, Floats]:
    """Return weights for the rows, which maximise `table`, and its columns, aiming at `gap`.

    This is Nemirovski's mirror prox with entropy, at the longest step that its analysis allows. It
    starts from equal weights and keeps them spread out, where a linear programme picks a vertex.

    >>> mirror_prox(np.array([[0.5, -0.25], [-0.25, 0]], np.float32), 300, 1e-5)[0].round(3)
    array([0.25, 0.75])
    """
    rows = len(table)

    # Each vector holds the rows' entries and then the columns'.
    def strategies(scores: Floats) -> Floats:
        # The floor keeps single precision clear of denormal numbers, which are slow.
        masses = [np.exp(np.maximum(part - part.max(), -40)) for part in np.split(scores, [rows])]
        return np.concatenate([part / part.sum() for part in masses])

    def rewards(weights: Floats) -> Floats:
        singles = weights.astype(np.float32)
        return np.concatenate([table @ singles[rows:], -(singles[:rows] @ table)], dtype=float)

    scores, played, earned = np.zeros((3, sum(table.shape)))
    rate = 1.0
    for t in range(1, steps + 1):
        start = strategies(scores)
        guess = rewards(start)
        middle = strategies(scores + rate * guess)
        reward = rewards(middle)
        end = strategies(scores + rate * reward)
        moved = end @ np.log(end / middle) + middle @ np.log(middle / start)
        if rate * (reward - guess) @ (end - middle) > moved + 1e-12:
            rate *= 0.6
            continue
        scores += rate * reward
        # Later steps weigh more, which forgets the poor start.
        played += rate * t**2 * middle
        earned += rate * t**2 * reward
        if earned[:rows].max() + earned[rows:].max() <= gap * played[:rows].sum():
            break
        rate *= 1.05
    return played[:rows] / played[:rows].sum(), played[rows:] / played[rows:].sum()


def _programme(table: Floats) -> highspy.Highs:
    rows, columns = table.shape
    highs = highspy.Highs()
    for option, setting in _OPTIONS.items():
        highs.setOptionValue(option, setting)
    none = np.empty(0, np.int32)
    highs.addRows(rows, np.full(rows, -np.inf), np.ones(rows), 0, none, none, np.empty(0))
    highs.addCols(
        columns,
        -np.ones(columns),
        np.zeros(columns),
        np.full(columns, np.inf),
        table.size,
        np.arange(columns, dtype=np.int32) * rows,
        np.tile(np.arange(rows, dtype=np.int32), columns),
        table.T.ravel(),
    )
    return highs
