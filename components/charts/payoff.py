"""A picture of a game: its whole payoff where that fits a plane, and otherwise one slice."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.domains.base import Domain
from engine.games.build import build_game
from engine.games.files import GameFile
from engine.games.game import Game
from engine.pictures import Panel
from engine.types import Floats

from . import words
from .canvas import MOST_NAMED, Canvas
from .maps import heat_map, stretched
from .theme import PAYOFF_RAMP, Chart, Figure

# Two different counts keep the samples off the diagonal, where a tie would show as speckles.
CELLS = (128, 96)
# A table of up to this many rows and columns has its entries written in it.
MOST_WRITTEN = 7
ROOM_IN_PREVIEW = 30  # characters of labels, side by side
_COLOURS = "Blue is good for x, orange for y."


class Section(NamedTuple):
    """The payoff over one player's domain, from 0 to 1 on each panel, while the other stands."""

    shown: Canvas
    shares: list[Floats]
    held: Canvas
    point: Floats


def on_two_lines(game: Game) -> bool:
    return all(Canvas(side.domain, side.player).is_line for side in game.sides)


def is_finite(game: Game) -> bool:
    return game.domain_x.actions is not None and game.domain_y.actions is not None


def whole_payoff(game: Game, cells: tuple[int, int] = CELLS) -> Floats:
    """Return the payoff of a game on two lines as a picture (y, x) that runs from 0 to 1."""
    points = []
    for side, count in zip(game.sides, cells, strict=True):
        nodes = side.domain.mesh().points
        if side.domain.actions is not None:
            points.append(nodes[(2 * np.arange(count) + 1) * len(nodes) // (2 * count)])
            continue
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

    def payoffs(actions: Floats) -> Floats:
        return side.sign * side.rewards(actions, point[None])[:, 0]

    if _is_sliced(shown):
        pictures = [_slice(shown.domain, panel, payoffs) for panel in shown.pictures.panels]
    else:
        pictures = shown.pictures.field(nodes, payoffs(nodes))
    return Section(shown, stretched(pictures), held, point)


def _is_sliced(canvas: Canvas) -> bool:
    return canvas.domain.freedom == canvas.domain.coordinates == 3


def _slice(solid: Domain, panel: Panel, payoffs: Callable[[Floats], Floats]) -> Floats:
    """Cut through the centre. A solid's mesh is too coarse to paint from without speckles."""
    inside = panel.areas > 0
    points = np.tile(solid.extent.mean(axis=0), (int(inside.sum()), 1))
    points[:, panel.axes] = np.stack(np.meshgrid(*panel.centres), axis=-1)[inside]
    picture = np.full(inside.shape, np.nan)
    picture[inside] = payoffs(solid.project(points))
    return picture


def payoff_chart(file: GameFile) -> Chart:
    # A table is quick to draw, and too large to be kept alive by a cache.
    return game_chart(build_game(file)) if file.finite else _remembered(file)


@lru_cache(maxsize=64)
def _remembered(file: GameFile) -> Chart:
    return game_chart(build_game(file))


def game_chart(game: Game) -> Chart:
    if on_two_lines(game):
        write = _entry if is_finite(game) else words.payoff
        low, high = (write(end, game.spread) for end in (game.low, game.high))
        reading = f"The payoff runs from {low} (orange, good for y) to {high} (blue, good for x)."
        if game.low == game.high:
            reading = f"The payoff is {words.short(game.low, 6)} whatever is played."
        return Chart("payoff", "Payoff", _table(game) if is_finite(game) else _whole(game), reading)
    shown, shares, held, point = section(game)
    atlas = shown.atlas("")
    where = held.name(point)
    cut = ", on slices through the centre" * _is_sliced(shown)
    reading = f"The payoff when {held.letter} = {where}{cut}. {_COLOURS}"
    figure = {"data": atlas.paint(0, shares, PAYOFF_RAMP), "layout": atlas.layout}
    return Chart("payoff", "Payoff", figure, reading, height=atlas.height)


def _edges(game: Game) -> list[Floats]:
    """Return the borders of the cells along each player's line."""
    edges = []
    for side, cells in zip(game.sides, CELLS, strict=True):
        if side.domain.actions is None:
            low, high = side.domain.extent[:, 0]
            edges.append(np.linspace(low, high, cells + 1))
        else:
            count = len(side.domain.actions)
            edges.append(np.linspace(-0.5, count - 0.5, min(count, cells) + 1))
    return edges


def _whole(game: Game) -> Figure:
    edges, layout = _edges(game), {"margin": {"l": 48, "r": 14, "t": 6, "b": 38}}
    for side in game.sides:
        canvas = Canvas(side.domain, side.player)
        layout[f"{canvas.letter}axis"] = canvas.line_axis(side.player == 1) | {"showline": False}
    shares = whole_payoff(game, (len(edges[0]) - 1, len(edges[1]) - 1))
    return {"data": [heat_map(shares, edges, PAYOFF_RAMP)], "layout": layout}


def _table(game: Game) -> Figure:
    """Draw a finite game as a matrix is written: x picks a row, and the first is at the top."""
    down, across = _edges(game)
    shares = whole_payoff(game, (len(down) - 1, len(across) - 1)).T
    gap = 2 if max(shares.shape) <= MOST_NAMED else 0
    is_written = max(shares.shape) <= MOST_WRITTEN
    # Figures must read on the cells, so these stay away from the ends of the ramp.
    shares = 0.5 + (shares - 0.5) * (0.66 if is_written else 1.0)
    traces = [heat_map(shares, (across, down), PAYOFF_RAMP) | {"xgap": gap, "ygap": gap}]
    if is_written:
        entries = game.payoff(game.domain_x.mesh().points, game.domain_y.mesh().points)
        rows, columns = np.indices(entries.shape).reshape(2, -1).tolist()
        text = [_entry(entry, game.spread) for entry in entries.ravel().tolist()]
        written = {"x": columns, "y": rows, "text": text, "mode": "text", "hoverinfo": "skip"}
        traces.append(written | {"showlegend": False})
    layout = {
        "margin": {"l": 48, "r": 14, "t": 6, "b": 38},
        "xaxis": Canvas(game.domain_y, 1).line_axis(room=ROOM_IN_PREVIEW) | {"showline": False},
        "yaxis": Canvas(game.domain_x, 0).line_axis(upright=True),
    }
    return {"data": traces, "layout": layout}


def _entry(entry: float, spread: float) -> str:
    return (
        words.typeset(f"{entry:.0f}")
        if entry % 1 == 0 and abs(entry) < 1e6
        else words.payoff(entry, spread)
    )
