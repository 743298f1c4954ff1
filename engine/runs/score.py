"""Scoring as a run: the first frame proves the strategies, and the solver's steps follow."""

import time
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ..games.build import build_game
from ..proof.objective import Objective
from ..scoring.reading import read_strategy
from ..scoring.score import guarantee, shortfall
from ..scoring.stated import StatedStrategy
from ..solver.tables import entry_work
from . import solve
from .frames import Arrays, Frame, Slice
from .spec import ScoreSpec, SolveSpec

# The payoff of each reply is only drawn, so a costly game goes without it.
PICTURE_WORK = 1e9


def stated_strategies(spec: ScoreSpec) -> dict[str, StatedStrategy]:
    """Read the strategies that a spec states, by their players' letters."""
    stated = {"x": (spec.game.domain_x, spec.x), "y": (spec.game.domain_y, spec.y)}
    return {
        player: read_strategy(domain, text, player, spec.game.parameters)
        for player, (domain, text) in stated.items()
        if text is not None
    }


def advance(spec: ScoreSpec, checkpoint: Arrays | None, seconds: float) -> Slice:
    if checkpoint is not None:
        resumed = checkpoint if "step" in checkpoint else None
        piece = solve.advance(SolveSpec(game=spec.game), resumed, seconds)
        frames = [Frame(frame.numbers) for frame in piece.frames]
        return Slice(frames, piece.checkpoint, 0.5 + piece.progress / 2, piece.seconds)
    game = build_game(spec.game)
    started = time.perf_counter()
    numbers: dict[str, Any] = {"round": 0, "proved": game.proved}
    arrays = {}
    for player, strategy in stated_strategies(spec).items():
        side = game.sides["xy".index(player)]
        found = guarantee(side, strategy)
        numbers[player] = {
            "words": found.words,
            "bound": found.bound,
            "best_reply": found.best_reply.tolist(),
            "best_reply_words": found.best_reply_words,
            "attained": found.attained,
            "spread": found.spread,
            "error": found.error,
            "notes": list(found.notes),
        }
        arrays[f"{player}_points"] = found.mixture.points
        arrays[f"{player}_weights"] = found.mixture.weights
        nodes = side.opponent.domain.mesh().points
        if len(nodes) * len(found.mixture.weights) * entry_work(game) <= PICTURE_WORK:
            rewards = Objective(side.opponent, found.mixture)(nodes)
            arrays[f"{player}_payoffs"] = side.opponent.sign * rewards
    scored = {"scored": np.array(True)}
    return Slice([Frame(numbers, arrays)], scored, 0.5, time.perf_counter() - started)


def standing(first: dict[str, Any], last: dict[str, Any]) -> dict[str, Any]:
    """Return the score from the first frame's numbers, against the value as far as it is known."""
    players = {player: dict(first[player]) for player in "xy" if player in first}
    names = {"x": "value_lower", "y": "value_upper"}
    summary = {names[player]: each["bound"] for player, each in players.items()}
    if len(players) == 2:
        summary["gap"] = summary["value_upper"] - summary["value_lower"]
    if "value_lower" in last:
        lower = max(last["value_lower"], summary.get("value_lower", -np.inf))
        upper = min(last["value_upper"], summary.get("value_upper", np.inf))
        summary["value"] = [lower, upper]
        for player, each in players.items():
            at_best = each["attained"] + (each["error"] if player == "x" else -each["error"])
            ends = shortfall("xy".index(player), each["bound"], at_best, (lower, upper))
            each["shortfall"] = list(ends)
    return summary | {"proved": first["proved"]} | players


def result(spec: ScoreSpec, frames: Sequence[Frame], seconds: float) -> dict[str, Any]:
    """Return the object that `regretlab score --json` prints."""
    summary = standing(frames[0].numbers, frames[-1].numbers)
    for player, part in product("xy", ("points", "weights")):
        if player in summary:
            summary[player][part] = frames[0].arrays[f"{player}_{part}"].tolist()
    return {"seconds": seconds, **summary}
