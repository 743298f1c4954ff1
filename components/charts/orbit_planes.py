"""The planes that an orbit is drawn in: a square for both players, or a triangle for one.

A plane turns `orbit_places` into points of a figure. It also tells the page how to turn a press
into a start (assets/js/play/orbit.js): `meta.starts` has, for each field of the form, a row
(a, b, c) for each number, which is a·across + b·up + c.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from engine.games.game import Game, Side
from engine.self_play.orbits import orbit_places
from engine.solver.interior import solve_matrix
from engine.types import Floats

from .canvas import Canvas
from .maps import coordinate, heat_map
from .theme import GUIDE, PAYOFF_RAMP, Figure, Trace, axis, faded, plain

CELLS = 64
# The equilibrium of this many nodes a player is right to about a pixel.
NODES = 257
CORNERS = np.array([[0.5, 3**0.5 / 2], [0.0, 0.0], [1.0, 0.0]])
LONGEST_LABEL = 18
_STILL = {"fixedrange": True, "showgrid": False, "showline": False, "constrain": "domain"}


@dataclass(frozen=True, slots=True, eq=False)
class Plane:
    layout: Figure
    ground: list[Trace]
    matrix: Floats  # (2, 2)
    origin: Floats  # (2,)

    def points(self, places: Floats) -> dict[str, list[float]]:
        """Return places (m, 2) as the "x" and "y" of a trace."""
        digits = 5 - int(np.floor(np.log10(np.abs(self.matrix).max(axis=0).min())))
        across, up = (places @ self.matrix + self.origin).round(min(digits, 300)).T.tolist()
        return {"x": across, "y": up}


def _label(text: str) -> str:
    return plain(text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 1]}…")


def line_of(side: Side) -> tuple[str, float, float]:
    """Return the name and the ends of the axis of a player whose place is one number."""
    canvas = Canvas(side.domain, side.player)
    if canvas.listed:
        return f"Chance that {canvas.letter} plays {_label(canvas.listed.names[0])}", 0.0, 1.0
    low, high = side.domain.extent[:, 0].tolist()
    return canvas.line_name, low, high


def _start_along(side: Side, direction: list[float]) -> dict[str, Any]:
    """Say how a press gives a start to a player whose place is one number."""
    _, low, high = line_of(side)
    if side.domain.actions is None and side.domain.coordinates == 1:
        return {"rows": [[*direction, 0]], "least": low, "most": high}
    return {"rows": [[*direction, 0], [-direction[0], -direction[1], 1]], "shares": True}


def _mixtures_along(side: Side, shares: Floats) -> tuple[Floats, Floats]:
    """Return actions, and for each place along a line the weights of its simplest strategy."""
    if side.domain.actions is not None:
        return side.domain.actions, np.column_stack([shares, 1 - shares])
    nodes = side.domain.mesh().points
    first, last = nodes[nodes[:, 0].argmin()], nodes[nodes[:, 0].argmax()]
    return first + shares[:, None] * (last - first), np.eye(len(shares))


@lru_cache(maxsize=32)
def square(game: Game) -> Plane:
    """Return the payoff's map, with x across and y up."""
    shares = (np.arange(CELLS) + 0.5) / CELLS
    (xs, of_x), (ys, of_y) = (_mixtures_along(side, shares) for side in game.sides)
    payoffs = (of_x @ game.payoff(xs, ys) @ of_y.T - game.middle) / game.spread
    lines = [line_of(side) for side in game.sides]
    edges = [np.linspace(low, high, CELLS + 1) for _, low, high in lines]
    # Paths must read on the map, so it stays away from the ends of the ramp.
    ground = heat_map(0.5 + 0.6 * payoffs.T, edges, PAYOFF_RAMP) | {"zsmooth": "best"}
    widths = [high - low for _, low, high in lines]
    across, up = (
        axis(name, range=[low - width / 50, high + width / 50], **_STILL)
        for (name, low, high), width in zip(lines, widths, strict=True)
    )
    side_x, side_y = game.sides
    starts = {"start_x": _start_along(side_x, [1, 0]), "start_y": _start_along(side_y, [0, 1])}
    layout = {
        "xaxis": across,
        "yaxis": up | {"scaleanchor": "x", "scaleratio": widths[0] / widths[1]},
        "meta": {"starts": starts},
    }
    return Plane(layout, [ground], np.diag(widths), np.array([low for _, low, _ in lines]))


def triangle(side: Side) -> Plane:
    """Return the triangle of three actions or shares, with the first at the top."""
    canvas = Canvas(side.domain, side.player)
    names = [f"{coordinate(canvas.letter, index)} = 1" for index in range(3)]
    if listed := canvas.listed:
        names = [name if listed.labels else f"{canvas.letter} = {name}" for name in listed.names]
    across, up = CORNERS[[0, 1, 2, 0]].T.tolist()
    ground: Trace = {"x": across, "y": up, "mode": "lines", "line": {"width": 1, "color": GUIDE}}
    ground |= {"fill": "toself", "fillcolor": faded(canvas.colour, 0.08), "showlegend": False}
    labels = [
        {"text": _label(name), "x": x, "y": y, "xanchor": anchor, "yshift": 13 if y else -13}
        for name, (x, y), anchor in zip(
            names, CORNERS.tolist(), ("center", "left", "right"), strict=True
        )
    ]
    rows = np.linalg.inv(np.column_stack([CORNERS, np.ones(3)])).T.tolist()
    layout = {
        "xaxis": {"range": [-0.03, 1.03], "visible": False, **_STILL},
        "yaxis": {"range": [-0.1, 0.96], "visible": False, "scaleanchor": "x", **_STILL},
        "margin": {"l": 8, "r": 8, "t": 4, "b": 4},
        "annotations": labels,
        "meta": {"starts": {f"start_{canvas.letter}": {"rows": rows, "shares": True}}},
    }
    return Plane(layout, [ground], CORNERS[:2] - CORNERS[2], CORNERS[2])


def strip(side: Side) -> Plane:
    """Return an upright line, for a player whose opponent takes a triangle. Across is unused."""
    name, low, high = line_of(side)
    room = (high - low) / 50
    layout = {
        "yaxis": axis(name, range=[low - room, high + room], fixedrange=True),
        "meta": {"starts": {f"start_{'xy'[side.player]}": _start_along(side, [0, 1])}},
    }
    return Plane(layout, [], np.diag([1.0, high - low]), np.array([0.0, low]))


@lru_cache(maxsize=32)
def equilibrium(game: Game) -> tuple[Floats, bool] | None:
    """Return the place of an equilibrium, and whether that is only the mean of a mixture.

    A payoff that jumps may have none, and a mesh would not tell.
    """
    if game.can_jump:
        return None
    nodes = [side.domain.mesh(NODES).points for side in game.sides]
    weights = solve_matrix((game.payoff(*nodes) - game.middle) / game.spread).weights
    places, means = [], []
    for side, points, held in zip(game.sides, nodes, weights, strict=True):
        places.append(held @ orbit_places(side.domain, points))
        finite = side.domain.actions is not None
        means.append(
            (points, held) if finite else (side.domain.project(held[None] @ points), np.ones(1))
        )
    (xs, of_x), (ys, of_y) = means
    gap = (game.payoff(nodes[0], ys) @ of_y).max() - (of_x @ game.payoff(xs, nodes[1])).min()
    return np.concatenate(places), bool(gap > 0.01 * game.spread)
