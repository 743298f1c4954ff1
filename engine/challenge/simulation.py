"""Simulated students, for a rehearsal. Each starts with a habit, and learns at its own pace."""

from collections.abc import Mapping

import numpy as np

from ..proof.objective import Objective
from .match import Match, Move
from .plays import actions, evenly

# They judge the other side by a sample of its moves, as people would.
RECALLED = 200
HABIT_WIDTH = 0.08  # of the domain's diameter


def simulated_moves(match: Match, players: Mapping[int, int]) -> dict[int, Move]:
    """Return the next move of each student, given which player each number is."""
    game, t, moves = match.terms.built, len(match.rounds), {}
    for side in game.sides:
        if not (people := [person for person in players if players[person] == side.player]):
            continue
        mesh = side.mesh()
        gains = np.zeros(len(mesh))
        if len(met := actions(match.plays[match.plays["player"] == side.player], 1 - side.player)):
            recalled = match.random(f"recall {side.player}").choice(met, RECALLED)
            rewards = Objective(side, evenly(recalled))(mesh.points)
            gains = (rewards - rewards.max()) / game.spread
        # People crowd around a few obvious actions.
        obvious = np.random.default_rng(int(match.seed, 16)).choice(len(mesh), 3, p=mesh.weights)
        for person in people:
            traits = np.random.default_rng([int(match.seed, 16), person])
            habit = mesh.points[traits.choice(obvious, p=[0.55, 0.3, 0.15])]
            shrewdness, stubbornness = traits.uniform(1, 6), traits.uniform(0.5, 3)
            rng = match.random(f"student {person}")
            logits = shrewdness * np.sqrt(t) * gains
            if rng.random() < stubbornness / (stubbornness + t + 0.3):
                away = np.linalg.norm(mesh.points - habit, axis=1) / side.domain.diameter
                logits = -0.5 * (away / HABIT_WIDTH) ** 2
            masses = mesh.weights * np.exp(logits)
            moves[person] = Move(side.player, rng.choice(mesh.points, p=masses / masses.sum()))
    return moves
