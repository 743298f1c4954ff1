"""The value against one parameter, and beneath it where each player plays."""

from itertools import groupby

import numpy as np

from engine.sweeps.points import Point, Support
from engine.sweeps.sweep import Sweep
from engine.types import Floats

from .. import words
from ..canvas import Canvas
from ..maps import coordinate, heat_map
from ..theme import GUIDE, PLAYER_COLOURS, PLAYER_NAMES, Chart, Figure, Trace, axis, faded, plain
from .scales import Scale, bracket_in_words, closest, tightest

Columns = dict[int, list[Point]]  # the runs at each value, by its cell
# The three plots keep one left margin, so that their axes line up.
MARGIN = {"l": 72, "r": 14, "t": 8, "b": 42}
FAILED = "#d64550"
# Of the plot's height: a thinner bracket is drawn as one line.
THIN = 0.004
MOST_STRETCHES = 4


def value_charts(sweep: Sweep, scale: Scale) -> list[Chart]:
    columns: Columns = {}
    for point in sorted(sweep.done, key=scale.cell):
        columns.setdefault(scale.cell(point), []).append(point)
    domains = sweep.spec.game.domain_x, sweep.spec.game.domain_y
    supports = [
        _support_chart(scale, columns, Canvas(domain, player))
        for player, domain in enumerate(domains)
    ]
    return [_value_chart(sweep, scale, columns), *supports]


def _value_chart(sweep: Sweep, scale: Scale, columns: Columns) -> Chart:
    ends = np.full((2, len(scale.values)), np.nan)
    for cell, points in columns.items():
        ends[:, cell] = tightest(points)
    spread, middle = sweep.done[0].spread, ends.mean(axis=0)
    low, high, widest = np.nanmin(ends), np.nanmax(ends), np.nanmax(ends[1] - ends[0])
    room = 0.08 * max(high - low, 1e-4 * spread, 1e-12 * abs(high))
    x, size = scale.values.tolist(), 6 if len(scale.values) <= 60 else 3

    def line(name: str, heights: Floats, colour: str | None) -> Trace:
        tint = {"color": colour} if colour else {}
        style = {"line": {"width": 2} | tint, "marker": {"size": size} | tint}
        y = [None if np.isnan(height) else height for height in heights.tolist()]
        return {"name": name, "x": x, "y": y, "mode": "lines+markers", "hoverinfo": "skip"} | style

    if widest <= THIN * (high - low + 2 * room):
        traces = [line("Value", middle, None) | {"showlegend": False}]
    else:
        between = {"fill": "tonexty", "fillcolor": faded(GUIDE, 0.16)}
        traces = [
            line("Player 1 secures", ends[0], PLAYER_COLOURS[0]),
            line("Player 2 concedes", ends[1], PLAYER_COLOURS[1]) | between,
        ]
    told = [f"Value {bracket_in_words(points)}" for points in columns.values()]
    traces.append(_handles(scale, columns, middle[list(columns)].tolist(), told))
    if lost := sorted({scale.cell(point) for point in sweep.failed} - columns.keys()):
        marks: Trace = {"x": [x[cell] for cell in lost], "y": [low - room / 2] * len(lost)}
        marks |= {"mode": "markers", "marker": {"symbol": "x", "color": FAILED, "size": 8}}
        traces.append({"name": "Failed", "hoverinfo": "skip"} | marks)
    heights = axis("Value", range=[low - room, high + room], automargin=True)
    layout = {"xaxis": scale.layout(), "yaxis": heights, "margin": MARGIN, "hovermode": "x"}

    def at(cell: int) -> str:
        value = words.short(middle[cell], 5) if widest <= THIN * room else ""
        value = value if abs(middle[cell]) > 1e-6 * spread else ""
        told = value or bracket_in_words(columns[cell])
        return f"{told} at {scale.name} = {words.short(x[cell], 6)}"

    least, most = int(np.nanargmin(middle)), int(np.nanargmax(middle))
    reading = f"The least value is {at(least)}, and the greatest {at(most)}."
    if np.nanmax(ends[0]) <= np.nanmin(ends[1]):
        reading = f"Every bracket holds {bracket_in_words(sweep.done)}."
    proved = all(point.numbers["proved"] for point in sweep.done)
    how = "proved" if proved else "found by a search, and not proved"
    note = f"Each bracket is {how}. The widest is {words.at_most(widest)} across."
    if any(len(points) > 1 for points in columns.values()):
        note += " Each end is the best of the runs at that value."
    title = f"Value against {scale.name}"
    figure = {"data": traces, "layout": layout}
    return Chart("sweep-value", title, figure, reading, (note,), height=0.9, wide=True)


def _handles(scale: Scale, columns: Columns, heights: list[float], told: list[str]) -> Trace:
    """Return an unseen point in each column, for the pointer to find."""
    x = scale.values[list(columns)].tolist()
    names = (f"{scale.name} = {words.short(value, 6)}" for value in x)
    return {
        "x": x,
        "y": heights,
        "customdata": [closest(points).index for points in columns.values()],
        "text": [f"{plain(name)}<br>{text}" for name, text in zip(names, told, strict=True)],
        "hoverinfo": "text",
        "mode": "markers",
        "marker": {"opacity": 0, "color": GUIDE},
        "showlegend": False,
    }


