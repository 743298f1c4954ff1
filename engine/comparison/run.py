"""Several learners facing the same rewards, one stretch of rounds at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learners.base import Dependence, Learner
from ..learners.outline import outline
from ..learners.projection import maximisers
from ..schedules import Schedule
from ..types import Arrays, Floats, group, grouped
from .follower import Follower, Stretch, dependence
from .forms import follow_between_nodes, follow_forms, tabulate
from .scenarios import Cone, Forms, Problem, Table
from .signs import follow_signs

ACTIONS, SIGNS = 0, 1  # streams of random numbers
STEP_COST = 40  # what calling a step costs, in visits to a node


def round_cost(problem: Problem, learners: Sequence[Learner], repetitions: int, t: int) -> float:
    """Return the work of round t, in visits to a node or a repetition (about 10 ns each)."""
    nodes = len(problem.mesh) + STEP_COST
    if not isinstance(problem.rewards, Cone):
        return nodes + sum(nodes + repetitions * (not each.picks_point) for each in learners)
    walks = min(repetitions, 3 * t**0.5 + 1)
    costs = [
        (repetitions if dependence(each) is Dependence.HISTORY else walks)
        * (nodes if each.needs_rewards else STEP_COST)
        for each in learners
    ]
    return float(sum(costs) + 2 * repetitions * len(learners))


class Comparison:
    """All learners see the same rewards and random numbers, whoever else takes part."""

    def __init__(
        self,
        problem: Problem,
        learners: Sequence[tuple[Learner, Schedule]],
        repetitions: int,
        seed: int,
    ):
        self.problem, self.repetitions, self.seed, self.round = problem, repetitions, seed, 0
        self._followers = [Follower(*each, problem, repetitions) for each in learners]
        # The past is the last round's reward and the sum of all so far: as signs, or as forms.
        self._past: NDArray[Any]
        if isinstance(problem.rewards, Cone):
            self._past = np.zeros((2, repetitions), np.int64)
        elif isinstance(problem.rewards, Table):
            self._past = np.zeros((2, len(problem.mesh)))
        else:
            self._coordinates = np.vstack(
                [problem.mesh.points.T, np.ones(len(problem.mesh))]
            ).copy()
            self._past = np.zeros((2, len(self._coordinates), len(self._coordinates)))
            self._outline = outline(problem.setting.domain)

    def save(self) -> Arrays:
        state = {"round": np.array([self.round]), "past": self._past}
        for index, each in enumerate(self._followers):
            state |= grouped(f"{index}.", each.save())
        return state

    def restore(self, state: Arrays) -> None:
        self.round, self._past = int(state["round"][0]), state["past"]
        for index, each in enumerate(self._followers):
            each.restore(group(f"{index}.", state))

    def play(self, stop: int) -> list[Stretch]:
        """Play on to round `stop`."""
        rewards = self.problem.rewards
        match rewards:
            case Cone():
                plays = self._signs(rewards, stop)
            case Forms():
                plays = self._forms(rewards, stop)
            case Table():
                plays = self._table(rewards, stop)
        self.round = stop
        return plays

    def uniforms(self, stream: int, stop: int) -> Floats:
        """Return a number for each round and repetition, which depends on nothing else."""
        bits = np.random.PCG64(np.random.SeedSequence(self.seed, spawn_key=[stream]))
        bits.advance(self.round * self.repetitions)
        return np.random.Generator(bits).random((stop - self.round, self.repetitions))

    def _actions(self, stop: int) -> Floats:
        draws = not all(each.learner.picks_point for each in self._followers)
        return self.uniforms(ACTIONS, stop) if draws else np.zeros((0, 0))

    def _extend(self, coming: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the rewards and their running sums, from the round already played on."""
        rewards = np.concatenate([self._past[:1], coming])
        sums = np.cumsum(np.concatenate([self._past[1:], coming]), axis=0)
        self._past = np.stack([rewards[-1], sums[-1]])
        return rewards, sums

    def _forms(self, source: Forms, stop: int) -> list[Stretch]:
        forms, sums = self._extend(source.draw(self.seed, self.round, stop))
        tables = [tabulate(each, self._coordinates) for each in (forms, sums[:-1])]
        summits = maximisers(self._outline, -sums[1:, :-1, :-1], sums[1:, :-1, -1].copy())
        summits = np.column_stack([summits, np.ones(len(summits))])
        best = np.einsum("ri,rij,rj->r", summits, sums[1:], summits)[:, None] / 2
        given = forms, *tables, self._actions(stop)
        return [each.follow(follow_forms, self.round, best, *given) for each in self._followers]

    def _table(self, table: Table, stop: int) -> list[Stretch]:
        rewards, sums = self._extend(table.rewards[self.round : stop])
        mesh, best = self.problem.mesh, sums[1:].max(axis=1, keepdims=True)
        # Only a learner that picks points is shown a gradient, so the forms are left flat.
        flat = np.zeros((len(rewards), *[mesh.points.shape[1] + 1] * 2))
        given = flat, rewards, sums[:-1], self._actions(stop)
        return [
            each.follow(follow_between_nodes, self.round, best, mesh, table, sums, in_python=True)
            if each.learner.picks_point
            else each.follow(follow_forms, self.round, best, *given)
            for each in self._followers
        ]

    def _signs(self, cone: Cone, stop: int) -> list[Stretch]:
        signs, walks = self._extend(2 * (self.uniforms(SIGNS, stop) < 0.5).astype(np.int64) - 1)
        best = cone.heights.max() * np.maximum(walks[1:], 0)
        given = signs, walks, cone.apex, cone.slope, cone.heights, self._actions(stop)
        return [each.follow(follow_signs, self.round, best, *given) for each in self._followers]
