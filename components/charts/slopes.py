"""The table of slopes that travels with a comparison's regret chart, a frame at a time."""

from dataclasses import dataclass, field
from typing import Any

from engine.learners.bounds import BoundTerms
from engine.runs.compare_frames import (
    CompareHistory,
    compare_about,
)
from engine.runs.paper import printed_table

from . import compare, words
from .symbols import SYMBOLS, label, place_of
from .theme import SERIES_COLOURS, Chart


@dataclass(frozen=True, slots=True)
class TabledChart(Chart):
    """assets/js/compare/slopes.js shows `table` in cards of its own, beside the chart."""

    table: dict[str, Any] = field(default_factory=dict)


def regret_with_slopes(history: CompareHistory) -> TabledChart:
    chart = compare.regret_chart(history)
    parts = (chart.name, chart.title, chart.figure, chart.reading, chart.notes, chart.height)
    return TabledChart(*parts, table=slope_table(history))


def _slope(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 3) + 0.0:.3f}".replace("-", "−")


def slope_table(history: CompareHistory) -> dict[str, Any]:
    """Return the table as text. The paper's columns are left out where it printed nothing."""
    about, rows = compare_about(history), compare.slope_rows(history)
    printed = any(row[3] is not None for row in rows)
    columns = (1, 2, 3, 4, 5) if printed else (1, 2, 4)
    learners = []
    for row, name in zip(rows, history[-1].learners, strict=True):
        place, each = place_of(history, name), about.learners[name]
        regret = row[1] if abs(row[1]) > compare.NOTHING else 0
        cells = (row[0], words.short(regret), *map(_slope, row[2:]))
        learners.append(
            {
                "name": row[0],
                "colour": SERIES_COLOURS[place],
                "symbol": SYMBOLS[place],
                "cells": [cells[column] for column in columns],
                "terms": f"{each.title}. {compare.learner_terms(name, each)}",
            }
        )
    return {
        "title": f"Slopes at round {history[-1].round:,}",
        "header": [compare.SLOPE_HEADER[column] for column in (0, *columns)],
        "learners": learners,
        "warnings": _warnings(history),
        "notes": _notes(history, printed, unfitted=any(row[2] is None for row in rows)),
        "lower": _lower_bound(about.worst_case),
    }


def _warnings(history: CompareHistory) -> list[str]:
    """Say once what fails to hold, with all the learners that it fails for."""
    failing: dict[str, list[str]] = {}
    for name, each in compare_about(history).learners.items():
        if each.note and name in history[-1].learners:
            failing.setdefault(each.note, []).append(label(name))
    return [f"{', '.join(names)}: {note}" for note, names in failing.items()]


def _notes(history: CompareHistory, printed: bool, unfitted: bool) -> list[str]:
    about, shown = compare_about(history), history[-1].learners
    notes = [
        "Log-log fits to the last 30% of the rounds so far: −0.5 means 1/√t, and −1 means 1/t."
    ]
    table = printed_table(about.scenario, about.dimension)
    if table and printed:
        notes.append(f"The paper's slopes are from {table.label}, at round {table.rounds:,}.")
        spreads = [
            f"{label(name)} {low:.2f} to {high:.2f}".replace(" -", " −")
            for name, (low, high) in table.spreads.items()
            if name in shown
        ]
        if spreads:
            notes.append(
                f"Ours vary with the random rewards. Over seeds 0 to 9: {', '.join(spreads)}."
            )
    elif table and about.rate != "paper":
        notes.append("Set the rate to 'paper' to see the paper's slopes beside these.")
    else:
        notes.append("The paper prints no slopes for this comparison.")
    if about.scenario == "quadratics" and "ewoo" in shown and about.rate == "paper":
        notes.append(
            "EWOO does well here because it starts at the centre, which is the best action in the "
            "long run, and hardly moves. Never moving at all does better still."
        )
    if unfitted:
        notes.append("A slope needs a few rounds, with positive regret in each.")
    return notes


def _lower_bound(bound: BoundTerms | None) -> str:
    if bound is None:
        return ""
    return f"Lower bound: {compare.bound_terms(bound)}"
