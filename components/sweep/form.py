"""The form of a sweep, and how its draft becomes a spec."""

from contextlib import suppress
from typing import Annotated

from dash import html
from dash.development.base_component import Component
from pydantic import Field

from engine.formula.hints import read_formula
from engine.games.catalogue import groups
from engine.games.files import GameFile
from engine.inputs import Input, InputError, quoted
from engine.learners.registry import LEARNERS, find_learner, suitable_learners
from engine.runs.axes import MOST_AXES, Axis, axis_names
from engine.runs.links import catalogue_id, read_link, write_link
from engine.runs.ranges import MOST_RUNS
from engine.runs.sources import run_of_game, sweep_run
from engine.runs.spec import PlaySpec, SolveSpec, SweepSpec
from engine.schedules import short_rate
from engine.sweeps.usual import LONGEST_RACE, usual_values

from ..controls.fields import button, choice_field, field, marks, page_link, text_field
from ..controls.questions import Data
from ..controls.typesetting import typeset_box
from ..server.context import service

ROWS = 3  # more are shown if a link has them
METHODS = {"solve": "The solver", "play": "Self-play"}
FEEDBACKS = {"sampled": "Sampled", "expected": "Expected", "bandit": "Bandit"}
SETTINGS = ("rounds", "seed", "learner", "rate", "feedback")


class Row(Input):
    name: str = ""
    values: str = ""


class SweepDraft(Input):
    """The fields as typed. `link` is the run that they change, with all that has no field."""

    link: str
    method: str
    rows: Annotated[dict[str, Row], Field(max_length=MOST_AXES)]
    parameters: dict[str, str]
    settings: dict[str, str]


def playable(spec: SweepSpec) -> PlaySpec:
    """Return the run that the fields of self-play show, even while the solver is chosen."""
    if isinstance(spec.run, PlaySpec):
        return spec.run
    return PlaySpec(game=spec.game, rounds=LONGEST_RACE)


def write_draft(spec: SweepSpec) -> Data:
    run, axes = playable(spec), spec.vary
    rows = [{"name": axis.name, "values": _typed(run, axis)} for axis in axes]
    rows += [{"name": "", "values": ""}] * (ROWS - len(rows))
    # A field for both players is empty while they differ, and then changes neither.
    settings = {
        "rounds": f"{run.rounds:,}",
        "seed": str(run.seed),
        "learner": run.learner_x * (run.learner_x == run.learner_y),
        "rate": short_rate(run.rate_x) * (run.rate_x == run.rate_y),
        "feedback": run.feedback,
    }
    values = spec.game.parameters.items()
    return {
        "link": write_link(run),
        "method": spec.run.kind,
        "rows": {str(place): row for place, row in enumerate(rows)},
        "parameters": {name: str(value).removesuffix(".0") for name, value in values},
        "settings": settings,
    }


def _typed(run: PlaySpec, axis: Axis) -> str:
    suitable = suitable_learners([run.game.domain_x, run.game.domain_y], run.feedback == "bandit")
    everyone = axis.setting == "learner" and list(axis.values) == suitable
    return "all" if everyone else axis.text.replace(",", ", ")


def read_draft(draft: SweepDraft) -> SweepSpec:
    """A fault's field is the path of its control."""
    vary, paths = {}, {"vary": "rows"}
    for place, row in draft.rows.items():
        if row.name in vary:
            raise InputError(f"{quoted(row.name)} is varied twice.", f"rows.{place}")
        if row.name:
            vary[row.name], paths[f"vary.{row.name}"] = row.values, f"rows.{place}"
    if not vary:
        raise InputError("Choose something to vary.", "rows.0")
    solve, run = draft.method == "solve", run_of_game(read_link(draft.link, service().game))
    # The fields of what is varied are out of sight, so whatever is in them must not matter.
    parameters = {
        name: text
        for name, text in draft.parameters.items()
        if not vary.keys() & {name, f"set.{name}"}
    }
    options = {
        name: text
        for name in ([] if solve else SETTINGS)
        if (text := draft.settings.get(name, "").strip())
        and not vary.keys() & {name, f"run.{name}"}
    }
    try:
        return sweep_run(run, vary, solve, parameters, **options)
    except InputError as error:
        setting = error.field.removesuffix("_x").removesuffix("_y")
        path = f"settings.{setting}" if setting in SETTINGS else error.field
        raise InputError(str(error), paths.get(error.field, path)) from None


