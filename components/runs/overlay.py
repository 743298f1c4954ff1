"""The runs that a visitor has ticked, as curves and as a table."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from engine.inputs import Input, one_of
from engine.runs.exports import PlayedSpec
from engine.runs.lists import Entry

from ..report.tables import Table
from ..server.context import service, visitor
from .figures import MEASURES, Curve, curves_of
from .labels import distinct_labels
from .listing import dropped_whole

MOST_CHOSEN = 12
FIRST_CHOSEN = 3  # the latest runs are plotted until the person chooses

Chosen = list[tuple[Entry, PlayedSpec]]


class Choice(Input):
    """The browser remembers this and sends it whole. Keys outside its own list are ignored."""

    keys: Annotated[list[str], Field(max_length=MOST_CHOSEN)] | None = None
    measure: Annotated[str, one_of("measure", *MEASURES)] = "gap"
    hidden: frozenset[str] = frozenset()  # entries of the legend


def chosen_runs(choice: Choice, entries: Sequence[Entry]) -> Chosen:
    """Any whose frames were dropped for space are computed again."""
    listed = {each.key: (each, each.spec) for each in entries if isinstance(each.spec, PlayedSpec)}
    keys = list(listed)[:FIRST_CHOSEN] if choice.keys is None else choice.keys
    chosen = [listed[key] for key in dict.fromkeys(keys) if key in listed]
    for entry, _ in chosen:
        if dropped_whole(entry):
            service().watch(entry.key, visitor(), visitor())
    return chosen


def chosen_curves(chosen: Chosen, measure: str) -> list[Curve]:
    labels = distinct_labels([(entry.name, spec) for entry, spec in chosen])
    curves = []
    for (entry, _), name in zip(chosen, labels, strict=True):
        if history := service().numbers(entry.key, entry.status.frames):
            curves += curves_of(name, history, measure)
    return curves


def as_table(curves: Sequence[Curve], measure: str) -> Table:
    """A game's measure and a compared learner's regret have a column each."""
    proofs = {True: "true", False: "false", None: None}
    rows = [
        [
            curve.name,
            t,
            *(value if curve.quantity == column else None for column in (measure, "regret")),
            proofs[curve.proved],
        ]
        for curve in curves
        for t, value in curve.points.items()
    ]
    return Table("Chosen runs", ["run", "round", measure, "regret", "proved"], rows)
