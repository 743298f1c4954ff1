"""What the lecturer's buttons do. Each sets a value, so sending one twice does no harm."""

from collections.abc import Callable
from typing import Annotated

from dash import Dash
from pydantic import Field

from engine.classroom.lecturer import OwnClass
from engine.inputs import Input, InputError, quoted

from ..controls.questions import answer
from ..server.context import service, visitor
from .phone import Code

COMMANDS: dict[str, Callable[[OwnClass, int], None]] = {
    "close": OwnClass.close_round,
    "rounds": OwnClass.set_rounds,
    "simulate": OwnClass.simulate,
    "remove": OwnClass.remove,
    "readmit": lambda own_class, number: own_class.remove(number, removed=False),
    "timer": lambda own_class, on: own_class.run_timer(bool(on)),
    "reveal": lambda own_class, on: own_class.switch("revealed", bool(on)),
    "hide": lambda own_class, on: own_class.switch("names_hidden", bool(on)),
    "lock": lambda own_class, on: own_class.switch("locked", bool(on)),
    "delete": lambda own_class, _: own_class.delete(),
}


class Command(Input):
    code: Code
    command: str
    value: Annotated[int, Field(ge=0, le=10_000)]


def register(app: Dash) -> None:
    @answer(app, "class-command", Command)
    def obey(asked: Command) -> None:
        if asked.command not in COMMANDS:
            raise InputError(f"There is no command {quoted(asked.command)}.")
        COMMANDS[asked.command](OwnClass(service().database, asked.code, visitor()), asked.value)
