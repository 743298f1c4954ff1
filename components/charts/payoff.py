"""A picture of a game: its whole payoff where that fits a plane, and otherwise one slice."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.games.build import build_game
from engine.games.files import GameFile
from engine.games.game import Game
from engine.types import Floats

from . import words
from .canvas import Canvas
from .maps import heat_map, stretched
from .theme import PAYOFF_RAMP, Chart, Figure

# Two different counts keep the samples off the diagonal, where a tie would show as speckles.
CELLS = (128, 96)
_COLOURS = "Blue is good for x, orange for y."


class Section(NamedTuple):
    """The payoff over one player's domain, from 0 to 1 on each panel, while the other stands."""

    shown: Canvas
    shares: list[Floats]
    held: Canvas
    point: Floats


def on_two_lines(game: Game) -> bool:
    return game.domain_x.freedom == game.domain_y.freedom == 1


def whole_payoff(game: Game, cells: tuple[int, int] = CELLS) -> Floats:
    """Return the payoff of a game on two lines as a picture (y, x) that runs from 0 to 1."""
    points = []
    for side, count in zip(game.sides, cells, strict=True):
        nodes = side.domain.mesh().points
        first, last = nodes[nodes[:, 0].argmin()], nodes[nodes[:, 0].argmax()]
        points.append(first + (np.arange(count)[:, None] + 0.5) / count * (last - first))
    return 0.5 + (game.payoff(*points).T - game.middle) / game.spread


def section(game: Game) -> Section:
    """Hold a player on a line, or else y, at the node nearest the middle of its domain."""
    x, y = Canvas(game.domain_x, 0), Canvas(game.domain_y, 1)
    shown, held = (y, x) if x.is_line else (x, y)
    side = game.sides[shown.player]
    nodes, others = shown.domain.mesh().points, held.domain.mesh().points
    point = others[np.linalg.norm(others - others.mean(axis=0), axis=1).argmin()]
    payoffs = side.sign * side.rewards(nodes, point[None])[:, 0]
    return Section(shown, stretched(shown.pictures.field(nodes, payoffs)), held, point)


@lru_cache(maxsize=64)
def payoff_chart(file: GameFile) -> Chart:
    game = build_game(file)
    if on_two_lines(game):
        low, high = (words.payoff(end, game.spread) for end in (game.low, game.high))
        reading = f"The payoff runs from {low} (orange, good for y) to {high} (blue, good for x)."
        if game.low == game.high:
            reading = f"The payoff is {words.short(game.low, 6)} whatever is played."
        return Chart("payoff", "Payoff", _whole(game), reading)
    shown, shares, held, point = section(game)
    atlas = shown.atlas("")
    where = words.place(point, held.domain.diameter)
    reading = f"The payoff when {held.letter} = {where}. {_COLOURS}"
    figure = {"data": atlas.paint(0, shares, PAYOFF_RAMP), "layout": atlas.layout}
    return Chart("payoff", "Payoff", figure, reading, height=atlas.height)


def _whole(game: Game) -> Figure:
    edges, layout = [], {"margin": {"l": 48, "r": 14, "t": 6, "b": 38}}
    for side, cells in zip(game.sides, CELLS, strict=True):
        canvas = Canvas(side.domain, side.player)
        low, high = side.domain.extent[:, 0]
        edges.append(np.linspace(low, high, cells + 1))
        layout[f"{canvas.letter}axis"] = canvas.line_axis() | {"showline": False}
    return {"data": [heat_map(whole_payoff(game), edges, PAYOFF_RAMP)], "layout": layout}
