"""Dialogs whose content is Dash components (assets/js/shell/dialogs.js)."""

from typing import Any

from dash import Input, dcc, html
from dash.development.base_component import Component

from .fields import button, marks
from .questions import tell


def dialog(name: str, title: str, *content: Any, hint: str = "", **properties: Any) -> Component:
    """While it is open, a refusal is shown in it."""
    heading = html.Div([html.H2(title, id=f"{name}-title"), html.P(hint, className="hint")])
    close = button("Close", "close", icon="close", className="quiet icon")
    parts = [
        html.Div([heading, close], className="dialog-head"),
        html.P(className="message notice", role="alert"),
        *content,
        dcc.Store(f"{name}-opened"),
    ]
    named = marks(aria_labelledby=f"{name}-title")
    return html.Dialog(html.Div(parts), id=name, disable_n_clicks=True, **named, **properties)


def opener(label: str, name: str, **properties: Any) -> Component:
    """A button that opens a dialog at once. Its data-* attributes reach `opened`."""
    return button(label, "open", **marks(data_dialog=name), **properties)


def opened(name: str) -> Input:
    """The input of a callback that fills a dialog."""
    return Input(f"{name}-opened", "data")


def show_dialog(name: str, shown: bool = True) -> None:
    """Open or close a dialog from inside a callback."""
    tell("dialog", id=name, open=shown)