def _support_chart(scale: Scale, columns: Columns, canvas: Canvas) -> Chart:
    supports = {cell: closest(points).support(canvas.player) for cell, points in columns.items()}
    count = 1 if canvas.is_line else canvas.domain.coordinates
    layout: Figure = {"margin": MARGIN, "hovermode": "x"}
    layout["xaxis"] = scale.layout() | {"anchor": f"y{count}" if count > 1 else "y"}
    largest = float(np.clip(500 / len(scale.values), 6, 13))
    kinds = {cell: _kind(support) for cell, support in supports.items()}
    traces: list[Trace] = []
    for index in range(count):
        suffix = str(index + 1) if index else ""
        on, first = {"yaxis": f"y{suffix}"}, {"showlegend": not index}
        low, high = canvas.domain.extent[:, index].tolist()
        upright = axis(coordinate(canvas.letter, index) if count > 1 else canvas.line_name)
        upright |= {"range": [low - 0.06 * (high - low), high + 0.06 * (high - low)]}
        if canvas.listed:
            low, high, upright = -0.5, len(canvas.listed.names) - 0.5, canvas.line_axis(True)
        slot = [1 - (index + 1) / count + 0.06 * (index < count - 1), 1 - index / count]
        layout[f"yaxis{suffix}"] = upright | {"domain": slot}
        if spread := {cell: each.bins[index] for cell, each in supports.items() if each.bins.size}:
            picture = _spread(scale, spread, np.array([low, high]), canvas.ramp)
            traces.append(picture | on | first | {"name": "Density", "legendgroup": "Density"})
        atoms = [
            (scale.values[cell], atom[index], weight)
            for cell, each in supports.items()
            for atom, weight in zip(each.atoms, each.weights, strict=True)
            if weight > 1e-4
        ]
        if atoms:
            x, y, weights = np.array(atoms).T
            sizes = np.maximum(largest * np.sqrt(weights), 2).round(1).tolist()
            marker = {"size": sizes, "color": canvas.colour, "opacity": 1, "line": {"width": 0}}
            dots = {"x": x.tolist(), "y": y.tolist(), "mode": "markers", "marker": marker}
            name = "An action, sized by its probability"
            traces.append(
                dots | on | first | {"name": name, "legendgroup": name, "hoverinfo": "skip"}
            )
    told = [_told(canvas, supports[cell]) for cell in columns]
    traces.append(_handles(scale, columns, [layout["yaxis"]["range"][0]] * len(told), told))
    played = scale.spec.run.kind == "play"
    title = f"{PLAYER_NAMES[canvas.player]}: {'average play' if played else 'equilibrium'}"
    reading = _stretches(scale, kinds)
    if played:
        reading = f"Where it played in the run with the least gap at each value of {scale.name}."
    figure = {"data": traces, "layout": layout}
    height = 0.35 + 0.5 * count
    return Chart(f"sweep-{canvas.letter}", title, figure, reading, height=height, wide=True)


def _spread(scale: Scale, bins: dict[int, Floats], ends: Floats, ramp: str) -> Trace:
    """Shade each column against its own peak, by square roots, so that thin play still shows."""
    shares = np.full((len(next(iter(bins.values()))), len(scale.values)), np.nan)
    for cell, masses in bins.items():
        shares[:, cell] = np.where(masses > 1e-6, np.sqrt(masses.clip(0) / masses.max()), np.nan)
    picture = heat_map(shares, (scale.edges, np.linspace(ends[0], ends[1], len(shares) + 1)), ramp)
    del picture["x0"], picture["dx"]
    return picture | {"x": scale.edges.tolist(), "hoverinfo": "skip"}


def _kind(support: Support) -> str:
    if support.bins.size:
        return "spread"
    count = int((support.weights > 1e-6).sum())
    return "pure" if count == 1 else f"on {count} actions"


def _told(canvas: Canvas, support: Support) -> str:
    if not support.is_pure:
        return f"Mixed, {_kind(support)}"
    atom = support.atoms[support.weights.argmax()]
    name = canvas.listed.names[int(atom[0])] if canvas.listed else canvas.name(atom)
    return f"Always {plain(name)}"


def _stretches(scale: Scale, kinds: dict[int, str]) -> str:
    """Say where play is pure and where mixed, with the numbers of actions if they seldom change."""
    plainer = {cell: "pure" if kind == "pure" else "mixed" for cell, kind in kinds.items()}
    for named in (kinds, plainer):
        runs = [(kind, list(cells)) for kind, cells in groupby(named, named.__getitem__)]
        if len(runs) == 1:
            return f"Play is {runs[0][0]} at every value of {scale.name}."
        if len(runs) <= MOST_STRETCHES:
            parts = []
            for kind, cells in runs:
                first, last = (words.short(scale.values[cells[end]], 4) for end in (0, -1))
                parts.append(
                    f"{kind} " + (f"from {first} to {last}" if cells[1:] else f"at {first}")
                )
            return f"As {scale.name} grows, play is {'; '.join(parts)}."
    pure = sum(kind == "pure" for kind in kinds.values())
    return f"Pure at {pure:,} values of {scale.name}, and mixed at {len(kinds) - pure:,}."
