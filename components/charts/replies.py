"""The payoff of every reply to one strategy. The worst for its player is what it secures."""

import numpy as np

from engine.types import Floats

from .canvas import Canvas
from .inside import BEST
from .maps import stretched
from .theme import Chart, Trace, axis


def replies_chart(
    canvas: Canvas, payoffs: Floats, best: Floats, attained: float, value: float | None
) -> Chart:
    """`canvas` is the replying player's, and `payoffs` are those of the nodes of its mesh."""
    nodes = canvas.domain.mesh().points
    aim = "lowest" if canvas.player else "highest"
    name, title = f"replies-of-{canvas.letter}-chart", "Payoff of each reply"
    reading = f"The payoff against each {canvas.letter}. The best reply is where it is {aim}."
    if not canvas.is_line:
        atlas = canvas.atlas("")
        fields = canvas.pictures.field(nodes, -payoffs if canvas.player else payoffs)
        traces = atlas.paint(0, stretched(fields), canvas.ramp, name="Worse to better replies")
        figure = {"data": traces + atlas.mark(0, best, BEST), "layout": atlas.layout}
        reading = f"Stronger colour marks a better reply by {canvas.letter}."
        return Chart(name, title, figure, reading, height=atlas.height)
    at = canvas.position(best)
    if canvas.listed:
        curve: Trace = canvas.levels("Payoff", payoffs, width=3, color=canvas.colour)
    else:
        x, y = np.append(nodes[:, 0], at), np.append(payoffs, attained)
        order = np.argsort(x, kind="stable")
        curve = {"name": "Payoff", "x": x[order].tolist(), "y": y[order].tolist(), "mode": "lines"}
        curve["line"] = {"width": 2, "color": canvas.colour}
    across, levels = canvas.line_axis(), [attained, float(payoffs.min()), float(payoffs.max())]
    traces = [curve, BEST | {"x": [at], "y": [attained]}]
    if value is not None:
        line = {"mode": "lines", "line": {"width": 1, "dash": "dot"}}
        traces.insert(0, {"name": "Value", "x": across["range"], "y": [value] * 2} | line)
        levels.append(value)
    # An optimal density makes every reply equal, and its rounding must not fill the plot.
    room = max(0.12 * np.ptp(levels), 0.02 * min(abs(attained), 1), 1e-9 * abs(attained)) or 0.02
    up = axis("Payoff", range=[min(levels) - room, max(levels) + room], automargin=True)
    return Chart(name, title, {"data": traces, "layout": {"xaxis": across, "yaxis": up}}, reading)
