"""The reference solver's answer, as additions to the charts of any self-play run of its game."""

from dataclasses import dataclass, field

import numpy as np

from engine.games.game import Game
from engine.pictures import Panel
from engine.runs.frames import Frame
from engine.runs.settings import MOST_ROUNDS
from engine.runs.solve import strategies
from engine.solver.strategy import Strategy
from engine.solver.words import LIGHTEST, describe, ending
from engine.types import Floats, Mixture

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.cumulative import distribution_functions
from ..charts.curves import few_digits
from ..charts.theme import SERIES_COLOURS, Figure, Trace, axis, faded

COLOUR = SERIES_COLOURS[2]
FEW_ATOMS, CURVE_POINTS = 100, 70
# Atoms that would hide each other, or the map beneath, are drawn as one: so many places a side.
PLACES, PLACES_ON_CROWDED_MAP = 100, 9
_ENTRY: Trace = {"name": "Reference", "legendgroup": "Reference"}


@dataclass(frozen=True, slots=True)
class Overlay:
    """What assets/js/board.js adds to one chart."""

    data: list[Trace]
    notes: list[str]
    layout: Figure = field(default_factory=dict)


def reference_overlays(game: Game, frame: Frame, finished: bool) -> dict[str, Overlay]:
    """Return an overlay for each chart's name, from one step of the solver."""
    overlays = {"bracket": _bracket(game, frame, finished)}
    for side, strategy in zip(game.sides, strategies(frame.arrays), strict=True):
        canvas, mixture = Canvas(side.domain, side.player), strategy.mixture
        said = describe(side.domain, strategy)
        said = said if canvas.listed else words.signed(said)
        notes = [f"Reference{'' if finished else ' so far'} (green): {said}."]
        for view, layers in (("play", (0, 1)), ("inside", (1,))):
            traces, layout = (
                _on_line(canvas, strategy)
                if canvas.is_line
                else (_rings(canvas, mixture, layers), {})
            )
            overlays[f"{view}-{canvas.letter}"] = Overlay(traces, notes, layout)
        curves = distribution_functions(canvas, mixture, color=COLOUR, width=1.5)
        traces = [curve | _ENTRY | {"showlegend": not at} for at, curve in enumerate(curves)]
        overlays[f"cumulative-{canvas.letter}"] = Overlay(traces, notes)
    return overlays


def _on_line(canvas: Canvas, strategy: Strategy) -> tuple[list[Trace], Figure]:
    """Draw a density as a curve. A weight is no density, so atoms are stems on their own axis."""
    if canvas.listed:
        shares = np.zeros(len(canvas.listed.points))
        shares[canvas.listed.index(strategy.atoms)] = strategy.weights
        return [canvas.levels("Reference", shares, color=COLOUR) | _ENTRY], {}
    traces = [_density(strategy)] if strategy.shape == "density" else []
    shown = strategy.weights >= (LIGHTEST if traces else 0)
    if not shown.any():
        return traces, {}
    atoms = Mixture(strategy.atoms[shown], strategy.weights[shown])
    (places,), weights = _merged(canvas.pictures.panels[0], atoms)
    down = {"type": "percent", "symmetric": False, "value": 0, "valueminus": 100, "width": 0}
    stems = _ENTRY | {
        "x": places.tolist(),
        "y": weights.tolist(),
        "yaxis": "y3",
        "mode": "markers",
        "marker": {"color": COLOUR, "size": 8 if len(weights) <= 30 else 4},
        "error_y": down | {"color": faded(COLOUR, 0.7), "thickness": 1.5},
        "hovertemplate": "Weight %{y:.3g} at %{x}<extra></extra>",
    }
    scale = axis("Weight", range=[0, 1.15 * float(weights.max())])
    scale |= {"overlaying": "y", "side": "right", "showgrid": False, "color": COLOUR}
    scale |= {"tickmode": "auto", "nticks": 4, "fixedrange": True}
    return [*traces, stems], {"yaxis3": scale, "margin": {"r": 54}}


