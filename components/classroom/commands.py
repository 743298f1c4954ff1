"""What the lecturer's buttons do. Each sets a value, so sending one twice does no harm."""

from collections.abc import Callable
from typing import Annotated

from dash import Dash
from pydantic import Field

from engine.classroom.lecturer import Lectern
from engine.inputs import Input, InputError, quoted

from ..controls.questions import answer
from ..server.context import service, visitor
from .phone import Code

COMMANDS: dict[str, Callable[[Lectern, int], None]] = {
    "close": Lectern.close_round,
    "rounds": Lectern.set_rounds,
    "simulate": Lectern.simulate,
    "remove": Lectern.remove,
    "readmit": lambda lectern, number: lectern.remove(number, removed=False),
    "timer": lambda lectern, on: lectern.run_timer(bool(on)),
    "reveal": lambda lectern, on: lectern.switch("revealed", bool(on)),
    "hide": lambda lectern, on: lectern.switch("names_hidden", bool(on)),
    "lock": lambda lectern, on: lectern.switch("locked", bool(on)),
    "delete": lambda lectern, _: lectern.delete(),
}


class Command(Input):
    code: Code
    command: str
    value: Annotated[int, Field(ge=0, le=10_000)]


def register(app: Dash) -> None:
    @answer(app, "lectern", Command)
    def obey(asked: Command) -> None:
        if asked.command not in COMMANDS:
            raise InputError(f"There is no command {quoted(asked.command)}.")
        COMMANDS[asked.command](Lectern(service().database, asked.code, visitor()), asked.value)
