"""The charts of a comparison at one frame (Figures 4 to 6 of the paper), and its slopes."""

import math
from dataclasses import astuple
from typing import Any

from engine.learners.bounds import BoundTerms
from engine.learners.registry import find_learner
from engine.runs.compare_frames import (
    CompareHistory,
    LearnerAbout,
    Strategies,
    compare_about,
)
from engine.runs.paper import printed_table

from . import words
from .curves import few_digits, floor_marks, history_line, newest_dot, round_axis
from .strategies import maps_chart, profile_chart
from .symbols import colours_of, hollow, label, learner_marks
from .theme import Chart, Trace, faded, log_axis

NOTHING = 1e-12  # rounding around zero
SLOPE_HEADER = ("Learner", "Regret", "Slope", "Paper's", "Bound's slope", "Paper's")
SlopeRow = tuple[str, float, float | None, float | None, float | None, float | None]


def _series(history: CompareHistory, name: str, key: str) -> list[Any]:
    return [getattr(numbers.learners[name], key) for numbers in history]


def _span(values: list[float], headroom: float) -> tuple[float, float]:
    """Return ends for a logarithmic axis, in half decades so that they seldom move."""
    positive = [value for value in values if value > NOTHING] or [1.0]
    low, high = 2 * math.log10(min(positive)) - 0.8, 2 * math.log10(max(positive) * headroom)
    # A little more at the top keeps its label whole.
    return 10 ** (math.floor(low) / 2), 1.25 * 10 ** (math.ceil(high) / 2)


def _curves(history: CompareHistory, key: str, bottom: float, top: float) -> list[Trace]:
    """Return a line for each learner that has this number, marked where it is not positive."""
    traces, shapes, marked = [], [], 0
    for name, colour in colours_of(history).items():
        values = _series(history, name, key)
        if all(value is None for value in values):
            continue
        shown = [few_digits(value) if (value or 0) > NOTHING else None for value in values]
        line = history_line(label(name), history, shown, color=colour) | {
            "legendgroup": label(name)
        }
        marks, newest = learner_marks(history, name, line), newest_dot(line)
        traces.append(line | {"showlegend": False})
        shapes += [marks, newest | {"marker": marks["marker"], "cliponaxis": False}]
        points = zip((numbers.round for numbers in history), values, strict=True)
        if below := [(t, value) for t, value in points if value is not None and value <= NOTHING]:
            marked += 1
            height = bottom * (top / bottom) ** (0.018 * marked)
            traces.append(floor_marks(label(name), below, height, colour))
    return traces + shapes


def _band(history: CompareHistory, name: str, shade: str, bottom: float) -> Trace:
    low, high = _series(history, name, "low"), _series(history, name, "high")
    rounds = [numbers.round for numbers in history]
    outline = [few_digits(max(value, bottom / 10)) for value in high + low[::-1]]
    band = {"x": rounds + rounds[::-1], "y": outline, "mode": "none", "fill": "toself"}
    band |= {"name": f"{label(name)}: 10–90%", "fillcolor": shade, "hoverinfo": "skip"}
    return band | {"legendgroup": label(name), "showlegend": False}


def _dashed(name: str, history: CompareHistory, values: list[Any], **line: Any) -> Trace:
    return history_line(name, history, list(map(few_digits, values)), width=1.5, **line)


def regret_chart(history: CompareHistory) -> Chart:
    """Expected regret, with the band of the repetitions and dashed bounds, on log-log axes."""
    about, now = compare_about(history), history[-1].learners
    regrets = [each.regret for numbers in history for each in numbers.learners.values()]
    # Some bounds start millions of times too high, and would flatten everything else.
    reach = max(each.bound or 0 for each in now.values()) / max(*regrets, NOTHING)
    bottom, top = _span(regrets, headroom=min(max(10, 1.2 * reach), 300))
    banded = [
        name for name in now if _series(history, name, "low") != _series(history, name, "high")
    ]
    traces: list[Trace] = []
    for name, colour in colours_of(history).items():
        if name in banded:
            # Bands often lie on one another, and together they must stay pale.
            shade = faded(colour, round(0.26 / max(len(banded), 2), 3))
            traces.append(_band(history, name, shade, bottom))
        if now[name].bound is not None:
            bounds = _series(history, name, "bound")
            line = _dashed(f"{label(name)}: bound", history, bounds, color=colour, dash="6px,4px")
            line |= {"legendgroup": label(name), "showlegend": False}
            traces += [line, hollow(learner_marks(history, name, line))]
    traces += _curves(history, "regret", bottom, top)

    shaded = f" Shaded: the 10–90% range over {about.repetitions:,} repetitions."
    notes = ["Solid: expected regret. Dashed, with hollow marks: its upper bound."]
    notes[0] += shaded if banded else ""
    if about.worst_case:
        floor = [numbers.worst_case for numbers in history]
        traces.append(_dashed("Worst-case lower bound", history, floor, dash="dot"))
        notes.append(
            "Dotted: Theorem 4. Some sequence forces this much regret on every learner, as these "
            "signs do on average. A single run may do better."
        )
    if high := [label(name) for name, each in now.items() if (each.bound or 0) > top]:
        notes.append(f"Bounds still above the top of the plot: {', '.join(high)}.")
    if min(regrets) <= NOTHING:
        notes.append("▼ Regret of zero or less: the learner did as well as any fixed action.")
    if any(each.low <= 0 < each.high for each in now.values()):
        notes.append("A band that reaches the bottom includes runs with regret of zero or less.")
    layout = {
        "xaxis": round_axis(about.rounds),
        "yaxis": log_axis("Regret per round", bottom, top),
    }
    figure = {"data": traces, "layout": layout}
    reading = _ranking(history, "regret", "regret per round")
    return Chart("compare-regret", "Regret", figure, reading, tuple(notes), height=1.3)


