"""The page's charts as Plotly figures that stand alone."""

import textwrap
from typing import Any, SupportsIndex, overload

import plotly.graph_objects as go

from components.charts.theme import Chart, plain, template
from engine.inputs import InputError, quoted, suggest
from engine.notebook import Comparison, Game, Run, Score, Solution, Sweep
from engine.notebook.arguments import entry

from .views import views_of

PLOT_HEIGHT, LINE_HEIGHT, LINE_LENGTH = 300, 16, 100


class Figures(list[go.Figure]):
    """A list of figures that a notebook shows all at once. A name such as "regret" finds one."""

    @property
    def names(self) -> list[str]:
        return [figure.layout.meta for figure in self]

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> go.Figure: ...
    @overload
    def __getitem__(self, key: slice) -> list[go.Figure]: ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key not in self.names:
            raise KeyError(f"No figure is named {quoted(key)}. {suggest(key, self.names)}")
        return super().__getitem__(self.names.index(key) if isinstance(key, str) else key)

    def __repr__(self) -> str:
        return f"<Figures: {', '.join(self.names)}>"

    def show(self, *renderer: Any, **options: Any) -> None:
        """Show each figure, as its own `show` does."""
        for figure in self:
            figure.show(*renderer, **options)

    def _ipython_display_(self) -> None:
        self.show()


@entry
def plot(
    result: Run | Solution | Score | Comparison | Sweep | Game,
    view: str | None = None,
    *,
    theme: str = "light",
) -> Figures:
    """Return the figures that the page draws for a result, or for a game its payoff.

    A run has the views "overview", "cumulative", "inside" and "orbit", and a solution the first
    two. A sweep of self-play has "gap", "last_gap", "regret_x" and "regret_y". `theme` is "light"
    or "dark".

    >>> import regretlab
    >>> plot(regretlab.play("g2", 100))
    <Figures: play-x, play-y, regret, bracket>
    """
    views = views_of(result)
    for name, chosen, known in (("view", view, views), ("theme", theme, ("light", "dark"))):
        if chosen is not None and chosen not in list(known):
            raise InputError(f"There is no {name} {quoted(chosen)}. {suggest(chosen, known)}", name)
    charts = views[view or next(iter(views))]()
    return Figures(
        _figure(chart, template("dark" if theme == "dark" else "light")) for chart in charts
    )


def _figure(chart: Chart, look: dict[str, Any]) -> go.Figure:
    """The page sets a chart's title, legend and caption around it. Here they are part of it."""
    figure = go.Figure(
        {"data": chart.figure["data"], "layout": chart.figure["layout"] | {"template": look}}
    )
    for trace in figure.data:
        trace.showlegend = bool(trace.name) and trace.showlegend is not False
    lines = [
        plain(line)
        for text in (chart.reading, *chart.notes)
        for line in textwrap.wrap(text, LINE_LENGTH)
    ]
    margin = look["layout"]["margin"] | chart.figure["layout"].get("margin", {})
    below = margin["b"] + 12
    margin |= {"t": margin["t"] + 44, "b": below + LINE_HEIGHT * len(lines) + 12}
    figure.update_layout(
        meta=chart.name,
        title={"text": plain(chart.title), "x": 0, "xref": "paper", "font": {"size": 16}},
        margin=margin,
        height=round(PLOT_HEIGHT * max(chart.height, 0.7)) + margin["t"] + margin["b"],
        showlegend=True,
        legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top", "tracegroupgap": 0},
    )
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    figure.add_annotation(text="<br>".join(lines), align="left", yshift=-below, **place)
    return figure
