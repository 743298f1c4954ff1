"""Self-play as a run: slices, frames and the final result."""

import time
from typing import Any

from ..games.build import build_game
from ..learners.registry import find_learner
from ..regret.bounds import Bound
from ..self_play.run import SelfPlay
from ..self_play.snapshot import Snapshot
from ..types import Arrays
from .frames import Frame, Slice, write_numbers
from .play_frames import PlayAbout, PlayNumbers, play_about, play_history, player_arrays, players
from .spec import PlaySpec


def start(spec: PlaySpec) -> SelfPlay:
    return SelfPlay(
        build_game(spec.game),
        (find_learner(spec.learner_x), find_learner(spec.learner_y)),
        (spec.rate_x, spec.rate_y),
        seed=spec.seed,
        expected=spec.feedback == "expected",
        mesh=spec.mesh,
    )


def advance(spec: PlaySpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    loop = start(spec)
    started = time.perf_counter()
    if checkpoint is not None:
        loop.restore(checkpoint)
    bounds, frames = [loop.x.bound(), loop.y.bound()], []
    for snapshot in loop.legs(spec.rounds):
        if snapshot:
            frames.append(_frame(loop, bounds, snapshot))
        if time.perf_counter() - started >= seconds:
            break
    checkpoint = None if loop.t == spec.rounds else loop.checkpoint()
    return Slice(frames, checkpoint, loop.t / spec.rounds, time.perf_counter() - started)


def _frame(loop: SelfPlay, bounds: list[Bound | None], snapshot: Snapshot) -> Frame:
    t, game = snapshot.round, loop.game
    bound_x, bound_y = (None if bound is None else bound(t) * game.spread for bound in bounds)
    terms_x, terms_y = (None if bound is None else bound.terms for bound in bounds)
    numbers = PlayNumbers(
        round=t,
        value_lower=snapshot.value_lower,
        value_upper=snapshot.value_upper,
        gap=snapshot.gap,
        payoff=snapshot.payoff,
        regret_x=snapshot.regret_x,
        regret_y=snapshot.regret_y,
        bound_x=bound_x,
        rate_x=float(loop.x.schedule(t)) / game.spread,
        bound_y=bound_y,
        rate_y=float(loop.y.schedule(t)) / game.spread,
        about=PlayAbout(game.low, game.high, game.can_jump, terms_x, terms_y) if t == 1 else None,
    )
    return Frame(write_numbers(numbers), player_arrays((snapshot.x, snapshot.y), first=t == 1))


def result(spec: PlaySpec, frames: list[Frame], seconds: float) -> dict[str, Any]:
    """Return the object that `regretlab play --json` prints."""
    history = play_history([frames[0].numbers, frames[-1].numbers])
    about, last, both = play_about(history), history[-1], players(frames[0], frames[-1])
    x, y = (
        {
            "points": player.mixture.points.tolist(),
            "weights": player.mixture.weights.tolist(),
            "regret": regret,
            "bound": bound,
        }
        for player, regret, bound in zip(both, last.regrets, last.bounds, strict=True)
    )
    return {
        "rounds": last.round,
        "seconds": seconds,
        "mesh": [len(player.points) for player in both],
        "range": about.high - about.low,
        "value_lower": last.value_lower,
        "value_upper": last.value_upper,
        "gap": last.gap,
        "payoff": last.payoff,
        "x": x,
        "y": y,
    }
