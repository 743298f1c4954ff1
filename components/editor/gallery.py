"""The gallery of the catalogue's games. It is built when it is first opened."""

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component
from flask import Response, abort

from engine.games.build import build_game
from engine.games.catalogue import catalogue, groups
from engine.games.files import GameFile

from ..controls.fields import button, dialog_head, marks
from ..server.context import cached, settings
from .about import facts
from .thumbnails import HEIGHT, WIDTH, thumbnail

KEPT_SECONDS = 24 * 3600


def gallery_button() -> Component:
    key = "Each picture is the payoff: blue is good for x, orange for y."
    title = html.Div(
        [html.H2("Gallery of games", id="gallery-title"), html.P(key, className="hint")]
    )
    content = [
        dialog_head(title),
        html.Div(html.P("Loading…", className="hint"), id="gallery-games", disable_n_clicks=True),
    ]
    dialog = html.Dialog(
        html.Div(content),
        id="gallery",
        disable_n_clicks=True,
        **marks(aria_labelledby="gallery-title"),
    )
    opener = button("Gallery", "gallery", icon="gallery")
    return html.Div([opener, dialog, dcc.Store("gallery-opened")])


def _entry(name: str, game: GameFile) -> Component:
    source = f"{settings().path_prefix}api/thumbnails/{name}.svg"
    buttons = [
        button(
            label,
            action,
            className=style,
            **marks(data_game=name, aria_label=f"{label}: {game.title}"),
        )
        for label, action, style in (
            ("Play", "playGame", "primary"),
            ("Edit a copy", "copyGame", ""),
        )
    ]
    return html.Article(
        [
            html.Img(src=source, alt="", width=WIDTH, height=HEIGHT),
            html.H4(game.title),
            html.Code(game.summary),
            html.P(game.story),
            *facts(game),
            html.Div(buttons, className="pair"),
        ],
        className="story",
    )


def register(app: Dash) -> None:
    @app.callback(
        Output("gallery-games", "children"),
        Input("gallery-opened", "data"),
        prevent_initial_call=True,
    )
    def fill(_: object) -> list[Component]:
        return [
            html.Section([html.H3(group), *(_entry(*entry) for entry in games.items())])
            for group, games in groups().items()
        ]

    @app.server.get("/api/thumbnails/<name>.svg")
    def send_thumbnail(name: str) -> Response:
        game = catalogue().get(name) or abort(404, "The catalogue has no such game.")
        picture = cached(f"thumbnail/{name}", lambda: thumbnail(build_game(game)))
        response = Response(picture, mimetype="image/svg+xml")
        response.cache_control.max_age = KEPT_SECONDS
        return response
