"""The charts of a self-play run at one frame, for the Play page and for reports.

`first` is the run's first frame, and `history` the numbers of every frame up to `frame`.
"""

from dataclasses import replace

import numpy as np

from engine.games.build import build_game, known_density
from engine.runs.frames import Frame, History
from engine.runs.play_frames import play_about, play_history, players
from engine.runs.spec import PlaySpec
from engine.types import Floats

from .bracket import bracket_chart
from .canvas import Canvas
from .cumulative import cumulative_chart
from .curves import regret_chart
from .distributions import distribution_chart
from .inside import best_lead, inside_chart
from .orbit import gaps_chart, orbit_charts
from .theme import Chart


def overview_charts(spec: PlaySpec, first: Frame, frame: Frame, history: History) -> list[Chart]:
    rounds = frame.numbers["round"]
    charts = [
        distribution_chart(canvas, player.mixture, rounds, _known(spec, canvas))
        for canvas, player in zip(_canvases(spec, first), players(first, frame), strict=True)
    ]
    return _noted(spec, first, charts) + _curves(spec, history)


def cumulative_charts(spec: PlaySpec, first: Frame, frame: Frame, history: History) -> list[Chart]:
    charts = [
        cumulative_chart(canvas, player.mixture, frame.numbers["round"])
        for canvas, player in zip(_canvases(spec, first), players(first, frame), strict=True)
    ]
    return _noted(spec, first, charts) + _curves(spec, history)


def inside_charts(spec: PlaySpec, first: Frame, frame: Frame, history: History) -> list[Chart]:
    both, charts = players(first, frame), []
    for canvas, side in zip(_canvases(spec, first), build_game(spec.game).sides, strict=True):
        player = both[side.player]
        lead = best_lead(side, player, both[1 - side.player].mixture) if canvas.is_line else 0.0
        charts.append(inside_chart(canvas, player, frame.numbers["round"], lead))
    return _noted(spec, first, charts) + _curves(spec, history)


def orbit_view(spec: PlaySpec, first: Frame, frame: Frame, history: History) -> list[Chart]:
    game, numbers = build_game(spec.game), play_history(history)
    charts = [*orbit_charts(game, numbers), gaps_chart(game, numbers, spec.rounds)]
    stuck = filter(None, play_about(numbers).stuck)
    return [replace(charts[0], notes=(*stuck, *charts[0].notes)), *charts[1:]]


def _noted(spec: PlaySpec, first: Frame, charts: list[Chart]) -> list[Chart]:
    """Add to each player's chart whatever would make it puzzling."""
    shared = []
    if spec.feedback == "bandit":
        shared.append("A bandit sees only its own payoff, never the rewards of other actions.")
    if spec.average != "uniform":
        times = "t" if spec.average == "linear" else "t²"
        shared.append(f"In the average, round t counts {times} times.")
    return [
        replace(chart, notes=(*filter(None, [stuck]), *chart.notes, *shared))
        for chart, stuck in zip(
            charts, play_about(play_history([first.numbers])).stuck, strict=True
        )
    ]


def _canvases(spec: PlaySpec, first: Frame) -> tuple[Canvas, Canvas]:
    mesh = spec.mesh or play_about(play_history([first.numbers])).mesh
    return Canvas(spec.game.domain_x, 0, mesh), Canvas(spec.game.domain_y, 1, mesh)


def _curves(spec: PlaySpec, stored: History) -> list[Chart]:
    history = play_history(stored)
    return [
        regret_chart(history, spec.rounds),
        bracket_chart(history, spec.rounds, spec.game.known),
    ]


def _known(spec: PlaySpec, canvas: Canvas) -> Floats | None:
    if canvas.listed:
        known = spec.game.known
        strategy = known and (known.strategy_x, known.strategy_y)[canvas.player]
        return np.array(strategy) if strategy else None
    if not canvas.is_line:
        return None
    density = known_density(spec.game, canvas.player, canvas.pictures.panels[0].centres[0])
    return density if density is not None and np.isfinite(density).all() else None
