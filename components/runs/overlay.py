"""The runs that a visitor has chosen to see together, as a chart and as a table."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import Field

from engine.inputs import Input, count_between
from engine.runs.spec import one_of

from ..playback.naming import distinct_labels
from ..playback.own_runs import own_runs
from ..report.tables import Table
from ..server.context import service, visitor
from .figures import MEASURES, Curve, curves_of, overlay_chart
from .listing import dropped_whole
from .repeats import MOST_SEEDS, Repeater, Repeats

MOST_CHOSEN = 12
SeedCount = Annotated[int, count_between("The number of seeds", 2, MOST_SEEDS)]


class Choice(Input):
    """The browser remembers this and sends it whole. Keys outside its own list are ignored."""

    keys: Annotated[list[str], Field(max_length=MOST_CHOSEN)]
    seeds: dict[str, SeedCount] = {}  # noqa: RUF012 (pydantic copies defaults)
    measure: Annotated[str, one_of("measure", *MEASURES)] = "gap"


@dataclass(frozen=True, slots=True)
class Overlay:
    curves: list[Curve]
    rounds: int
    quantity: str
    repeats: dict[str, tuple[str, Repeats]]  # each repeated run's label and seeds, by key
    busy: bool


def gather(choice: Choice) -> Overlay:
    """Read the chosen runs, and see that whatever the plot still lacks is being computed."""
    listed = {entry.key: (entry, spec) for entry, spec in own_runs()}
    chosen = [listed[key] for key in dict.fromkeys(choice.keys) if key in listed]
    labels = distinct_labels([(entry.name, spec) for entry, spec in chosen])
    repeater, curves, repeats, busy = Repeater(service(), visitor()), [], {}, False
    for (entry, spec), name in zip(chosen, labels, strict=True):
        if lost := dropped_whole(entry, spec):
            service().watch(entry.key, visitor(), visitor())
        busy |= lost or entry.status.state in ("queued", "running")
        seeds = Repeats(0)
        if count := choice.seeds.get(entry.key):
            seeds = repeater.advance(spec, count)
            repeats[entry.key] = name, seeds
        busy |= seeds.busy
        if history := service().numbers(entry.key, entry.status.frames):
            curves += curves_of(name, history, seeds.histories, choice.measure)
    played = any(spec.kind == "play" for _, spec in chosen)
    quantity = MEASURES[choice.measure] if played else "Regret per round"
    rounds = max((spec.rounds for _, spec in chosen), default=1)
    return Overlay(curves, rounds, quantity, repeats, busy)


def as_json(overlay: Overlay) -> dict[str, Any]:
    chart = overlay.curves and asdict(
        overlay_chart(overlay.curves, overlay.rounds, overlay.quantity)
    )
    bands = [
        {"key": key, "name": name, "asked": seeds.asked, "finished": len(seeds.histories)}
        | {"busy": seeds.busy, "problem": seeds.problem}
        for key, (name, seeds) in overlay.repeats.items()
    ]
    return {"charts": [chart] if chart else [], "bands": bands, "busy": overlay.busy}


def as_table(overlay: Overlay, measure: str) -> Table:
    header = ["run", "round", measure, "seeds", "low", "median", "high"]
    rows = [
        [curve.name, t, value, curve.seeds or None, *curve.band.get(t, [None] * 3)]
        for curve in overlay.curves
        for t, value in curve.points.items()
    ]
    return Table("Chosen runs", header, rows)
