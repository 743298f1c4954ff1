"""Several runs on one regret plot, each with a band if it was repeated over seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.runs.compare_frames import compare_history
from engine.runs.frames import History
from engine.runs.play_frames import play_about, play_history

from ..charts import words
from ..charts.compare import label
from ..charts.curves import NOTHING, few_digits, floor_marks, newest_dot, round_axis
from ..charts.symbols import symbol_marks
from ..charts.theme import SERIES_COLOURS, Chart, Trace, faded, log_axis, plain

# What may be drawn of self-play. A comparison has one regret for each learner.
MEASURES = {
    "gap": "Both regrets added (the gap)",
    "regret_x": "Player 1's regret per round",
    "regret_y": "Player 2's regret per round",
}
DASHES = ("solid", "dash", "dashdot")  # for when the colours and shapes run out
Points = dict[int, float]  # by round


@dataclass(frozen=True, slots=True)
class Curve:
    name: str
    points: Points
    band: dict[int, list[float]]  # the 10%, 50% and 90% quantiles over the seeds, by round
    seeds: int


def _regrets(history: History, measure: str) -> dict[str, Points]:
    """Return a run's curves, by what each adds to its name. Rounding around zero becomes zero."""
    if "learners" in history[0]:
        compared, spread = compare_history(history), 1.0
        series = {
            f": {label(name)}": {each.round: each.learners[name].regret for each in compared}
            for name in compared[0].learners
        }
    else:
        played = play_history(history)
        spread = play_about(played).spread
        series = {"": {each.round: getattr(each, measure) for each in played}}
    return {
        suffix: {t: value if abs(value) > NOTHING * spread else 0.0 for t, value in points.items()}
        for suffix, points in series.items()
    }


def curves_of(name: str, history: History, repeats: Sequence[History], measure: str) -> list[Curve]:
    """`repeats` are the whole histories of the seeds that have finished."""
    others = [_regrets(each, measure) for each in repeats] if len(repeats) > 1 else []
    curves = []
    for suffix, points in _regrets(history, measure).items():
        seeds, band = [each[suffix] for each in others if suffix in each], {}
        if seeds:
            rounds = sorted(set(seeds[0]).intersection(*seeds))
            table = [[each[t] for t in rounds] for each in seeds]
            quantiles = np.quantile(table, (0.1, 0.5, 0.9), axis=0).T.tolist()
            band = dict(zip(rounds, quantiles, strict=True))
        curves.append(Curve(name + suffix, points, band, len(seeds)))
    return curves


def overlay_chart(curves: Sequence[Curve], rounds: int, quantity: str) -> Chart:
    """`rounds` is the length of the longest run, and `quantity` the name of the vertical axis."""
    values = [value for curve in curves for value in curve.points.values()]
    values += [value for curve in curves for ends in curve.band.values() for value in ends]
    positive = [value for value in values if value > 0] or [1.0]
    bottom = 10 ** (math.floor(2 * math.log10(min(positive)) - 1) / 2)
    top = 10 ** (math.ceil(2 * math.log10(max(positive)) + 0.2) / 2)

    bands, lines, marked = [], [], 0
    count = min(len(curves), len(SERIES_COLOURS))
    for number, curve in enumerate(curves):
        lap, place = divmod(number, count)
        name, colour, dash = plain(curve.name), SERIES_COLOURS[place], DASHES[lap % len(DASHES)]
        shown = [few_digits(value) if value > 0 else None for value in curve.points.values()]
        line: Trace = {"name": name, "legendgroup": name, "x": list(curve.points), "y": shown}
        line |= {"mode": "lines", "line": {"width": 2, "color": colour, "dash": dash}}
        marks = symbol_marks(line, place, count, len(shown))
        lines += [line | {"showlegend": False}, newest_dot(line), marks]
        if below := [(t, value) for t, value in curve.points.items() if value <= 0]:
            height = bottom * (top / bottom) ** (0.02 + 0.022 * (marked % 4))
            lines.append(floor_marks(name, below, height, colour))
            marked += 1
        if curve.band:
            bands += _band(curve, colour, bottom)

    notes = []
    if bands:
        notes.append("Shaded: the 10–90% range over the seeds. Dotted: their median.")
    if marked:
        notes.append("▼ marks regret of zero or less: no fixed action did better.")
    if any(low <= 0 for curve in curves for low, *_ in curve.band.values()):
        notes.append("A band that reaches the foot includes regret of zero or less.")
    layout = {"xaxis": round_axis(rounds), "yaxis": log_axis(quantity, bottom, top)}
    figure = {"data": bands + lines, "layout": layout}
    return Chart("overlay", "Regret of the chosen runs", figure, _reading(curves), tuple(notes))


def _band(curve: Curve, colour: str, bottom: float) -> list[Trace]:
    rounds, name = list(curve.band), plain(curve.name)
    low, median, high = (
        [few_digits(max(value, bottom / 10)) for value in column]
        for column in zip(*curve.band.values(), strict=True)
    )
    shared = {"legendgroup": name, "showlegend": False, "mode": "lines"}
    area: Trace = {"name": f"{name}: 10–90%", "x": rounds + rounds[::-1], "y": high + low[::-1]}
    area |= {"fill": "toself", "fillcolor": faded(colour, 0.2), "line": {"width": 0}}
    middle: Trace = {"name": f"{name}: median of {curve.seeds} seeds", "x": rounds, "y": median}
    middle |= {"line": {"width": 1.5, "color": colour, "dash": "dot"}}
    return [area | shared | {"hoverinfo": "skip"}, middle | shared]


def _reading(curves: Sequence[Curve]) -> str:
    """Runs of different lengths are compared at the last round that they have in common."""
    t = max(set(curves[0].points).intersection(*(curve.points for curve in curves)))
    ranked = sorted((curve.points[t], curve.name) for curve in curves)
    least, most = (f"“{name}” at {words.short(value)}" for value, name in (ranked[0], ranked[-1]))
    span = f"{least}" if len(ranked) == 1 else f"lowest is {least}, and highest {most}"
    return f"After {words.rounds(t)}: {span}."
