"""One player of self-play: its learner, its nodes, its rate and all that it has played."""

from dataclasses import replace

import numpy as np

from ..games.game import Side
from ..learners.base import Learner, Seat
from ..proof.response import BestResponse
from ..proof.search import node_reach
from ..regret.bounds import Bound, on_nodes, regret_bound
from ..regret.constants import estimate_setting
from ..types import Arrays, Floats, Mixture
from .refinement import refine
from .rounds import DRAWN, GROUP, PLAYED, PlayerArrays
from .snapshot import PlayerSnapshot
from .tables import NO_GRADIENTS, Gradients, Rewards, Tables, scaled_rewards

_KEPT = ("weights", "total", "memory", "masses", "position")


class Player:
    def __init__(
        self, side: Side, learner: Learner, rate: str, mesh_size: int | None, expected: bool
    ):
        learner.check(side.domain)
        self.side, self.learner, self.expected = side, learner, expected
        self.mesh = side.domain.mesh(mesh_size)
        self.setting = replace(estimate_setting(side), steady=expected)
        self.schedule = learner.schedule(rate, self.setting)
        self.seat = learner.seat(self.mesh, self.setting)
        self.counts = np.zeros(len(self.mesh))
        self.actions = np.full(2, -1)

    @property
    def added(self) -> Floats:
        return self.seat.nodes[len(self.mesh) :]

    @property
    def mixture(self) -> Mixture:
        return Mixture.of(self.seat.nodes, self.counts)

    def bound(self) -> Bound | None:
        """Return the bound on this player's expected regret, as a share of the payoff's range."""
        bound = regret_bound(self.learner, self.setting, self.schedule)
        if bound is None or not self.learner.picks_point:
            return bound
        diagonals = np.linalg.norm(node_reach(self.side.domain, self.mesh), axis=1)
        return on_nodes(bound, self.setting, float(diagonals.max()) / 2)

    def rates(self, first: int, last: int) -> Floats:
        """Return η_t from t = `first` to `last`, in steps of under 1% if blocks can use them."""
        if self.expected or not self.learner.exponential:
            return self.schedule(np.arange(first, last + 1.0))
        stride = max(1, int(first * 0.009 / max(self.schedule.exponent, 0.5)))
        held = self.schedule(np.arange(first, last + 1.0, stride))
        return held.repeat(min(stride, last + 1 - first))[: last + 1 - first]

    def arrays(self, tables: Tables, opponent: "Player", rates: Floats) -> PlayerArrays:
        """Return the kernel's view of this player, between two blocks."""
        size = len(self.counts)
        groups = -(-size // GROUP)
        rewards, gradients = self.rows(tables, opponent)
        return PlayerArrays(
            self.seat,
            rewards,
            gradients,
            rates,
            self.counts,
            pending=np.zeros(len(rewards.loadings) or size, np.float32),
            within_group=np.empty((groups, GROUP)),
            before_group=np.zeros(groups + 1),
            marks=np.append(self.actions, [0, 0]),
            sums=np.zeros(3),
            exponential=self.learner.exponential,
            picks_point=self.learner.picks_point,
        )

    def rows(self, tables: Tables, opponent: "Player") -> tuple[Rewards, Gradients]:
        """Fetch what the next round reads."""
        drawn = np.maximum(opponent.actions[DRAWN : DRAWN + 1], 0)
        wanted = np.arange(len(opponent.counts)) if self.expected else drawn
        needed, player = self.learner.needs_gradient, self.side.player
        gradients = tables.gradients(player, wanted) if needed else NO_GRADIENTS
        return tables.rewards(player, wanted), gradients

    def refine(self, opponent: Mixture, t: int, peaks: BestResponse) -> None:
        """Add nodes at the peaks. Their U_t follows from the opponent's play so far."""
        seat, size = self.seat, len(self.counts)
        leader = seat.nodes[[seat.total.argmax()]]
        best = float(self.side.rewards(leader, opponent.points)[0] @ opponent.weights)
        nodes, weights = refine(self.side, seat.nodes, seat.weights, best, peaks)
        if len(nodes) > size:
            totals = t * scaled_rewards(self.side, nodes[size:], opponent.points) @ opponent.weights
            grown = (0, len(nodes) - size)
            self.counts = np.pad(self.counts, grown)
            self.seat = seat._replace(
                nodes=nodes,
                weights=weights,
                total=np.append(seat.total, totals),
                reward=np.zeros(len(nodes)),
                masses=np.pad(seat.masses, grown),
            )

    def snapshot(self, t: int, best: Floats) -> PlayerSnapshot:
        game, seat = self.side.game, self.seat
        return PlayerSnapshot(
            points=seat.nodes,
            weights=self.mesh.weights,
            counts=self.counts.copy(),
            average_reward=seat.total * (game.spread / t) + self.side.sign * game.middle,
            masses=seat.masses.copy(),
            played=seat.nodes[self.actions[PLAYED]],
            drawn=seat.nodes[self.actions[DRAWN]],
            best=best,
        )

    def checkpoint(self) -> Arrays:
        state = {name: getattr(self.seat, name) for name in _KEPT}
        state |= {"added": self.added, "counts": self.counts, "actions": self.actions}
        return {name: array.copy() for name, array in state.items()}

    def restore(self, state: Arrays) -> None:
        nodes = np.vstack([self.mesh.points, state["added"]])
        self.counts, self.actions = state["counts"].copy(), state["actions"].copy()
        self.seat = Seat(
            nodes=nodes,
            reward=np.zeros(len(nodes)),
            gradient=np.zeros(nodes.shape[1]),
            **{name: state[name].copy() for name in _KEPT},
        )
