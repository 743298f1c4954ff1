"""The Compare page's choice of learners: a box to tick for each, and any values of ρ."""

import re
from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from engine.inputs import InputError
from engine.learners.registry import LEARNERS, find_learner

from ..charts.symbols import SYMBOLS, label
from ..controls.fields import button, marks, message, text_field

NORM = "norm:"
MOST_LEARNERS = len(SYMBOLS)
LONGEST_TEXT = 400
NAMED = {learner.name: learner.title for learner in LEARNERS if not learner.name.startswith(NORM)}


def write_learners(names: Sequence[str]) -> dict[str, Any]:
    """Return the draft's fields for some learners.

    >>> write_learners(["norm:2", "gp", "norm:1.5"])
    {'learners': ['gp'], 'rhos': '2, 1.5', 'order': ['norm:2', 'gp', 'norm:1.5']}
    """
    rhos = [name.removeprefix(NORM) for name in names if name.startswith(NORM)]
    ticked = [name for name in NAMED if name in names]
    return {"learners": ticked, "rhos": ", ".join(rhos), "order": list(names)}


def _tick_box(name: str) -> Component:
    """Dash's own checklist nests one control in another, which screen readers cannot work."""
    state = marks(data_learner=name, aria_checked="false")
    return button(label(name), "tick", role="checkbox", title=NAMED[name], **state)


def learner_picker() -> Component:
    """The draft's "learners" and "rhos"."""
    ticks = html.Div([_tick_box(name) for name in NAMED], className="ticks")
    boxes = html.Div(
        [ticks, message("learners")], className="field", **marks(data_field="learners")
    )
    norms = text_field("ρ-norm learners: values of ρ", "rhos", placeholder="such as 1.01, 1.5, 2")
    usual = button("Use this scenario's usual learners", "usualLearners", className="small usual")
    return html.Fieldset([html.Legend("Learners"), boxes, norms, usual])


def read_rhos(typed: object) -> list[str]:
    """Return the learners for a list of ρ. `1,5` is taken for a decimal comma, and refused.

    >>> read_rhos("1.01,1.5; ρ = 2.0, 3")
    ['norm:1.01', 'norm:1.5', 'norm:2', 'norm:3']
    """
    text = str(typed or "")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"This list may have at most {LONGEST_TEXT} characters.", "rhos")
    numbers = []
    for word in re.sub(r"norm:|rho|and|[ρ=;()\[\]]", " ", text.lower()).split():
        numbers += word.split(",") if "." in word else [word.strip(",")]
    try:
        return [find_learner(NORM + number).name for number in numbers if number]
    except InputError as error:
        raise InputError(str(error), "rhos") from None


def read_learners(ticked: object, rhos: object, shown: Sequence[str]) -> list[str]:
    """Return the learners chosen. Those `shown` keep their order, and with it their colours."""
    named = [name for name in NAMED if isinstance(ticked, list) and name in ticked]
    chosen = named + read_rhos(rhos)
    names = list(dict.fromkeys([name for name in shown if name in chosen] + chosen))
    if not names:
        raise InputError("Tick at least one learner, or give a value of ρ.", "learners")
    if len(names) > MOST_LEARNERS:
        limit = f"At most {MOST_LEARNERS} learners can be compared, and this is {len(names)}."
        raise InputError(limit, "rhos")
    return names
