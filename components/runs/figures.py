"""Several runs on one log-log plot."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.runs.compare_frames import compare_history
from engine.runs.frames import History
from engine.runs.play_frames import play_about, play_history

from ..charts import words
from ..charts.curves import NOTHING, few_digits, floor_marks, newest_dot, round_axis
from ..charts.symbols import SYMBOLS, label, legend_key, symbol_marks
from ..charts.theme import SERIES_COLOURS, Chart, Trace, log_axis, plain

# What may be drawn of self-play.
MEASURES = {
    "gap": "the gap",
    "regret_x": "player 1's regret per round",
    "regret_y": "player 2's regret per round",
}
QUANTITIES = MEASURES | {"regret": "a learner's regret per round"}  # the last is a comparison's
Points = dict[int, float]  # by round


@dataclass(frozen=True, slots=True)
class Curve:
    name: str
    quantity: str  # one of `QUANTITIES`
    points: Points
    proved: bool | None  # None in a comparison, which has no bracket


def _cleaned(points: Points, spread: float) -> Points:
    """Rounding around zero becomes zero."""
    return {t: value if abs(value) > NOTHING * spread else 0.0 for t, value in points.items()}


def curves_of(name: str, history: History, measure: str) -> list[Curve]:
    """Return the curve of self-play, or one for each learner of a comparison."""
    if "learners" not in history[0]:
        played = play_history(history)
        about, points = play_about(played), {each.round: getattr(each, measure) for each in played}
        return [Curve(name, measure, _cleaned(points, about.spread), about.proved)]
    compared, curves = compare_history(history), []
    for learner in compared[0].learners:
        points = {each.round: each.learners[learner].regret for each in compared}
        curves.append(Curve(f"{name}: {label(learner)}", "regret", _cleaned(points, 1), None))
    return curves


def shown_curves(curves: Sequence[Curve], hidden: Collection[str]) -> list[Curve]:
    """`hidden` are entries of the legend."""
    return [curve for curve in curves if plain(curve.name) not in hidden]


def overlay_chart(curves: Sequence[Curve], rounds: int, hidden: Collection[str] = ()) -> Chart:
    """`rounds` is the length of the longest run. A hidden curve keeps only its legend entry."""
    shown = shown_curves(curves, hidden)
    positive = [value for curve in shown for value in curve.points.values() if value > 0] or [1.0]
    bottom = 10 ** (math.floor(2 * math.log10(min(positive)) - 1) / 2)
    top = 10 ** (math.ceil(2 * math.log10(max(positive)) + 0.2) / 2)
    quantities = list(dict.fromkeys(curve.quantity for curve in shown or curves))
    mixed = len(quantities) > 1

    traces, marked = [], 0
    count = min(len(curves), len(SERIES_COLOURS))
    for number, curve in enumerate(curves):
        lap, place = divmod(number, count)
        name, colour = plain(curve.name), SERIES_COLOURS[place]
        dash = "dash" if mixed and curve.quantity == "regret" else "solid"
        heights = [few_digits(value) if value > 0 else None for value in curve.points.values()]
        line: Trace = {"name": name, "legendgroup": name, "x": list(curve.points), "y": heights}
        line |= {"mode": "lines", "line": {"width": 2, "color": colour, "dash": dash}}
        marks = symbol_marks(line, place, count, len(heights))
        # Each time round the colours, the shapes move on by one, so that no pair comes twice.
        marks["marker"]["symbol"] = SYMBOLS[(place + lap) % len(SYMBOLS)]
        if name in hidden:
            traces.append(legend_key(marks))
            continue
        traces += [line | {"showlegend": False}, newest_dot(line), marks]
        if below := [(t, value) for t, value in curve.points.items() if value <= 0]:
            height = bottom * (top / bottom) ** (0.02 + 0.022 * (marked % 4))
            traces.append(floor_marks(name, below, height, colour))
            marked += 1

    notes = []
    if mixed:
        game = next(QUANTITIES[each] for each in quantities if each != "regret")
        notes.append(f"Solid: {game} of a game. Dashed: {QUANTITIES['regret']} in a comparison.")
    if marked:
        notes.append("▼ marks regret of zero or less: no fixed action did better.")
    if searched := [f"“{curve.name}”" for curve in shown if curve.proved is False]:
        notes.append(f"Found by a search, and not proved: {', '.join(searched)}.")
    names = [QUANTITIES[each].removesuffix(" per round" * mixed) for each in quantities]
    quantity = ", or ".join(names).replace("'s regret, or", "'s, or").capitalize()
    layout = {"xaxis": round_axis(rounds), "yaxis": log_axis(quantity, bottom, top)}
    figure = {"data": traces, "layout": layout}
    return Chart("overlay", "Chosen runs", figure, _reading(shown, quantities), tuple(notes))


def _reading(curves: Sequence[Curve], quantities: Sequence[str]) -> str:
    """Curves are ranked among those of their own quantity, at the last round common to all."""
    if not curves:
        return "Every curve is hidden."
    t = max(set(curves[0].points).intersection(*(curve.points for curve in curves)))
    parts = []
    for quantity in quantities:
        ranked = sorted((each.points[t], each.name) for each in curves if each.quantity == quantity)
        write = words.at_most if quantity == "gap" else words.short
        least, most = (f"{write(value)} for “{name}”" for value, name in (ranked[0], ranked[-1]))
        span = f"is {least}" if len(ranked) == 1 else f"runs from {least} to {most}"
        parts.append(f"{QUANTITIES[quantity]} {span}")
    return f"After {words.rounds(t)}, {'; '.join(parts)}."
