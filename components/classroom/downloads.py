"""A class's files: every move as CSV, and a report. Only closed rounds are in them."""

import time
from collections.abc import Callable

import numpy as np
from dash import Dash
from flask import Response

from engine.challenge.match import Match
from engine.challenge.plays import LEARNER
from engine.classroom.lecturer import OwnClass
from engine.classroom.store import Header, load_match
from engine.classroom.students import roster
from engine.domains.points import Points
from engine.inputs import InputError, quoted
from engine.learners.registry import find_learner

from ..charts import words
from ..charts.payoff import payoff_chart
from ..exports.files import file_stem
from ..exports.routes import attachment
from ..playback.own_runs import private_routes
from ..playing.value import equilibrium_of, game_value_of
from ..report.page import Section, write_page
from ..report.tables import Cell, Table, write_csv
from ..server.context import service, visitor
from . import figures
from .standings import RULE, shown_name, standings


def _day(header: Header) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(header.opened))


def file_name(header: Header, ending: str) -> str:
    return f"class-{_day(header)}-{file_stem(header.title)}-{ending}"


def _moves(header: Header, match: Match, names: list[str]) -> Table:
    """docs/class.md explains the columns."""
    plays, game, students = match.plays, match.terms.built, roster(service().database, header.code)
    people, players, numbers = (plays[name].tolist() for name in ("person", "player", "round"))
    columns: dict[str, list[Cell]] = {
        "round": numbers,
        "student": people,
        "name": [names[person - 1] for person in people],
        "simulated": [students[person - 1].simulated for person in people],
        "removed": [students[person - 1].removed for person in people],
        "player": [player + 1 for player in players],
        "opponent": ["learner" if who == LEARNER else who for who in plays["partner"].tolist()],
    }
    for side, letter in zip(game.sides, "xy", strict=True):
        for axis, along in enumerate(plays[letter].T.tolist(), 1):
            columns[f"{letter}{axis}" if side.domain.coordinates > 1 else letter] = along
        if isinstance(side.domain, Points) and (labels := side.domain.labels):
            columns[f"{letter}_label"] = [labels[at] for at in side.domain.index(plays[letter])]
    columns |= {name: plays[name].tolist() for name in ("payoff", "regret")}
    columns["regret_attained"] = plays["attained"].tolist()
    shared: dict[tuple[int, int], list[Cell]] = {}
    for number, past in enumerate(match.rounds, 1):
        for player, tally in enumerate(past.tallies):
            if tally:
                regrets = tally.regret, tally.learner_regret
                note = match.note(number, 1 - player)
                shared[number, player] = [*regrets, *past.bracket, int(game.proved), note]
    rest = ["side_regret", "learner_regret", "value_lower", "value_upper", "proved", "learner_note"]
    own, keys = zip(*columns.values(), strict=True), zip(numbers, players, strict=True)
    return Table(
        "", [*columns, *rest], [[*row, *shared[key]] for row, key in zip(own, keys, strict=True)]
    )


def write_moves(header: Header, match: Match) -> bytes:
    names = [student.name for student in roster(service().database, header.code)]
    return write_csv(_moves(header, match, names))


def _rounds(match: Match) -> Table:
    curves, spread = figures.regret_curves(match, len(match.rounds)), match.terms.built.spread
    counts = np.bincount(match.plays["round"]).tolist()
    rows = [
        [
            at + 1,
            counts[at + 1],
            *words.bracket(*past.bracket, spread),
            *(c[at] for *_, c in curves),
        ]
        for at, past in enumerate(match.rounds)
    ]
    header = ["Round", "Moves", "x secures", "y concedes", *(name for name, *_ in curves)]
    return Table("After each round", header, rows)


def write_report(header: Header, match: Match) -> bytes:
    """It hides whatever the projector hides, so that it can be handed out."""
    terms, number = match.terms, header.played
    if not number:
        raise InputError("There is nothing to report yet. Close a round first.")
    game_value = game_value_of(terms.game, header.code)
    table = standings(service().database, header, match, game_value, number)
    students = roster(service().database, header.code)
    names = [shown_name(student, header) for student in students]
    known = equilibrium_of(terms.game, header.code)[0] if header.revealed else []
    latest = {int(play["person"]): play for play in match.plays}
    counts = np.bincount(match.plays["person"]).tolist()
    leaders: list[list[Cell]] = [
        [
            standing.rank,
            names[person - 1] + " (simulated)" * students[person - 1].simulated,
            students[person - 1].player + 1,
            counts[person],
            standing.points,
            float(latest[person]["regret"]),
        ]
        for person, standing in table.ranked.items()
    ]
    way = "in pairs" if terms.pairs else f"as player {terms.side}"
    lead = (
        f"A class of {len(latest):,} played {words.rounds(number)} {way} on {_day(header)}. "
        f"The learner: {find_learner(terms.learner).title}."
    )
    curves = [figures.secured_chart(match, number, game_value), figures.regret_chart(match, number)]
    heads = ["Place", "Name", "Player", "Rounds", "Points", "Regret per round"]
    sections = [
        Section(
            "The game", f"{terms.game.summary}. {terms.game.story}", [payoff_chart(terms.game)]
        ),
        Section(
            "What the class played",
            "Every move counts once.",
            figures.play_charts(match, number, known),
        ),
        Section(
            "How exploitable it was",
            "Each figure covers all rounds so far.",
            curves,
            [_rounds(match)],
        ),
        Section("Leaderboard", RULE, tables=[Table("Students", heads, leaders)]),
    ]
    files = {"moves.csv": write_csv(_moves(header, match, names))}
    return write_page(header.title, lead, sections, files).encode()


FILES: dict[str, tuple[str, Callable[[Header, Match], bytes]]] = {
    "moves.csv": ("Download CSV", write_moves),
    "report.html": ("Report", write_report),
}


def register(app: Dash) -> None:
    routes = private_routes("classes")

    @routes.get("/<code>/<ending>")
    def send_class(code: str, ending: str) -> Response:
        header = OwnClass(service().database, code, visitor()).header()
        if ending not in FILES:
            raise InputError(f"A class cannot be exported as {quoted(ending)}.")
        content = FILES[ending][1](header, load_match(service().database, header))
        return attachment(content, file_name(header, ending))

    app.server.register_blueprint(routes)
