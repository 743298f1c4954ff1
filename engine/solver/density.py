"""Equilibria with a density on a line: the histogram, with atoms, that secures the most.

Each player has a linear programme of its own, whose actions are cells and whose replies are far
more numerous than the cells. A table of equal nodes would not do where the payoff jumps: its ties
flatter both players, and its answer plays every other node. Cells are split where the play is, and
replies are added where the rewards change.
"""

from dataclasses import dataclass

import numpy as np

from ..games.game import Game, Side
from ..types import Flags, Floats, Integers
from .double_oracle import joined
from .interior import solve_matrix
from .solution import WORK, Candidate, Solution, aim
from .strategy import Strategy, along, cell_points, is_line
from .tables import cell_rewards, entry_work, rewards

FIRST_CELLS, FIRST_REPLIES = 64, 192
# A cell is split until it holds no more than this share of the play.
HEAVIEST, HEAVIEST_AT_JUMPS = 1 / 100, 1 / 40
REPLIES, REPLIES_AT_JUMPS = 300, 700  # about as many are placed where the rewards change
MOST_PASSES, MOST_CELLS, MOST_REPLIES = 5, 400, 1500
# Beside a jump a reply gains half a point's mass, so there the points must be many.
GRAIN, POINT_AT_JUMPS = 3, 1 / 2500
# Of the line's length. A run of narrower cells is an atom.
NARROWEST = 1e-7
LIGHTEST = 1e-7
GAP_AT_JUMPS = 1e-6
EDGE_PIECES, MOST_STRETCHES = 3, 4
MOST_ATOMS_TRIED = 8
# From an end, as shares of the line's length, in a constant ratio.
POLE_DISTANCES = 2e-4, 2e-3, 2e-2


@dataclass(frozen=True, slots=True, eq=False)
class _Histogram:
    strategy: Strategy
    secured: float  # against the replies that were tried
    work: float


def density(game: Game, solution: Solution) -> Candidate:
    """Propose a histogram for each player on a line who has no simple strategy that is as safe."""
    goal = aim(game, solution.lower, solution.upper)
    found = [
        _histogram(side, solution, goal) if is_line(side.domain) else None for side in game.sides
    ]
    x, y = (each.strategy if each else None for each in found)
    ends = [
        side.sign * each.secured if each else end
        for side, each, end in zip(game.sides, found, (solution.lower, solution.upper), strict=True)
    ]
    return Candidate((x, y), ends[0] / 2 + ends[1] / 2, sum(each.work for each in found if each))


def _histogram(side: Side, solution: Solution, goal: float) -> _Histogram:
    """Cells and replies are kept as angles, whose even steps crowd both ends of a line."""
    game, line, other = side.game, side.domain, side.opponent.domain
    heaviest, wanted = (
        (HEAVIEST_AT_JUMPS, REPLIES_AT_JUMPS) if game.can_jump else (HEAVIEST, REPLIES)
    )
    cuts, marks = np.linspace(0, 1, FIRST_CELLS + 1), np.linspace(0, 1, FIRST_REPLIES + 1)
    atoms = along(line, np.array([0.0, 1.0]))
    known = solution.players[1 - side.player].actions[-FIRST_REPLIES:]
    if not is_line(other):
        known, marks = np.vstack([known, other.mesh().points]), marks[:0]
    work = 0.0
    for turn in range(MOST_PASSES):
        edges = along(line, _share(cuts))
        replies = np.vstack([along(other, _share(marks)), known]) if len(marks) else known
        # At jumps the points' own sawtooth would mislead the programme about where play starts.
        cells = (
            cell_rewards(side, edges, replies)
            if game.can_jump
            else rewards(side, cell_points(edges, GRAIN), replies, GRAIN)
        )
        table = np.vstack([cells, rewards(side, atoms, replies)])
        # Where many densities are as safe, this prior picks the smoothest in angle.
        prior = [np.diff(cuts), np.full(len(atoms), 0.1 / FIRST_CELLS)]
        prior.append(np.full(len(replies), 1 / len(replies)))
        gap = GAP_AT_JUMPS * min(game.spread, solution.gap / 0.1) if game.can_jump else goal / 1e4
        finite = solve_matrix(table, gap, np.concatenate(prior), centred=True)
        work += finite.work + (3 + 5 * game.can_jump) * table.size * entry_work(game)
        masses, weights = np.split(finite.weights[0], [len(cuts) - 1])

        pieces = np.ceil(masses / (heaviest / 2)).astype(int)
        wide = np.diff(_share(cuts)) > NARROWEST
        missed = _better_atoms(side, solution, replies, finite.weights[1], finite.upper)
        missed = joined(atoms, missed)[len(atoms) :]
        settled = turn > game.can_jump and (pieces * wide).max() <= 3 and not len(missed)
        # The next pass costs several times what all before it did.
        spent = 5 * work > (WORK - solution.work) / 3
        if settled or spent or turn == MOST_PASSES - 1 or pieces.sum() > MOST_CELLS:
            break
        pieces = np.maximum(pieces, EDGE_PIECES * _at_edges(masses, cuts)) * wide
        cuts, atoms = _split(cuts, pieces), np.vstack([atoms, missed])
        # A reward that is level at far more replies than there are cells is level between them.
        level = np.ptp(finite.weights[0] @ table) <= goal / 100
        if len(marks) and len(marks) < MOST_REPLIES and not level:
            change = _hidden(table[:, : len(marks)], finite.weights[0], finite.lower)
            shares = change / (change.sum() or 1.0)
            marks = _split(marks, np.ceil(shares * wanted).astype(int))
    return _Histogram(_tidy(side, atoms, weights, edges, masses), finite.lower, work)


