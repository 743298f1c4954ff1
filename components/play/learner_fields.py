"""The Play page's "Advanced" fields: each player's learner and rate, feedback, and the mesh."""

from typing import Any

from dash import State, html
from dash.development.base_component import Component

from engine.inputs import InputError
from engine.learners.registry import LEARNERS, find_learner
from engine.runs.spec import PlaySpec

from ..charts.theme import PLAYER_NAMES
from ..controls.fields import choice_field, text_field

FEEDBACK = {
    "sampled": "Sampled: the action drawn",
    "expected": "Expected: the whole strategy",
}
# A callback's `State`s, in the form that `read_advanced` takes.
ADVANCED = {
    **{name: State(name, "data") for name in ("learner_x", "learner_y", "feedback")},
    **{name: State(name, "value") for name in ("rho_x", "rho_y", "rate_x", "rate_y", "mesh")},
}


def advanced(spec: PlaySpec) -> Component:
    players = [_player(spec, name, player) for name, player in zip(PLAYER_NAMES, "xy", strict=True)]
    changed = spec != PlaySpec(game=spec.game, rounds=spec.rounds, seed=spec.seed)
    return html.Details(
        [
            html.Summary("Advanced"),
            *players,
            choice_field("Feedback", "feedback", FEEDBACK, spec.feedback),
            text_field("Mesh nodes for each player", "mesh", spec.mesh, placeholder="automatic"),
        ],
        open=changed,
    )


def _player(spec: PlaySpec, name: str, player: str) -> Component:
    titles = {learner.name.partition(":")[0]: learner.title for learner in LEARNERS}
    titles["norm"] = "ρ-norm dual averaging"
    family, _, rho = getattr(spec, f"learner_{player}").partition(":")
    potential = text_field("Potential's ρ", f"rho_{player}", rho or "1.5", hint="Above 1, up to 2.")
    rate = getattr(spec, f"rate_{player}")
    return html.Fieldset(
        [
            html.Legend(name, className=f"player-{player}"),
            choice_field("Learner", f"learner_{player}", titles, family),
            html.Div(potential, className="rho"),
            text_field("Rate", f"rate_{player}", rate, hint="default, paper, or scale,exponent"),
        ]
    )


def read_advanced(typed: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a `PlaySpec`. One that is left empty takes its default."""
    fields = {name: value for name, value in typed.items() if str(value or "").strip()}
    for player in "xy":
        rho = fields.pop(f"rho_{player}", None)
        if fields.get(f"learner_{player}") != "norm":
            continue
        try:
            if rho is None:
                raise InputError("Enter a number.")
            fields[f"learner_{player}"] = find_learner(f"norm:{rho}").name
        except InputError as error:
            raise InputError(str(error), f"rho_{player}") from None
    return fields
