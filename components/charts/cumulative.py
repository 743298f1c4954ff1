"""Distribution functions, in which atoms and densities can be compared: a step beside a slope."""

import numpy as np

from engine.types import Floats, Mixture

from . import words
from .canvas import Canvas
from .maps import coordinate
from .theme import PLAYER_NAMES, Chart, Trace, axis

PLACES = 300
# A step of this much play is drawn at its exact place.
SHARP = 0.004
DASHES = ("solid", "6px,4px", "dot", "dashdot")


def cumulative_chart(canvas: Canvas, mixture: Mixture, rounds: int) -> Chart:
    """Draw the share of play at or below each action, or each of its coordinates."""
    traces = distribution_functions(
        canvas, mixture, color=canvas.colour, width=3.5 if canvas.is_line else 2
    )
    if canvas.is_line:
        traces[0]["name"] = "Play so far"
        across = canvas.line_axis()
    else:
        low, high = float(canvas.domain.extent.min()), float(canvas.domain.extent.max())
        room = 0.015 * (high - low)
        across = axis("Coordinate", range=[low - room, high + room], showgrid=False)
    share = axis("Share at or below", range=[-0.02, 1.02], tickformat=".0%", dtick=0.25)
    layout = {"xaxis": across, "yaxis": share, "showlegend": True}
    return Chart(
        f"cumulative-{canvas.letter}",
        f"{PLAYER_NAMES[canvas.player]}: cumulative play",
        {"data": traces, "layout": layout},
        f"After {words.rounds(rounds)}, {_median(canvas, mixture)}.",
        ("A step is one action played often. A slope is play spread out.",),
    )


def distribution_functions(canvas: Canvas, mixture: Mixture, **line: object) -> list[Trace]:
    """Return one curve on a line, and otherwise one for each coordinate."""
    traces = []
    for index, (places, (low, high)) in enumerate(_marginals(canvas, mixture)):
        places, groups = np.unique(places, return_inverse=True)
        weights = np.bincount(groups, mixture.weights)
        steps = places[weights >= SHARP]
        marks = np.concatenate([np.linspace(low, high, PLACES + 1), steps])
        # Each step has two corners: the share below it, and the share at or below it.
        x = np.concatenate([steps, marks])
        counts = [np.searchsorted(places, steps), np.searchsorted(places, marks, side="right")]
        y = np.append(0, weights.cumsum())[np.concatenate(counts)]
        order = np.lexsort([y, x])
        digits = min(5 - int(np.floor(np.log10(high - low))), 300)
        traces.append(
            {
                "name": coordinate(canvas.letter, index),
                "x": x[order].round(digits).tolist(),
                "y": y[order].round(4).tolist(),
                "mode": "lines",
                "line": {"width": 2, "dash": DASHES[index]} | line,
            }
        )
    return traces


def _marginals(canvas: Canvas, mixture: Mixture) -> list[tuple[Floats, Floats]]:
    """Return where the atoms lie along each axis, and that axis's ends."""
    if canvas.listed:
        ends = np.array([-0.5, len(canvas.listed.points) - 0.5])
        return [(canvas.listed.index(mixture.points).astype(float), ends)]
    pairs = list(zip(mixture.points.T, canvas.domain.extent.T, strict=True))
    return pairs[:1] if canvas.is_line else pairs


def _median(canvas: Canvas, mixture: Mixture) -> str:
    order = np.argsort(_marginals(canvas, mixture)[0][0])
    middle = mixture.points[order[np.searchsorted(mixture.weights[order].cumsum(), 0.5 - 1e-12)]]
    if canvas.listed:
        return f"its play reaches one half at {canvas.name(middle)}"
    name = canvas.letter if canvas.domain.coordinates == 1 else f"{canvas.letter}₁"
    return f"the median of {name} is {words.place(middle[:1], canvas.domain.diameter)}"
