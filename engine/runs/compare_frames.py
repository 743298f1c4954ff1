"""What a frame of a comparison holds. A field added after the first release has a default."""

from dataclasses import dataclass

from ..learners.bounds import BoundTerms
from ..schedules import Schedule
from ..types import Floats, Singles
from .frames import History, read_numbers


@dataclass(frozen=True, slots=True)
class LearnerAbout:
    title: str
    rate: Schedule
    bound: BoundTerms | None
    note: str | None  # a sentence on an assumption that fails


@dataclass(frozen=True, slots=True)
class CompareAbout:
    """What holds for the whole run."""

    scenario: str
    title: str
    dimension: int
    rounds: int
    repetitions: int
    rate: str
    mesh: int
    worst_case: BoundTerms | None
    learners: dict[str, LearnerAbout]


@dataclass(frozen=True, slots=True)
class LearnerNumbers:
    # Expected R_t/t against the best action in the continuum; it may be zero or less. On the
    # random signs it is the mean over the repetitions' own sequences.
    regret: float
    # The mean, and the 10% and 90% quantiles, of R_t/t for the actions drawn.
    mean: float
    low: float
    high: float
    bound: float | None  # on `regret`
    # Of `regret` on log-log axes, fitted to each of the last 30% of the rounds so far. None if
    # `regret` is not positive on all of them.
    slope: float | None
    bound_slope: float | None
    negative_entropy: float | None  # D_KL(x_t ‖ μ), a mean over repetitions; None for a point


@dataclass(frozen=True, slots=True)
class CompareNumbers:
    round: int
    worst_case: float | None  # Theorem 4's lower bound, on the random signs
    learners: dict[str, LearnerNumbers]  # in the order chosen
    about: CompareAbout | None = None  # in the first frame only


@dataclass(frozen=True, slots=True, eq=False)
class Strategies:
    """A frame's arrays: the strategies of round t (of the first repetition, on random signs)."""

    axis: Floats  # (g,) the grid along each coordinate
    # (learners, g) or (learners, g, g), indexed [learner, s₁, s₂]: the density against μ, with a
    # third coordinate integrated out. NaN for a point mass.
    densities: Singles
    positions: Floats  # (learners, d): that point, or the strategy's mean


CompareHistory = list[CompareNumbers]


def compare_history(stored: History) -> CompareHistory:
    return read_numbers(CompareNumbers, stored)


def compare_about(history: CompareHistory) -> CompareAbout:
    assert history[0].about is not None
    return history[0].about
