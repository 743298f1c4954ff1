"""Several learners facing the same rewards, one stretch of rounds at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learners.base import Dependence, Learner, compiled, pointer
from ..learners.checks import BadStrategyError, check_points, check_strategy
from ..learners.outline import outline
from ..learners.projection import maximisers
from ..schedules import Schedule
from ..types import Floats, Integers, Mesh, group, grouped
from . import sequences
from .own import follow_points
from .scenarios import Cone, Forms, Problem, Table

ACTIONS, SIGNS = 0, 1  # streams of random numbers
STEP_COST = 40  # what calling a step costs, in visits to a node


@dataclass(frozen=True, slots=True, eq=False)
class Stretch:
    """What one learner did in a stretch."""

    regrets: Floats  # (rounds,) the expected R_t
    realised: Floats  # (repetitions,) the last round's R_t, for the actions drawn
    strategies: Floats | None  # (k, n) the distinct x_t of the last round; None for a point
    chosen: Integers  # (repetitions,) which of them each repetition played
    position: Floats  # (d,) the first repetition's point, or the mean of its strategy


def _dependence(learner: Learner) -> Dependence:
    return Dependence.HISTORY if learner.needs_gradient else learner.depends_on


def round_cost(problem: Problem, learners: Sequence[Learner], repetitions: int, t: int) -> float:
    """Return the work of round t, in visits to a node or a repetition (about 10 ns each)."""
    nodes = len(problem.mesh) + STEP_COST
    if not isinstance(problem.rewards, Cone):
        return nodes + sum(nodes + repetitions * (not each.picks_point) for each in learners)
    walks = min(repetitions, 3 * t**0.5 + 1)
    costs = [
        (repetitions if _dependence(each) is Dependence.HISTORY else walks)
        * (nodes if each.needs_rewards else STEP_COST)
        for each in learners
    ]
    return float(sum(costs) + 2 * repetitions * len(learners))


class _LearnerState:
    """One learner's state, with a row for each history that it may have."""

    def __init__(self, learner: Learner, schedule: Schedule, problem: Problem, repetitions: int):
        self.learner, self.schedule, self.domain = learner, schedule, problem.setting.domain
        self.kernel = compiled(learner.step)
        seat = learner.seat(problem.mesh, problem.setting)
        self.remembers = _dependence(learner) is Dependence.HISTORY and not learner.picks_point
        # All that is kept from round to round becomes a view of one array, to be swapped at once.
        self.kept = np.concatenate([seat.memory, seat.state, seat.masses], axis=None)
        memory, state, masses = np.split(self.kept, np.cumsum([seat.memory.size, seat.state.size]))
        self.seat = seat._replace(
            memory=memory, state=state.reshape(seat.state.shape), masses=masses
        )
        self.kept = self.kept if self.remembers else self.kept[: -len(masses)]
        self.fresh = self.kept.copy()
        histories = repetitions if isinstance(problem.rewards, Cone) else 1
        self.memories = np.tile(self.fresh, (histories, 1))
        self.positions = np.tile(seat.position, (histories, 1))
        self.earned = np.zeros(1 if learner.picks_point and histories == 1 else repetitions)
        self.expected = np.zeros(1)

    def follow(self, loop: Callable[[bool], Any], start: int, stop: int, *rewards: Any) -> Any:
        """Call one of the two loops."""
        if not self.remembers:
            # A step may start a search from its last strategy, which is not saved: forget it.
            self.seat.masses[:] = 0
        rates = self.schedule(np.arange(start, stop, dtype=float))
        step = pointer(self.kernel) if self.kernel else self.learner.step
        learner = step, self.seat, self.kept, self.learner.picks_point
        state = self.memories, self.positions, self.earned
        try:
            return loop(self.kernel is not None)(*learner, *state, start, rates, *rewards)
        except BadStrategyError:
            if self.learner.picks_point:
                check_points(self.learner, self.domain, self.seat.position[None])
            check_strategy(self.learner, self.seat.masses)
            raise

    def follow_table(self, mesh: Mesh, table: Table, sums: Floats, start: int, stop: int) -> Floats:
        """Do as `follow` does, for a learner that picks points against someone's own rewards."""
        self.kept[:], self.seat.position[:] = self.memories[0], self.positions[0]
        rates = self.schedule(np.arange(start, stop, dtype=float))
        step = self.kernel or self.learner.step
        earned = follow_points(step, self.seat, mesh, table, sums, start, rates)
        check_points(self.learner, self.domain, self.seat.position[None])
        self.memories[0], self.positions[0] = self.kept, self.seat.position
        self.earned += earned.sum()
        return earned

    def end(self, expected: Floats, best: Floats, strategies: Floats, chosen: Integers) -> Stretch:
        """`best` is max U_t, with a row a round and a column a history."""
        summed = np.cumsum(np.append(self.expected, expected))[1:]
        self.expected = summed[-1:]
        regrets, realised = best.mean(axis=1) - summed, best[-1] - self.earned
        if self.learner.picks_point:
            return Stretch(regrets, realised, None, chosen, self.positions[0].copy())
        return Stretch(
            regrets, realised, strategies, chosen, strategies[chosen[0]] @ self.seat.nodes
        )

    def save(self) -> dict[str, NDArray[Any]]:
        # Most of a memory describes the domain, and never changes.
        changed = (self.memories != self.fresh).any(axis=0)
        state = {"changed": changed, "memories": self.memories[:, changed]}
        return state | {"positions": self.positions, "earned": self.earned, "sum": self.expected}

    def restore(self, state: dict[str, NDArray[Any]]) -> None:
        self.memories[:, state["changed"]] = state["memories"]
        self.positions[:], self.earned[:] = state["positions"], state["earned"]
        self.expected = state["sum"]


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
        self._states = [_LearnerState(*each, problem, repetitions) for each in learners]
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

    def save(self) -> dict[str, NDArray[Any]]:
        state = {"round": np.array([self.round]), "past": self._past}
        for index, each in enumerate(self._states):
            state |= grouped(f"{index}.", each.save())
        return state

    def restore(self, state: dict[str, NDArray[Any]]) -> None:
        self.round, self._past = int(state["round"][0]), state["past"]
        for index, each in enumerate(self._states):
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
        draws = not all(each.learner.picks_point for each in self._states)
        return self.uniforms(ACTIONS, stop) if draws else np.zeros((0, 0))

    def _extend(self, coming: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the rewards and their running sums, from the round already played on."""
        rewards = np.concatenate([self._past[:1], coming])
        sums = np.cumsum(np.concatenate([self._past[1:], coming]), axis=0)
        self._past = np.stack([rewards[-1], sums[-1]])
        return rewards, sums

    def _forms(self, source: Forms, stop: int) -> list[Stretch]:
        forms, sums = self._extend(source.draw(self.seed, self.round, stop))
        tables = [sequences.tabulate(each, self._coordinates) for each in (forms, sums[:-1])]
        summits = maximisers(self._outline, -sums[1:, :-1, :-1], sums[1:, :-1, -1].copy())
        summits = np.column_stack([summits, np.ones(len(summits))])
        best = np.einsum("ri,rij,rj->r", summits, sums[1:], summits)[:, None] / 2
        uniforms, plays = self._actions(stop), []
        for each in self._states:
            expected = each.follow(sequences.forms_loop, self.round, stop, forms, *tables, uniforms)
            strategy = each.seat.masses[None].copy()
            plays.append(each.end(expected, best, strategy, np.zeros(1, np.int64)))
        return plays

    def _table(self, table: Table, stop: int) -> list[Stretch]:
        rewards, sums = self._extend(table.rewards[self.round : stop])
        # Only a learner that picks points is shown a gradient, so the forms are left flat.
        flat = np.zeros((len(rewards), *[self.problem.mesh.points.shape[1] + 1] * 2))
        best, uniforms, plays = sums[1:].max(axis=1, keepdims=True), self._actions(stop), []
        for each in self._states:
            if each.learner.picks_point:
                expected = each.follow_table(self.problem.mesh, table, sums, self.round, stop)
            else:
                given = flat, rewards, sums[:-1], uniforms
                expected = each.follow(sequences.forms_loop, self.round, stop, *given)
            plays.append(each.end(expected, best, each.seat.masses[None].copy(), np.zeros(1, int)))
        return plays

    def _signs(self, cone: Cone, stop: int) -> list[Stretch]:
        signs, walks = self._extend(2 * (self.uniforms(SIGNS, stop) < 0.5).astype(np.int64) - 1)
        best = cone.heights.max() * np.maximum(walks[1:], 0)
        uniforms, plays = self._actions(stop), []
        for each in self._states:
            learner = each.learner
            needs = int(_dependence(learner)), learner.needs_gradient, learner.needs_rewards
            rewards = signs, walks, *needs, cone.apex, cone.slope, cone.heights, uniforms
            expected, strategies, chosen = each.follow(
                sequences.signs_loop, self.round, stop, *rewards
            )
            plays.append(each.end(expected, best, strategies, chosen))
        return plays
