"""The charts of a comparison at one frame (Figures 4 to 6 of the paper), and its table of slopes.

`history` is the numbers of every frame so far, and `arrays` the bulk of the last one. Both are
described in `engine.runs.compare`.
"""

import math
from typing import Any

import numpy as np

from engine.runs.frames import Arrays
from engine.runs.paper import printed_table

from . import words
from .curves import History, _dotted, _few_digits, _floor_marks, _line, _round_axis
from .maps import COLUMNS, heat_map
from .theme import PLAYER_RAMPS, SERIES_COLOURS, Chart, Figure, Trace, axis, faded, log_axis

NOTHING = 1e-12  # rounding around zero
SLOPE_HEADER = ("Learner", "Regret", "Slope", "Paper's", "Bound's slope", "Paper's")
SlopeRow = tuple[str, float, float | None, float | None, float | None, float | None]


def label(name: str) -> str:
    """Return a learner's name as short as a legend needs it.

    >>> label("norm:1.5"), label("ogd"), label("entropy")
    ('1.5-norm', 'OGD', 'Entropy')
    """
    family, _, number = name.partition(":")
    if number:
        return f"{number}-{family}"
    return name.upper() if len(name) <= 4 else name.capitalize()


def _colours(history: History) -> dict[str, str]:
    return dict(zip(history[0]["learners"], SERIES_COLOURS, strict=False))


def _series(history: History, name: str, key: str) -> list[Any]:
    return [numbers["learners"][name][key] for numbers in history]


def _span(values: list[float], headroom: float) -> tuple[float, float]:
    """Return ends for a logarithmic axis, in half decades so that they seldom move."""
    positive = [value for value in values if value > NOTHING] or [1.0]
    low, high = 2 * math.log10(min(positive)) - 0.8, 2 * math.log10(max(positive) * headroom)
    return 10 ** (math.floor(low) / 2), 10 ** (math.ceil(high) / 2)


def _curves(history: History, key: str, bottom: float, top: float) -> list[Trace]:
    """Return a line for each learner that has this number, marked where it is not positive."""
    traces, marked = [], 0
    for name, colour in _colours(history).items():
        values = _series(history, name, key)
        if all(value is None for value in values):
            continue
        shown = [_few_digits(value) if (value or 0) > NOTHING else None for value in values]
        line = _line(label(name), history, shown, color=colour) | {"legendgroup": label(name)}
        traces += [line | {"showlegend": True}, _dotted(line)]
        points = zip((numbers["round"] for numbers in history), values, strict=True)
        if below := [(t, value) for t, value in points if value is not None and value <= NOTHING]:
            marked += 1
            height = bottom * (top / bottom) ** (0.018 * marked)
            traces.append(_floor_marks(label(name), below, height, colour))
    return traces


def _band(history: History, name: str, shade: str, bottom: float) -> Trace:
    low, high = _series(history, name, "low"), _series(history, name, "high")
    rounds = [numbers["round"] for numbers in history]
    outline = [_few_digits(max(value, bottom / 10)) for value in high + low[::-1]]
    band = {"x": rounds + rounds[::-1], "y": outline, "mode": "none", "fill": "toself"}
    band |= {"name": f"{label(name)}: 10–90%", "fillcolor": shade, "hoverinfo": "skip"}
    return band | {"legendgroup": label(name), "showlegend": False}


def _dashed(name: str, history: History, values: list[float], **line: Any) -> Trace:
    return _line(name, history, list(map(_few_digits, values)), width=1.5, **line)


def regret_chart(history: History) -> Chart:
    """Expected regret, with the band of the repetitions and dashed bounds, on log-log axes."""
    about, now = history[0]["about"], history[-1]["learners"]
    regrets = [each["regret"] for numbers in history for each in numbers["learners"].values()]
    bottom, top = _span(regrets, headroom=10)
    banded = [
        name for name in now if _series(history, name, "low") != _series(history, name, "high")
    ]
    traces: list[Trace] = []
    for name, colour in _colours(history).items():
        if name in banded:
            # Bands often lie on one another, and together they must stay pale.
            shade = faded(colour, round(0.26 / max(len(banded), 2), 3))
            traces.append(_band(history, name, shade, bottom))
        if now[name]["bound"] is not None:
            bounds = _series(history, name, "bound")
            line = _dashed(f"{label(name)}: bound", history, bounds, color=colour, dash="6px,4px")
            traces.append(line | {"legendgroup": label(name), "showlegend": False})
    traces += _curves(history, "regret", bottom, top)

    notes = [
        "Solid: expected regret. Dashed: its upper bound. "
        f"Shaded: the 10–90% range over {about['repetitions']:,} repetitions."
    ]
    if about["worst_case"]:
        floor = [numbers["worst_case"] for numbers in history]
        traces.append(_dashed("Worst-case lower bound", history, floor, dash="dot"))
        notes.append(
            "Dotted: Theorem 4. Some sequence forces this much regret on every learner, as these "
            "signs do on average. It is no floor for a single run."
        )
    if high := [label(name) for name, each in now.items() if (each["bound"] or 0) > top]:
        notes.append(f"Bounds still above the top of the plot: {', '.join(high)}.")
    if min(regrets) <= NOTHING:
        notes.append("▼ Regret of zero or less: the learner did as well as any fixed action.")
    if any(each["low"] <= 0 < each["high"] for each in now.values()):
        notes.append("A band that reaches the foot includes runs with regret of zero or less.")
    layout = {
        "xaxis": _round_axis(about["rounds"]),
        "yaxis": log_axis("Regret per round", bottom, top),
    }
    figure = {"data": traces, "layout": layout}
    reading = _ranking(history, "regret", "regret per round")
    return Chart("compare-regret", "Regret", figure, reading, tuple(notes), height=1.3)


