"""The Learn page: short lessons, each with a picture and a run to watch."""

from functools import cache

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from engine.runs.exports import PlayedSpec
from engine.runs.links import read_link

from ..charts.theme import Chart
from ..controls.boards import board
from ..controls.fields import marks, page_link
from ..controls.run_links import run_link
from ..shell.page import Page
from .lessons import LESSONS, Demonstration, Lesson


@cache
def _picture(lesson: Lesson) -> Chart:
    return lesson.picture()


def _button(shown: Demonstration, number: int, place: int) -> Component:
    spec = read_link(shown.link)
    assert isinstance(spec, PlayedSpec)
    look = marks(data_icon="run") | {"className": "button" if place else "button primary"}
    return run_link(shown.button, spec, shown.view, shown.speed, f"{number}.{place + 1}", **look)


def _card(number: int, lesson: Lesson) -> Component:
    name = f"lesson-{number}"
    buttons = [_button(shown, number, place) for place, shown in enumerate(lesson.demonstrations)]
    parts = [
        html.H2([html.Span(str(number), className="number"), lesson.title], id=name),
        html.Div([html.P(text) for text in lesson.paragraphs], className="stack words"),
        board(name, [_picture(lesson)], "illustration"),
        html.Div(buttons, className="watches"),
    ]
    return html.Section(parts, className="card lesson", **marks(aria_labelledby=name))


def layout(_address: str) -> Component:
    heading = [
        html.H1("Short lessons"),
        html.P("Read a few sentences, then watch them come true. Each run takes under a minute."),
    ]
    cards = [_card(number, lesson) for number, lesson in enumerate(LESSONS, 1)]
    return html.Div([html.Div(heading, className="lessons-head"), *cards], className="lessons")


def register(app: Dash) -> None:
    cues = {
        f"{number}.{place}": (shown.cue, f"/learn#lesson-{number}")
        for number, lesson in enumerate(LESSONS, 1)
        for place, shown in enumerate(lesson.demonstrations, 1)
    }

    @app.callback(Output("cue", "children"), Input("lesson", "data"), prevent_initial_call=True)
    def show_cue(name: object) -> list[str | Component]:
        cue, back = cues.get(str(name), ("", "/learn"))
        return [f"{cue} ", page_link("Back to the lessons", back)]


PAGE = Page("/learn", "Learn", layout, register)
