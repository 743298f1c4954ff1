"""A sweep at the terminal: a table of its runs, or of their medians if it has many seeds."""

import json
import os
import sys
from pathlib import Path

from rich.table import Table

from components.report.tables import write_rows
from engine import digits
from engine.inputs import InputError, quoted
from engine.progress import progress_bar
from engine.runs.spec import SolveSpec, SweepSpec
from engine.sweeps.bands import over_seeds
from engine.sweeps.cores import Interrupted, compute_sweep
from engine.sweeps.points import Point
from engine.sweeps.sweep import Sweep

from .summaries import console, counted, printable

MOST_FAILURES_SHOWN = 10


def run_sweep(spec: SweepSpec, workers: str | None, as_json: bool, csv: Path | None) -> None:
    """An interrupt prints the runs that had finished, and leaves the CSV file as it was."""
    if csv and (csv.is_dir() or not os.access(csv if csv.exists() else csv.parent, os.W_OK)):
        raise InputError(
            f"Cannot write {quoted(csv)}. Name a file in a folder that you can write to."
        )
    try:
        with progress_bar(counted(spec.size, "run")) as show:
            sweep = compute_sweep(spec, workers, show)
    except Interrupted as stop:
        _print(stop.sweep, as_json)
        raise
    if not sweep.done:
        raise InputError(f"Every run failed. {sweep.failed[0].error}")
    _print(sweep, as_json)
    if csv:
        csv.write_bytes(write_rows(sweep.rows))


def _print(sweep: Sweep, as_json: bool) -> None:
    if as_json:
        print(json.dumps(sweep.as_json(), allow_nan=False))
    elif sweep.done:
        spec, proved = sweep.spec, all(point.numbers["proved"] for point in sweep.done)
        runs = counted(spec.size, "run") if sweep.finished else f"{len(sweep.points):,} finished"
        how = digits.proof_status(proved)
        console().print(
            printable(f"{spec.game.title}: {spec.summary}, {runs}. Brackets are {how}.")
        )
        seeded = any(axis.setting == "seed" for axis in spec.vary)
        table = _medians(sweep) if seeded and len(spec.vary) > 1 else _runs(sweep)
        # Digits are never cut off to fit a narrow terminal.
        console(width=1000).print(table)
    for point in sweep.failed[:MOST_FAILURES_SHOWN]:
        where = ", ".join(
            f"{name}={value}" for name, value in sweep.spec.settings(point.index).items()
        )
        print(printable(f"Failed at {where}: {point.error}"), file=sys.stderr)
    if len(sweep.failed) > MOST_FAILURES_SHOWN:
        print(f"{len(sweep.failed):,} runs failed in all.", file=sys.stderr)


def _table(*header: str) -> Table:
    return Table(*header, box=None, pad_edge=False)


def _setting(value: object) -> str:
    return digits.figure(value, 10) if isinstance(value, float) else str(value)


def _slope(slope: float | None) -> str:
    return "-" if slope is None else digits.figure(slope, 0, 0.1)


def _runs(sweep: Sweep) -> Table:
    solved = isinstance(sweep.spec.run, SolveSpec)
    last = ("Player 1", "Player 2") if solved else ("Slope",)
    table = _table(*(axis.name for axis in sweep.spec.vary), "Lower", "Upper", "Gap", *last)

    def numbers(point: Point) -> list[str]:
        lower, upper, gap = map(point.number, ("value_lower", "value_upper", "gap"))
        cells = [*digits.bracket(lower, upper, point.spread), digits.at_most(gap)]
        if solved:
            return [*cells, *(str(point.numbers[f"shape_{player}"]) for player in "xy")]
        return [*cells, _slope(over_seeds(sweep.spec, [point])[0].slope)]

    for point in sweep.points:
        settings = map(_setting, sweep.spec.settings(point.index).values())
        table.add_row(*settings, *(["failed"] if point.error else numbers(point)))
    return table


def _medians(sweep: Sweep) -> Table:
    bands = over_seeds(sweep.spec, sweep.done)
    table = _table(*bands[0].settings, "Seeds", "Median gap", "10%", "90%", "Slope")
    for band in bands:
        gaps = (digits.figure(curve[-1]) for curve in (band.median, band.low, band.high))
        settings = map(_setting, band.settings.values())
        table.add_row(*settings, str(len(band.points)), *gaps, _slope(band.slope))
    return table
