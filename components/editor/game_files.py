"""Download and upload of game files, in the form that the command line reads."""

import base64
import re
from typing import Any

from dash import Dash, Input, Output, dcc, html, no_update
from dash.development.base_component import Component

from engine.games.files import LARGEST_FILE, read_game_file, write_game_file
from engine.inputs import Input as Model
from engine.inputs import InputError, validated

from ..controls.fields import button, marks, message
from ..playback.launch import problem_of
from .draft import DRAFT, LOADING, check_game, loading, read_draft


class Upload(Model):
    content: str  # in base 64, and cut off just past the largest file that is allowed
    size: int
    press: str


def file_buttons() -> Component:
    buttons = [
        button("Download game", id="download-game", icon="download"),
        button("Upload game", "uploadGame", icon="upload", **marks(data_limit=str(LARGEST_FILE))),
    ]
    return html.Div(
        [
            html.Div(buttons, className="pair"),
            message("game-file"),
            dcc.Download(id="game-download"),
            dcc.Store("game-upload"),
        ],
        className="field game-file",
        **marks(data_field="game-file"),
    )


def file_name(title: str) -> str:
    """Keep only a title's letters and digits. The prefix avoids names that Windows reserves.

    >>> file_name("../<b>Tür & Tor</b>"), file_name("=+")
    ('game-b-tür-tor-b.json', 'game.json')
    """
    return "-".join(["game", *re.findall(r"[^\W_]+", title[:60].lower())]) + ".json"


def register(app: Dash) -> None:
    problem = Output("problem", "data", allow_duplicate=True)

    @app.callback(
        output=(Output("game-download", "data"), problem),
        inputs={"_press": Input("download-game", "n_clicks")},
        state={"typed": DRAFT},
        prevent_initial_call=True,
    )
    def download(_press: int, typed: dict[str, Any]) -> tuple[Any, Any]:
        try:
            game = read_draft(typed)
            check_game(game)
        except InputError as error:
            return no_update, problem_of(error)
        name, text = file_name(game.title), write_game_file(game)
        return {"content": text, "filename": name, "type": "application/json"}, None

    @app.callback(
        *LOADING,
        Output("game-ready", "data", allow_duplicate=True),
        problem,
        Input("game-upload", "data"),
        prevent_initial_call=True,
    )
    def upload(sent: object) -> tuple[Any, ...]:
        try:
            file: Upload = validated(Upload, sent)
            if file.size > LARGEST_FILE:
                raise InputError(f"It has {file.size:,} bytes, and a game file may have 1 MB.")
            game = read_game_file(base64.b64decode(file.content))
            check_game(game)
        except ValueError as error:
            refusal = InputError(f"That file was not opened. {error}", "game-file")
            return *[no_update] * 4, problem_of(refusal)
        return *loading(game), {"press": file.press}, None
