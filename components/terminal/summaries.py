"""Results in a few readable lines."""

import math
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table

from engine import digits
from engine.domains.base import Domain
from engine.games.catalogue import catalogue
from engine.games.files import GameFile
from engine.learners.registry import find_learner
from engine.runs.spec import CompareSpec, PlaySpec, RunSpec
from engine.types import Floats

MOST_ATOMS_SHOWN = 6
Result = dict[str, Any]


def _console() -> Console:
    # Titles and formulas are the user's text, never markup.
    return Console(markup=False, highlight=False, emoji=False)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_catalogue() -> None:
    table = Table("Id", "Game", "Value", box=None, pad_edge=False)
    for name, game in catalogue().items():
        value = game.known and game.known.value
        table.add_row(name, game.title, "none" if value is None else f"{value:.10g}")
    _console().print(table)


def print_summary(spec: RunSpec, result: Result) -> None:
    if isinstance(spec, CompareSpec):
        _print_comparison(spec, result)
        return
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    rows = _game_rows(spec.game)
    if isinstance(spec, PlaySpec):
        rows.append(("Rounds", f"{spec.rounds:,} in {result['seconds']:.2f} s, seed {spec.seed}"))
    else:
        verdict = "converged" if result["converged"] else "stopped with the bracket still open"
        steps = _counted(result["steps"], "step")
        rows.append(("Solver", f"{verdict}; {steps} in {result['seconds']:.2f} s"))
    rows += _value_rows(spec.game, result)
    for player, label in (("x", "Player 1 (x)"), ("y", "Player 2 (y)")):
        if isinstance(spec, PlaySpec):
            learner = find_learner(getattr(spec, f"learner_{player}")).title
            rows.append((label, f"{learner}, average regret {result[player]['regret']:.3g}"))
            label = ""
        rows.append((label, _describe(result[player], getattr(spec.game, f"domain_{player}"))))
    if isinstance(spec, PlaySpec):
        rows += _play_rows(spec, result)
    for row in rows:
        table.add_row(*map(_printable, row))
    _console().print(table)


def _play_rows(spec: PlaySpec, result: Result) -> list[tuple[str, str]]:
    notes = list(result["notes"])
    for name, rate in {(spec.learner_x, spec.rate_x), (spec.learner_y, spec.rate_y)}:
        if rate != "default" and not (learner := find_learner(name)).uses_rate:
            notes.append(f"{learner.title} has no rate, so the rate {rate} does not apply to it.")
    last = f"gap {digits.figure(result['last']['gap'], rounding=digits.UP)}"
    return [("Last iterate", last), *(("Note", note) for note in sorted(notes))]


def _game_rows(game: GameFile) -> list[tuple[str, str]]:
    values = "".join(f", {name} = {value:g}" for name, value in game.parameters.items())
    return [("Game", game.title), ("Payoff", game.summary + values)]


def _value_rows(game: GameFile, result: Result) -> list[tuple[str, str]]:
    lower, upper, gap = result["value_lower"], result["value_upper"], result["gap"]
    # Enough digits to tell the two ends apart, however large the offset.
    size = max(abs(lower), abs(upper))
    digits = min(16, max(6, 3 + int(math.log10(size / gap)))) if gap > 0 and size else 12
    rows = [
        ("Value", f"between {lower:.{digits}g} and {upper:.{digits}g}"),
        ("Gap", f"{gap:.3g}, measured by a search of both domains"),
    ]
    if game.known and game.known.value is not None:
        rows.insert(1, ("Known value", f"{game.known.value:.{digits}g}"))
    return rows


def _point(point: Floats, domain: Domain) -> str:
    """Write a point to four digits of the domain's width, however far that lies from 0."""
    places = 3 - np.floor(np.log10(np.ptp(domain.extent, axis=0) / 2)).astype(int)
    rounded = map(round, point.tolist(), places.tolist())
    text = ", ".join(f"{coordinate + 0.0:.15g}" for coordinate in rounded)
    return text if len(point) == 1 else f"({text})"


def _describe(mixture: Result, domain: Domain) -> str:
    """List the atoms of a distribution that has few, and otherwise give its mean and spread."""
    points, weights = np.array(mixture["points"]), np.array(mixture["weights"])
    heaviest = np.argsort(-weights)[:MOST_ATOMS_SHOWN]
    if weights[heaviest].sum() > 0.95:
        shown = heaviest[weights[heaviest] >= 0.005]
        return ", ".join(f"{weights[i]:.1%} at {_point(points[i], domain)}" for i in shown)
    mean = weights @ points
    deviation = _point(np.sqrt(weights @ (points - mean) ** 2), domain)
    return f"{len(points):,} points: mean {_point(mean, domain)}, deviation {deviation}"


def _print_comparison(spec: CompareSpec, result: Result) -> None:
    table = Table("Learner", box=None, pad_edge=False)
    columns = {"regret": ".3g", "bound": ".3g", "slope": ".3f", "bound_slope": ".3f"}
    for name in columns:
        table.add_column(name.replace("_", " ").capitalize(), justify="right")
    for learner, figures in result["learners"].items():
        cells = (
            "-" if figures[name] is None else format(figures[name], form)
            for name, form in columns.items()
        )
        table.add_row(learner, *cells)
    console = _console()
    console.print(
        f"{spec.scenario}, n = {spec.dimension}: {_counted(spec.rounds, 'round')}, "
        f"{_counted(spec.repetitions, 'repetition')}, {result['seconds']:.1f} s"
    )
    console.print(table)