def _ranking(history: History, key: str, noun: str) -> str:
    now, after = history[-1]["learners"], f"After {words.rounds(history[-1]['round'])}"
    ranked = sorted((each[key], label(name)) for name, each in now.items() if each[key] is not None)
    if not ranked:
        return f"{after}, every learner plays a single point."
    least, most = (f"{words.short(value)} for {name}" for value, name in (ranked[0], ranked[-1]))
    return (
        f"{after}, {noun} is {least}."
        if least == most
        else f"{after}, {noun} runs from {least} to {most}."
    )


def entropy_chart(history: History) -> Chart:
    """How far each strategy is from uniform, as D_KL(x_t ‖ μ)."""
    now = history[-1]["learners"]
    series = [value for name in now for value in _series(history, name, "negative_entropy")]
    bottom, top = _span([value for value in series if value is not None], headroom=1.2)
    layout = {
        "xaxis": _round_axis(history[0]["about"]["rounds"]),
        "yaxis": log_axis("Negative entropy", bottom, top),
    }
    notes = ["Higher means more concentrated. ▼ marks 0, the uniform strategy of round 1."]
    if points := [label(name) for name, each in now.items() if each["negative_entropy"] is None]:
        notes.append(f"A single point's is infinite, and is not drawn: {', '.join(points)}.")
    figure = {"data": _curves(history, "negative_entropy", bottom, top), "layout": layout}
    reading = _ranking(history, "negative_entropy", "negative entropy")
    return Chart("compare-entropy", "Negative entropy", figure, reading, tuple(notes), height=1.3)


def _point(name: str, colour: str, x: float, y: float) -> Trace:
    marker = {"color": colour, "size": 11, "symbol": "diamond", "line": {"width": 1}}
    return {
        "name": name,
        "x": [x],
        "y": [y],
        "mode": "markers",
        "marker": marker,
        "cliponaxis": False,
    }


def _strategy_notes(history: History, arrays: Arrays) -> tuple[str, ...]:
    notes = []
    if np.isnan(arrays["densities"]).any():
        notes.append("A learner that plays a single point is drawn as ◆.")
    if history[0]["about"]["worst_case"]:
        notes.append("Each repetition has its own strategies. These are the first one's.")
    return tuple(notes)


def profile_chart(history: History, arrays: Arrays) -> Chart:
    """Every strategy's density along the first coordinate, on one plot (Proposition S.2)."""
    along, traces, peaks = arrays["axis"], [], {}
    for row, (name, colour) in enumerate(_colours(history).items()):
        if np.isnan(arrays["densities"][row]).any():
            traces.append(_point(label(name), colour, float(arrays["positions"][row, 0]), 0.0))
            continue
        density = arrays["densities"][row].astype(float)
        density = np.trapezoid(density, along) if density.ndim == 2 else density
        curve = {"x": along.round(5).tolist(), "y": density.round(4).tolist(), "mode": "lines"}
        traces.append(curve | {"name": label(name), "line": {"color": colour, "width": 2}})
        peaks[label(name)] = density.max()
    layout = {
        "xaxis": axis("s₁", range=[-0.51, 0.51], showgrid=False),
        "yaxis": axis("Density", range=[0, 1.1 * float(max([1.5, *peaks.values()]))]),
        "showlegend": True,
    }
    title = f"Strategies in round {history[-1]['round']:,}"
    figure = {"data": traces, "layout": layout}
    return Chart(
        "compare-profile", title, figure, _peak(peaks), _strategy_notes(history, arrays), 1.3
    )


