"""The Play page's "Advanced" fields: each player's learner, rate and start, and how they play."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from engine.inputs import InputError
from engine.learners.base import Learner
from engine.learners.registry import LEARNERS, find_learner
from engine.potentials.norm import GREATEST_RHO, LEAST_RHO
from engine.runs.spec import PlaySpec
from engine.schedules import short_rate

from ..charts.theme import PLAYER_NAMES
from ..controls.fields import RATE_HINT, choice_field, field, marks, text_field

FEEDBACK = {
    "sampled": "Sampled: the action drawn",
    "expected": "Expected: the whole strategy",
    "bandit": "Bandit: only its own payoff",
}
UPDATES = {"simultaneous": "Simultaneous", "alternating": "Alternating: x, then y"}
AVERAGES = {
    "uniform": "Uniform: all rounds alike",
    "linear": "Linear: round t counts t times",
    "quadratic": "Quadratic: t² times",
}
# What a course calls the learners that have the paper's names here.
TITLES = {
    "entropy": "Entropy dual averaging (Hedge)",
    "norm": "ρ-norm dual averaging",
    "optimistic": "Optimistic Hedge (OMWU)",
    "greedy": "Greedy (fictitious play)",
    "gp": "Greedy projection (GDA)",
    "ogda": "Optimistic gradient (OGDA)",
}
GROUPS = {False: "Draw from a strategy", True: "Move a point"}


def advanced(spec: PlaySpec) -> Component:
    changed = spec != PlaySpec(game=spec.game, rounds=spec.rounds, seed=spec.seed)
    mesh = "A learner spreads its strategy over this many points of its domain, or more."
    return html.Details(
        [
            html.Summary("Advanced"),
            *map(_player, PLAYER_NAMES, "xy"),
            choice_field("Feedback", "feedback", FEEDBACK),
            choice_field("Updates", "updates", UPDATES),
            choice_field("Average", "average", AVERAGES),
            text_field("Mesh nodes for each player", "mesh", hint=mesh, placeholder="automatic"),
        ],
        open=changed,
    )


def _option(learner: Learner) -> Component:
    """The style sheet hides the fields that the chosen option does not use."""
    family = learner.name.partition(":")[0]
    rate = {} if learner.uses_rate else marks(data_no_rate="")
    return html.Option(TITLES.get(family, learner.title), value=family, **rate)


def _player(name: str, player: str) -> Component:
    groups = [
        html.Optgroup([_option(each) for each in LEARNERS if each.picks_point == kind], label=label)
        for kind, label in GROUPS.items()
    ]
    key = f"learner_{player}"
    choice = html.Select(groups, id=key, disable_n_clicks=True, **marks(data_draft=key))
    limits = f"From {LEAST_RHO:g} to {GREATEST_RHO:g}. The regret bound holds up to 2."
    starts = "Where play begins: a point, or in a matrix a probability for each action."
    return html.Fieldset(
        [
            html.Legend(name, className=f"player-{player}"),
            field("Learner", key, choice),
            html.Div(text_field("Potential's ρ", f"rho_{player}", hint=limits), className="rho"),
            html.Div(text_field("Rate", f"rate_{player}", hint=RATE_HINT), className="rate"),
            text_field("Start", f"start_{player}", hint=starts, placeholder="automatic"),
        ]
    )


def write_advanced(spec: PlaySpec) -> dict[str, Any]:
    """Return every field but the game, so that one with no control still outlasts a Run."""
    fields = spec.model_dump(mode="json", exclude={"game", "kind", "version"})
    for player in "xy":
        family, _, rho = fields[f"learner_{player}"].partition(":")
        fields |= {f"learner_{player}": family, f"rho_{player}": rho or "1.5"}
        fields[f"rate_{player}"] = short_rate(fields[f"rate_{player}"])
    return fields


def read_advanced(typed: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a `PlaySpec`. One that is empty or hidden takes its default."""
    fields = {name: value for name, value in typed.items() if str(value or "").strip()}
    for player in "xy":
        rho, chosen = fields.pop(f"rho_{player}", None), fields.get(f"learner_{player}")
        if any(each.name == chosen and not each.uses_rate for each in LEARNERS):
            fields.pop(f"rate_{player}", None)
        if chosen != "norm":
            continue
        try:
            if rho is None:
                raise InputError("Enter a number.")
            fields[f"learner_{player}"] = find_learner(f"norm:{rho}").name
        except InputError as error:
            raise InputError(str(error), f"rho_{player}") from None
    return fields
