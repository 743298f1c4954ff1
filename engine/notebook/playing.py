"""Self-play: one run, or its snapshots."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..games.build import built_from
from ..games.game import Game
from ..inputs import InputError, validated
from ..learners.base import Learner
from ..learners.registry import lending
from ..progress import progress_bar
from ..runs import play as runs
from ..runs.frames import Frame
from ..runs.sources import play_fields
from ..runs.spec import PlaySpec
from ..self_play.orbits import TRACED_ROUNDS
from ..self_play.run import SelfPlay
from .arguments import GameLike, RateLike, by_name, entry, game_file
from .play_results import Run, Snapshot

OPTIONS = (
    *("rounds", "seed", "learner", "learner_y", "rate", "rate_y", "feedback", "mesh"),
    *("start", "start_y", "updates", "average"),
)
MOST_TRACED = 10**6


@dataclass(frozen=True, slots=True)
class _Started:
    spec: PlaySpec
    game: Game
    loop: SelfPlay


def _begin(game: GameLike, given: dict[str, Any], trace: bool = False) -> _Started:
    lent: dict[str, Learner] = {}
    options = {name: by_name(given.pop(name), lent) for name in OPTIONS if name in given}
    file = game_file(game, given, OPTIONS)
    with lending(lent):
        spec: PlaySpec = validated(PlaySpec, play_fields(**options) | {"game": file})
        if trace and spec.rounds > MOST_TRACED:
            raise InputError(f"At most {MOST_TRACED:,} rounds can be traced.", "trace")
        loop = runs.start(spec, spec.rounds if trace else TRACED_ROUNDS)
    return _Started(spec, built_from(file), loop)


@entry
def play(
    game: GameLike,
    rounds: int | float = 100_000,
    *,
    seed: int = 0,
    learner: str | Learner = "entropy",
    learner_y: str | Learner | None = None,
    rate: RateLike = "default",
    rate_y: RateLike | None = None,
    feedback: str = "sampled",
    mesh: int | None = None,
    start: object = None,
    start_y: object = None,
    updates: str = "simultaneous",
    average: str = "uniform",
    trace: bool = False,
    progress: bool | None = None,
    **parameters: float,
) -> Run:
    """Let two learners play a game against each other, and return the run.

    `learner`, `rate` and `start` are for both players, unless player 2 is given its own. A rate is
    "default", "paper", a constant, or (scale, exponent) for scale·t^(−exponent). `feedback` is
    "sampled", "expected" or "bandit"; `updates` is "simultaneous" or "alternating"; `average` is
    "uniform", "linear" or "quadratic". `mesh` is the least number of nodes. With `trace`, the
    run's `orbit` has every round. Other keywords set the game's parameters.

    >>> run = play("g3", 1000, pull=0.3, rate=(2, 0.5))
    >>> run.curves["gap"][-1] == run.gap < 0.2
    True
    """
    options: dict[str, Any] = {"rounds": rounds, "seed": seed}
    options |= {"learner": learner, "learner_y": learner_y}
    options |= {"rate": rate, "rate_y": rate_y, "feedback": feedback, "mesh": mesh}
    options |= {"start": start, "start_y": start_y, "updates": updates, "average": average}
    started = _begin(game, options | parameters, trace)
    loop, last = started.loop, started.spec.rounds
    frame_of = runs.FrameWriter(loop, last)
    frames: list[Frame] = []
    traced = []
    with progress_bar("Playing", progress) as show:
        for state in loop.legs(last):
            show(loop.t / last)
            if state is None:
                continue
            frame = frame_of(state)
            frames.append(frame if loop.t in (1, last) else Frame(frame.numbers))
            if state.orbit and loop.t <= loop.options.traced:
                traced.append(state.orbit)
    assert state is not None
    run = Run.of(state, started.game)
    run.spec, run.frames, run.traced = started.spec, frames, traced
    return run


@entry
def snapshots(game: GameLike, rounds: int | float = 100_000, **options: Any) -> Iterator[Snapshot]:
    """Play as `play` does, and yield both players after every round at first, then 24 a decade."""
    started = _begin(game, options | {"rounds": rounds})
    states = filter(None, started.loop.legs(started.spec.rounds))
    following = entry(partial(next, states, None))
    return (Snapshot.of(state, started.game) for state in iter(following, None) if state)
