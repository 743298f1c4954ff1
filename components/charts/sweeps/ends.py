"""Where each run of self-play ended: against a number such as the rate, or as a ranking."""

import numpy as np

from engine.runs.spec import SweepSpec
from engine.sweeps.bands import Band
from engine.sweeps.points import Point

from .. import words
from ..curves import few_digits
from ..theme import SERIES_COLOURS, Chart, Figure, Trace, axis, faded, plain
from .curves import colour, log_range, slope_in_words
from .scales import MEASURES, Scale, in_words, log_scale

MOST_RANKED = 40


def end_chart(spec: SweepSpec, bands: list[Band], measure: str) -> Chart:
    title, noun = MEASURES[measure]
    numbers = [
        place
        for place, each in enumerate(spec.vary)
        if each.setting != "seed" and len(each.values) > 1 and not isinstance(each.shown[0], str)
    ]
    ends = np.array([point.number(measure) for band in bands for point in band.points])
    # What the curves count as zero has no place on the axis either.
    least = min((band.low[-1] for band in bands if band.low[-1] > 0), default=1.0)
    bottom, top = log_range([ends[ends > least / 100]])
    ranked = sorted(bands, key=lambda band: band.median[-1])
    scale = log_scale(title, bottom, top)
    if numbers:
        across = Scale(spec, max(numbers, key=lambda place: len(spec.vary[place].values)))
        traces = _against(across, bands, measure, bottom)
        figure, height = {"data": traces, "layout": {"xaxis": across.layout(), "yaxis": scale}}, 1.0
        title = f"{title} at the end, against {across.name}"
    else:
        shown = ranked[:MOST_RANKED]
        figure, height = _ranking(spec, shown, measure, bottom, scale), 0.3 + 0.1 * len(shown)
        title = f"{title} at the end"
    best = in_words(spec, ranked[0].settings)
    reading = f"The {noun} is least for {best}, at {words.short(ranked[0].median[-1])}."
    if not best and ends.min() == ends.max():
        reading = f"The {noun} is {words.short(ends[0])} in every run."
    elif not best:
        reading = f"The {noun} runs from {words.short(ends.min())} to {words.short(ends.max())}."
    notes = ["A dot is one run."]
    if ends.min() < bottom:
        notes.append("Those on the axis's edge ended at zero or less.")
    if not numbers and len(bands) > MOST_RANKED:
        notes.append(f"The best {MOST_RANKED} are drawn.")
    return Chart("sweep-ends", title, figure, reading, (" ".join(notes),), max(height, 0.5), True)


def _dots(spec: SweepSpec, points: list[Point], measure: str, tint: str) -> Trace:
    told = [
        f"{plain(in_words(spec, spec.settings(point.index)))}<br>"
        f"{MEASURES[measure][0]} {words.short(point.number(measure), 3)}"
        for point in points
    ]
    return {
        "mode": "markers",
        "marker": {"color": faded(tint, 0.75), "size": 9, "line": {"width": 0.5}},
        "customdata": [point.index for point in points],
        "text": told,
        "hoverinfo": "text",
        "showlegend": False,
        "cliponaxis": False,
    }


def _heights(points: list[Point], measure: str, bottom: float) -> list[float]:
    return [few_digits(max(point.number(measure), bottom)) for point in points]


def _against(scale: Scale, bands: list[Band], measure: str, bottom: float) -> list[Trace]:
    series: dict[str, list[Band]] = {}
    for band in bands:
        others = {name: value for name, value in band.settings.items() if name != scale.axis.name}
        series.setdefault(plain(in_words(scale.spec, others)), []).append(band)
    traces = []
    for place, (name, members) in enumerate(series.items()):
        tint, group = SERIES_COLOURS[place % len(SERIES_COLOURS)], {"legendgroup": name}
        members.sort(key=lambda band: scale.value(band.points[0]))
        line: Trace = {"x": [scale.value(band.points[0]) for band in members]}
        line |= {"y": [few_digits(max(band.median[-1], bottom)) for band in members]}
        line |= {"mode": "lines", "line": {"width": 2, "color": tint}, "hoverinfo": "skip"}
        points = [point for band in members for point in band.points]
        dots = {"x": list(map(scale.value, points)), "y": _heights(points, measure, bottom)}
        traces += [
            line | group | {"name": name, "showlegend": bool(name) and len(series) <= 16},
            _dots(scale.spec, points, measure, tint) | dots | group,
        ]
    return traces


def _ranking(
    spec: SweepSpec, bands: list[Band], measure: str, bottom: float, scale: Figure
) -> Figure:
    traces = [
        _dots(spec, band.points, measure, colour(spec, band))
        | {"x": _heights(band.points, measure, bottom), "y": [row] * len(band.points)}
        for row, band in enumerate(bands)
    ]
    rows = {"range": [len(bands) - 0.5, -0.5], "tickvals": list(range(len(bands)))}
    rows |= {"automargin": True, "fixedrange": True, "ticklabelstandoff": 8}
    names = [plain(in_words(spec, band.settings) or "Seeds") for band in bands]
    slopes = ["" if band.slope is None else f"slope {slope_in_words(band.slope)}" for band in bands]
    beside = rows | {"ticktext": slopes, "overlaying": "y", "side": "right", "showgrid": False}
    # Plotly draws an axis only if a trace stands on it.
    traces.append({"x": [None], "y": [0], "yaxis": "y2", "showlegend": False, "hoverinfo": "skip"})
    layout = {"xaxis": scale, "yaxis": axis("", **rows, ticktext=names), "yaxis2": beside}
    return {"data": traces, "layout": layout}
