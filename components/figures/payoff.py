"""A picture of a game: its whole payoff where that fits a plane, and otherwise one slice."""

from functools import lru_cache

import numpy as np

from engine.games.build import build_game
from engine.games.files import GameFile
from engine.games.game import Game

from . import words
from .canvas import Canvas
from .maps import heat_map, stretched
from .theme import PAYOFF_RAMP, Chart, Figure

# Two different counts keep the samples off the diagonal, where a tie would show as speckles.
CELLS = (128, 96)
_COLOURS = "Blue is good for x, orange for y."


@lru_cache(maxsize=64)
def payoff_chart(file: GameFile) -> Chart:
    game = build_game(file)
    x, y = Canvas(game.domain_x, 0), Canvas(game.domain_y, 1)
    if x.is_line and y.is_line:
        low, high = (words.resolved(end, game.spread) for end in (game.low, game.high))
        reading = f"The payoff runs from {low} (orange, good for y) to {high} (blue, good for x)."
        return Chart("payoff", "Payoff", _whole(game, x, y), reading)
    shown, held = (y, x) if x.is_line else (x, y)
    side = game.sides[shown.player]
    nodes, others = shown.domain.mesh().points, held.domain.mesh().points
    point = others[np.linalg.norm(others - others.mean(axis=0), axis=1).argmin()]
    payoffs = side.sign * side.rewards(nodes, point[None])[:, 0]
    atlas = shown.atlas("")
    traces = atlas.paint(0, stretched(shown.pictures.field(nodes, payoffs)), PAYOFF_RAMP)
    where = words.place(point, held.domain.diameter)
    reading = f"The payoff when {held.letter} = {where}. {_COLOURS}"
    figure = {"data": traces, "layout": atlas.layout}
    return Chart("payoff", "Payoff", figure, reading, height=atlas.height)


def _whole(game: Game, x: Canvas, y: Canvas) -> Figure:
    edges, points, layout = [], [], {"margin": {"l": 48, "r": 14, "t": 6, "b": 38}}
    for canvas, cells in zip((x, y), CELLS, strict=True):
        middles = (np.arange(cells)[:, None] + 0.5) / cells
        nodes = canvas.domain.mesh().points
        first, last = nodes[nodes[:, 0].argmin()], nodes[nodes[:, 0].argmax()]
        points.append(first + middles * (last - first))
        edges.append(np.linspace(first[0], last[0], cells + 1))
        layout[f"{canvas.letter}axis"] = canvas.line_axis() | {"showline": False}
    shares = (game.payoff(*points).T - game.low) / game.spread
    return {"data": [heat_map(shares, edges, PAYOFF_RAMP)], "layout": layout}
