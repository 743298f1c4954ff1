"""Download and upload of game files, in the forms that the command line reads.

These are plain routes, since a matrix may be far larger than a Dash callback should carry.
"""

import re
import threading
from urllib.parse import quote

from dash import Dash, html
from dash.development.base_component import Component
from flask import Response, jsonify, request

from engine.games.file_contents import placed, write_game_file
from engine.inputs import InputError
from engine.jobs.settings import MEGABYTE
from engine.runs.links import fits_in_link
from engine.runs.sources import read_run_file
from engine.runs.spec import CompareSpec, PlaySpec

from ..controls.fields import button, marks, message
from ..controls.questions import problem_of
from ..server.context import service, settings, visitor
from .draft import check_game, read_game_draft, write_game_draft

# The largest matrix takes some 400 MB while it is read or written.
ONE_FILE_AT_A_TIME = threading.Lock()


def file_buttons() -> Component:
    limit = marks(data_limit=str(int(settings().max_game_mb * MEGABYTE)))
    buttons = [
        button("Download game", "downloadGame", icon="download"),
        button("Upload game", "uploadGame", icon="upload", id="upload-game", **limit),
    ]
    return html.Div(
        [
            html.Div(buttons, className="pair"),
            html.P(id="game-file-state", className="hint", **marks(aria_live="polite")),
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
    @app.server.post("/api/games/download")
    def download_game() -> Response:
        try:
            game = read_game_draft(request.get_json())
            check_game(game)
        except InputError as error:
            return jsonify(problem=problem_of(error))
        with ONE_FILE_AT_A_TIME:
            response = Response(write_game_file(game), mimetype="application/octet-stream")
        response.headers["X-File-Name"] = quote(file_name(game.title))
        return response

    @app.server.post("/api/games/upload")
    def upload_game() -> Response:
        file = request.files["file"]
        try:
            with ONE_FILE_AT_A_TIME:
                spec = read_run_file(file.read(), file.filename or "")
            if isinstance(spec, CompareSpec):
                raise InputError("It holds a comparison of learners. Import it on the Runs page.")
            check_game(spec.game)
            if not fits_in_link(spec.game):
                # The page only names so large a game, so the store must have it first.
                service().submit(PlaySpec(game=spec.game, rounds=1), visitor(), listed=False)
        except InputError as error:
            # A formula's fault is found after the file is read, and must still name its key.
            fault = placed(InputError(str(error), "payoff", error.span)) if error.span else error
            return jsonify(
                problem={"field": "game-file", "message": f"That file was not opened. {fault}"}
            )
        return jsonify(game=write_game_draft(spec.game))
