"""The header, the navigation, and the choice of page from the address."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from ..charts.theme import CONFIG, template
from ..controls import questions
from ..controls.fields import button, marks, notice, page_link
from ..controls.prebuilt import prebuilt
from ..playback import frames, launch
from ..server.address import room_address
from ..sharing import rooms, share
from .document import icon
from .page import Page


def add_shell(app: Dash, pages: Sequence[Page], dialogs: Sequence[Component]) -> None:
    """Give an app its layout and every page's callbacks. Any page may open the `dialogs`."""
    prefix = app.config.requests_pathname_prefix
    by_path = {page.path.strip("/"): page for page in pages}
    scenes = {page.scene.kind: page.scene for page in pages if page.scene}

    @app.callback(
        Output("page", "children"),
        Output("navigation", "children"),
        Output("arrival", "data"),
        Input("address", "data"),
        prevent_initial_call=True,
    )
    def show_page(visit: dict[str, str]) -> tuple[Component, Any, dict[str, str]]:
        path = urlsplit(visit["address"]).path.removeprefix(prefix.rstrip("/"))
        page = by_path.get(path.strip("/"))
        content = page.layout(visit["address"]) if page else _not_found()
        # A new key makes React start afresh, and not carry typed text over from the last visit.
        shown = html.Div(
            [notice(), content],
            disable_n_clicks=True,
            key=visit["visit"],
            **marks(data_visit=visit["visit"]),
        )
        name = page.name if page else "Not found"
        return shown, prebuilt(f"links/{name}", lambda: _links(pages, page)), {"name": name}

    app.clientside_callback(
        ClientsideFunction("lab", "begin"), Output("address", "data"), Input("site", "data")
    )
    questions.register(app)
    share.register(app)
    rooms.register(app, {kind: scene.path for kind, scene in scenes.items()})
    launch.register(app, scenes)
    frames.register(app, scenes)
    for page in pages:
        page.register(app)
    stores = questions.question_stores(app)

    def layout() -> Component:
        parts = prebuilt("shell", lambda: [*_frame(app), *dialogs, *stores])
        return html.Div(parts, disable_n_clicks=True)

    app.layout = layout


def _frame(app: Dash) -> list[Component]:
    site: dict[str, Any] = {
        "prefix": app.config.requests_pathname_prefix,
        "room": room_address().url,
        "config": CONFIG,
        "templates": {"light": template("light"), "dark": template("dark")},
    }
    logo = html.Img(src=icon(app), alt="", width=28, height=28)
    header = html.Header(
        [
            button("Skip to the content", "skip", className="skip"),
            page_link([logo, html.Span("Regret Lab")], "/", className="brand"),
            html.Nav(id="navigation", **marks(aria_label="Pages")),
            button("Switch between light and dark", "theme", icon="theme", className="quiet icon"),
        ],
        className="masthead",
    )
    return [
        header,
        *rooms.room_bars(),
        html.Main(notice(), id="page", tabIndex=-1, disable_n_clicks=True),
        dcc.Store("site", data=site),
        *map(dcc.Store, ("address", "arrival", "problem", "dialog", "run")),
    ]


def _links(pages: Sequence[Page], current: Page | None) -> list[Component]:
    return [
        page_link(
            page.name, page.path, **marks(aria_current="page" if page is current else "false")
        )
        for page in pages
    ]


def _not_found() -> Component:
    return html.Div(
        [html.H1("There is no page here"), html.P(page_link("Go to Play", "/"))], className="prose"
    )
