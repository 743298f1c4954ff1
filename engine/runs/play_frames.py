"""What a frame of self-play holds. A field added after the first release has a default."""

from dataclasses import asdict, dataclass

import numpy as np

from ..regret.bounds import BoundTerms
from ..self_play.snapshot import PlayerSnapshot
from ..types import Arrays, Floats, Singles, group, grouped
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

    @property
    def spread(self) -> float:
        """Return the payoff's range, or 1 for a constant payoff, so that it can always divide."""
        return self.high - self.low or 1.0

    @property
    def bounds(self) -> tuple[BoundTerms | None, BoundTerms | None]:
        return self.bound_x, self.bound_y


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


@dataclass(frozen=True, slots=True, eq=False)
class _StoredPlayer:
    """A `PlayerSnapshot`, made small. Only the first frame holds the mesh, which is most of it."""

    added: Floats
    counts: Floats
    reward: Singles  # U_t/t from 0 to 1: it is only drawn, so single precision will do
    reward_range: Floats
    masses: Singles
    actions: Floats  # played, drawn and best
    mesh: Floats | None = None
    weights: Floats | None = None


def player_arrays(players: tuple[PlayerSnapshot, PlayerSnapshot], first: bool) -> Arrays:
    arrays: Arrays = {}
    for prefix, player in zip(PREFIXES, players, strict=True):
        least, greatest = player.average_reward.min(), player.average_reward.max()
        stored = _StoredPlayer(
            added=player.points[player.base :],
            counts=player.counts,
            reward=((player.average_reward - least) / (greatest - least or 1.0)).astype(np.float32),
            reward_range=np.array([least, greatest]),
            masses=player.masses.astype(np.float32),
            actions=np.array([player.played, player.drawn, player.best]),
            mesh=player.points[: player.base] if first else None,
            weights=player.weights if first else None,
        )
        parts = {name: array for name, array in asdict(stored).items() if array is not None}
        arrays |= grouped(prefix, parts)
    return arrays


def players(first: Frame, frame: Frame) -> tuple[PlayerSnapshot, PlayerSnapshot]:
    """Read both players from a frame, given the run's first frame."""

    def player(prefix: str) -> PlayerSnapshot:
        start, now = (_StoredPlayer(**group(prefix, each.arrays)) for each in (first, frame))
        assert start.mesh is not None
        assert start.weights is not None
        least, greatest = now.reward_range
        played, drawn, best = now.actions
        return PlayerSnapshot(
            points=np.vstack([start.mesh, now.added]),
            weights=start.weights,
            counts=now.counts,
            average_reward=least + (greatest - least) * now.reward.astype(float),
            masses=now.masses.astype(float),
            played=played,
            drawn=drawn,
            best=best,
        )

    return player(PREFIXES[0]), player(PREFIXES[1])
