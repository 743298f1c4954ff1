"""The gap or a regret against rounds: a curve for each learner or rate, and bands over seeds."""

import math
from collections.abc import Sequence

import numpy as np

from engine.digits import figure
from engine.runs.spec import SweepSpec
from engine.sweeps.bands import Band
from engine.types import Floats

from .. import words
from ..curves import few_digits, floor_marks, round_axis
from ..symbols import symbol_marks
from ..theme import SERIES_COLOURS, Chart, Trace, faded, plain
from .scales import MEASURES, in_words, log_scale

MOST_CURVES = 16
# For the values of one number, from least to greatest.
RAMP = ("#2aaec4", "#2b7fdb", "#8a6fe0", "#d64550", "#e0730f")


def curves_chart(spec: SweepSpec, bands: list[Band], measure: str) -> Chart:
    title, noun = MEASURES[measure]
    count = curve_count(spec)
    stride = 1 if count <= MOST_CURVES else math.ceil(count / 8)
    drawn = [band for band in bands if rank(spec, band) % stride == 0] or bands[:1]
    bottom, top = log_range([ends for band in drawn for ends in (band.low, band.high)])
    areas, lines, marked = [], [], 0
    # Bands lie on one another, and together they must stay pale.
    shade = 0.2 if count <= 3 else 0.08
    for band in drawn:
        place, fitted = rank(spec, band) // stride, band.slope
        name = plain(in_words(spec, band.settings) or ("Median" if band.has_width else title))
        legend = name if fitted is None else f"{name} ({slope_in_words(fitted)})"
        rounds, tint = band.rounds.astype(int).tolist(), colour(spec, band)
        line: Trace = {"name": legend, "legendgroup": name, "mode": "lines", "x": rounds}
        line |= {"y": [few_digits(value) if value > 0 else None for value in band.median]}
        line |= {"line": {"width": 2, "color": tint, "dash": "solid" if place < 12 else "dash"}}
        line |= {"customdata": [typical(band, measure)] * len(rounds), "showlegend": False}
        line |= {"hovertemplate": f"{name}<br>Round %{{x:,}}: %{{y}}<extra></extra>"}
        shapes = min(math.ceil(count / stride), 12)
        lines += [line, symbol_marks(line, place % shapes, shapes, len(rounds))]
        pairs = zip(rounds, band.median.tolist(), strict=True)
        if below := [(t, value) for t, value in pairs if value <= 0]:
            height = bottom * (top / bottom) ** (0.02 + 0.022 * (marked % 4))
            marks = floor_marks(name, below, height, tint)
            lines.append(marks | {"customdata": line["customdata"], "hovertemplate": None})
            marked += 1
        if band.has_width:
            outline = np.append(band.high, band.low[::-1]).clip(bottom / 10)
            area: Trace = {"x": rounds + rounds[::-1], "y": list(map(few_digits, outline))}
            area |= {"fill": "toself", "fillcolor": faded(tint, shade), "line": {"width": 0}}
            area |= {"mode": "lines", "legendgroup": name, "showlegend": False}
            areas.append(area | {"hoverinfo": "skip"})

    notes = ["In brackets: the slope after the run's first tenth. −0.5 means 1/√t."]
    if areas:
        notes[0] += " Each line is the median of the seeds, and its band runs from 10% to 90%."
    if same := [band for band in drawn if band.points[1:] and not band.has_width]:
        names = "; ".join(in_words(spec, band.settings) for band in same)
        whose = f" for {names}" * bool(areas)
        notes.append(f"Every seed gives the same curve{whose}: nothing is drawn at random.")
    if stride > 1:
        notes.append(f"One curve in {stride} is drawn.")
    if marked:
        notes.append("▼ marks zero or less.")
    varied = {each.setting: each.values for each in spec.vary}
    longest = max(map(int, varied.get("rounds", [int(bands[0].rounds[-1])])))
    layout = {"xaxis": round_axis(longest), "yaxis": log_scale(title, bottom, top)}
    plot, reading = {"data": areas + lines, "layout": layout}, _reading(spec, bands, noun)
    return Chart("sweep-curves", f"{title} against rounds", plot, reading, tuple(notes), 1.75, True)


def log_range(values: Sequence[Floats]) -> tuple[float, float]:
    """Return ends in quarter decades, so that they seldom move as runs arrive."""
    every = np.concatenate(values)
    logs = 4 * np.log10(every[every > 0]) if (every > 0).any() else np.zeros(1)
    return 10 ** (math.floor(logs.min() - 0.3) / 4), 10 ** (math.ceil(logs.max() + 0.2) / 4)


def curve_count(spec: SweepSpec) -> int:
    return math.prod(len(each.values) for each in spec.vary if each.setting != "seed")


def rank(spec: SweepSpec, band: Band) -> int:
    """Number a curve among all that there will be, so that it keeps its colour."""
    number = 0
    for each, place in zip(spec.vary, band.places, strict=True):
        number = number if each.setting == "seed" else number * len(each.values) + place
    return number


def colour(spec: SweepSpec, band: Band) -> str:
    varied = [each for each in spec.vary if each.setting != "seed" and len(each.values) > 1]
    if len(varied) != 1 or len(varied[0].values) < 4 or isinstance(varied[0].shown[0], str):
        return SERIES_COLOURS[rank(spec, band) % len(SERIES_COLOURS)]
    share = rank(spec, band) / (len(varied[0].values) - 1)
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in RAMP])
    channels = (np.interp(share, np.linspace(0, 1, len(RAMP)), each) for each in stops.T)
    return "#" + bytes(map(round, channels)).hex()


def typical(band: Band, measure: str) -> int:
    """Return the number of the run that ends nearest the median."""
    return min(band.points, key=lambda point: abs(point.number(measure) - band.median[-1])).index


def slope_in_words(slope: float) -> str:
    return words.typeset(figure(slope, 0, 0.1))


def _reading(spec: SweepSpec, bands: list[Band], noun: str) -> str:
    """Runs of different lengths are compared at the last round that they have in common."""
    common = set(bands[0].rounds).intersection(*(band.rounds for band in bands))
    if not (t := int(max(common, default=0))):
        return f"The {noun} of runs that have no measured round in common."
    ends = [
        (float(band.median[band.rounds == t][0]), in_words(spec, band.settings)) for band in bands
    ]
    (least, best), (most, worst), after = min(ends), max(ends), f"After {words.rounds(t)}"
    if least < most:
        return (
            f"{after} the {noun} is least for {best}, at {words.short(least)}, and greatest for "
            f"{worst}, at {words.short(most)}."
        )
    reading = f"{after} the {noun} is {words.short(least)}"
    if len(bands) > 1 or not bands[0].has_width:
        return f"{reading}."
    low, high = (words.short(end[-1]) for end in (bands[0].low, bands[0].high))
    return (
        f"{reading}, and from {low} to {high} for the middle 80% of {len(bands[0].points):,} seeds."
    )
