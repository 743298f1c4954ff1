"""The Challenge page: a person plays a game against the learner."""

import secrets
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from engine.formula.parser import parse
from engine.formula.printing import to_latex
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import InputError, validated
from engine.runs.links import catalogue_id, link_fields

from ..charts.payoff import payoff_chart
from ..controls.boards import board, board_data
from ..controls.fields import button, choice_field, follow_store, notice, text_field
from ..controls.typesetting import typeset, typeset_box
from ..playback.launch import problem_of
from ..server.address import OPEN_TO_THE_ROOM, room_address
from ..sharing.share import qr_code
from ..shell.page import Page
from .routes import MOST_MOVES, add_challenge_route
from .stage import pad_data, stage
from .terms import USUAL_GAME, Terms, can_be_tapped, read_terms

LINKED = "linked"
SIDES = {"1": "Player 1 (x)", "2": "Player 2 (y)"}


def _opening(terms: Terms, fresh: bool) -> dict[str, Any]:
    """Return the store "terms". Unless it is `fresh`, a match under way on them is taken up."""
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
        "fresh": fresh and secrets.token_hex(4),
    }


def _choice(game: GameFile) -> str:
    name = catalogue_id(game)
    return name if name and find_game(name) == game else LINKED


def _formula(game: GameFile) -> Component:
    return typeset(f"u = {to_latex(parse(game.payoff))}", len(game.payoff))


def _story(game: GameFile) -> str:
    values = [f"{name} = {value:g}." for name, value in game.parameters.items()]
    return " ".join([game.story, *values])


def _setup(terms: Terms) -> list[Component]:
    game = terms.game
    games = {name: each.title for name, each in catalogue().items() if can_be_tapped(each)}
    choices = [
        choice_field("Game", "match-game", games | {LINKED: "From a link"}, _choice(game)),
        choice_field("You are", "side", SIDES, str(terms.side)),
    ]
    formula = typeset_box("match-formula", "The payoff, typeset", _formula(game))
    about = [
        html.P(_story(game), id="match-story", className="story"),
        board("match-payoff", [payoff_chart(game)], "inset"),
    ]
    hint = "Write any game on the Play page, and paste its link here."
    options = [
        text_field("Rounds", "match-rounds", terms.rounds, "rounds"),
        text_field("Link to your own game", "match-link", "", "game", hint=hint),
        button("New match", "run", id="new-match"),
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
    store = dcc.Store("terms", data=_opening(terms, fresh=False))
    parts = [html.Div(_setup(terms), className="setup"), stage(notice(problem)), store]
    return html.Div(parts, className="workbench challenge")


def _shown_terms(store: object) -> Terms:
    return read_terms(str(store.get("link")) if isinstance(store, dict) else "")


def _chosen_game(choice: object, pasted: object, store: object) -> GameFile:
    """A pasted link counts unless a listed game has just been picked."""
    link = str(pasted or "").strip()
    try:
        if choice != LINKED and (not link or ctx.triggered_id == "match-game"):
            return find_game(str(choice))
        game = (read_terms(link) if link else _shown_terms(store)).game
    except InputError as error:
        raise InputError(str(error), "game") from None
    if not link and _choice(game) != LINKED:
        raise InputError("Paste the game's link here, then press New match.", "game")
    return game


def register(app: Dash) -> None:
    add_challenge_route(app.server)
    follow_store(app, "terms", "challenge", "open")

    @app.callback(
        Output("terms", "data"),
        Output("match-formula", "children"),
        Output("match-story", "children"),
        Output({"board": "match-payoff"}, "data"),
        Output("match-game", "data"),
        Output("match-link", "value"),
        Output("problem", "data", allow_duplicate=True),
        Input("match-game", "data"),
        Input("side", "data"),
        Input("new-match", "n_clicks"),
        State("match-rounds", "value"),
        State("match-link", "value"),
        State("terms", "data"),
        prevent_initial_call=True,
    )
    def new_match(
        choice: object, side: object, _presses: int, rounds: object, pasted: object, shown: object
    ) -> tuple[Any, ...]:
        try:
            game = _chosen_game(choice, pasted, shown)
            terms: Terms = validated(Terms, {"game": game, "side": side, "rounds": rounds})
        except InputError as error:
            return *[no_update] * 6, problem_of(error)
        about = _formula(game), _story(game), board_data([payoff_chart(game)])
        return _opening(terms, fresh=True), *about, _choice(game), "", None

    @app.callback(
        Output("invitation", "children"),
        Input("invite", "n_clicks"),
        Input("terms", "data"),
        prevent_initial_call=True,
    )
    def invite(opened: int | None, shown: object) -> list[Component]:
        if not opened:
            raise PreventUpdate
        room = room_address()
        try:
            link = f"{room.url}{PAGE.path.lstrip('/')}?{_shown_terms(shown).link}"
        except InputError:
            raise PreventUpdate from None
        note = OPEN_TO_THE_ROOM if room.loopback_only else "Everyone gets a learner of their own."
        return [html.Div(qr_code(link), className="code"), html.P(note, className="hint")]


PAGE = Page("/challenge", "Challenge", layout, register)
