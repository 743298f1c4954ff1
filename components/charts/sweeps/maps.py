"""Heat maps over two parameters."""

import math
from collections.abc import Callable

import numpy as np

from engine.sweeps.bands import NOTHING
from engine.sweeps.points import Point
from engine.sweeps.sweep import Sweep

from .. import words
from ..theme import Chart, Figure, plain
from .scales import MEASURES, Scale, bracket_in_words, closest, in_words, tightest

Cells = dict[tuple[int, int], list[Point]]  # the runs in each row and column
# Neither end of these is near either theme's background, which shows where a run is missing.
MIXING = [[0, "#d7e7fa"], [0.5, "#5b9fe6"], [1, "#1c4f9c"]]


def map_charts(sweep: Sweep, scales: list[Scale], measure: str) -> list[Chart]:
    across, up, *others = scales
    cells: Cells = {}
    for point in sweep.done:
        if not any(sweep.spec.places(point.index)[other.place] for other in others):
            cells.setdefault((up.cell(point), across.cell(point)), []).append(point)
    if not cells:
        return []
    held = in_words(sweep.spec, {each.axis.name: each.axis.shown[0] for each in others})
    notes = (f"Drawn at {held}. The table has every run.",) if held else ()

    def figure(
        z: Callable[[list[Point]], float], told: Callable[..., str], **style: object
    ) -> Figure:
        return _figure(across, up, cells, z, told, style)

    def value(points: list[Point]) -> float:
        return sum(tightest(points)) / 2

    def at(points: list[Point]) -> str:
        settings = sweep.spec.settings(points[0].index)
        place = in_words(sweep.spec, {each.axis.name: settings[each.axis.name] for each in scales})
        return f"{words.payoff(value(points), points[0].spread)} ({place})"

    least, most = min(cells.values(), key=value), max(cells.values(), key=value)
    widest = max(upper - lower for lower, upper in map(tightest, cells.values()))
    how = "proved" if all(point.numbers["proved"] for point in sweep.done) else "not proved"
    values = Chart(
        "sweep-map",
        "Value",
        figure(value, lambda points: f"Value {bracket_in_words(points)}", colorscale="Viridis"),
        f"The least value is {at(least)}, and the greatest {at(most)}.",
        (
            f"The middle of each bracket: {how}, and at most {words.at_most(widest)} across.",
            *notes,
        ),
        height=1.6,
    )
    if sweep.spec.run.kind == "solve":
        pure = sum(_mixing(points) < 1e-6 for points in cells.values())
        drawn = figure(_mixing, _mixing_in_words, colorscale=MIXING, zmin=0, zmax=1)
        reading = f"Both players play one action in {pure:,} of {len(cells):,} games."
        about = "How often the player who mixes more leaves its likeliest action."
        return [
            values,
            Chart("sweep-mixing", "Pure or mixed", drawn, reading, (about, *notes), 1.6),
        ]

    def final(points: list[Point]) -> float:
        return float(np.median([point.number(measure) for point in points]))

    def decades(points: list[Point]) -> float:
        return math.log10(max(final(points), NOTHING * points[0].spread))

    title, noun = MEASURES[measure]
    drawn = figure(
        decades, lambda points: f"{title} {words.short(final(points))}", colorscale=MIXING
    )
    bar = drawn["data"][0]
    ticks = np.linspace(bar["zmin"], bar["zmax"], 5).tolist()
    bar["colorbar"] |= {"tickvals": ticks, "ticktext": [words.short(10**tick) for tick in ticks]}
    ends = [words.short(pick(map(final, cells.values()))) for pick in (min, max)]
    reading = f"The {noun} at the last round runs from {ends[0]} to {ends[1]}."
    return [values, Chart("sweep-ends", f"{title} at the end", drawn, reading, notes, 1.6)]


def _mixing(points: list[Point]) -> float:
    return 1 - min(points[0].support(player).weights.max(initial=0) for player in (0, 1))


def _mixing_in_words(points: list[Point]) -> str:
    shapes = (points[0].support(player).is_pure for player in (0, 1))
    return ", ".join(
        f"{name} is {'pure' if pure else 'mixed'}" for name, pure in zip("xy", shapes, strict=True)
    )


def _figure(
    across: Scale,
    up: Scale,
    cells: Cells,
    z: Callable[[list[Point]], float],
    told: Callable[[list[Point]], str],
    style: Figure,
) -> Figure:
    def grid(entry: Callable[[list[Point]], object]) -> list[list[object]]:
        places = [
            [(row, column) for column in range(len(across.values))] for row in range(len(up.values))
        ]
        return [[entry(cells[at]) if at in cells else None for at in row] for row in places]

    def text(points: list[Point]) -> str:
        where = (
            f"{plain(each.name)} = {words.short(each.value(points[0]), 6)}" for each in (across, up)
        )
        return f"{', '.join(where)}<br>{told(points)}"

    heights = [float(z(points)) for points in cells.values()]
    room = 0.5 * (min(heights) == max(heights)) * max(1, 1e-9 * abs(heights[0]))
    trace = {
        "type": "heatmap",
        "x": across.edges.tolist(),
        "y": up.edges.tolist(),
        "z": grid(lambda points: float(z(points))),
        "zmin": min(heights) - room,
        "zmax": max(heights) + room,
        "customdata": grid(lambda points: closest(points).index),
        "text": grid(text),
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "xpad": 4, "ypad": 0},
    }
    layout = {
        "xaxis": across.layout() | {"showgrid": False},
        "yaxis": up.layout() | {"showgrid": False},
    }
    return {"data": [trace | style], "layout": layout}
