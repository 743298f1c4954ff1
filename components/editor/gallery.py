"""The gallery of the catalogue's games. It is built when it is first opened."""

from dash import Dash, Output, html
from dash.development.base_component import Component
from flask import Response, abort

from engine.games.build import build_game
from engine.games.catalogue import catalogue, groups
from engine.games.files import GameFile

from ..controls.dialogs import dialog, opened, opener
from ..controls.fields import button, marks
from ..server.context import cached, settings
from .about import facts
from .thumbnails import HEIGHT, WIDTH, thumbnail

KEPT_SECONDS = 24 * 3600


def gallery_button() -> Component:
    key = "Each picture is the payoff: blue is good for x, orange for y."
    games = html.Div(html.P("Loading…", className="hint"), id="gallery-games")
    window = dialog("gallery", "Gallery of games", games, hint=key)
    return html.Div([opener("Gallery", "gallery", icon="gallery"), window])


def _entry(name: str, game: GameFile) -> Component:
    source = f"{settings().path_prefix}api/thumbnails/{name}.svg"
    buttons = [
        button(
            label,
            action,
            className=style,
            **marks(data_game=name, data_title=game.title, aria_label=f"{label}: {game.title}"),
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
            *(html.P([html.Strong(f"{heading}: "), text]) for heading, text in facts(game)),
            html.Div(buttons, className="pair"),
        ],
        className="story",
    )


def register(app: Dash) -> None:
    @app.callback(
        Output("gallery-games", "children"),
        opened("gallery"),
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
