"""What a frame of self-play holds. A field added after the first release has a default."""

from dataclasses import dataclass

import numpy as np

from ..learners.bounds import BoundTerms
from ..self_play.snapshot import Orbit, PlayerSnapshot
from ..types import Arrays, Floats, Mixture, Singles, group, grouped
from .frames import Frame, History, read_numbers

PREFIXES = ("x_", "y_")


@dataclass(frozen=True, slots=True)
class PlayAbout:
    """What holds for the whole run."""

    low: float  # the least payoff
    high: float
    can_jump: bool
    bound_x: BoundTerms | None
    bound_y: BoundTerms | None
    proved: bool = False  # whether the brackets and gaps are
    mesh: int | None = None  # the size that was asked of the domains, if not their usual one
    decay: float = 0.5  # the best guarantee with this feedback falls like t^(−decay)
    stuck: tuple[str | None, str | None] = (None, None)  # why a learner cannot move

    @property
    def spread(self) -> float:
        """Return the payoff's range, or 1 for a constant payoff, so that it can always divide."""
        return self.high - self.low or 1.0

    @property
    def bounds(self) -> tuple[BoundTerms | None, BoundTerms | None]:
        return self.bound_x, self.bound_y


@dataclass(frozen=True, slots=True)
class OrbitPart:
    """A snapshot's `Orbit`, made small: a list for each number of x's place and then of y's."""

    strategies: list[list[float]]
    averages: list[list[float]]

    @classmethod
    def of(cls, orbit: Orbit, t: int) -> "OrbitPart":
        # An average moves ever more slowly, so ever fewer of its points are needed.
        averages = orbit.averages[:: -max(1, t // 100)][::-1]
        return cls(orbit.strategies.T.round(5).tolist(), averages.T.round(5).tolist())


@dataclass(frozen=True, slots=True)
class PlayNumbers:
    """The numbers after a round, in the payoff's units. `Snapshot` says what each means."""

    round: int
    value_lower: float
    value_upper: float
    gap: float
    payoff: float
    regret_x: float
    regret_y: float
    bound_x: float | None  # on expected regret per round
    rate_x: float
    bound_y: float | None
    rate_y: float
    about: PlayAbout | None = None  # in the first frame only
    last_gap: float | None = None
    orbit: OrbitPart | None = None

    @property
    def regrets(self) -> tuple[float, float]:
        return self.regret_x, self.regret_y

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        return self.bound_x, self.bound_y


PlayHistory = list[PlayNumbers]


def play_history(stored: History) -> PlayHistory:
    return read_numbers(PlayNumbers, stored)


def play_about(history: PlayHistory) -> PlayAbout:
    assert history[0].about is not None
    return history[0].about


@dataclass(frozen=True, eq=False)
class _StoredPlayer:
    """A `PlayerSnapshot`, made small. Only the first frame holds the mesh, which is most of it."""

    added: Floats
    counts: Floats
    reward: Singles  # U_t/t from 0 to 1: it is only drawn, so single precision will do
    reward_range: Floats
    masses: Singles | Floats  # in full only in the last frame, whose strategies are reported
    actions: Floats  # played, drawn and best
    mesh: Floats | None = None
    weights: Floats | None = None
    average: Floats | None = None  # a row for each atom: its weight, then its point
    point: Floats | None = None  # the last iterate, if the learner picks points


def player_arrays(
    players: tuple[PlayerSnapshot, PlayerSnapshot], first: bool, last: bool
) -> Arrays:
    arrays: Arrays = {}
    for prefix, player in zip(PREFIXES, players, strict=True):
        least, greatest = player.average_reward.min(), player.average_reward.max()
        mixture = player.average
        stored = _StoredPlayer(
            added=player.points[player.base :],
            counts=player.counts,
            reward=((player.average_reward - least) / (greatest - least or 1.0)).astype(np.float32),
            reward_range=np.array([least, greatest]),
            masses=player.masses if last else player.masses.astype(np.float32),
            actions=np.array([player.played, player.drawn, player.best]),
            mesh=player.points[: player.base] if first else None,
            weights=player.weights if first else None,
            average=np.column_stack([mixture.weights, mixture.points]) if mixture else None,
            point=player.drawn if player.picks_point else None,
        )
        parts = {name: array for name, array in vars(stored).items() if array is not None}
        arrays |= grouped(prefix, parts)
    return arrays


def players(first: Frame, frame: Frame) -> tuple[PlayerSnapshot, PlayerSnapshot]:
    """Read both players from a frame, given the run's first frame."""

    def player(prefix: str) -> PlayerSnapshot:
        start, now = (_StoredPlayer(**group(prefix, each.arrays)) for each in (first, frame))
        assert start.mesh is not None
        assert start.weights is not None
        least, greatest = now.reward_range
        (played, drawn, best), atoms = now.actions, now.average
        return PlayerSnapshot(
            points=np.vstack([start.mesh, now.added]),
            weights=start.weights,
            counts=now.counts,
            average_reward=least + (greatest - least) * now.reward.astype(float),
            masses=now.masses.astype(float),
            played=played,
            drawn=drawn,
            best=best,
            average=None if atoms is None else Mixture(atoms[:, 1:].copy(), atoms[:, 0].copy()),
            picks_point=now.point is not None,
        )

    return player(PREFIXES[0]), player(PREFIXES[1])
