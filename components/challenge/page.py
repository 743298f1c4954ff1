"""The Challenge page: a person plays a game against the learner."""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.formula.parser import parse
from engine.formula.printing import to_latex
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import Input as Model
from engine.inputs import InputError, validated
from engine.runs.links import catalogue_id, link_fields

from ..charts.payoff import payoff_chart
from ..controls.boards import board_data
from ..controls.fields import button, choice_field, marks, text_field
from ..controls.questions import Data, answer, opening
from ..controls.typesetting import mathml, typeset_box
from ..server.address import room_address
from ..sharing.share import qr_code
from ..shell.page import Page
from .routes import MOST_MOVES, add_challenge_route
from .stage import pad_data, stage
from .terms import USUAL_GAME, Terms, can_be_tapped, read_terms

LINKED = "linked"
SIDES = {"1": "Player 1 (x)", "2": "Player 2 (y)"}


class Choice(Model):
    """The draft, and the link of the match on screen."""

    game: str
    side: Any
    rounds: Any
    link: str
    shown: str


def _described(terms: Terms) -> Data:
    person = terms.person
    return {
        "link": terms.link,
        "title": terms.game.title,
        "choice": _choice(terms.game),
        "rounds": terms.rounds,
        "player": person.player,
        "pads": [pad_data(person), pad_data(person.opponent)],
        "shared": terms.game.domain_x == terms.game.domain_y,
        "batch": MOST_MOVES,
        "mathml": mathml(f"u = {to_latex(parse(terms.game.payoff))}"),
        "story": _story(terms.game),
        "charts": board_data([payoff_chart(terms.game)]),
    }


def _choice(game: GameFile) -> str:
    name = catalogue_id(game)
    return name if name and find_game(name) == game else LINKED


def _story(game: GameFile) -> str:
    values = [f"{name} = {value:g}." for name, value in game.parameters.items()]
    return " ".join([game.story, *values])


def _setup() -> list[Component]:
    games = {name: each.title for name, each in catalogue().items() if can_be_tapped(each)}
    choices = [
        choice_field("Game", "game", games | {LINKED: "From a link"}, id="match-game"),
        choice_field("You are", "side", SIDES),
    ]
    formula = typeset_box("match-formula", "The payoff, typeset")
    about = [
        html.P(id="match-story", className="story"),
        html.Div(id="match-payoff", className="board inset"),
    ]
    hint = "Write any game on the Play page, and paste its link here."
    options = [
        text_field("Rounds", "rounds"),
        text_field("Link to your own game", "link", path="game", hint=hint),
        button("New match", "newMatch", **marks(data_submit="")),
        html.Details([html.Summary("Invite the class", id="invite"), html.Div(id="invitation")]),
    ]
    return [
        html.Div([html.Div(choices, className="choices"), formula], className="card stack lead"),
        html.Div(about, className="card stack"),
        html.Div(options, className="card stack"),
    ]


def layout(address: str) -> Component:
    terms, problem = Terms(game=find_game(USUAL_GAME)), None
    try:
        if link_fields(address):
            terms = read_terms(address)
    except InputError as error:
        message = f"The link could not be opened, so this is the usual first match. {error}"
        problem = {"field": "", "message": message}
    draft = {"game": _choice(terms.game), "side": terms.side, "rounds": terms.rounds, "link": ""}
    stores = [
        opening(terms=_described(terms), draft=draft, problem=problem),
        dcc.Store("match-terms"),
    ]
    parts = [html.Div(_setup(), className="setup"), stage(), *stores]
    return html.Div(parts, className="workbench challenge")


def _chosen_game(choice: Choice) -> GameFile:
    link = choice.link.strip()
    try:
        if choice.game != LINKED and not link:
            return find_game(choice.game)
        game = read_terms(link or choice.shown).game
    except InputError as error:
        raise InputError(str(error), "game") from None
    if not link and _choice(game) != LINKED:
        raise InputError("Paste the game's link here, then press New match.", "game")
    return game


def register(app: Dash) -> None:
    add_challenge_route(app.server)

    @answer(app, "terms", Choice)
    def new_match(choice: Choice) -> Data:
        typed = {"game": _chosen_game(choice), "side": choice.side, "rounds": choice.rounds}
        return _described(validated(Terms, typed))

    @app.callback(
        Output("invitation", "children"),
        Input("invite", "n_clicks"),
        Input("match-terms", "data"),
        prevent_initial_call=True,
    )
    def invite(opened: int | None, shown: object) -> list[Component]:
        if not opened:
            raise PreventUpdate
        room = room_address()
        try:
            link = f"{room.url}{PAGE.path.lstrip('/')}?{read_terms(str(shown)).link}"
        except InputError:
            raise PreventUpdate from None
        note = room.advice or "Everyone gets a learner of their own."
        return [html.Div(qr_code(link), className="code"), html.P(note, className="hint")]


PAGE = Page("/challenge", "Challenge", layout, register)
