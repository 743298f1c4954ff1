"""The Play page's "Advanced" fields: each player's learner and rate, feedback, and the mesh."""

from typing import Any

from dash import html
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


def advanced(spec: PlaySpec) -> Component:
    changed = spec != PlaySpec(game=spec.game, rounds=spec.rounds, seed=spec.seed)
    return html.Details(
        [
            html.Summary("Advanced"),
            *map(_player, PLAYER_NAMES, "xy"),
            choice_field("Feedback", "feedback", FEEDBACK),
            text_field("Mesh nodes for each player", "mesh", placeholder="automatic"),
        ],
        open=changed,
    )


def _player(name: str, player: str) -> Component:
    titles = {learner.name.partition(":")[0]: learner.title for learner in LEARNERS}
    titles["norm"] = "ρ-norm dual averaging"
    potential = text_field("Potential's ρ", f"rho_{player}", hint="Above 1, up to 2.")
    return html.Fieldset(
        [
            html.Legend(name, className=f"player-{player}"),
            choice_field("Learner", f"learner_{player}", titles),
            html.Div(potential, className="rho"),
            text_field("Rate", f"rate_{player}", hint="default, paper, or scale,exponent"),
        ]
    )


def write_advanced(spec: PlaySpec) -> dict[str, Any]:
    """Return every field but the game, so that one with no control still outlasts a Run."""
    fields = spec.model_dump(mode="json", exclude={"game", "kind", "version"})
    for player in "xy":
        family, _, rho = fields[f"learner_{player}"].partition(":")
        fields |= {f"learner_{player}": family, f"rho_{player}": rho or "1.5"}
    return fields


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
