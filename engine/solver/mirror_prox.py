"""Play spread over a region: more atoms than a linear programme can afford, found roughly."""

import numpy as np

from ..domains.staggering import node_reach
from ..games.game import Game, Side
from ..types import Floats, Mixture, Singles
from .solution import WORK, Candidate, Solution
from .strategy import Strategy, is_finite
from .tables import entry_work, rewards

NODES, STEPS, TABLE_WORK = 2500, 600, 5e8
# Of the payoff's range. At jumps the holes between nodes cost more than a closer answer would gain.
GAP, GAP_AT_JUMPS = 1.5e-4, 6e-3


def spread(game: Game, solution: Solution) -> Candidate:
    """Propose mixtures on fine meshes."""
    size = min(NODES, int((TABLE_WORK / entry_work(game)) ** 0.5))
    xs, ys = (_nodes(side, size) for side in game.sides)
    parts = (rewards(game.sides[0], rows, ys) for rows in np.array_split(xs, min(16, len(xs))))
    table = np.vstack([((part - game.middle) / game.spread).astype(np.float32) for part in parts])
    steps = int(STEPS * np.clip(2 * (1 - solution.work / WORK), 0.25, 1))
    p, q = mirror_prox(table, steps, GAP_AT_JUMPS if game.can_jump else GAP)
    value = game.middle + game.spread * float(p @ (table @ q.astype(np.float32)))
    x, y = (Strategy.of(Mixture.of(at, w * (w > 1e-8))) for at, w in ((xs, p), (ys, q)))
    return Candidate((x, y), value, table.size * (entry_work(game) + 0.4 * steps))


def _nodes(side: Side, size: int) -> Floats:
    """At jumps a row of nodes that share a coordinate is one heavy atom, so each is moved."""
    domain, mesh = side.domain, side.domain.mesh(size)
    if not side.game.can_jump or is_finite(domain):
        return mesh.points
    draws = np.random.default_rng(side.player).random((len(mesh), domain.freedom)) - 0.5
    return domain.project(mesh.points + draws @ domain.basis * node_reach(domain, mesh))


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
