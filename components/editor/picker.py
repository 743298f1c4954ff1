"""Choosing a game: from the list, from the gallery, or as a copy to edit."""

from functools import cache

from dash import html
from dash.development.base_component import Component

from engine.games.catalogue import catalogue, groups
from engine.games.files import GameFile
from engine.inputs import validated

from ..controls.fields import field, text_field
from ..controls.questions import Data
from .draft import write_game_draft
from .gallery import gallery_button

OWN, OWN_MATRIX = "own", "own-matrix"
STARTING_MATRIX = {
    "matrix": [[3, -1], [-2, 1]],
    "actions_x": ["Up", "Down"],
    "actions_y": ["Left", "Right"],
}
STARTER = {
    "payoff": "sin(6x)cos(5y) + (x-y)^2",
    "domain_x": {"kind": "box", "bounds": [[0, 1]]},
    "domain_y": {"kind": "box", "bounds": [[0, 1]]},
}


def picker() -> Component:
    """The page's opening must hold `games=game_drafts()`."""
    options = [
        html.Optgroup([html.Option(game.title, value=id) for id, game in games.items()], label=name)
        for name, games in groups().items()
    ]
    blanks = [
        html.Option("Your own game", value=OWN),
        html.Option("Your own matrix", value=OWN_MATRIX),
    ]
    own = html.Optgroup(blanks, label="Write your own")
    select = html.Select([*options, own], id="picker", disable_n_clicks=True)
    return field("Game", "picker", html.Div([select, gallery_button()], className="picker-row"))


def title_field() -> Component:
    return text_field("Title", "game.title", id="game-title")


@cache
def game_drafts() -> dict[str, Data]:
    """The page holds every choice, so that its form follows one at once, even offline."""
    games = {
        **catalogue(),
        OWN: validated(GameFile, STARTER),
        OWN_MATRIX: validated(GameFile, STARTING_MATRIX),
    }
    return {name: write_game_draft(game) for name, game in games.items()}
