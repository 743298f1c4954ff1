"""A student's screen. It says nothing of anyone else's move until that round has closed."""

import math
from typing import Annotated

import numpy as np
from dash import Dash, Input, Output, dcc, html, no_update
from dash.development.base_component import Component
from pydantic import Field

from engine.challenge.match import Move
from engine.challenge.plays import LEARNER
from engine.classroom import rounds
from engine.classroom.store import Header, load_match
from engine.classroom.students import REMOVED, Student, membership, submit
from engine.inputs import Input as Model
from engine.inputs import InputError

from ..controls.fields import marks
from ..controls.questions import Data, answer, opening
from ..playing import form
from ..playing.arena import arena, pad_data, record_card, tiles
from ..playing.moves import Given, Serial, panel_of, read_move, spoken
from ..playing.record import Record
from ..playing.value import game_value_of
from ..server.context import service, visitor
from .standings import shown_name, standings

SMALL_CLASS = 100

Code = Annotated[str, Field(max_length=20)]


class Sent(Model):
    round: Annotated[int, Field(ge=1, le=10_000)]
    serial: Serial
    move: Given


class Question(Model):
    """`seen` is the stamp of the last news that this phone was given."""

    code: Code
    seen: str = ""
    sent: Sent | None = None


def seconds_words(header: Header) -> str:
    return "" if header.seconds_left is None else f"{math.ceil(header.seconds_left)} s"


def status_words(header: Header) -> str:
    return (
        "Finished" if header.finished else f"Running: round {header.played + 1} of {header.rounds}"
    )


def _ordinal(number: int) -> str:
    """Write a place in a ranking.

    >>> [_ordinal(number) for number in (1, 12, 23)]
    ['1st', '12th', '23rd']
    """
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 * (number % 100 // 10 != 1), "th")
    return f"{number}{ending}"


def _rest(header: Header, size: int) -> int:
    """Return the milliseconds until a phone asks again. A result must reach it within 2 s."""
    if header.finished:
        return 3000
    if size < SMALL_CLASS:
        return 400
    return 700 if header.due else 1200


def _stamp(header: Header, student: Student) -> str:
    return f"{header.version}/{student.serial}"


def _news(header: Header, student: Student) -> Data:
    """Return all that the screen shows."""
    database, number = service().database, header.played + 1
    match = load_match(database, header)
    record, game_value = (
        Record.of(match, student.number, student.player),
        game_value_of(match.terms.game, header.code),
    )
    table = standings(database, header, match, game_value, header.played)
    own = table.ranked.get(student.number)
    other, last = "Opponent" if header.pairs else "Learner", ""
    if len(record.plays):
        partner, played = (int(record.plays[name][-1]) for name in ("partner", "round"))
        other = "Learner" if partner == LEARNER else shown_name(table.students[partner - 1], header)
        other += " (simulated)" * (partner != LEARNER and table.students[partner - 1].simulated)
        last = "You missed the last round. " * (played < header.played)
    receipt, stored = f"{last}Make your move for round {number}.", None
    if header.finished:
        receipt = "The class is over. Thank you for playing."
    elif student.moved == number:
        point, domain = np.array(student.point), record.side.domain
        receipt = f"Stored: {spoken(point, domain)}. You may change it."
        stored = panel_of(domain).place(point).tolist()
    texts = {
        "rank": _ordinal(own.rank) if own else "–",
        "rank-note": f"of {len(table.ranked)}" if own else "",
        "last-who": other,
        "match-status": status_words(header),
        "student-name": student.name + f" · Student {student.number}" * header.names_hidden,
    }
    return {
        # While the value is being solved for, the next answer brings news too.
        "seen": "" if game_value.pending else _stamp(header, student),
        "round": number,
        "serial": student.serial,
        "texts": record.texts(game_value) | texts,
        "marks": record.marks(),
        "progress": header.played / header.rounds,
        "stored": stored,
        "receipt": receipt,
    }


def layout(code: str, student: Student) -> Component:
    if student.removed:
        return html.Div([html.H1("Class"), html.P(REMOVED)], className="prose")
    header = rounds.current(service().database, code)
    terms = load_match(service().database, header).terms
    side = terms.built.sides[student.player]
    receipt = html.Span(id="receipt", **marks(aria_live="polite"))
    banner = html.P([receipt, html.B(id="seconds")], className="seal receipt")
    parts = [
        html.Div([html.H1(header.title), html.P(id="student-name")], className="student-head"),
        tiles({"rank": "Your place"}),
        arena(side, banner, other=None),
        html.Div([*form.formula(terms.game), *form.about(terms.game)], className="card stack"),
        record_card("Opponent" if header.pairs else "Learner"),
        opening(role="student", code=code, news=_news(header, student), **pad_data(side)),
        dcc.Store("student-shown"),
    ]
    return html.Div(parts, className="phone playing", disable_n_clicks=True)


def answer_student(question: Question) -> Data:
    database, code, browser = service().database, question.code, visitor()
    if (member := membership(database, code, browser)) is None or member.student.removed:
        return {"gone": True}
    header, student, size = member
    if header.due:
        header = rounds.current(database, code)
    if sent := question.sent:
        domain = load_match(database, header).terms.built.sides[student.player].domain
        move = Move(student.player, read_move(domain, sent.move))
        try:
            student = submit(database, header, browser, sent.round, sent.serial, move)
        except InputError as error:
            raise InputError(str(error), "move") from None
    pace = {"rest": _rest(header, size), "seconds": seconds_words(header)}
    return pace if question.seen == _stamp(header, student) else pace | _news(header, student)


def register(app: Dash) -> None:
    answer(app, "student", Question)(answer_student)

    @app.callback(
        Output("record", "children", allow_duplicate=True),
        Output("proof", "children", allow_duplicate=True),
        Input("student-shown", "data"),
        prevent_initial_call=True,
    )
    def show_record(shown: Data) -> tuple[object, object]:
        database, code = service().database, str(shown.get("code"))
        if (member := membership(database, code, visitor())) is None:
            return no_update, no_update
        header, student, _ = member
        record = Record.of(load_match(database, header), student.number, student.player)
        return record.rows(), record.seals()
