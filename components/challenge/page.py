"""The Challenge page: a person plays a game against a learner."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from engine.challenge.terms import USUAL_ROUNDS, Terms
from engine.classroom import solo
from engine.classroom.store import load_match
from engine.inputs import validated
from engine.runs.links import link_fields

from ..controls.boards import board, board_data
from ..controls.fields import button, choice_field, marks, text_field
from ..controls.questions import Data, answer, opening
from ..playing import form
from ..playing.arena import arena, pad_data, record_card, tiles
from ..playing.links import read_terms, terms_link
from ..playing.value import game_value_of
from ..server.address import room_address
from ..server.context import service
from ..sharing.share import qr_code
from ..shell.page import Page
from .debrief import debrief_charts, debrief_words
from .score import score_charts
from .turns import MOST_MOVES, MatchAddress, Token, Turn, open_match, record_of, take_turn


class Request(MatchAddress):
    """An `opening` names a request for a new match. Without one, an earlier match goes on."""

    choice: form.Choice
    opening: Token = ""


def _setup(terms: Terms) -> list[Component]:
    choices = [form.game_field(terms), choice_field("You are", "side", form.SIDES)]
    options = [
        form.learner_field(terms),
        text_field("Rounds", "rounds"),
        form.link_field(),
        button("New match", "newMatch", **marks(data_submit="")),
        html.Details([html.Summary("Invite the class", id="invite"), html.Div(id="invitation")]),
    ]
    lead = [html.Div(choices, className="choices"), *form.formula(terms.game)]
    return [
        html.Div(lead, className="card stack lead"),
        html.Div(form.about(terms.game), className="card stack"),
        html.Div(options, className="card stack"),
    ]


def _stage(terms: Terms) -> Component:
    seal = html.P([html.Span(id="seal-words"), html.Code(id="seal")], className="seal")
    again = button("Play again", "playAgain", className="primary")
    words = [
        html.Div([html.H2(id="verdict", tabIndex=-1), again], className="dialog-head"),
        html.P(id="exploit"),
        html.P(id="advice"),
    ]
    debrief = html.Section(words, id="debrief", className="card stack debrief", hidden=True)
    columns = [
        html.Div([arena(terms.person, seal), record_card()], className="stack"),
        html.Div([debrief, board("debrief")], className="stack results"),
        html.Div(board("match"), className="curves"),
    ]
    parts = [
        html.Div(html.H1(terms.game.title), className="stage-head"),
        tiles({"other-regret": "Learner's regret"}),
        html.Div(columns, className="match"),
    ]
    return html.Div(parts, className="stage", disable_n_clicks=True)


def layout(address: str) -> Component:
    terms, problem = form.terms_at(address, USUAL_ROUNDS)
    database, resumed = service().database, False
    bare = not problem and not link_fields(address)
    if bare and (header := solo.unfinished_match(database, MatchAddress().owner)):
        terms, resumed = load_match(database, header).terms, True
    data: Data = {"link": terms_link(terms), "batch": MOST_MOVES, "resumed": resumed}
    parts = [
        html.Div(_setup(terms), className="setup"),
        _stage(terms),
        opening(**data, **pad_data(terms.person), draft=form.write_choice(terms), problem=problem),
        dcc.Store("match-link", data=data["link"]),
        dcc.Store("match-shown"),
    ]
    return html.Div(parts, className="workbench challenge playing")


def register(app: Dash) -> None:
    answer(app, "turn", Turn)(take_turn)

    @answer(app, "match", Request)
    def choose_match(request: Request) -> Data:
        terms = request.choice.terms()
        # Unless other rounds were typed, a match that was left goes on, whatever its length.
        resuming = not request.opening and terms.rounds == read_terms(request.choice.shown).rounds
        if resuming and (left := solo.unfinished_match(service().database, request.owner, terms)):
            terms = terms.model_copy(update={"rounds": left.rounds})
        return {"link": terms_link(terms), "code": open_match(request, terms, request.opening)}

    @app.callback(
        Output("record", "children"),
        Output("proof", "children"),
        Output({"board": "match"}, "data"),
        Output({"board": "debrief"}, "data"),
        Output("debrief", "hidden"),
        *(Output(name, "children") for name in ("verdict", "exploit", "advice")),
        Input("match-shown", "data"),
        prevent_initial_call=True,
    )
    def show_results(shown: Data) -> list[Any]:
        claim: MatchAddress = validated(MatchAddress, shown.get("claim"))
        header, _ = solo.own_match(service().database, claim.owner, claim.code)
        match = load_match(service().database, header)
        record, game_value = record_of(match), game_value_of(match.terms.game, claim.code)
        so_far = [record.rows(), record.seals(), board_data(score_charts(record, game_value))]
        if not match.finished:
            return [*so_far, [], True, "", "", ""]
        return [
            *so_far,
            board_data(debrief_charts(record)),
            False,
            *debrief_words(record, game_value),
        ]

    @app.callback(
        Output("invitation", "children"),
        Input("invite", "n_clicks"),
        State("match-link", "data"),
        prevent_initial_call=True,
    )
    def invite(_presses: int, shown: object) -> list[Component]:
        room = room_address()
        link = f"{room.url}{PAGE.path.lstrip('/')}?{terms_link(read_terms(str(shown)))}"
        note = room.advice or "Everyone gets a learner of their own. To play together, see Class."
        return [html.Div(qr_code(link), className="code"), html.P(note, className="hint")]


PAGE = Page("/challenge", "Challenge", layout, register)
