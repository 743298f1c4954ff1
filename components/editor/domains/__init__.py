"""Each player's domain: bounds in the side column, and a dialog for every other kind of set.

The scripts in assets/js/editor/domains/ follow the draft and write to it. They build the fields
themselves, because a drag cannot wait for React, and the dialog only when it is first opened.
Whatever is typed or drawn is read by the engine, through routes.py.
"""

from dash import Dash, html
from dash.development.base_component import Component

from .routes import add_domain_routes


def editor() -> Component:
    return html.Div(id="domains", className="domains", disable_n_clicks=True)


def register(app: Dash) -> None:
    add_domain_routes(app.server)
