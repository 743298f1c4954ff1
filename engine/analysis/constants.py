"""The constants that rates and bounds need, measured on samples of a game."""

from functools import lru_cache

import numpy as np

from ..games.game import Side
from ..learners.base import Setting
from ..types import Floats

OWN_POINTS, OPPOSING_POINTS = 128, 32
ZOOMS, ZOOM = 4, 16


def _steepest_secant(side: Side, ends: Floats, other: Floats) -> float | None:
    """Zoom in on the steepest part of a segment. None means that it steepens without limit."""
    slopes = []
    noise = 1e-13 * max(abs(side.game.low), abs(side.game.high))
    for _ in range(ZOOMS):
        points = np.linspace(ends[0], ends[1], ZOOM + 1)
        if not side.domain.contains(points).all():
            break
        rises = np.abs(np.diff(side.rewards(points, other)[:, 0]))
        part = int(rises.argmax())
        ends = points[part : part + 2]
        if not rises[part] > 1000 * noise:
            break
        slopes.append(float(rises[part] / np.linalg.norm(ends[1] - ends[0])))
    if len(slopes) == ZOOMS and slopes[-1] > 1.2 * slopes[-2]:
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


@lru_cache(maxsize=64)
def estimate_setting(side: Side) -> Setting:
    """Measure G, H and α for one player, with the payoff's range as the unit of reward."""
    game, domain, unit = side.game, side.domain, side.game.spread
    largest = max(abs(game.low), abs(game.high))
    lipschitz = concavity = exp_concavity = None
    if not game.can_jump:
        mesh = domain.mesh(OWN_POINTS)
        own, other = mesh.points, side.opponent.domain.mesh(OPPOSING_POINTS).points
        rewards = side.rewards(own, other)
        gradients = side.gradients(own, other)
        if np.isfinite(gradients).all():
            gradients = gradients @ domain.basis.T
            # A narrow peak or a cusp hides between nodes from the gradients, but not from secants.
            rises = np.abs(rewards[mesh.neighbours] - rewards[:, None])
            node, neighbour, against = np.unravel_index(rises.argmax(), rises.shape)
            ends = own[[node, mesh.neighbours[node, neighbour]]]
            if (secant := _steepest_secant(side, ends, other[[against]])) is not None:
                lipschitz = max(
                    secant / unit, float(np.linalg.norm(gradients / unit, axis=2).max())
                )
        if lipschitz is not None and domain.constraints is not None:
            some = np.linspace(0, len(own) - 1, min(len(own), OWN_POINTS // 2)).astype(int)
            steps = (own[None, some] - own[some, None]) @ domain.basis.T
            noise = 1e-9 + 1e-13 * largest / unit
            concavity = _concavity(steps, rewards[some] / unit, gradients[some] / unit, noise)
            if concavity:
                exp_concavity = concavity / lipschitz**2
    return Setting(
        domain=domain,
        spread=1.0,
        # Adding a constant to the payoff changes no learner, so M is that of the centred payoff.
        magnitude=0.5,
        lipschitz=lipschitz,
        concavity=concavity,
        exp_concavity=exp_concavity,
        unit=unit,
        estimated=True,
    )
