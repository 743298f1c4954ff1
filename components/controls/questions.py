"""How callbacks and scripts talk (assets/js/shell/server.js).

Any callback refuses by raising `InputError`. The page shows the message beside the field that the
error names, or else in its notice. A callback that fails on the network is called again, so each
must be safe to repeat.
"""

import secrets
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from dash import (
    MATCH,
    ClientsideFunction,
    Dash,
    Input,
    Output,
    State,
    dcc,
    html,
    no_update,
    set_props,
)
from dash.development.base_component import Component
from pydantic import Field

from engine.inputs import InputError, validated

Data = dict[str, Any]
Name = Annotated[str, Field(max_length=100)]  # of a run, a view, a viewer or a room
Respond = TypeVar("Respond", bound=Callable[[Any], Any])
_NAMES = "regretlab.questions"


def answer(app: Dash, name: str, model: Any = Data) -> Callable[[Respond], Respond]:
    """Make a function the Dash callback that answers a script's `ask(name, question)`.

    It is given the question as a `model`, and returns anything that JSON can hold.
    """

    def register(respond: Respond) -> Respond:
        app.server.extensions.setdefault(_NAMES, []).append(name)

        @app.callback(
            Output({"reply": name}, "data"),
            Input({"question": name}, "data"),
            prevent_initial_call=True,
        )
        def reply(question: object) -> Data:
            try:
                return {"answer": respond(validated(model, question))}
            except InputError as error:
                return {"problem": problem_of(error)}

        return respond

    return register


def question_stores(app: Dash) -> list[Component]:
    names = app.server.extensions[_NAMES]
    return [dcc.Store({end: name}) for name in names for end in ("question", "reply")]


def problem_of(error: InputError) -> Data:
    return {"field": error.field, "message": str(error), "span": error.span}


def tell(store: str, **data: Any) -> None:
    """Write to a store from inside any callback. Saying the same twice is heard twice."""
    set_props(store, {"data": data | {"press": secrets.token_hex(4)}})


def show_refusal(error: Exception) -> Any:
    """The app's `on_error`."""
    if not isinstance(error, InputError):
        raise error
    tell("problem", **problem_of(error))
    return no_update


def follow_store(app: Dash, store: Any, on_arrival: bool = True) -> None:
    """Pass a store's data to the script that calls `receive` for it, after every change."""
    app.clientside_callback(
        ClientsideFunction("lab", "receive"),
        # It is never written, but Dash skips a callback without outputs when a page arrives.
        *[Output(store, "clear_data")] * on_arrival,
        Input(store, "data"),
        State(store, "id"),
        prevent_initial_call=not on_arrival,
    )


def opening(**data: Any) -> Component:
    """This becomes the scripts' `state.page`. `draft` fills the form, and `problem` is shown."""
    return html.Div(dcc.Store("opening-data", data=data), id="opening", hidden=True)


def register(app: Dash) -> None:
    for store in ({"reply": MATCH}, "problem", "dialog", "arrival"):
        follow_store(app, store, on_arrival=False)
    for store in ({"board": MATCH}, {"formula": MATCH}):
        follow_store(app, store)