def suggestions(spec: SweepSpec) -> dict[str, str]:
    run = playable(spec)
    return {name: usual_values(run, name).replace(",", ", ") for name in axis_names(run)}


def game_card(spec: SweepSpec) -> Component:
    game, chosen = spec.game, catalogue_id(spec.game)
    options: list[Component] = [html.Option(game.title, value="", selected=True)] * (not chosen)
    for group, games in groups().items():
        listed = [
            html.Option(one.title, value=id, selected=id == chosen) for id, one in games.items()
        ]
        options.append(html.Optgroup(listed, label=group))
    select = html.Select(options, id="sweep-game", disable_n_clicks=True)
    edit = page_link("Edit this game on Play", f"/?{write_link(playable(spec))}")
    parts = [field("Game", "sweep-game", select), _payoff(game), html.P(edit, className="hint")]
    return html.Div(parts, className="card stack")


def _payoff(game: GameFile) -> Component:
    with suppress(InputError):
        if game.payoff:
            return typeset_box(
                "sweep-payoff", "The payoff", f"u = {read_formula(game.payoff).latex}"
            )
    return html.P(game.summary, className="hint")


def vary_card(spec: SweepSpec) -> Component:
    run = playable(spec)
    parameters = axis_names(SolveSpec(game=spec.game))
    names = {"": "Nothing"} | {name: _label(name, name in parameters) for name in axis_names(run)}
    rows = [_row(place, names) for place in range(max(ROWS, len(spec.vary)))]
    advice = (
        "“0, 0.2, 1” is a list, “0:1:11” is 11 values from 0 to 1, and “0.1:10:5:log” spaces them "
        f"by ratio. Seeds take “0-9”, and learners “all”. At most {MOST_RUNS:,} runs."
    )
    rows += [html.P(advice, className="hint"), html.P(id="rows-message", className="message")]
    held = [
        html.Div(text_field(name, f"parameters.{name}", id=f"held-{name}"), **marks(data_held=axis))
        for axis in parameters
        if (name := axis.removeprefix("set.")) in spec.game.parameters
    ]
    held += [
        html.Div(
            control,
            className="of-play",
            **marks(data_held=name if name in names else f"run.{name}"),
        )
        for name, control in _settings(run).items()
    ]
    submit = button("Run the sweep", "runSweep", className="primary", **marks(data_submit=""))
    parts = [
        choice_field("Method", "method", METHODS),
        html.Div(rows[:-2], className="stack"),
        html.Div(rows[-2:], **marks(data_field="rows")),
        html.Div(held, className="pair held"),
        submit,
    ]
    return html.Div(parts, className="card stack")


def _label(name: str, is_parameter: bool) -> str:
    bare = name.rpartition(".")[2]
    if is_parameter:
        return bare if bare == name else f"{bare} (parameter)"
    return bare.replace("_", " of ").capitalize()


def _row(place: int, names: dict[str, str]) -> Component:
    path = f"rows.{place}"
    name = choice_field(
        "Vary" if place == 0 else "Also vary", f"{path}.name", names, id=f"vary-{place}"
    )
    values = text_field("Values", f"{path}.values", id=f"values-{place}", path=path)
    return html.Div([name, values], className="vary")


def _settings(run: PlaySpec) -> dict[str, Component]:
    learners = {each.name: each.title for each in (*LEARNERS, find_learner(run.learner_x))}
    if run.learner_x != run.learner_y:
        learners = {"": f"{run.learner_x} against {run.learner_y}"} | learners
    rates = " and ".join(dict.fromkeys(map(short_rate, (run.rate_x, run.rate_y))))
    return {
        "learner": choice_field("Learner", "settings.learner", learners),
        "feedback": choice_field("Feedback", "settings.feedback", FEEDBACKS),
        "rounds": text_field("Rounds", "settings.rounds", placeholder=f"{run.rounds:,}"),
        "rate": text_field("Rate", "settings.rate", placeholder=rates),
        "seed": text_field("Seed", "settings.seed", placeholder=str(run.seed)),
    }
