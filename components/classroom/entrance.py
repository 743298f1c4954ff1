"""Opening a class, joining one, and the list of those that this browser has opened."""

import hmac
import time
from typing import Annotated

from dash import Dash, html
from dash.development.base_component import Component
from flask import request
from pydantic import Field

from engine.classroom import lecturer, students
from engine.classroom.codes import check_guess, read_code, spaced
from engine.classroom.store import CLASS_DAYS, Header, header_of
from engine.inputs import Input, InputError
from engine.jobs.limits import check_disk, is_guest
from engine.runs.links import link_fields

from ..charts import words
from ..controls.fields import button, choice_field, marks, page_link, text_field
from ..controls.questions import Data, answer, opening
from ..playing import form
from ..server.context import service, settings, signing_key, visitor

USUAL_ROUNDS = 10
WAYS = {"0": "All against one learner", "1": "In pairs, drawn each round"}


class Opening(Input):
    choice: form.Choice
    opening: Annotated[str, Field(min_length=1, max_length=64)]


class Joining(Input):
    code: str = ""
    name: str = ""


def _browser() -> str:
    """A whole class may share an address, so only the cookie tells its members apart."""
    if is_guest(visitor()):
        raise InputError(
            "A class needs a cookie, and this browser sends none. Allow it, and reload."
        )
    return visitor()


def _check_code(code: str) -> None:
    address = hmac.digest(signing_key().encode(), str(request.remote_addr).encode(), "sha256")
    check_guess(service().database, code, visitor(), address.hex()[:32])


def _card(title: str, *parts: Component, style: str = "") -> Component:
    return html.Section([html.H2(title), *parts], className=f"card stack {style}")


def _name_and_join() -> list[Component]:
    hint = "Any name will do. It may be shown to the room."
    return [
        text_field("Your name", "name", hint=hint),
        button("Join", "joinClass", className="primary"),
    ]


def _listed(header: Header) -> Component:
    day = time.strftime("%d %b %Y", time.localtime(header.opened)).lstrip("0")
    progress = f"{header.played} of {words.rounds(header.rounds)}"
    about = html.Span(f"{day} · {progress} · {spaced(header.code)}", className="hint")
    return html.Li([page_link(header.title, f"/class?code={header.code}"), about])


def layout(address: str, problem: Data | None = None) -> Component:
    terms, unreadable = form.terms_at(address, USUAL_ROUNDS)
    draft = form.write_choice(terms) | {"pairs": str(int(terms.pairs))}
    draft |= {"seconds": terms.seconds or "", "code": "", "name": ""}
    ways = [
        choice_field("Students play", "pairs", WAYS),
        choice_field("They are", "side", form.SIDES),
    ]
    lengths = [
        text_field("Rounds", "rounds"),
        text_field("Seconds for each round", "seconds", placeholder="no timer"),
    ]
    own = [html.Summary("Your own game, or another learner"), form.link_field()]
    opener = _card(
        "Play with your class",
        html.P("Students move on their phones, and this screen shows the room."),
        form.game_field(terms),
        html.Div(ways, className="pair ways"),
        html.Div(lengths, className="pair"),
        html.Details([*own, form.learner_field(terms)]),
        button("Open a class", "openClass", className="primary"),
    )
    code = text_field("Class code", "code", placeholder="as on the screen")
    joining = [code, *_name_and_join()]
    if left := students.class_under_way(service().database, visitor()):
        back = page_link(f"Go back to {left.title}", f"/class?join={left.code}")
        joining.insert(0, html.Div(["You are in a class. ", back], className="aside-note"))
    beside = [_card("Join a class", *joining, style="joining")]
    if opened := lecturer.classes_of(service().database, visitor()):
        kept = (
            f"Only this browser can open them. Each is kept {CLASS_DAYS} days after its last round."
        )
        listing = html.Ul([_listed(header) for header in opened], className="classes")
        beside.append(_card("Your classes", listing, html.P(kept, className="hint")))
    parts = [
        html.H1("Class"),
        opener,
        html.Div(beside, className="stack"),
        opening(draft=draft, problem=problem or unreadable),
    ]
    # On a phone the student's card comes first, unless the address names a game to open.
    preset = bool(unreadable or link_fields(address))
    return html.Div(parts, className="entrance", **marks(data_preset=str(preset).lower()))


def invitation(code: str) -> Component:
    """Ask only for a name, of someone who came by the join link."""
    _check_code(code)
    header = header_of(service().database, code)
    about = html.P(f"Class {spaced(code)} · {words.rounds(header.rounds)}", className="hint")
    card = html.Section([about, html.H1(header.title), *_name_and_join()], className="card stack")
    return html.Div([card, opening(draft={"code": code, "name": ""})], className="entrance invited")


def register(app: Dash) -> None:
    @answer(app, "open-class", Opening)
    def open_class(asked: Opening) -> str:
        check_disk(service().database, settings())
        return lecturer.open_class(
            service().database, _browser(), asked.choice.terms(), asked.opening
        )

    @answer(app, "join-class", Joining)
    def join_class(asked: Joining) -> str:
        code, browser = read_code(asked.code), _browser()
        _check_code(code)
        students.join(service().database, code, browser, asked.name)
        return code
