"""/class is the entrance, /class?code=… the lecturer's screen, and /class?join=… a student's."""

from urllib.parse import parse_qsl, urlsplit

from dash import Dash
from dash.development.base_component import Component

from engine.classroom.codes import read_code
from engine.classroom.lecturer import owns
from engine.classroom.students import membership
from engine.inputs import InputError

from ..controls.questions import problem_of
from ..server.context import service, visitor
from ..shell.page import Page
from . import commands, downloads, entrance, phone, projector


def layout(address: str) -> Component:
    fields, database = dict(parse_qsl(urlsplit(address).query)), service().database
    if not (typed := fields.get("join") or fields.get("code")):
        return entrance.layout(address)
    try:
        code = read_code(typed)
        # Anyone else who copies the projector's address gets a student's screen.
        if "join" not in fields and owns(database, code, visitor()):
            return projector.layout(code)
        if member := membership(database, code, visitor()):
            return phone.layout(code, member.student)
        return entrance.invitation(code)
    except InputError as error:
        return entrance.layout("", problem_of(error))


def register(app: Dash) -> None:
    for part in (entrance, phone, projector, commands, downloads):
        part.register(app)


PAGE = Page("/class", "Class", layout, register)
