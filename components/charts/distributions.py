"""Where a player has played: histograms (Figure 1 of the paper) and KDEs (Figure 3)."""

import numpy as np

from engine.types import Floats, Mixture

from . import words
from .actions import mixed_strategy, shares_in_words
from .canvas import Canvas
from .modes import HEAVY, SPOTS_NOTE, crowds, spot_marks
from .theme import PLAYER_NAMES, Chart, Figure, Trace, axis, steady

# A reading counts each place that holds this part of what the busiest does.
FAIR_PART = 0.6
# A sum over bins misses a few per cent of a density with a spike, such as G2's.
WHOLE_DENSITY = 0.9


def density_shares(densities: list[Floats]) -> list[Floats]:
    """Colour goes by the square root of density, so that thin play shows beside a peak."""
    highest = max(map(np.nanmax, densities))
    return [np.sqrt(density.clip(0) / highest) for density in densities]


def distribution_chart(
    canvas: Canvas, mixture: Mixture, rounds: int, known: Floats | None = None
) -> Chart:
    """`known` is the equilibrium's density at the middle of each bin, or its probabilities."""
    histogram, kde = canvas.pictures.histogram(mixture), canvas.pictures.kde(mixture, rounds)
    name, title = f"play-{canvas.letter}", f"{PLAYER_NAMES[canvas.player]}: play so far"
    if canvas.listed:
        figure = mixed_strategy(canvas, histogram[0], known)
        return Chart(name, title, figure, shares_in_words(canvas, histogram[0], rounds))
    if canvas.is_line:
        figure = _on_line(canvas, histogram[0], kde[0], known)
        mean = np.average(mixture.points[:, :1], axis=0, weights=mixture.weights)
        figure["data"].append(_mean_mark(mean))
        bar = _tallest_bar(canvas, histogram[0])
        middle = f"▲ Mean {words.place(mean, canvas.domain.diameter / 10)}."
        remarks = (f"{middle} {bar}", *_missing_mass(canvas, known))
        return Chart(name, title, figure, _quartiles(canvas, mixture, rounds), remarks)
    atlas = canvas.atlas("Histogram", "KDE")
    traces = atlas.paint(0, density_shares(histogram), canvas.ramp, name="Rarely to often played")
    traces += atlas.paint(1, density_shares(kde), canvas.ramp)
    traces += spot_marks(canvas, atlas, 0, mixture)
    figure = {"data": traces, "layout": atlas.layout}
    summed = ("Each plot shows two coordinates, summed over the rest.",) * (len(kde) > 1)
    notes = (f"After {words.rounds(rounds)}. {SPOTS_NOTE}", *summed)
    return Chart(name, title, figure, _busiest(canvas, mixture), notes, atlas.height)


def _on_line(canvas: Canvas, histogram: Floats, kde: Floats, known: Floats | None) -> Figure:
    traces = [
        canvas.bars("Histogram", histogram, 0.35),
        canvas.curve("KDE", kde, color=canvas.colour),
    ]
    # One tall bar would flatten everything else, so the axis follows the curves.
    top = 1.2 * kde.max()
    if known is not None:
        traces.append(canvas.curve("An equilibrium density", known, width=1.5, dash="dot"))
        top = max(top, 1.2 * np.quantile(known, 0.97))
    density = axis("Density", range=[0, steady(top)])
    return {"data": traces, "layout": {"xaxis": canvas.line_axis(), "yaxis": density}}


def _mean_mark(mean: Floats) -> Trace:
    marker = {"symbol": "triangle-up", "size": 11, "line": {"width": 1}}
    mark = {"name": "Mean", "mode": "markers", "marker": marker, "showlegend": False}
    return mark | {"x": mean.tolist(), "y": [0], "cliponaxis": False}


def _tallest_bar(canvas: Canvas, histogram: Floats) -> str:
    (centres,) = canvas.pictures.panels[0].centres
    where = words.place(centres[[histogram.argmax()]], np.ptp(centres))
    return f"The tallest bar, near {where}, reaches {words.short(histogram.max())}."


def _missing_mass(canvas: Canvas, known: Floats | None) -> list[str]:
    mass = 1.0 if known is None else known @ canvas.pictures.panels[0].areas
    if mass > WHOLE_DENSITY:
        return []
    return [
        f"The dotted density holds {mass:.0%} of that equilibrium. Single actions hold the rest."
    ]


def _quartiles(canvas: Canvas, mixture: Mixture, rounds: int) -> str:
    actions = mixture.points[:, :1]
    ends = np.quantile(
        actions, [0.25, 0.75], axis=0, weights=mixture.weights, method="inverted_cdf"
    )
    low, high = (words.place(end, canvas.domain.diameter) for end in ends)
    if low == high:
        return f"After {words.rounds(rounds)}, most of its play is at {canvas.line_name} = {low}."
    # A range would mislead if there is no play between two heaps, or if it is most of the line.
    margin = np.ptp(ends) / 4
    between = (actions[:, 0] > ends[0] + margin) & (actions[:, 0] < ends[1] - margin)
    width = np.ptp(ends) / canvas.domain.diameter
    if width > 0.7 or (width > 0.25 and mixture.weights[between].sum() < 0.02):
        return _busiest(canvas, mixture)
    return f"After {words.rounds(rounds)}, the middle half of its play is from {low} to {high}."


def _busiest(canvas: Canvas, mixture: Mixture) -> str:
    size = canvas.domain.diameter
    radius = float(f"{size / 10:.1g}")
    first, *others = crowds(mixture, radius, HEAVY)
    alike = [each for each in others if each.share >= FAIR_PART * first.share]
    where = words.place(first.centre, size)
    reading = f"{first.share:.0%} of its play is within {words.short(radius)} of {where}"
    if len(alike) > 1:
        rest = sum(each.share for each in alike)
        return f"{reading}, and {rest:.0%} near {len(alike)} other places."
    if alike:
        return f"{reading}, and {alike[0].share:.0%} near {words.place(alike[0].centre, size)}."
    return f"{reading}."
