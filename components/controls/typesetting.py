"""Typeset formulas. Their LaTeX is ours or printed from a parse, never a person's own markup."""

from functools import lru_cache

from dash import dcc, html
from dash.development.base_component import Component
from latex2mathml.converter import convert

from .fields import marks


@lru_cache(maxsize=256)
def mathml(latex: str) -> str:
    return convert(latex, display="block")


def typeset_box(name: str, label: str, latex: str = "") -> Component:
    """To change it, return `mathml(latex)` to `Output({"formula": name}, "data")`."""
    # It takes the focus, so that the keyboard can scroll it.
    named = marks(role="group", tabIndex="0", aria_label=label)
    box = html.Div(id=name, className="typeset", disable_n_clicks=True, **named)
    store = dcc.Store({"formula": name}, data=mathml(latex) if latex else None)
    return html.Div([box, store], className="contents")