def _ranking(history: CompareHistory, key: str, noun: str) -> str:
    now, after = history[-1].learners, f"After {words.rounds(history[-1].round)}"
    values = {label(name): getattr(each, key) for name, each in now.items()}
    ranked = sorted((value, name) for name, value in values.items() if value is not None)
    if not ranked:
        return f"{after}, every learner plays a single point."
    ends = ranked[0], ranked[-1]
    (least, best), (most, worst) = ((words.short(value), name) for value, name in ends)
    if least == most:
        return f"{after}, {noun} is {least} for {best if best == worst else 'each learner shown'}."
    return f"{after}, {noun} runs from {least} for {best} to {most} for {worst}."


def entropy_chart(history: CompareHistory) -> Chart:
    """How far each strategy is from uniform, as D_KL(x_t ‖ μ)."""
    now = history[-1].learners
    series = [value for name in now for value in _series(history, name, "negative_entropy")]
    bottom, top = _span([value for value in series if value is not None], headroom=1.2)
    layout = {
        "xaxis": round_axis(compare_about(history).rounds),
        "yaxis": log_axis("Negative entropy", bottom, top),
    }
    notes = ["Higher means more concentrated. ▼ marks 0, the uniform strategy of round 1."]
    if points := [label(name) for name, each in now.items() if each.negative_entropy is None]:
        notes.append(f"Not drawn, as it is infinite for a single point: {', '.join(points)}.")
    figure = {"data": _curves(history, "negative_entropy", bottom, top), "layout": layout}
    reading = _ranking(history, "negative_entropy", "negative entropy")
    return Chart("compare-entropy", "Negative entropy", figure, reading, tuple(notes), height=1.3)


def charts(history: CompareHistory, strategies: Strategies) -> list[Chart]:
    """Return every chart of a frame."""
    maps = [maps_chart(history, strategies)] if strategies.densities.ndim == 3 else []
    return [
        regret_chart(history),
        entropy_chart(history),
        profile_chart(history, strategies),
        *maps,
    ]


def slope_rows(history: CompareHistory) -> list[SlopeRow]:
    """Return the rows under `SLOPE_HEADER`. The paper's slopes appear at the paper's rates only."""
    about = compare_about(history)
    table = printed_table(about.scenario, about.dimension)
    printed = table.slopes if table and about.rate == "paper" else {}
    rows: list[SlopeRow] = []
    for name, each in history[-1].learners.items():
        simulated, theory = printed.get(name, (None, None))
        rows.append((label(name), each.regret, each.slope, simulated, each.bound_slope, theory))
    return rows


def _rate(scale: float, exponent: float, logarithmic: bool) -> str:
    """Write a schedule as a formula.

    >>> _rate(0.2, 0.5, True), _rate(10, 1, False), _rate(0.3, 1 / 3, False)
    ('0.2·√log(t+1)/√t', '10/t', '0.3/t^0.333')
    """
    decay = {0: "", 0.5: "/√t", 1: "/t"}.get(exponent, f"/t^{exponent:.3g}")
    return words.short(scale, 3) + "·√log(t+1)" * logarithmic + decay


def bound_terms(bound: BoundTerms) -> str:
    constants = bound.constants.items()
    shown = (f"{key}\u00a0=\u00a0{words.short(value, 4)}" for key, value in constants)
    return f"{bound.source}; {', '.join(shown)}{' (estimated)' * bound.estimated}."


def learner_terms(name: str, about: LearnerAbout) -> str:
    """Return a learner's rate and its bound's constants."""
    rate = f"Rate {_rate(*astuple(about.rate))}. " * find_learner(name).uses_rate
    bound = f"Bound: {bound_terms(about.bound)}" if about.bound else "No bound."
    return rate + bound


def learner_notes(history: CompareHistory) -> list[str]:
    """Return a line for each learner: its rate, its bound's constants, and what fails to hold."""
    return [
        " ".join(filter(None, (f"{label(name)}:", learner_terms(name, each), each.note)))
        for name, each in compare_about(history).learners.items()
    ]
