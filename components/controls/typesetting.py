"""Typeset formulas. Their LaTeX is ours or printed from a parse, never a person's own markup."""

from dash import dcc, html
from dash.development.base_component import Component

from .fields import marks

# A formula up to this long as typed shrinks to fit its card. A longer one scrolls, to stay legible.
LONGEST_FITTED = 50


def typeset(latex: str, typed_length: int = 0) -> Component:
    style = "fitted" if typed_length <= LONGEST_FITTED else ""
    # Markdown typesets only when it is new, so a new formula gets a new key.
    return html.Div(dcc.Markdown(f"$$\n{latex}\n$$", mathjax=True, className=style), key=latex)


def typeset_box(name: str, label: str, formula: Component | None = None) -> Component:
    """It takes the focus, so that the keyboard can scroll it."""
    named = marks(role="group", tabIndex="0", aria_label=label)
    return html.Div(formula, id=name, className="typeset", **named)
