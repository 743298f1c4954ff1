"""Self-play: one run, its snapshots, or a sweep of many."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..games.build import built_from
from ..games.game import Game
from ..inputs import InputError, validated
from ..learners.base import Learner
from ..learners.registry import lending
from ..progress import progress_bar
from ..runs import play as runs
from ..runs.frames import Frame
from ..runs.sources import play_fields, run_of_game, sweep_run
from ..runs.spec import PlaySpec, SweepSpec
from ..self_play.orbits import TRACED_ROUNDS
from ..self_play.run import SelfPlay
from ..sweeps.cores import Interrupted, compute_sweep
from .arguments import GameLike, RateLike, by_name, check_names, entry, game_file, opened
from .results import Run, Snapshot, Sweep

OPTIONS = (
    *("rounds", "seed", "learner", "learner_y", "rate", "rate_y", "feedback", "mesh"),
    *("start", "start_y", "updates", "average"),
)
MOST_TRACED = 10**6


@dataclass(frozen=True, slots=True)
class _Match:
    spec: PlaySpec
    game: Game
    loop: SelfPlay


def _begin(game: GameLike, given: dict[str, Any], trace: bool = False) -> _Match:
    lent: dict[str, Learner] = {}
    options = {name: by_name(given.pop(name), lent) for name in OPTIONS if name in given}
    file = game_file(game, given, OPTIONS)
    with lending(lent):
        spec: PlaySpec = validated(PlaySpec, play_fields(**options) | {"game": file})
        if trace and spec.rounds > MOST_TRACED:
            raise InputError(f"At most {MOST_TRACED:,} rounds can be traced.", "trace")
        loop = runs.start(spec, spec.rounds if trace else TRACED_ROUNDS)
    return _Match(spec, built_from(file), loop)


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
    match = _begin(game, options | parameters, trace)
    loop, last, bounds = match.loop, match.spec.rounds, match.loop.bounds()
    frames: list[Frame] = []
    traced = []
    with progress_bar("Playing", progress) as show:
        for state in loop.legs(last):
            show(loop.t / last)
            if state is None:
                continue
            frame = runs.frame_of(loop, bounds, state, last=loop.t == last)
            frames.append(frame if loop.t in (1, last) else Frame(frame.numbers))
            if state.orbit and loop.t <= loop.options.traced:
                traced.append(state.orbit)
    assert state is not None
    run = Run.of(state, match.game)
    run.spec, run.frames, run.traced = match.spec, frames, traced
    return run


@entry
def snapshots(game: GameLike, rounds: int | float = 100_000, **options: Any) -> Iterator[Snapshot]:
    """Play as `play` does, and yield both players after every round at first, then 24 a decade."""
    match = _begin(game, options | {"rounds": rounds})
    states = filter(None, match.loop.legs(match.spec.rounds))
    following = entry(partial(next, states, None))
    return (Snapshot.of(state, match.game) for state in iter(following, None) if state)


@entry
def sweep(
    game: GameLike,
    vary: Mapping[str, Any] | None = None,
    *,
    solve: bool = False,
    workers: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Sweep:
    """Play or solve a game for every combination of some values, on all cores.

    `vary` maps a parameter, "seed", "learner", "rate" or "rounds" to its values, or to text such
    as "0:1:11". The keywords are those of `play`, and one that is a list, a range or an array is
    varied too. Each run equals the same run made alone, and one that fails leaves an "error" in
    its row. An interrupt is raised as usual, with the runs that had finished as its `sweep`.

    >>> game = {"payoff": "x*y + a", "parameters": {"a": 0}}
    >>> game["domain_x"] = game["domain_y"] = {"kind": "box", "bounds": [[-1, 1]]}
    >>> [round(row["value_upper"], 6) for row in sweep(game, a=[1, 2], solve=True, workers=1)]
    [1.0, 2.0]
    """
    if not isinstance(vary, Mapping | None):
        raise InputError('Give names with their values, such as {"seed": range(10)}.', "vary")
    source, axes, lent = opened(game), dict(vary or {}), dict[str, Learner]()
    file = run_of_game(source).game
    check_names(file, options, OPTIONS)
    for name in (name for name in list(options) if not name.startswith("start")):
        if isinstance(options[name], list | range | np.ndarray):
            if name in axes:
                raise InputError("It is varied twice.", name)
            axes[name] = options.pop(name)
    for name, values in axes.items():
        if isinstance(values, list | tuple):
            axes[name] = [by_name(value, lent) for value in values]
    fixed = {name: by_name(options.pop(name), lent) for name in OPTIONS if name in options}
    if not isinstance(source, SweepSpec):
        source = PlaySpec(game=file)
    with lending(lent), progress_bar("Sweeping", progress) as show:
        spec = sweep_run(source, axes, solve, options, **fixed)
        try:
            # Another process would have to compile someone's own learner, and might not be able to.
            done = compute_sweep(spec, 1 if lent else workers, show)
        except Interrupted as stop:
            stop.sweep = Sweep(spec, stop.sweep.points, stop.sweep.seconds)
            raise
    return Sweep(spec, done.points, done.seconds)
