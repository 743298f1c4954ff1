"""The matrix editor. assets/js/editor/matrix/ builds it, and the engine reads all that is typed."""

from dash import Dash, html
from dash.development.base_component import Component

from engine.games.files import GameFile
from engine.games.matrices.reading import read_table
from engine.inputs import Input, InputError, validated

from ..controls.fields import marks, message
from ..controls.questions import Data, answer
from .draft import read_game_draft
from .matrix_draft import LARGEST_GRID, MOST_AS_TEXT, matrix_text, write_matrix_draft


class Pasted(Input):
    text: str


def matrix_editor() -> Component:
    parts = [
        html.Div(id="matrix-body", disable_n_clicks=True),
        html.Div(message("matrix"), **marks(data_field="game.matrix")),
        html.Div(id="matrix-tools", disable_n_clicks=True),
    ]
    return html.Div(parts, id="matrix")


def register(app: Dash) -> None:
    @answer(app, "matrix-grid", Pasted)
    def as_grid(pasted: Pasted) -> Data:
        """A matrix too large for a grid stays text."""
        try:
            game: GameFile = validated(GameFile, read_table(pasted.text).fields())
        except InputError as error:
            raise InputError(str(error), "game.matrix") from None
        grid = write_matrix_draft(game) or {}
        note = f"A {game.summary} stays text: a grid holds {LARGEST_GRID} rows and columns."
        return (
            {"matrix": grid} if "cells" in grid else {"matrix": {"text": pasted.text}, "note": note}
        )

    @answer(app, "matrix-text")
    def as_text(typed: Data) -> Data:
        game = read_game_draft(typed)
        if not game.matrix or game.matrix.entries.size > MOST_AS_TEXT:
            raise InputError("This is too large to edit here. Download it instead.", "game.matrix")
        return {"matrix": {"text": matrix_text(game)}}