def _peak(peaks: dict[str, float]) -> str:
    if not peaks:
        return "Every learner plays a single point."
    name = max(peaks, key=peaks.__getitem__)
    if peaks[name] < 1.005:
        return "Every density is all but uniform."
    return (
        f"The highest peak is {name}'s, at {words.short(peaks[name], 3)} times the uniform density."
    )


def maps_chart(history: History, arrays: Arrays) -> Chart:
    """Each strategy as a heat map of the first two coordinates. It needs two or more."""
    colours, along, densities = _colours(history), arrays["axis"], arrays["densities"]
    spread = {name: row for row, name in enumerate(colours) if not np.isnan(densities[row]).any()}
    peaks = {label(name): float(densities[row].max()) for name, row in spread.items()}
    half, rows = (along[1] - along[0]) / 2, math.ceil(len(colours) / COLUMNS)
    edges = np.append(along - half, along[-1] + half)
    grid = {"rows": rows, "columns": min(len(colours), COLUMNS), "pattern": "independent"}
    layout: Figure = {"grid": grid | {"xgap": 0.1, "ygap": 0.2}, "annotations": []}
    layout |= {"showlegend": False, "margin": {"l": 8, "r": 8, "t": 24, "b": 8}}
    side = {"range": [-0.5, 0.5], "constrain": "domain", "showticklabels": False}
    side |= {"showgrid": False, "showline": True, "mirror": True, "fixedrange": True}
    traces = []
    for row, (name, colour) in enumerate(colours.items()):
        cell = str(row + 1) if row else ""
        if name in spread:
            shares = densities[row].T / max(peaks.values())
            trace = heat_map(shares, (edges, edges), PLAYER_RAMPS[0]) | {"name": label(name)}
        else:
            trace = _point(label(name), colour, *arrays["positions"][row, :2].tolist())
        traces.append(trace | {"xaxis": f"x{cell}", "yaxis": f"y{cell}"})
        layout |= {f"xaxis{cell}": side, f"yaxis{cell}": side | {"scaleanchor": f"x{cell}"}}
        above = {"xref": f"x{cell}", "yref": f"y{cell}", "x": 0, "y": 0.5, "yanchor": "bottom"}
        layout["annotations"].append(above | {"text": label(name)})
    notes = ("s₁ runs across and s₂ up. All maps share one colour scale, which starts at 0.",)
    return Chart(
        "compare-maps",
        f"Strategy maps in round {history[-1]['round']:,}",
        {"data": traces, "layout": layout},
        _peak(peaks),
        notes + _strategy_notes(history, arrays),
        height=0.65 * max(rows, 2),
    )


def charts(history: History, arrays: Arrays) -> list[Chart]:
    """Return every chart of a frame."""
    maps = [maps_chart(history, arrays)] if arrays["densities"].ndim == 3 else []
    return [regret_chart(history), entropy_chart(history), profile_chart(history, arrays), *maps]


def slope_rows(history: History) -> list[SlopeRow]:
    """Return the rows under `SLOPE_HEADER`. The paper's slopes appear at the paper's rates only."""
    about = history[0]["about"]
    table = printed_table(about["scenario"], about["dimension"])
    printed = table.slopes if table and about["rate"] == "paper" else {}
    rows: list[SlopeRow] = []
    for name, each in history[-1]["learners"].items():
        simulated, theory = printed.get(name, (None, None))
        rows.append(
            (label(name), each["regret"], each["slope"], simulated, each["bound_slope"], theory)
        )
    return rows


def _rate(scale: float, exponent: float, logarithmic: bool) -> str:
    """Write a schedule as a formula.

    >>> _rate(0.2, 0.5, True), _rate(10, 1, False), _rate(0.3, 1 / 3, False)
    ('0.2·√log(t+1)/√t', '10/t', '0.3/t^0.333')
    """
    decay = {0: "", 0.5: "/√t", 1: "/t"}.get(exponent, f"/t^{exponent:.3g}")
    return words.short(scale, 3) + "·√log(t+1)" * logarithmic + decay


def learner_notes(history: History) -> list[str]:
    """Return a line for each learner: its rate, its bound's constants, and what fails to hold."""
    lines = []
    for name, each in history[0]["about"]["learners"].items():
        parts = [f"{label(name)}:", name != "greedy" and f"rate {_rate(**each['rate'])}."]
        if bound := each["bound"]:
            constants = bound["constants"].items()
            shown = (f"{key}\u00a0=\u00a0{words.short(value, 4)}" for key, value in constants)
            parts.append(f"Bound: {bound['source']}; {', '.join(shown)}.")
        lines.append(" ".join(part for part in (*parts, each["note"]) if part))
    return lines
