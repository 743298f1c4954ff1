"""A player that sees only its own payoff. Its learner is given estimates, on a few arms."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..learners.bounds import Bound, rate_sums
from ..learners.dual_averaging import bandit_rate
from ..proof.objective import Objective
from ..schedules import Schedule
from ..types import Arrays, Floats, Mesh, Mixture
from .arms import Phase, phase, phase_at
from .player import Player
from .snapshot import PlayerSnapshot


class BanditPlayer(Player):
    """Its seat holds the arms alone. Snapshots show them on the whole mesh."""

    def __init__(self, *arguments: Any):
        super().__init__(*arguments)
        self._first_weights = self.seat.weights.copy()
        self._enter(0)

    def _phase(self, number: int) -> Phase:
        return phase(self.side.domain, self.mesh, number)

    def _first_nodes(self) -> Mesh:
        arms = self._phase(0).nodes
        weights = np.full(len(arms), 1 / len(arms))
        return Mesh(self.mesh.points[arms], weights, np.arange(len(arms))[:, None])

    def _schedules(self, number: int) -> tuple[Schedule, Schedule]:
        """Return a phase's rate η_t, and its implicit exploration γ_t."""
        setting = replace(self.setting, arms=len(self._phase(number).nodes))
        return self.learner.schedule(self.rate, setting), bandit_rate(setting).times(0.5)

    def _enter(self, number: int) -> None:
        self._number = number
        self.schedule, self._exploration = self._schedules(number)

    @property
    def sums_rewards(self) -> bool:
        return False

    def exploration(self, first: int, last: int) -> Floats:
        return self._exploration(np.arange(first, last + 1.0))

    def prepare(self, t: int) -> None:
        if phase_at(self.side.domain, self.mesh, t + 1) > self._number:
            self._enter(self._number + 1)
            now = self._phase(self._number)
            self._grow(self.mesh.points[now.nodes], now.inherited(self.seat.weights), now.parents)

    def bound(self) -> Bound | None:
        """Exp3-IX's bound, where an action counts as its ancestor among the arms of each phase:

        R_t ≤ log(1/w)/η_t + (1 + log K)/(2γ_t) + Σ K·(η/2 + γ) + L·Σ h,

        with w the least weight of an arm, and h how far an action is from that ancestor.
        """
        slope, domain = self.setting.lipschitz, self.side.domain
        if not self.learner.exponential or slope is None:
            return None

        def at(t: float) -> float:
            phases = [self._phase(number) for number in range(phase_at(domain, self.mesh, t) + 1)]
            weights, total = self._first_weights, 0.0
            for number, now in enumerate(phases):
                weights = now.inherited(weights) if number else weights
                rate, exploration = self._schedules(number)
                # A phase's first round still plays the strategy of the phase before.
                ends = np.array(
                    [now.begins, min([t, *(s.begins + 1 for s in phases[number + 1 :])])]
                )
                spent = np.diff(rate_sums(rate)(ends) / 2 + rate_sums(exploration)(ends))[0]
                drift = sum(later.reach for later in phases[number:]) * np.diff(ends)[0]
                total += len(weights) * spent + slope * drift
            total += -np.log(weights.min()) / rate(t)
            return float(total + (1 + np.log(len(weights))) / (2 * exploration(t))) / t

        constants = {"L": slope, "r": 1.0, "n": domain.freedom}
        if self.setting.actions:
            constants = {"r": 1.0, "K": self.setting.actions}
        source = "Exp3 with implicit exploration"
        return Bound.of(source, self.setting, np.vectorize(at, otypes=[float]), **constants)

    def snapshot(self, t: int, best: Floats, opponent: Mixture) -> PlayerSnapshot:
        """The rewards shown are the true ones, which the learner never sees."""
        arms, size = self._phase(self._number).nodes, len(self.mesh)
        return replace(
            super().snapshot(t, best, opponent),
            points=self.mesh.points,
            counts=np.bincount(arms, self.counts, size).astype(float),
            masses=np.bincount(arms, self.seat.masses, size).astype(float),
            average_reward=Objective(self.side, opponent)(self.mesh.points),
        )

    def checkpoint(self) -> Arrays:
        return super().checkpoint() | {"phase": np.array(self._number)}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self._enter(int(state["phase"]))
