"""Any learner, driven round by round from Python against people."""

import numpy as np

from ..games.game import Side
from ..learners.base import Learner, compiled
from ..learners.checks import check_points, check_strategy
from ..learners.registry import find_learner
from ..proof.objective import Objective
from ..regret.constants import estimate_setting
from ..types import Arrays, Floats, Mixture

_KEPT = ("total", "memory", "masses", "position", "state")


class Opponent:
    """A learner on its own `side` of a game. Its strategy depends only on what it has observed.

    >>> from engine.notebook import load
    >>> opponent = Opponent(load("squared-distance").sides[1], "greedy")
    >>> opponent.observe(Mixture(np.array([[0.25]]), np.ones(1)))
    >>> opponent.draw(np.random.default_rng(0)).tolist()
    [0.25]
    """

    def __init__(self, side: Side, learner: str | Learner = "entropy", rate: str = "default"):
        chosen = find_learner(learner) if isinstance(learner, str) else learner
        self.side, self.learner, self.t = side, chosen.on(side.domain), 0
        setting = estimate_setting(side)
        self._schedule = self.learner.schedule(rate, setting)
        self._seat = self.learner.seat(side.domain.mesh(), setting)
        self._step()

    @property
    def strategy(self) -> Mixture:
        """Return the strategy for the next round: one atom, if the learner picks a point."""
        if self.learner.picks_point:
            return Mixture(self.side.domain.project(self._seat.position[None].copy()), np.ones(1))
        return Mixture.of(self._seat.nodes, self._seat.masses)

    @property
    def masses(self) -> Floats:
        """Return that strategy on the domain's mesh, with a point at its nearest node."""
        seat = self._seat
        if not self.learner.picks_point:
            return seat.masses.copy()
        nearest = np.linalg.norm(seat.nodes - seat.position, axis=1).argmin()
        return np.eye(1, len(seat.nodes), int(nearest))[0]

    def draw(self, rng: np.random.Generator) -> Floats:
        strategy = self.strategy
        return rng.choice(strategy.points, p=strategy.weights)

    def observe(self, others: Mixture) -> None:
        """End a round in which the other side played one move, or a whole room's moves."""
        side, seat, game = self.side, self._seat, self.side.game
        if self.learner.needs_rewards:
            rewards = Objective(side, others)(seat.nodes)
            seat.reward[:] = (rewards - side.sign * game.middle) / game.spread
            seat.total[:] += seat.reward
        if self.learner.needs_gradient:
            own = self.strategy
            gradients = others.weights @ side.gradients(own.points, others.points)
            seat.gradient[:] = own.weights @ gradients / game.spread
        self.t += 1
        self._step()

    def _step(self) -> None:
        learner, seat = self.learner, self._seat
        (compiled(learner.step) or learner.step)(seat, self.t, float(self._schedule(self.t)))
        if learner.picks_point:
            check_points(learner, self.side.domain, seat.position[None])
        else:
            check_strategy(learner, seat.masses)

    def checkpoint(self) -> Arrays:
        return {"t": np.array(self.t)} | {name: getattr(self._seat, name).copy() for name in _KEPT}

    def restore(self, state: Arrays) -> None:
        self.t = int(state["t"])
        for name in _KEPT:
            getattr(self._seat, name)[...] = state[name]
