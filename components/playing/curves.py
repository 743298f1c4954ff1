"""The parts of a chart with a point for each round of a match."""

from collections.abc import Sequence

from ..charts.theme import GUIDE, Figure, Trace, axis, faded


def by_round(name: str, values: Sequence[float | None], colour: str, width: float = 2) -> Trace:
    marker = {"color": colour, "size": 2.5 * width}
    mode = "lines+markers" if sum(value is not None for value in values) == 1 else "lines"
    style = {"mode": mode, "line": {"color": colour, "width": width}, "marker": marker}
    return {"name": name, "x0": 1, "dx": 1, "y": list(values), **style}


def round_layout(rounds: int, title: str, heights: Sequence[float]) -> Figure:
    low, high = float(min(heights)), float(max(heights))
    room = 0.08 * ((high - low) or abs(high) or 1.0)
    steps = {"dtick": 1} if rounds < 8 else {}
    return {
        "xaxis": axis("Round", range=[0.5, rounds + 0.5], showgrid=False, **steps),
        "yaxis": axis(title, range=[low - room, high + room], automargin=True),
    }


def value_trace(ends: tuple[float, float], rounds: int, width: float = 1.5) -> Trace:
    """Draw the game's value as a line, or its bracket as a band."""
    (lower, upper), left, right = ends, 0, rounds + 1
    if lower == upper:
        line = {"width": width, "dash": "dot"}
        return {"name": "Value", "x": [left, right], "y": ends, "mode": "lines", "line": line}
    ring = {"x": [left, right, right, left], "y": [lower, lower, upper, upper], "mode": "lines"}
    band = {"fill": "toself", "fillcolor": faded(GUIDE, 0.25), "line": {"width": 1, "color": GUIDE}}
    return ring | band | {"name": "Value bracket"}
