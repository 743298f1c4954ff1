"""The list of the visitor who is asking, as the page shows it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from engine.jobs.limits import is_guest
from engine.runs.exports import PlayedSpec
from engine.runs.links import write_link
from engine.runs.lists import Entry

from ..charts.words import short
from ..playback.naming import details_of, learners_of, title_of
from ..server.context import service, settings, visitor


def dropped_whole(entry: Entry, spec: PlayedSpec) -> bool:
    """Say whether a run had finished before its frames were dropped for space."""
    return entry.status.dropped and entry.latest.get("round") == spec.rounds


def listing(paths: Mapping[str, str]) -> dict[str, Any]:
    """`paths` gives the page of each kind of run."""
    rows = []
    for entry in service().runs(visitor()):
        if entry.spec is None:
            rows.append(_rejected_row(entry))
        elif isinstance(entry.spec, PlayedSpec):
            rows.append(_row(entry, entry.spec, paths[entry.spec.kind]))
    return {
        "runs": rows,
        "most_saved": settings().max_saved_runs,
        "most_unsaved": settings().max_listed_runs,
        "guest": is_guest(visitor()),
    }


def _row(entry: Entry, spec: PlayedSpec, path: str) -> dict[str, Any]:
    reached, status = entry.latest.get("round", 0), entry.status
    state = "finished" if dropped_whole(entry, spec) else status.state
    remarks = {"running": f"{status.progress:.0%}", "failed": status.error}
    remarks["stopped"] = f"at round {reached:,}" if reached else ""
    return _unchanging(spec, settings().path_prefix + path.lstrip("/")) | {
        "key": entry.key,
        "name": entry.name,
        "state": state.capitalize(),
        "remark": remarks.get(state, ""),
        "gap": short(entry.latest["gap"]) if "gap" in entry.latest else "–",
    }


def _rejected_row(entry: Entry) -> dict[str, Any]:
    """A run whose spec this release rejects stays in sight, with the reason, until deleted."""
    return dict.fromkeys(["learners", "rounds", "gap"], "–") | {
        "key": entry.key,
        "name": entry.name,
        "title": "Run from an earlier release",
        "details": [],
        "address": f"{settings().path_prefix}runs",
        "state": "Failed",
        "remark": entry.rejection,
    }


@lru_cache(maxsize=512)
def _unchanging(spec: PlayedSpec, page: str) -> dict[str, Any]:
    """Writing a link takes longer than all else in a row, and the list is polled."""
    learners, details = learners_of(spec), details_of(spec)
    if (count := learners.count(",") + 1) > 2:
        learners, details = f"{count}\u00a0learners", [*details, learners]
    return {
        "title": title_of(spec),
        "details": details,
        "learners": learners,
        "rounds": f"{spec.rounds:,}",
        "address": f"{page}?{write_link(spec)}",
    }
