"""The strategies of a comparison at one frame: along one coordinate, and as maps."""

import math

import numpy as np

from engine.runs.compare_frames import (
    CompareHistory,
    Strategies,
    compare_about,
)
from engine.types import Floats

from . import words
from .maps import COLUMNS, heat_map
from .symbols import SYMBOLS, colours_of, label, learner_marks, place_of
from .theme import PLAYER_RAMPS, SERIES_COLOURS, Chart, Figure, Trace, axis

REACHES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)  # of a density axis, either side of 1


def _point(name: str, place: int, x: float, y: float) -> Trace:
    marker = {"color": SERIES_COLOURS[place], "symbol": SYMBOLS[place], "size": 13}
    point = {"name": label(name), "x": [x], "y": [y], "mode": "markers", "cliponaxis": False}
    return point | {"marker": marker | {"line": {"width": 1}}}


def _strategy_notes(history: CompareHistory, strategies: Strategies) -> tuple[str, ...]:
    notes = []
    if np.isnan(strategies.densities).any():
        notes.append("A learner that plays a single point is one large mark.")
    if compare_about(history).worst_case:
        notes.append("Each repetition has its own strategies. These are the first one's.")
    return tuple(notes)


def _density_range(densities: list[Floats]) -> list[float]:
    """Close in on densities that are all but uniform, in steps, so that their order still shows.

    >>> _density_range([np.array([0.97, 1.03])]), _density_range([np.array([0.0, 10.0])])
    ([0.95, 1.05], [0, 11.0])
    """
    furthest = max((float(np.abs(density - 1).max()) for density in densities), default=0.0)
    reaches = [reach for reach in REACHES if 1.05 * furthest < reach]
    if furthest < 1e-6 or not reaches:
        return [0, max(2.0, 1.1 * (1 + furthest))]
    return [1 - reaches[0], 1 + reaches[0]]


def profile_chart(history: CompareHistory, strategies: Strategies) -> Chart:
    """Every strategy's density along the first coordinate, on one plot (Proposition S.2)."""
    along, traces, shapes = strategies.axis, [], []
    densities = {
        name: np.trapezoid(density, along) if density.ndim == 2 else density
        for name, density in zip(
            colours_of(history), strategies.densities.astype(float), strict=True
        )
        if not np.isnan(density).any()
    }
    foot, top = _density_range(list(densities.values()))
    for row, (name, colour) in enumerate(colours_of(history).items()):
        if name not in densities:
            shapes.append(
                _point(name, place_of(history, name), float(strategies.positions[row, 0]), foot)
            )
            continue
        curve = {"x": along.round(5).tolist(), "y": densities[name].round(5).tolist()}
        curve |= {"name": label(name), "mode": "lines", "line": {"color": colour, "width": 2}}
        traces.append(curve | {"legendgroup": label(name), "showlegend": False})
        shapes.append(learner_marks(history, name, curve, len(along)))
    layout = {
        "xaxis": axis("First coordinate s₁", range=[-0.52, 0.52], showgrid=False),
        "yaxis": axis("Density", range=[foot, top]),
        "showlegend": True,
    }
    title = f"Strategies in round {history[-1].round:,}"
    figure = {"data": traces + shapes, "layout": layout}
    reading = _peak({label(name): density.max() for name, density in densities.items()})
    notes = _strategy_notes(history, strategies)
    if compare_about(history).rate == "paper" and sum(":" in name for name in densities) > 1:
        notes += ("Proposition S.2: as ρ falls to 1, play gathers around the best action so far.",)
    if foot:
        notes += ("The axis is zoomed in around 1, the uniform density.",)
    return Chart("compare-profile", title, figure, reading, notes, 1.3)


def _peak(peaks: dict[str, float]) -> str:
    if not peaks:
        return "Every learner plays a single point."
    name = max(peaks, key=peaks.__getitem__)
    if peaks[name] < 1.005:
        return "Every density is nearly uniform."
    return (
        f"The highest peak is {name}'s, at {words.short(peaks[name], 3)} times the uniform density."
    )


def maps_chart(history: CompareHistory, strategies: Strategies) -> Chart:
    """Each strategy as a heat map of the first two coordinates. It needs two or more."""
    colours, along, densities = colours_of(history), strategies.axis, strategies.densities
    spread = {name: row for row, name in enumerate(colours) if not np.isnan(densities[row]).any()}
    peaks = {label(name): float(densities[row].max()) for name, row in spread.items()}
    # Densities that are all but uniform would be one shade on a scale from 0.
    low = min((float(densities[row].min()) for row in spread.values()), default=0.0)
    high = max(peaks.values(), default=1.0)
    if high - low < 1e-6:
        low, high = 0.0, 2 * high
    half, rows = (along[1] - along[0]) / 2, math.ceil(len(colours) / COLUMNS)
    edges = np.append(along - half, along[-1] + half)
    grid = {"rows": rows, "columns": min(len(colours), COLUMNS), "pattern": "independent"}
    layout: Figure = {"grid": grid | {"xgap": 0.1, "ygap": 0.26}, "annotations": []}
    layout |= {"showlegend": False, "margin": {"l": 28, "r": 8, "t": 24, "b": 28}}
    side = {"range": [-0.5, 0.5], "constrain": "domain", "showticklabels": False}
    side |= {"showgrid": False, "showline": True, "mirror": True, "fixedrange": True}
    traces = []
    for row, name in enumerate(colours):
        cell = str(row + 1) if row else ""
        if name in spread:
            shares = (densities[row].T - low) / ((high - low) or 1.0)
            trace = heat_map(shares, (edges, edges), PLAYER_RAMPS[0]) | {"name": label(name)}
        else:
            trace = _point(name, place_of(history, name), *strategies.positions[row, :2].tolist())
        own = {"xaxis": f"x{cell}", "yaxis": f"y{cell}", "showlegend": False}
        traces.append(trace | own)
        lowest, leftmost = row + COLUMNS >= len(colours), row % COLUMNS == 0
        layout[f"xaxis{cell}"] = axis("s₁" * lowest, **side)
        layout[f"yaxis{cell}"] = axis("s₂" * leftmost, scaleanchor=f"x{cell}", **side)
        above = {"xref": f"x{cell}", "yref": f"y{cell}", "x": 0, "y": 0.5, "yanchor": "bottom"}
        layout["annotations"].append(above | {"text": label(name)})
    ends = " to ".join(words.short(end, 4) for end in (low, high))
    notes = (f"Each side runs from −½ to ½. All maps share one colour scale, from {ends}.",)
    return Chart(
        "compare-maps",
        f"Strategy maps in round {history[-1].round:,}",
        {"data": traces, "layout": layout},
        _peak(peaks),
        notes + _strategy_notes(history, strategies),
        height=0.65 * max(rows, 2),
    )
