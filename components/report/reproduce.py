"""The supplement's Figures 1 to 6 and Tables 2 and 3, computed afresh and written as one report."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from engine.inputs import InputError, quoted
from engine.runs.compare_frames import Strategies, compare_about, compare_history
from engine.runs.exports import curve_rows, distribution_rows
from engine.runs.frames import Frame, History, Slice
from engine.runs.paper import paper_figures, printed_table
from engine.runs.slices import SLICE_SECONDS, advance
from engine.runs.spec import PlaySpec, RunSpec

from ..charts import compare
from ..charts.play import overview_charts
from ..charts.theme import Chart
from .page import Section, write_page
from .tables import Table, write_csv

Progress = Callable[[float, str], None]
Runs = dict[str, list[Frame]]

EARLY_ROUND = 2  # Proposition S.2 fixes t, and the strategies of Example S.2 differ most at first.


def _compute(on_progress: Progress) -> Runs:
    """Run each distinct spec once. Kernels release the interpreter, so threads fill the cores."""
    figures = paper_figures()
    labels: dict[RunSpec, str] = {each.spec: each.label for each in figures.values()}
    frames: dict[RunSpec, list[Frame]] = {spec: [] for spec in labels}
    progress = dict.fromkeys(labels, 0.0)
    with ThreadPoolExecutor(max_workers=os.cpu_count()) as pool:
        running: dict[Future[Slice], RunSpec] = {
            pool.submit(advance, spec, None, SLICE_SECONDS): spec for spec in labels
        }
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                spec, piece = running.pop(future), future.result()
                frames[spec] += piece.frames
                progress[spec] = piece.progress
                if piece.checkpoint is not None:
                    running[pool.submit(advance, spec, piece.checkpoint, SLICE_SECONDS)] = spec
                on_progress(0.95 * sum(progress.values()) / len(progress), labels[spec])
    return {number: frames[figure.spec] for number, figure in figures.items()}


def _history(frames: Iterable[Frame]) -> History:
    return [frame.numbers for frame in frames]


def _play_charts(runs: Runs, number: str) -> list[Chart]:
    spec, frames = paper_figures()[number].spec, runs[number]
    assert isinstance(spec, PlaySpec)
    return overview_charts(spec, frames[0], frames[-1], _history(frames))


def _regret_chart(runs: Runs, number: str) -> Chart:
    history = compare_history(_history(runs[number]))
    title = f"Regret for n = {compare_about(history).dimension}"
    return replace(compare.regret_chart(history), title=title)


def _slopes(frames: list[Frame], *notes: str) -> Table:
    history = compare_history(_history(frames))
    about = compare_about(history)
    printed = printed_table(about.scenario, about.dimension)
    assert printed is not None
    header = [
        "Learner",
        "Simulation, ours",
        "Simulation, printed",
        "Theory, ours",
        "Theory, printed",
    ]
    rows = [(name, *slopes) for name, _, *slopes in compare.slope_rows(history) if slopes[1]]
    return Table(
        printed.label, header, rows, (*notes, *compare.learner_notes(history)), number_format=".3f"
    )


def _sections(runs: Runs, tables: dict[str, Table]) -> list[Section]:
    g2, g3 = _play_charts(runs, "1"), _play_charts(runs, "2")
    potentials = compare_history(_history(runs["6"]))
    early = potentials[:EARLY_ROUND], Strategies(**runs["6"][EARLY_ROUND - 1].arrays)
    return [
        Section(
            "Figure 1: histograms of play in G2",
            "Both players use entropy dual averaging, and their play approaches the unique "
            "equilibrium. Its density is 2/(π·√s·(1+s)); the printed one has a misplaced root.",
            g2[:2],
        ),
        Section(
            "Figure 2: regret in G3",
            "Hide and seek on an L-shaped floor. The printed domain is a square with a hole, so we "
            "use [0,1]² without (0.4,1]². Beside the regret is the bracket on the game's value.",
            g3[2:4],
        ),
        Section(
            "Figure 3: density of play in G3",
            "The hider, player 1, divides its time between the two ends. The seeker stays on the "
            "path between them, around the inner corner.",
            g3[:2],
        ),
        Section(
            "Figure 4 and Table 2: random quadratics",
            "Example S.1. All repetitions face one sequence of rewards. Slopes are log-log fits to "
            "the exact expected regret, and to the bounds, over the last 30% of the rounds. The "
            "paper does not give its sequence or how it was drawn, so simulations differ a little.",
            [_regret_chart(runs, "4a"), _regret_chart(runs, "4b")],
            [tables["table-2-n2"], tables["table-2-n3"]],
        ),
        Section(
            "Figure 5 and Table 3: the failure of greedy",
            "Example S.2. Greedy loses L = 5 each round and the best fixed action loses half of "
            "that, so its regret is L/2, where the paper says L. The bounds for the ρ-norm include "
            "the factor K = ρ − 1 that Corollary S.2 omits.",
            [_regret_chart(runs, "5")],
            [tables["table-3"]],
        ),
        Section(
            "Figure 6: negative entropy",
            "At the paper's rates, the nearer ρ is to 1, the more the strategy gathers around the "
            "best action so far (Proposition S.2), which here is the worst one next.",
            [compare.entropy_chart(potentials), compare.profile_chart(*early)],
        ),
    ]


def _tables(runs: Runs) -> dict[str, Table]:
    unknown = "FTAL and EWOO depend on α, which the paper does not give. Ours is n/1000."
    noise = (
        "The printed simulation slopes are fitted to a mean of 2500 runs, which has noise of its "
        "own. That may explain the difference for entropy."
    )
    return {
        "table-2-n2": _slopes(runs["4a"], unknown),
        "table-2-n3": _slopes(runs["4b"], unknown),
        "table-3": _slopes(runs["5"], noise),
    }


def _data(runs: Runs) -> dict[str, Table]:
    rows = {number: curve_rows(_history(frames)) for number, frames in runs.items()}
    rows |= {number: distribution_rows(runs[number][0], runs[number][-1]) for number in ("1", "3")}
    return {
        f"figure-{number}": Table("", list(each[0]), [list(row.values()) for row in each])
        for number, each in rows.items()
    }


def _write(out: Path, files: dict[str, bytes]) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (out / name).write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write to the folder {quoted(out)}: {error.strerror}.") from None


def reproduce(out: Path, on_progress: Progress) -> Path:
    """Write report.html and the CSV files into the folder `out`, and return the report's path.

    `on_progress` receives the share done, from 0 to 1, and what is being worked on.
    """
    _write(out, {})  # A folder that cannot be made is refused before any work.
    runs = _compute(on_progress)
    on_progress(0.95, "Report")
    tables = _tables(runs)
    data = {f"{name}.csv": write_csv(table) for name, table in (_data(runs) | tables).items()}
    page = write_page(
        "The supplement, recomputed",
        "Every figure and table of results in the supplement to Balandat, Krichene, Tomlin and "
        "Bayen (2016), computed by Regret Lab at the paper's sizes and rates, with seed 0. Nothing "
        "is tuned to match a printed number.",
        _sections(runs, tables),
        data,
    )
    _write(out, data | {"report.html": page.encode()})
    on_progress(1.0, "Report")
    return out / "report.html"
