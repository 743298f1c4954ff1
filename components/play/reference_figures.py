"""The reference solver's answer, as additions to the charts of any self-play run of its game."""

from dataclasses import dataclass, field

import numpy as np

from engine.games.game import Game
from engine.pictures import Panel
from engine.runs.frames import Frame
from engine.runs.solve import strategies
from engine.runs.spec import MOST_ROUNDS
from engine.types import Floats, Mixture

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.theme import SERIES_COLOURS, Figure, Trace, axis, faded

COLOUR = SERIES_COLOURS[2]
FEW_ATOMS = 100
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
    for side in game.sides:
        canvas = Canvas(side.domain, side.player)
        atoms = strategies(frame.arrays)[side.player].mixture
        for view, layers in (("play", (0, 1)), ("inside", (1,))):
            overlays[f"{view}-{canvas.letter}"] = (
                _stems(canvas, atoms) if canvas.is_line else _rings(canvas, atoms, layers)
            )
    return overlays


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


def _caveat(atoms: Mixture, drawing: str) -> list[str]:
    count = len(atoms.weights)
    size = f"few atoms ({count})" if count <= FEW_ATOMS else f"{count:,} atoms, joined where close"
    return [
        f"Green {drawing}: the reference, one answer of perhaps many. It has {size}, so a small "
        "gap does not mean that the shapes agree."
    ]


def _stems(canvas: Canvas, atoms: Mixture) -> Overlay:
    """A weight is no density, so stems have an axis of their own."""
    (places,), weights = _merged(canvas.pictures.panels[0], atoms)
    down = {"type": "percent", "symmetric": False, "value": 0, "valueminus": 100, "width": 0}
    trace = _ENTRY | {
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
    return Overlay([trace], _caveat(atoms, "stems"), {"yaxis3": scale, "margin": {"r": 54}})


def _rings(canvas: Canvas, atoms: Mixture, layers: tuple[int, ...]) -> Overlay:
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
    return Overlay(traces, _caveat(atoms, "rings, larger for more weight"))


def _bracket(game: Game, frame: Frame, finished: bool) -> Overlay:
    lower, upper, gap = (frame.numbers[key] for key in ("value_lower", "value_upper", "gap"))
    line = _ENTRY | {"x": [1, MOST_ROUNDS], "mode": "lines", "line": {"color": COLOUR, "width": 2}}
    band = {"fill": "tonexty", "fillcolor": faded(COLOUR, 0.2), "showlegend": False}
    traces = [line | {"y": [lower] * 2}, line | {"y": [upper] * 2} | band]
    low, high = words.bracket(lower, upper, game.spread)
    value = low if low == high else f"{low} to {high}"
    if frame.numbers["converged"]:
        verdict = "It converged"
    elif not finished:
        verdict = "It is still working"
    elif game.can_jump:
        verdict = "The payoff can jump, so it makes no claim to converge"
    else:
        verdict = "It did not converge within its budget"
    width = words.at_most(gap)
    return Overlay(traces, [f"Reference solver: {value} (gap {width}). {verdict}."])
