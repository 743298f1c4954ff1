"""The "Check my answer" dialog, and the callback that assets/js/play/check.js polls."""

from dataclasses import asdict

import numpy as np
from dash import Dash, html
from dash.development.base_component import Component

from engine.games.build import build_game
from engine.games.files import GameFile
from engine.inputs import InputError
from engine.runs.score import standing, stated_strategies
from engine.runs.spec import ScoreSpec
from engine.scoring.reading import LARGEST_FILE
from engine.scoring.verdicts import verdict
from engine.solver.solution import is_closed

from ..charts import words
from ..charts.canvas import Canvas
from ..charts.replies import replies_chart
from ..charts.theme import PLAYER_NAMES
from ..controls.dialogs import dialog, opener
from ..controls.fields import button, field, marks
from ..controls.questions import Data, answer
from ..server.context import service, settings
from .side_jobs import Question, follow

EXAMPLES = {
    "0.5": "one action, or a label",
    "0: 1/2; 1: 1/2": "actions and their weights",
    "uniform on [0, 1/2]": "or just uniform",
    "2x": "a density",
    "1: 1/4; uniform: 3/4": "an atom and a density",
}


class Answers(Question):
    x: str
    y: str


def check_button() -> Component:
    return opener("Check my answer", "check", icon="check", className="quiet")


def check_dialog() -> Component:
    examples = [html.Li([html.Code(typed), f" {meaning}"]) for typed, meaning in EXAMPLES.items()]
    return dialog(
        "check",
        "Check my answer",
        html.Div(
            [_player(*each) for each in zip("xy", PLAYER_NAMES, strict=True)], className="players"
        ),
        html.P(id="check-summary", **marks(aria_live="polite")),
        html.Div(
            [
                html.Details([html.Summary("What can I type?"), html.Ul(examples)]),
                button("Check", "check", className="primary"),
            ],
            className="check-foot",
        ),
        hint="Give a strategy for either player or both, and see what it provably secures.",
    )


def _player(letter: str, name: str) -> Component:
    box = html.Textarea(
        id=f"answer-{letter}",
        rows=2,
        placeholder="such as 0: 1/2; 1: 1/2" if letter == "x" else "such as 0.5",
        spellCheck="false",
        disable_n_clicks=True,
    )
    label = html.Span(f"Strategy of {name.lower()}", className=f"player-{letter}")
    limit = min(LARGEST_FILE, int(settings().max_request_mb * 2**20) // 3)
    source = marks(
        data_player=letter, data_limit=str(limit), aria_label=f"Open a file for {letter}"
    )
    return html.Section(
        [
            field(label, f"answer-{letter}", box, letter),
            button("Open a file", "openAnswer", className="small quiet", **source),
            html.Dl(id=f"verdict-{letter}", **marks(aria_live="polite")),
            html.Div(id=f"replies-{letter}", className="board inset"),
        ]
    )


def _paint_score(key: str, index: int, finished: bool) -> Data | None:
    spec, first, last = service().spec(key), service().frame(key, 0), service().frame(key, index)
    if not isinstance(spec, ScoreSpec):
        raise InputError("This is no score.")
    if first is None or last is None:
        return None
    game, summary = build_game(spec.game), standing(first.numbers, last.numbers)
    known = "value" in summary and is_closed(game, *summary["value"])
    players = {}
    for side, letter in zip(game.sides, "xy", strict=True):
        if not (own := summary.get(letter)):
            continue
        said = verdict(summary, letter, game.spread)
        labelled = side.domain.actions is not None or side.opponent.domain.actions is not None
        reply, _, payoff = said["reply"].rpartition(", for ")
        judged = f"{said['grade'].capitalize()}: {said['distance']}" if finished else "Solving…"
        rows = [
            ("Verdict", words.signed(judged)),
            (
                "Read as",
                said["strategy"] if labelled or own["spread"] else words.signed(said["strategy"]),
            ),
            ("Guarantee", words.signed(said["guarantee"])),
            (
                "Best reply",
                f"{reply if labelled else words.signed(reply)}, for {words.signed(payoff)}",
            ),
            *(("Note", note) for note in own["notes"]),
        ]
        charts = []
        if (payoffs := first.arrays.get(f"{letter}_payoffs")) is not None:
            canvas = Canvas(side.opponent.domain, 1 - side.player)
            best, value = np.array(own["best_reply"]), summary["value"][0] if known else None
            charts = [asdict(replies_chart(canvas, payoffs, best, own["attained"], value))]
        players[letter] = {"rows": rows, "grade": finished and said["grade"], "charts": charts}
    return {
        "done": finished,
        "players": players,
        "summary": _summary(summary, game.spread, finished),
    }


def _summary(summary: Data, spread: float, finished: bool) -> str:
    if not finished:
        return "Solving the game for its value…"
    low, high = words.bracket(summary["value"][0], summary["value"][1], spread)
    value = f"is {low}" if low == high else f"lies between {low} and {high}"
    gap = (
        f" Your two strategies leave a gap of {words.at_most(summary['gap'])}."
        if "gap" in summary
        else ""
    )
    return f"The value {value}, {'proved' if summary['proved'] else 'not proved'}.{gap}"


def register(app: Dash) -> None:
    @answer(app, "check", Answers)
    def check(question: Answers) -> Data:
        def start(game: GameFile) -> ScoreSpec:
            stated = {"x": question.x.strip() or None, "y": question.y.strip() or None}
            if not any(stated.values()):
                raise InputError("Type a strategy for one player, or for both.", "x")
            spec = ScoreSpec(game=game, x=stated["x"], y=stated["y"])
            # Reading it now puts a fault beside its field, and spares the queue.
            stated_strategies(spec)
            return spec

        return follow(question, start, _paint_score)
