"""The lecturer's screen, which the room reads. Nothing on it tells of a move in the open round."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from dash import Dash, Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component
from pydantic import Field

from engine.challenge.match import Match
from engine.classroom.codes import read_code, spaced
from engine.classroom.lecturer import OwnClass, owns
from engine.classroom.store import Header, load_match
from engine.classroom.students import Student, attendance, roster
from engine.inputs import Input as Model
from engine.learners.registry import find_learner

from ..charts.payoff import payoff_chart
from ..charts.theme import Chart
from ..controls.boards import board, board_data
from ..controls.fields import marks
from ..controls.questions import Data, answer, opening
from ..playing import form
from ..playing.arena import blank
from ..playing.record import amount, proof_word
from ..playing.value import GameValue, equilibrium_of, game_value_of
from ..server.address import room_address
from ..server.context import service, visitor
from ..sharing.room_field import room_note
from ..sharing.share import qr_code
from . import figures, toolbar
from .phone import Code, seconds_words, status_words
from .standings import RULE, standings

LEADERS = 5
MOST_GREETED = 36
# Of the screen's width, and the least, in pixels.
TYPE_SIZE, LEAST_TYPE = 1 / 72, 13


class Question(Model):
    """`round` is the one to show, if not the latest. `roster` is whether its dialog is open."""

    code: Code
    seen: str = ""
    round: Annotated[int, Field(ge=1)] | None = None
    width: Annotated[float, Field(ge=0, le=20_000)] = 1280
    roster: bool = False


def _invitation(code: str) -> list[Component]:
    room = room_address()
    link, short = f"{room.url}class?join={code}", f"{room.url.partition('://')[2]}class"
    scan = html.A(qr_code(link), href=link, target="_blank", **marks(aria_label="Join link"))
    words = [
        html.P("Scan, or open", className="lobby-only"),
        html.P(short, className="short-address"),
        html.P("and type", className="lobby-only"),
        html.P(spaced(code), className="class-code"),
    ]
    return [scan, html.Div(words)]


def layout(code: str) -> Component:
    header = OwnClass(service().database, code, visitor()).header()
    terms = load_match(service().database, header).terms
    learner = find_learner(terms.learner).title
    aim = "y to make u low" if terms.side == 2 else "x to make u high"
    task = f"You pick {aim}. Your opponent is a learner: {learner}."
    if terms.pairs:
        task = "Player 1 picks x to make u high, and player 2 picks y to make it low."
    count = html.P([html.B(id="moved"), " ", html.Span(id="of-class")], className="count")
    head = [
        html.Div([html.H1(header.title), html.P(id="match-status", role="status")]),
        html.Div([count, html.Progress(id="arrivals", **marks(aria_label="Share who have moved"))]),
        html.B(id="seconds", role="timer"),
        *toolbar.main_buttons(),
    ]
    lobby = [
        html.P(task, className="task"),
        *form.formula(terms.game),
        board("lobby", style="inset"),
        html.Ul(id="greeted", className="greeted", **marks(aria_label="Who has joined")),
    ]
    results = [
        board("played", style="played"),
        *(
            html.Section(
                [html.Dl(id=f"{name}-figures"), board(name, style="inset")], className="card trend"
            )
            for name in ("secured", "regret")
        ),
    ]
    leaders = [html.H2("Leaderboard"), html.Ol(id="leaders"), html.P(RULE, className="hint")]
    invitation = [
        html.Div(_invitation(code), id="class-invitation", className="contents"),
        html.Div(room_note("lobby"), className="lobby-only"),
        dcc.Store("class-code", data=code),
    ]
    body = [
        html.Section(invitation, className="card invitation"),
        html.Section(lobby, className="card lobby lobby-only"),
        html.Div(results, className="results"),
        html.Section(leaders, className="card leaders"),
    ]
    parts = [
        html.Header(head, className="projector-head"),
        blank("hall", "hall", children=body, **marks(data_lobby=str(not header.played).lower())),
        toolbar.toolbar(header),
        *toolbar.dialogs(),
        opening(role="lecturer", code=code),
    ]
    return html.Div(parts, className="projector", disable_n_clicks=True)


def _figures(figures_: Sequence[tuple[str, str, int | None, str]]) -> list[Component]:
    """Each has a label, a number, the player whose colour it takes, and small print."""
    return [
        html.Div(
            [html.Dt(label), html.Dd([html.B(number), " ", html.Small(note)])],
            className="" if player is None else "xy"[player],
            **marks(data_long=str(len(number) > 8).lower()),
        )
        for label, number, player, note in figures_
    ]


def _results(
    header: Header, match: Match, number: int, game_value: GameValue
) -> Iterator[tuple[str, Any]]:
    game, proof = match.terms.built, proof_word(match.terms.built)
    secured: list[tuple[str, str, int | None, str]] = [
        (*figures.secured_words(match, number, player), player, proof)
        for player in match.terms.players
    ]
    secured.insert(1, ("Game's value", game_value.written(game), None, ""))
    yield "secured-figures", _figures(secured)
    regrets = [
        (name, "–" if curve[-1] is None else amount(curve[-1], game), player, proof)
        for name, player, curve in figures.regret_curves(match, number)
    ]
    yield "regret-figures", _figures(regrets)
    table = standings(service().database, header, match, game_value, number)
    yield (
        "leaders",
        [
            html.Li(
                [
                    html.Span(str(standing.rank), className="rank"),
                    toolbar.name_tag(table.students[person - 1], header),
                    html.B(f"{'+' * (standing.points > 0)}{amount(standing.points, game)}"),
                ]
            )
            for person, standing in list(table.ranked.items())[:LEADERS]
        ],
    )


def _greeted(students: list[Student], header: Header) -> list[Component]:
    """The latest come first, so that each sees their own name arrive."""
    present = [student for student in reversed(students) if not student.removed]
    present.sort(key=lambda student: student.simulated)
    names: list[Component] = [
        html.Li(toolbar.name_tag(student, header)) for student in present[:MOST_GREETED]
    ]
    return names or [html.Li("Nobody has joined yet.", className="nobody")]


def _draw(header: Header, question: Question) -> bool:
    """Bring the screen up to date. Return whether the solver has more to say."""
    number = min(question.round or header.played, header.played)
    students = roster(service().database, header.code)
    match = load_match(service().database, header)
    # Asking in the lobby has the value ready for the first result.
    game_value = game_value_of(match.terms.game, header.code)
    known, solving = (
        equilibrium_of(match.terms.game, header.code) if header.revealed else ([], False)
    )
    for name, properties in toolbar.controls(
        header, students, number, solving, question.roster
    ).items():
        set_props(name, properties)
    set_props("hall", marks(data_lobby=str(not number).lower()))
    set_props("greeted", {"children": [] if number else _greeted(students, header)})
    boards: dict[str, list[Chart]] = {}
    if number:
        for name, children in _results(header, match, number, game_value):
            set_props(name, {"children": children})
        boards["played"] = figures.play_charts(match, number, known)
        boards["secured"] = [figures.secured_chart(match, number, game_value)]
        boards["regret"] = [figures.regret_chart(match, number)]
    else:
        boards["lobby"] = [payoff_chart(match.terms.game)]
    size = max(question.width * TYPE_SIZE, LEAST_TYPE)
    for name, charts in boards.items():
        set_props(
            {"board": name}, {"data": board_data([figures.enlarged(one, size) for one in charts])}
        )
    return game_value.pending or solving


def answer_lecturer(question: Question) -> Data:
    database = service().database
    if not owns(database, question.code, visitor()):
        return {"gone": True}
    header = OwnClass(database, question.code, visitor()).header()
    present, moved = attendance(database, header)
    # A late arrival changes the charts in nothing, and the lists of names are then out of sight.
    names = present if question.roster or not header.played else ""
    stamp = f"{header.version}/{names}/{question.round}/{question.width}/{question.roster}"
    if stamp != question.seen and _draw(header, question):
        stamp = ""
    count = {"moved": f"{moved:,}", "of-class": f"of {present:,} have moved"}
    if header.finished or not (moved or header.played):
        count = {"moved": f"{present:,}", "of-class": "took part" if header.finished else "joined"}
    texts = {"match-status": status_words(header), "seconds": seconds_words(header)}
    share = 1 if header.finished else moved / max(present, 1)
    return {"seen": stamp, "played": header.played, "share": share, "texts": texts | count}


def register(app: Dash) -> None:
    answer(app, "projector", Question)(answer_lecturer)

    @app.callback(
        Output("class-invitation", "children"),
        Input("room-url", "data"),
        State("class-code", "data"),
        prevent_initial_call=True,
    )
    def follow_address(_url: str, code: object) -> list[Component]:
        return _invitation(read_code(str(code)))
