"""The list of the visitor who is asking, as the page shows it."""

from collections.abc import Mapping
from typing import Any

from engine.jobs.limits import is_guest
from engine.runs.exports import PlayedSpec
from engine.runs.links import write_link
from engine.runs.lists import Entry

from ..figures.words import short
from ..server.context import service, settings, visitor
from .words import details_of, learners_of, title_of


def own_runs() -> list[tuple[Entry, PlayedSpec]]:
    entries = service().runs(visitor())
    return [(entry, entry.spec) for entry in entries if isinstance(entry.spec, PlayedSpec)]


def own_entry(key: str) -> Entry | None:
    return next((entry for entry, _ in own_runs() if entry.key == key), None)


def listing(paths: Mapping[str, str]) -> dict[str, Any]:
    """`paths` gives the page of each kind of run."""
    return {
        "runs": [_row(entry, spec, paths[spec.kind]) for entry, spec in own_runs()],
        "most_saved": settings().max_saved_runs,
        "most_unsaved": settings().max_listed_runs,
        "guest": is_guest(visitor()),
    }


def _row(entry: Entry, spec: PlayedSpec, path: str) -> dict[str, Any]:
    reached, status = entry.latest.get("round", 0), entry.status
    # Frames that were dropped for space come back by themselves, so that run still counts as done.
    state = "finished" if status.dropped and reached == spec.rounds else status.state
    remarks = {"running": f"{status.progress:.0%}", "failed": status.error}
    remarks["stopped"] = f"at round {reached:,}" if reached else ""
    return {
        "key": entry.key,
        "name": entry.name,
        "title": title_of(spec),
        "details": details_of(spec),
        "learners": learners_of(spec),
        "rounds": f"{spec.rounds:,}",
        "state": state.capitalize(),
        "remark": remarks.get(state, ""),
        "gap": short(entry.latest["gap"]) if "gap" in entry.latest else "–",
        "address": f"{settings().path_prefix}{path.lstrip('/')}?{write_link(spec)}",
    }
