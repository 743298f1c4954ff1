"""What the list says of each run."""

from dataclasses import dataclass, replace
from functools import lru_cache

from engine.runs.axes import axis_names
from engine.runs.exports import PlayedSpec
from engine.runs.links import write_link
from engine.runs.lists import Entry
from engine.runs.spec import CompareSpec, PlaySpec, SweepSpec

from ..charts.words import at_most
from ..playback.naming import details_of, learners_of, title_of

SEEDS = 20  # in the sweep that a row's Seeds opens
SEED_LIMIT = 2**53


@dataclass(frozen=True, slots=True)
class Row:
    """Addresses are without the path prefix, and empty where there is nothing to open."""

    title: str = "Run from an earlier release"
    details: tuple[str, ...] = ()
    learners: str = "–"
    rounds: str = "–"
    address: str = ""
    seeds_address: str = ""
    played: bool = False  # it can be plotted and exported
    key: str = ""
    name: str | None = None
    opened: float = 0.0
    state: str = "Failed"
    remark: str = ""
    gap: str = "–"


def dropped_whole(entry: Entry) -> bool:
    """Say whether a run had finished before its frames were dropped for space."""
    rounds = entry.spec.rounds if isinstance(entry.spec, PlayedSpec) else 0
    return entry.status.dropped and entry.latest.get("round") == rounds


def row_of(entry: Entry) -> Row:
    """A run whose spec this release rejects stays in sight, with the reason, until deleted."""
    spec, status = entry.spec, entry.status
    if not isinstance(spec, PlayedSpec | SweepSpec):
        return Row(key=entry.key, name=entry.name, opened=entry.opened, remark=entry.rejection)
    state = "finished" if dropped_whole(entry) else status.state
    remarks = {"running": f"{status.progress:.0%}", "failed": status.error}
    if isinstance(spec, SweepSpec):
        remarks["running"] = remarks["stopped"] = f"{status.frames:,} of {spec.size:,} runs"
    elif reached := entry.latest.get("round"):
        remarks["stopped"] = f"at round {reached:,}"
    gap = entry.latest.get("gap") if isinstance(spec, PlaySpec) else None
    return replace(
        describe(spec),
        key=entry.key,
        name=entry.name,
        opened=entry.opened,
        state=state.capitalize(),
        remark=remarks.get(state, ""),
        gap="–" if gap is None else at_most(gap),
    )


@lru_cache(maxsize=512)
def describe(spec: PlayedSpec | SweepSpec) -> Row:
    """Return what never changes. Writing a link takes longer than all else in a row."""
    if isinstance(spec, SweepSpec):
        return _sweep(spec)
    learners, details = learners_of(spec), details_of(spec)
    if (count := learners.count(",") + 1) > 2:
        learners, details = f"{count}\u00a0learners", [*details, learners]
    row = Row(title_of(spec), tuple(details), learners, f"{spec.rounds:,}", played=True)
    if isinstance(spec, CompareSpec):
        return replace(row, address=f"/compare?{write_link(spec)}")
    first = min(spec.seed, SEED_LIMIT - SEEDS)
    name = "run.seed" if "run.seed" in axis_names(spec) else "seed"  # a parameter may be `seed`
    seeds = SweepSpec(run=spec, vary={name: list(range(first, first + SEEDS))})
    return replace(row, address=f"/?{write_link(spec)}", seeds_address=describe(seeds).address)


def _sweep(spec: SweepSpec) -> Row:
    run, varied = spec.run, {axis.setting.partition("_")[0] for axis in spec.vary}
    learners, rounds = "Solver", "–"
    if isinstance(run, PlaySpec):
        learners = "Several" if "learner" in varied else learners_of(run)
        rounds = "Several" if "rounds" in varied else f"{run.rounds:,}"
    title = f"Sweep of {title_of(PlaySpec.model_construct(game=spec.game))}"
    return Row(title, (spec.summary,), learners, rounds, f"/sweep?{write_link(spec)}")