def _density(strategy: Strategy) -> Trace:
    """Join the middles of groups of cells. A single narrow cell's height is mostly noise."""
    edges, below = strategy.edges[:, 0], np.append(0, strategy.masses.cumsum())
    first, last = np.searchsorted(below, below[-1] * np.array([5e-4, 1 - 5e-4])) - [1, 0]
    edges, below = edges[first : last + 1], below[first : last + 1]
    progress = (below - below[0]) / np.ptp(below) + (edges - edges[0]) / np.ptp(edges)
    knots = np.searchsorted(progress, np.linspace(0, 2, CURVE_POINTS)[:-2])
    knots = np.unique(np.append(knots, len(edges) - 1))
    heights = np.diff(below[knots]) / np.diff(edges[knots])
    middles = (edges[knots[1:]] + edges[knots[:-1]]) / 2
    return _ENTRY | {
        "name": "Reference density",
        "x": [*[float(edges[0])] * 2, *middles.tolist(), *[float(edges[-1])] * 2],
        "y": [0, *map(few_digits, heights[[0, *range(len(heights)), -1]]), 0],
        "mode": "lines",
        "line": {"color": COLOUR, "width": 2},
    }


def _merged(panel: Panel, atoms: Mixture) -> tuple[Floats, Floats]:
    """Return the places and weights of the atoms on a panel, with near neighbours joined."""
    places = panel.place(atoms.points)
    low, high = np.array([lines[[0, -1]] for lines in panel.edges]).T
    crowded = panel.kind != "line" and len(places) > FEW_ATOMS
    cells = np.rint((places - low) / (high - low) * (PLACES_ON_CROWDED_MAP if crowded else PLACES))
    groups = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    weights = np.bincount(groups, atoms.weights).astype(float)
    centres = np.array([np.bincount(groups, atoms.weights * along) for along in places.T]) / weights
    return centres, weights


def _rings(canvas: Canvas, atoms: Mixture, layers: tuple[int, ...]) -> list[Trace]:
    atlas = canvas.atlas("", "")
    traces: list[Trace] = []
    for number, panel in enumerate(atlas.panels):
        (x, y), weights = _merged(panel, atoms)
        sizes = (3 + 22 * np.sqrt(weights)).round(1).tolist()
        marker = {"symbol": "circle-open", "color": COLOUR, "size": sizes}
        trace = _ENTRY | {
            "x": x.tolist(),
            "y": y.tolist(),
            "customdata": weights.tolist(),
            "mode": "markers",
            "marker": marker | {"opacity": 1, "line": {"width": 2 if len(x) <= 30 else 1}},
            "cliponaxis": False,
            "hovertemplate": "Weight %{customdata:.3g}<extra></extra>",
        }
        for layer in layers:
            traces.append(trace | atlas.cell(layer, number) | {"showlegend": not traces})
    return traces


def _bracket(game: Game, frame: Frame, finished: bool) -> Overlay:
    lower, upper, gap = (frame.numbers[key] for key in ("value_lower", "value_upper", "gap"))
    line = _ENTRY | {"x": [1, MOST_ROUNDS], "mode": "lines", "line": {"color": COLOUR, "width": 2}}
    band = {"fill": "tonexty", "fillcolor": faded(COLOUR, 0.2), "showlegend": False}
    traces = [line | {"y": [lower] * 2}, line | {"y": [upper] * 2} | band]
    low, high = words.bracket(lower, upper, game.spread)
    value = low if low == high else f"{low} to {high}"
    state = (
        ending(game, lower, upper, frame.numbers["converged"]) if finished else "is still working"
    )
    said = f"{value}, {'proved' if frame.numbers.get('proved') else 'not proved'}"
    return Overlay(traces, [f"Reference solver: {said} (gap {words.at_most(gap)}). It {state}."])
