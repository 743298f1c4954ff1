"""Self-play as a run: slices, frames and the final result."""

import time
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..games.build import build_game
from ..learners.bounds import Bound
from ..learners.registry import find_learner
from ..regret.constants import why_still
from ..self_play.options import Options
from ..self_play.orbits import TRACED_ROUNDS
from ..self_play.run import SelfPlay
from ..self_play.snapshot import PlayerSnapshot, Snapshot
from ..timeline import frame_rounds
from ..types import Arrays
from .frames import Frame, Slice, write_numbers
from .play_frames import (
    OrbitPart,
    PlayAbout,
    PlayNumbers,
    play_about,
    play_history,
    player_arrays,
    players,
)
from .spec import PlaySpec


def start(spec: PlaySpec, traced: int = TRACED_ROUNDS) -> SelfPlay:
    return SelfPlay(
        build_game(spec.game),
        (find_learner(spec.learner_x), find_learner(spec.learner_y)),
        Options(
            rates=(spec.rate_x, spec.rate_y),
            starts=(spec.start_x, spec.start_y),
            seed=spec.seed,
            feedback=spec.feedback,
            updates=spec.updates,
            average=spec.average,
            mesh=spec.mesh,
            traced=traced,
        ),
    )


def advance(spec: PlaySpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    loop = start(spec)
    started = time.perf_counter()
    if checkpoint is not None:
        loop.restore(checkpoint)
    frame_of, frames = FrameWriter(loop, spec.rounds), []
    for snapshot in loop.legs(spec.rounds):
        if snapshot:
            frames.append(frame_of(snapshot))
        if time.perf_counter() - started >= seconds:
            break
    checkpoint = None if loop.t == spec.rounds else loop.checkpoint()
    return Slice(frames, checkpoint, loop.t / spec.rounds, time.perf_counter() - started)


class FrameWriter:
    """Turns the snapshots of a run of so many rounds into frames."""

    def __init__(self, loop: SelfPlay, rounds: int):
        self._loop, self._rounds, self._bounds = loop, rounds, loop.bounds()
        # Bounds depend on the round alone, and cost far less for all frames at once.
        times, spread = np.array(frame_rounds(rounds), float), loop.game.spread
        # At a huge rate a bound may pass the largest number, and infinity is a bound too.
        with np.errstate(over="ignore"):
            bounds = [
                [None] * len(times) if bound is None else (bound(times) * spread).tolist()
                for bound in self._bounds
            ]
        self._bounds_at = dict(zip(times.tolist(), zip(*bounds, strict=True), strict=True))

    def __call__(self, snapshot: Snapshot) -> Frame:
        t = snapshot.round
        bound_x, bound_y = self._bounds_at[t]
        # A bandit's schedule changes with its arms.
        rate_x, rate_y = (
            float(player.schedule(t)) / self._loop.game.spread for player in self._loop.players
        )
        numbers = PlayNumbers(
            round=t,
            value_lower=snapshot.value_lower,
            value_upper=snapshot.value_upper,
            gap=snapshot.gap,
            payoff=snapshot.payoff,
            regret_x=snapshot.regret_x,
            regret_y=snapshot.regret_y,
            bound_x=bound_x,
            rate_x=rate_x,
            bound_y=bound_y,
            rate_y=rate_y,
            about=_about(self._loop, self._bounds) if t == 1 else None,
            last_gap=snapshot.last_gap,
            orbit=OrbitPart.of(snapshot.orbit, t) if snapshot.orbit else None,
        )
        arrays = player_arrays((snapshot.x, snapshot.y), t == 1, t == self._rounds)
        return Frame(write_numbers(numbers), arrays)


def _about(loop: SelfPlay, bounds: list[Bound | None]) -> PlayAbout:
    game, decay = loop.game, 0.5
    if loop.options.feedback == "bandit":
        domains = game.domain_x, game.domain_y
        decay = 1 / (2 + max(each.freedom * (each.actions is None) for each in domains))
    terms_x, terms_y = (None if bound is None else bound.terms for bound in bounds)
    return PlayAbout(
        low=game.low,
        high=game.high,
        can_jump=game.can_jump,
        bound_x=terms_x,
        bound_y=terms_y,
        proved=game.proved,
        mesh=loop.options.mesh,
        decay=decay,
        stuck=(why_still(loop.x.side, loop.x.learner), why_still(loop.y.side, loop.y.learner)),
    )


def _last_iterate(player: PlayerSnapshot, domain: Domain) -> list[float]:
    """Return the last strategy's mean or, where the actions are finite, its probabilities."""
    if domain.actions is not None:
        return list(player.masses.tolist())
    return list((player.strategy.weights @ player.strategy.points).tolist())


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
        "proved": about.proved,
        "payoff": last.payoff,
        "x": x,
        "y": y,
        "last": {
            "gap": last.last_gap,
            "x": _last_iterate(both[0], spec.game.domain_x),
            "y": _last_iterate(both[1], spec.game.domain_y),
        },
        "notes": list(filter(None, about.stuck)),
    }
