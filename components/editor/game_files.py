"""Download and upload of game files, in the form that the command line reads."""

import base64
import re

from dash import Dash, html
from dash.development.base_component import Component

from engine.games.files import LARGEST_FILE, read_game_file, write_game_file
from engine.inputs import Input, InputError

from ..controls.fields import button, marks, message
from ..controls.questions import Data, answer
from .draft import check_game, read_game_draft, write_game_draft


class Upload(Input):
    content: str  # in base 64, and cut off just past the largest file that is allowed
    size: int


def file_buttons() -> Component:
    buttons = [
        button("Download game", "downloadGame", icon="download"),
        button("Upload game", "uploadGame", icon="upload", **marks(data_limit=str(LARGEST_FILE))),
    ]
    return html.Div(
        [
            html.Div(buttons, className="pair"),
            message("game-file"),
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
    @answer(app, "write-game")
    def download(typed: Data) -> Data:
        game = read_game_draft(typed)
        check_game(game)
        return {"name": file_name(game.title), "text": write_game_file(game)}

    @answer(app, "read-game", Upload)
    def upload(file: Upload) -> Data:
        try:
            if file.size > LARGEST_FILE:
                raise InputError(f"It has {file.size:,} bytes, and a game file may have 1 MB.")
            game = read_game_file(base64.b64decode(file.content))
            check_game(game)
        except ValueError as error:
            raise InputError(f"That file was not opened. {error}", "game-file") from None
        return write_game_draft(game)
