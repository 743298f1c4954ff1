"""The charts of a comparison at one frame (Figures 4 to 6 of the paper), and its table of slopes.

`history` is the numbers of every frame so far, and `arrays` the bulk of the last one. Both are
described in `engine.runs.compare`.
"""

import math
from typing import Any

import numpy as np

from engine.loops.timeline import frame_rounds
from engine.runs.frames import Arrays
from engine.runs.paper import printed_table
from engine.types import Floats

from . import words
from .curves import History, few_digits, floor_marks, history_line, newest_dot, round_axis
from .maps import COLUMNS, heat_map
from .symbols import SYMBOLS, hollow, symbol_marks
from .theme import PLAYER_RAMPS, SERIES_COLOURS, Chart, Figure, Trace, axis, faded, log_axis

NOTHING = 1e-12  # rounding around zero
REACHES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)  # of a density axis, either side of 1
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


def _marks(history: History, name: str, curve: Trace, length: int | None = None) -> Trace:
    """Return a learner's shapes on a curve, which has a point for each frame unless told."""
    names = list(history[0]["learners"])
    length = length or len(frame_rounds(history[0]["about"]["rounds"]))
    return symbol_marks(curve, names.index(name), len(names), length)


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
        shown = [few_digits(value) if (value or 0) > NOTHING else None for value in values]
        line = history_line(label(name), history, shown, color=colour) | {
            "legendgroup": label(name)
        }
        traces += [_marks(history, name, line), line | {"showlegend": False}, newest_dot(line)]
        points = zip((numbers["round"] for numbers in history), values, strict=True)
        if below := [(t, value) for t, value in points if value is not None and value <= NOTHING]:
            marked += 1
            height = bottom * (top / bottom) ** (0.018 * marked)
            traces.append(floor_marks(label(name), below, height, colour))
    return traces


def _band(history: History, name: str, shade: str, bottom: float) -> Trace:
    low, high = _series(history, name, "low"), _series(history, name, "high")
    rounds = [numbers["round"] for numbers in history]
    outline = [few_digits(max(value, bottom / 10)) for value in high + low[::-1]]
    band = {"x": rounds + rounds[::-1], "y": outline, "mode": "none", "fill": "toself"}
    band |= {"name": f"{label(name)}: 10–90%", "fillcolor": shade, "hoverinfo": "skip"}
    return band | {"legendgroup": label(name), "showlegend": False}


def _dashed(name: str, history: History, values: list[float], **line: Any) -> Trace:
    return history_line(name, history, list(map(few_digits, values)), width=1.5, **line)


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
            line |= {"legendgroup": label(name), "showlegend": False}
            traces += [hollow(_marks(history, name, line)), line]
    traces += _curves(history, "regret", bottom, top)

    notes = [
        "Solid: expected regret. Dashed, with hollow marks: its upper bound. "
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
        "xaxis": round_axis(about["rounds"]),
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
        "xaxis": round_axis(history[0]["about"]["rounds"]),
        "yaxis": log_axis("Negative entropy", bottom, top),
    }
    notes = ["Higher means more concentrated. ▼ marks 0, the uniform strategy of round 1."]
    if points := [label(name) for name, each in now.items() if each["negative_entropy"] is None]:
        notes.append(f"A single point's is infinite, and is not drawn: {', '.join(points)}.")
    figure = {"data": _curves(history, "negative_entropy", bottom, top), "layout": layout}
    reading = _ranking(history, "negative_entropy", "negative entropy")
    return Chart("compare-entropy", "Negative entropy", figure, reading, tuple(notes), height=1.3)


def _point(name: str, place: int, x: float, y: float) -> Trace:
    marker = {"color": SERIES_COLOURS[place], "symbol": SYMBOLS[place], "size": 13}
    point = {"name": label(name), "x": [x], "y": [y], "mode": "markers", "cliponaxis": False}
    return point | {"marker": marker | {"line": {"width": 1}}}


def _strategy_notes(history: History, arrays: Arrays) -> tuple[str, ...]:
    notes = []
    if np.isnan(arrays["densities"]).any():
        notes.append("A learner that plays a single point is one large mark.")
    if history[0]["about"]["worst_case"]:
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


def profile_chart(history: History, arrays: Arrays) -> Chart:
    """Every strategy's density along the first coordinate, on one plot (Proposition S.2)."""
    along, traces = arrays["axis"], []
    densities = {
        name: np.trapezoid(density, along) if density.ndim == 2 else density
        for name, density in zip(_colours(history), arrays["densities"].astype(float), strict=True)
        if not np.isnan(density).any()
    }
    foot, top = _density_range(list(densities.values()))
    for row, (name, colour) in enumerate(_colours(history).items()):
        if name not in densities:
            traces.append(_point(name, row, float(arrays["positions"][row, 0]), foot))
            continue
        curve = {"x": along.round(5).tolist(), "y": densities[name].round(5).tolist()}
        curve |= {"name": label(name), "mode": "lines", "line": {"color": colour, "width": 2}}
        unlisted = {"legendgroup": label(name), "showlegend": False}
        traces += [_marks(history, name, curve, len(along)), curve | unlisted]
    layout = {
        "xaxis": axis("First coordinate s₁", range=[-0.52, 0.52], showgrid=False),
        "yaxis": axis("Density", range=[foot, top]),
        "showlegend": True,
    }
    title = f"Strategies in round {history[-1]['round']:,}"
    figure = {"data": traces, "layout": layout}
    reading = _peak({label(name): density.max() for name, density in densities.items()})
    notes = _strategy_notes(history, arrays)
    if foot:
        notes += ("The axis has closed in on 1, the uniform density.",)
    return Chart("compare-profile", title, figure, reading, notes, 1.3)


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
    for row, name in enumerate(colours):
        cell = str(row + 1) if row else ""
        if name in spread:
            shares = densities[row].T / max(peaks.values())
            trace = heat_map(shares, (edges, edges), PLAYER_RAMPS[0]) | {"name": label(name)}
        else:
            trace = _point(name, row, *arrays["positions"][row, :2].tolist())
        own = {"xaxis": f"x{cell}", "yaxis": f"y{cell}", "showlegend": False}
        traces.append(trace | own)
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


def bound_terms(bound: dict[str, Any]) -> str:
    constants = bound["constants"].items()
    shown = (f"{key}\u00a0=\u00a0{words.short(value, 4)}" for key, value in constants)
    return f"{bound['source']}; {', '.join(shown)}{' (estimated)' * bound['estimated']}."


def learner_terms(name: str, about: dict[str, Any]) -> str:
    """Return a learner's rate and its bound's constants. `about` is its entry in "about"."""
    rate = name != "greedy" and f"Rate {_rate(**about['rate'])}."
    bound = about["bound"] and f"Bound: {bound_terms(about['bound'])}"
    return " ".join(filter(None, (rate, bound)))


def learner_notes(history: History) -> list[str]:
    """Return a line for each learner: its rate, its bound's constants, and what fails to hold."""
    return [
        " ".join(filter(None, (f"{label(name)}:", learner_terms(name, each), each["note"])))
        for name, each in history[0]["about"]["learners"].items()
    ]
