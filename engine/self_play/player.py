"""One player of self-play: its learner, its nodes, its rate and all that it has played."""

import numpy as np

from ..games.game import Side
from ..learners.base import Learner, Setting, compiled
from ..learners.bounds import Bound
from ..learners.checks import check_strategy
from ..learners.priors import start_at
from ..proof.objective import Objective
from ..regret.bounds import regret_bound
from ..types import Arrays, Floats, Integers, Mesh, Mixture
from .interpolation import average_rewards
from .rounds import DRAWN, PLAYED
from .snapshot import PlayerSnapshot

_KEPT = ("weights", "total", "memory", "masses", "position", "state")


class Player:
    """A player that draws its actions from a strategy on the nodes."""

    def __init__(
        self, side: Side, learner: Learner, setting: Setting, rate: str,
        mesh_size: int | None, start: Floats | None, power: int,
    ):  # fmt: skip
        self.side, self.learner, self.power = side, learner, power
        self.mesh, self._mesh_size = side.mesh(mesh_size), mesh_size
        self.kernel = compiled(learner.step)
        self.seat = learner.seat(self._first_nodes(), setting)
        self.setting = setting if start is None else start_at(learner, self.seat, setting, start)
        self.rate, self.schedule = rate, learner.schedule(rate, self.setting)
        self.counts = np.zeros(len(self.seat.nodes))
        # Round t counts t^power times here, if the average is weighted at all.
        self.weighted = np.zeros(len(self.counts) if power else 0)
        self.marks = np.array([-1, -1, 0])

    def _first_nodes(self) -> Mesh:
        return self.mesh

    @property
    def added(self) -> Floats:
        return self.seat.nodes[len(self.mesh) :]

    @property
    def sums_rewards(self) -> bool:
        """Say whether the seat's `total` is the true U_t on the mesh and the nodes added."""
        return self.learner.needs_rewards

    @property
    def reads_rewards(self) -> bool:
        """Say whether a round needs every node's reward. A drawn node's is what it earns."""
        return self.learner.needs_rewards or not self.learner.picks_point

    @property
    def refines(self) -> bool:
        return self.sums_rewards and self.side.domain.actions is None

    @property
    def mixture(self) -> Mixture:
        """Return the empirical distribution of play, which the opponent's regret is against."""
        return Mixture.of(self.seat.nodes, self.counts)

    @property
    def average(self) -> Mixture:
        """Return the average play, which the bracket is of."""
        return Mixture.of(self.seat.nodes, self.weighted) if self.power else self.mixture

    @property
    def strategy(self) -> Mixture:
        return Mixture.of(self.seat.nodes, self.seat.masses)

    def bound(self) -> Bound | None:
        """Return the bound on this player's expected regret, as a share of the payoff's range."""
        return regret_bound(self.learner, self.setting, self.schedule)

    def rates(self, first: int, last: int) -> Floats:
        """Return η_t from t = `first` to `last`."""
        return self.schedule(np.arange(first, last + 1.0))

    def exploration(self, first: int, last: int) -> Floats:
        return np.zeros(0)

    def check(self) -> None:
        """Refuse what the learner last wrote, if it cannot be played."""
        check_strategy(self.learner, self.seat.masses)

    def record(self, points: Floats, first: int) -> None:
        """Take the points that were picked after round `first`. The loops count nodes already."""

    def prepare(self, t: int) -> None:
        """Make any change that is due after the frame of round t."""

    def add_nodes(self, nodes: Floats, weights: Floats, opponent: Mixture, t: int) -> None:
        """Move to more nodes. A new one's U_t follows from the opponent's play so far."""
        old, new = np.split(nodes, [len(self.counts)])
        if len(new):
            parents = np.linalg.norm(new[:, None] - old, axis=2).argmin(axis=1)
            self._grow(nodes, weights, parents)
            rewards = Objective(self.side, opponent)
            gains = rewards(new) - rewards(old[parents])
            self.seat.total[len(old) :] += t * gains / self.side.game.spread

    def _grow(self, nodes: Floats, weights: Floats, parents: Integers) -> None:
        """Each new node takes the total and the state of its parent, and has not been played."""
        seat, more = self.seat, (0, len(parents))
        sources = np.append(np.arange(len(self.counts)), parents)
        self.counts = np.pad(self.counts, more)
        self.weighted = np.pad(self.weighted, more) if self.power else self.weighted
        self.seat = seat._replace(
            nodes=nodes,
            weights=weights,
            total=seat.total[sources],
            reward=np.zeros(len(nodes)),
            masses=np.pad(seat.masses, more),
            state=seat.state[:, sources],
        ).aligned()

    def snapshot(self, t: int, best: Floats, opponent: Mixture) -> PlayerSnapshot:
        game, seat = self.side.game, self.seat
        if self.learner.needs_rewards:
            rewards = seat.total * (game.spread / t) + self.side.sign * game.middle
        else:
            rewards = average_rewards(self.side, self._mesh_size, opponent)
        return PlayerSnapshot(
            points=seat.nodes,
            weights=self.mesh.weights,
            counts=self.counts.copy(),
            average_reward=rewards,
            masses=seat.masses.copy(),
            played=seat.nodes[self.marks[PLAYED]],
            drawn=seat.nodes[self.marks[DRAWN]],
            best=best,
            average=self.average if self.power else None,
        )

    def checkpoint(self) -> Arrays:
        state = {name: getattr(self.seat, name) for name in _KEPT}
        state |= {"counts": self.counts, "weighted": self.weighted, "marks": self.marks}
        state["added"] = self.seat.nodes[len(self._first_nodes()) :]
        return {name: array.copy() for name, array in state.items()}

    def restore(self, state: Arrays) -> None:
        self.counts, self.weighted = state["counts"].copy(), state["weighted"].copy()
        self.marks = state["marks"].copy()
        self.seat = self.seat._replace(
            nodes=np.vstack([self._first_nodes().points, state["added"]]),
            reward=np.zeros(len(self.counts)),
            **{name: state[name] for name in _KEPT},
        ).aligned()
