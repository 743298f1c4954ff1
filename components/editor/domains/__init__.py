"""Each player's domain: bounds in the side column, and a dialog for every other kind of set.

The scripts in assets/js/domains/ follow the store "game" and write to it. They build the fields
themselves, because a drag cannot wait for React, and the dialog only when it is first opened.
Whatever is typed or drawn is read by the engine, through routes.py.
"""

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from engine.games.files import GameFile

from .routes import add_domain_routes


def editor(game: GameFile) -> Component:
    """The page must also hold the stores "game" and "game-ready"."""
    first = game.model_dump(mode="json", include={"domain_x", "domain_y"})
    place = html.Div(id="domains", className="domains", disable_n_clicks=True)
    return html.Div([place, dcc.Store("first-domains", data=first)])


def register(app: Dash) -> None:
    add_domain_routes(app.server)
    # Dash drops a page's first call if its only input is one that another callback left alone.
    app.clientside_callback(
        ClientsideFunction("domains", "follow"),
        Output("first-domains", "clear_data"),
        Input("game", "data"),
        Input("first-domains", "data"),
    )
