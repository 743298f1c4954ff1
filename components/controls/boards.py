"""A place for charts that are not played back. They follow the theme like any others."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from ..charts.theme import Chart


def board(name: str, charts: Sequence[Chart] = (), style: str = "") -> Component:
    """To change it, return `board_data(charts)` to `Output({"board": name}, "data")`."""
    cards = html.Div(id=f"{name}-board", className=f"board {style}", disable_n_clicks=True)
    return html.Div([cards, dcc.Store({"board": name}, data=board_data(charts))])


def board_data(charts: Sequence[Chart]) -> list[dict[str, Any]]:
    return [asdict(chart) for chart in charts]
