"""Where a player has played: histograms (Figure 1 of the paper) and KDEs (Figure 3)."""

import numpy as np

from engine.types import Floats, Mixture

from . import words
from .canvas import Canvas
from .theme import PLAYER_NAMES, Chart, Figure, axis

CANDIDATES = 40
# A sum over bins misses a few per cent of a density with a spike, such as G2's.
WHOLE_DENSITY = 0.9


def density_shares(densities: list[Floats]) -> list[Floats]:
    """Colour goes by the square root of density, so that thin play shows beside a peak."""
    highest = max(map(np.nanmax, densities))
    return [np.sqrt(density.clip(0) / highest) for density in densities]


def distribution_chart(
    canvas: Canvas, mixture: Mixture, rounds: int, known: Floats | None = None
) -> Chart:
    """`known` is the equilibrium's density at the middle of each bin of a line."""
    histogram, kde = canvas.pictures.histogram(mixture), canvas.pictures.kde(mixture, rounds)
    name, title = f"play-{canvas.letter}", f"{PLAYER_NAMES[canvas.player]}: play so far"
    if canvas.is_line:
        figure = _on_line(canvas, histogram[0], kde[0], known)
        remarks = (_tallest_bar(canvas, histogram[0]), *_missing_mass(canvas, known))
        return Chart(name, title, figure, _quartiles(canvas, mixture, rounds), remarks)
    atlas = canvas.atlas("Histogram", "KDE")
    traces = atlas.paint(0, density_shares(histogram), canvas.ramp, name="Rarely to often played")
    traces += atlas.paint(1, density_shares(kde), canvas.ramp)
    figure = {"data": traces, "layout": atlas.layout}
    notes = ("Each plot shows two coordinates, summed over the rest.",) * (len(kde) > 1)
    return Chart(name, title, figure, _busiest(canvas, mixture, rounds), notes, atlas.height)


def _on_line(canvas: Canvas, histogram: Floats, kde: Floats, known: Floats | None) -> Figure:
    traces = [
        canvas.bars("Histogram", histogram, 0.35),
        canvas.curve("KDE", kde, color=canvas.colour),
    ]
    # One tall bar would flatten everything else, so the axis follows the curves.
    top = 1.3 * kde.max()
    if known is not None:
        traces.append(canvas.curve("An equilibrium density", known, width=1.5, dash="dot"))
        top = max(top, 1.3 * np.quantile(known, 0.97))
    density = axis("Density", range=[0, float(top)])
    return {"data": traces, "layout": {"xaxis": canvas.line_axis(), "yaxis": density}}


def _tallest_bar(canvas: Canvas, histogram: Floats) -> str:
    (centres,) = canvas.pictures.panels[0].centres
    where = words.place(centres[[histogram.argmax()]], np.ptp(centres))
    return f"The tallest bar, near {where}, reaches {words.short(histogram.max())}."


def _missing_mass(canvas: Canvas, known: Floats | None) -> list[str]:
    mass = 1.0 if known is None else known @ canvas.pictures.panels[0].areas
    if mass > WHOLE_DENSITY:
        return []
    return [f"The dotted density holds {mass:.0%} of that equilibrium. Atoms hold the rest."]


def _quartiles(canvas: Canvas, mixture: Mixture, rounds: int) -> str:
    actions = mixture.points[:, :1]
    ends = np.quantile(
        actions, [0.25, 0.75], axis=0, weights=mixture.weights, method="inverted_cdf"
    )
    low, high = (words.place(end, canvas.domain.diameter) for end in ends)
    if low == high:
        return f"After {words.rounds(rounds)}, most of its play is at {canvas.line_name} = {low}."
    return f"After {words.rounds(rounds)}, the middle half of its play is from {low} to {high}."


def _busiest(canvas: Canvas, mixture: Mixture, rounds: int) -> str:
    size = canvas.domain.diameter
    radius = float(f"{size / 10:.1g}")
    centres = mixture.points[np.argsort(-mixture.weights, kind="stable")[:CANDIDATES]]
    shares = (np.linalg.norm(centres[:, None] - mixture.points, axis=2) <= radius) @ mixture.weights
    # Of the places that hold about as much, the one played most often is the one to name.
    busiest = np.argmax(shares >= 0.9 * shares.max())
    where = words.place(centres[busiest], size)
    return (
        f"After {words.rounds(rounds)}, {shares[busiest]:.0%} of its play is within "
        f"{words.short(radius)} of {where}."
    )
