"""A comparison without some of its learners. The rest keep their colours and shapes."""

from collections.abc import Collection
from dataclasses import replace

from engine.runs.compare_frames import compare_history
from engine.runs.frames import Frame

from ..charts.slopes import TabledChart, slope_table
from ..charts.symbols import legend_key
from ..charts.theme import Chart
from ..playback.scenes import Moment, View


def charts_without(view: View, at: Moment, hidden: Collection[int]) -> list[Chart]:
    """`hidden` are places among the learners. Legends and the table still list them all."""
    names, whole = list(at.frame.numbers["learners"]), view.charts(at)
    if not (kept := [place for place in range(len(names)) if place not in hidden]):
        return whole
    history = [
        numbers | {"learners": {names[place]: numbers["learners"][names[place]] for place in kept}}
        for numbers in at.history
    ]
    rows = {name: at.frame.arrays[name][kept] for name in ("densities", "positions")}
    shown = view.charts(
        at._replace(frame=Frame(history[-1], at.frame.arrays | rows), history=history)
    )
    charts = []
    for full, chart in zip(whole, shown, strict=True):
        keys = [legend_key(each) for each in full.figure["data"] if each.get("showlegend", True)]
        data = [each | {"showlegend": False} for each in chart.figure["data"]]
        charts.append(replace(chart, figure=chart.figure | {"data": data + keys}))
        if isinstance(chart, TabledChart):
            table = slope_table(compare_history(at.history))
            chart.table.update(learners=table["learners"], header=table["header"])
    return charts