def _hidden(table: Floats, weights: Floats, secured: float) -> Floats:
    """Return how far the reward may dip between neighbouring replies, where that could matter."""
    steps = np.diff(table, axis=1)
    dips = weights @ np.abs(steps - weights @ steps)
    slack = weights @ table - secured
    return dips * (np.minimum(slack[:-1], slack[1:]) <= 2 * dips)


def _share(angles: Floats) -> Floats:
    return np.where(angles == 0.5, 0.5, np.sin(np.pi / 2 * angles) ** 2)


def _at_edges(masses: Floats, cuts: Floats) -> Flags:
    """Mark the cells on both sides of where play starts or stops: it may do so anywhere in them."""
    heights = masses / np.diff(_share(cuts))
    changes = np.diff(heights > 1e-3 * np.median(heights[masses >= masses.max() / 10]))
    return np.append(changes, False) | np.append(False, changes)


def _split(cuts: Floats, pieces: Integers) -> Floats:
    """Cut each cell into its number of equal pieces, or leave it whole."""
    counts = np.append(0, np.maximum(pieces, 1).cumsum())
    return np.interp(np.arange(counts[-1] + 1), counts, cuts)


def _better_atoms(
    side: Side, solution: Solution, replies: Floats, weights: Floats, value: float
) -> Floats:
    """Return known actions that far outdo every cell, such as the tips of narrow peaks."""
    actions = solution.players[side.player].actions
    gains = rewards(side, actions, replies) @ weights - value
    best = np.argsort(-gains)[:MOST_ATOMS_TRIED]
    return actions[best[gains[best] > (0.05 if side.game.can_jump else 2e-3) * side.game.spread]]


def _is_pole(weight: float, edges: Floats, masses: Floats) -> bool:
    """Say whether an atom at the first edge only stands for a density that is unbounded there.

    No cell is narrow enough for such a density, so the programme puts its nearest play on the end.
    The mass within a distance d then falls as a power of d, and that power accounts for the atom.
    """
    distances = (edges - edges[0]) / (edges[-1] - edges[0])
    within = weight + np.interp(POLE_DISTANCES, distances, np.append(0, masses.cumsum()))
    near, far = np.diff(within)
    # The masses of ever nearer stretches are a geometric series, whose sum is near²/(far − near).
    return bool(far > near / 2 > LIGHTEST and near**2 >= within[0] / 2 * (far - near))


def _tidy(side: Side, atoms: Floats, weights: Floats, edges: Floats, masses: Floats) -> Strategy:
    """Drop traces of weight. Cells that only outline separate peaks are no density."""
    weights, masses = weights.copy(), masses.copy()
    # The first two atoms are the ends of the line.
    for end, inward in enumerate((1, -1)):
        if _is_pole(weights[end], edges[::inward, 0], masses[::inward]):
            masses[-end] += weights[end]
            weights[end] = 0.0
    order = np.argsort(atoms[:, 0])
    masses, held = masses * (masses > LIGHTEST), order[weights[order] > LIGHTEST]
    total = masses.sum() + weights[held].sum()
    heaviest = POINT_AT_JUMPS if side.game.can_jump else 1.0
    found = Strategy(atoms[held], weights[held] / total, edges, masses / total, GRAIN, heaviest)
    played = masses > 1e-4 * HEAVIEST
    stretches = np.count_nonzero(np.diff(played, prepend=False) & played)
    length = np.diff(edges[:, 0]) @ played / np.ptp(edges[:, 0])
    if (stretches > MOST_STRETCHES and length < 0.2) or length < 1e-4 or masses.sum() < HEAVIEST:
        return Strategy.of(found.mixture)
    return found
