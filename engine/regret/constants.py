"""The constants that rates and bounds need, measured on samples of a game."""

from functools import lru_cache

import numpy as np

from ..games.game import Side
from ..learners.base import Learner, Setting
from ..types import Floats

OWN_POINTS, OPPOSING_POINTS = 128, 32
SMOOTHNESS_POINTS = 48
ZOOMS, ZOOM = 4, 16


def _steepest_secant(side: Side, ends: Floats, other: Floats) -> float | None:
    """Zoom in on the steepest part of a segment. None means that it steepens without limit."""
    slopes = []
    noise = 1e-13 * max(abs(side.game.low), abs(side.game.high))
    for _ in range(ZOOMS):
        # A cusp may be just beside the steepest part, so the parts on either side come along.
        points = ends[0] + np.linspace(-1, 2, 3 * ZOOM + 1)[:, None] * (ends[1] - ends[0])
        inside = side.domain.contains(points)
        rewards = side.rewards(side.domain.project(points), other)[:, 0]
        rises = np.abs(np.diff(rewards)) * (inside[1:] & inside[:-1])
        part = int(rises.argmax())
        ends = points[part : part + 2]
        if not rises[part] > 1000 * noise:
            break
        slopes.append(float(rises[part] / np.linalg.norm(ends[1] - ends[0])))
    if len(slopes) == ZOOMS and slopes[-1] > 1.3 * slopes[-3]:
        return None
    return max(slopes, default=0.0)


def _concavity(steps: Floats, rewards: Floats, gradients: Floats, noise: float) -> float | None:
    """Return the largest H with u(b) ≤ u(a) + ∇u(a)·(b − a) − H/2·|b − a|² on all pairs.

    `steps` is b − a, shaped (a, b, d); `rewards` is (a, opponent), and `gradients` has d more.
    """
    tangents = rewards[:, None] + steps @ gradients.transpose(0, 2, 1)
    room = (tangents - rewards[None]).min(axis=2)
    if room.min() < -noise:
        return None
    squares = (steps**2).sum(axis=2)
    apart = squares > 1e-4 * squares.max()
    return max(float((2 * (room[apart] - noise) / squares[apart]).min()), 0.0)


def _lipschitz_and_concavity(side: Side) -> tuple[float | None, float | None]:
    game, domain, unit = side.game, side.domain, side.game.spread
    mesh = domain.mesh(OWN_POINTS)
    own, other = mesh.points, side.opponent.domain.mesh(OPPOSING_POINTS).points
    rewards, gradients = side.rewards(own, other) / unit, side.gradients(own, other) / unit
    # A narrow peak or a cusp hides between nodes from the gradients, but not from secants.
    rises = np.abs(rewards[mesh.neighbours] - rewards[:, None])
    node, neighbour, against = np.unravel_index(rises.argmax(), rises.shape)
    secant = _steepest_secant(side, own[[node, mesh.neighbours[node, neighbour]]], other[[against]])
    if secant is None or not np.isfinite(gradients).all():
        return None, None
    gradients = gradients @ domain.basis.T
    steepest = float(np.linalg.norm(gradients, axis=2).max())
    lipschitz = max(steepest, secant / unit)
    # A concave reward is steepest on the boundary, so it hides nothing between the nodes.
    if domain.constraints is None or lipschitz > 1.1 * steepest:
        return lipschitz, None
    some = np.linspace(0, len(own) - 1, min(len(own), OWN_POINTS // 2)).astype(int)
    some = np.append(some, [node, mesh.neighbours[node, neighbour]])
    steps = (own[None, some] - own[some, None]) @ domain.basis.T
    noise = 1e-9 + 1e-13 * max(abs(game.low), abs(game.high)) / unit
    return lipschitz, _concavity(steps, rewards[some], gradients[some], noise)


@lru_cache(maxsize=64)
def estimate_setting(side: Side) -> Setting:
    """Measure G, H and α for one player, with the payoff's range as the unit of reward."""
    finite = side.domain.actions is not None
    lipschitz: float | None = 0.0 if finite else None
    concavity = None
    if not finite and not side.game.can_jump:
        lipschitz, concavity = _lipschitz_and_concavity(side)
    return Setting(
        domain=side.domain,
        spread=1.0,
        # Adding a constant to the payoff changes no learner, so M is that of the centred payoff.
        magnitude=0.5,
        lipschitz=lipschitz,
        concavity=concavity,
        exp_concavity=concavity / lipschitz**2 if concavity and lipschitz else None,
        unit=side.game.spread,
        estimated=not finite,
    )


def _sampled_gradients(side: Side) -> tuple[Floats, Floats, Floats]:
    """Return some own points, some opposing points, and the gradients at all their pairs."""
    own, other = (each.domain.mesh(SMOOTHNESS_POINTS).points for each in (side, side.opponent))
    other = other[:: -(-len(other) // (2 * SMOOTHNESS_POINTS))]
    return own, other, side.gradients(own, other) @ side.domain.basis.T / side.game.spread


def _steepest_change(points: Floats, gradients: Floats, diameter: float) -> float:
    """Return the most that gradients (points, ..., d) change for a move of one diameter."""
    steepest = 0.0
    for index in range(1, len(points)):
        changes = np.linalg.norm(gradients[:index] - gradients[index], axis=-1).max(axis=1)
        moves = np.linalg.norm(points[:index] - points[index], axis=1) / diameter
        steepest = max(steepest, float((changes / moves).max()))
    return steepest


def _spectral_norm(table: Floats) -> float:
    """Estimate by power iteration. A change of strategy adds up to 0, so means do not count."""
    table = table - table.mean(axis=0)
    table -= table.mean(axis=1, keepdims=True)
    vector, size = np.random.default_rng(0).normal(size=table.shape[1]), 0.0
    for _ in range(30):
        vector = table @ (vector / (np.linalg.norm(vector) or 1.0))
        size, vector = float(np.linalg.norm(vector)), vector @ table
    return size


@lru_cache(maxsize=64)
def estimate_smoothness(side: Side) -> float | None:
    """Measure Λ, or return None where the gradient never changes.

    Each player's moves are measured in its own diameter, so that domains of very different sizes
    get rates that suit both.
    """
    domain, opposing = side.domain, side.opponent.domain
    if domain.actions is not None:
        table = side.rewards(domain.actions, opposing.mesh(OPPOSING_POINTS).points)
        change = _spectral_norm((table - side.sign * side.game.middle) / side.game.spread)
        return change if change > 1e-9 else None
    own, other, gradients = _sampled_gradients(side)
    change = _steepest_change(own, gradients, domain.diameter)
    if opposing.actions is None:
        change += _steepest_change(other, gradients.transpose(1, 0, 2), opposing.diameter)
    else:
        change += float(np.linalg.norm(np.ptp(gradients, axis=1), axis=-1).max())
    return change / domain.diameter if change * domain.diameter > 1e-9 else None


@lru_cache(maxsize=64)
def why_still(side: Side, learner: Learner) -> str | None:
    """Say why a learner cannot move in a game, if it cannot."""
    if side.domain.actions is not None or not learner.needs_gradient:
        return None
    if _sampled_gradients(side)[2].any():
        return None
    letter = "xy"[side.player]
    cause = f"is flat in {letter} between its jumps" if side.game.can_jump else f"ignores {letter}"
    return (
        f"{learner.title} follows the gradient, and this payoff {cause}. So the gradient is 0, and "
        f"player {side.player + 1} never moves. Entropy and regret matching need no gradient."
    )
