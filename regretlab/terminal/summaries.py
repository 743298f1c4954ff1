"""Results in a few readable lines."""

from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table

from engine import digits
from engine.domains.base import Domain
from engine.games.build import build_game
from engine.games.catalogue import catalogue
from engine.games.files import GameFile
from engine.learners.registry import find_learner
from engine.runs.spec import CompareSpec, PlaySpec, RunSpec, ScoreSpec, SolveSpec, SweepSpec
from engine.scoring.verdicts import verdict
from engine.solver.strategy import Strategy
from engine.solver.words import describe, ending
from engine.types import Mixture

PLAYERS = {"x": "Player 1 (x)", "y": "Player 2 (y)"}
Result = dict[str, Any]


def console(width: int | None = None) -> Console:
    # Titles and formulas are the user's text, never markup.
    return Console(width=width, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_catalogue() -> None:
    table = Table("Id", "Game", "Value", box=None, pad_edge=False)
    for name, game in catalogue().items():
        value = game.known.value if game.known else None
        table.add_row(name, game.title, "none" if value is None else digits.figure(value, 10))
    console().print(table)


def print_summary(spec: RunSpec, result: Result) -> None:
    if isinstance(spec, CompareSpec):
        _print_comparison(spec, result)
        return
    assert not isinstance(spec, SweepSpec)
    rows = _score_rows(spec, result) if isinstance(spec, ScoreSpec) else _run_rows(spec, result)
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for row in [("Game", spec.game.title), ("Payoff", spec.game.summary_with_parameters), *rows]:
        table.add_row(*map(printable, row))
    console().print(table)


def _score_rows(spec: ScoreSpec, result: Result) -> list[tuple[str, str]]:
    (lower, upper), spread = result["value"], build_game(spec.game).spread
    rows = _value_rows(spec.game, lower, upper, result)
    for player in (player for player in "xy" if player in result):
        said = verdict(result, player, spread)
        rows += [
            (PLAYERS[player], said["strategy"]),
            ("  Guarantee", said["guarantee"]),
            ("  Best reply", said["reply"]),
            ("  Verdict", f"{said['grade']}: {said['distance']}"),
            *(("  Note", note) for note in result[player]["notes"]),
        ]
    return [*rows, ("Gap", digits.at_most(result["gap"]))] if "gap" in result else rows


def _run_rows(spec: PlaySpec | SolveSpec, result: Result) -> list[tuple[str, str]]:
    rows = []
    if isinstance(spec, PlaySpec):
        rows.append(("Rounds", f"{spec.rounds:,} in {result['seconds']:.2f} s, seed {spec.seed}"))
    else:
        ends = result["value_lower"], result["value_upper"]
        ended = ending(build_game(spec.game), *ends, result["converged"])
        steps = counted(result["steps"], "step")
        rows.append(("Solver", f"{ended}; {steps} in {result['seconds']:.2f} s"))
    rows += _value_rows(spec.game, result["value_lower"], result["value_upper"], result)
    rows.append(("Gap", digits.at_most(result["gap"])))
    for player, label in PLAYERS.items():
        if isinstance(spec, PlaySpec):
            learner = find_learner(getattr(spec, f"learner_{player}")).title
            regret = digits.figure(result[player]["regret"])
            rows.append((label, f"{learner}, average regret {regret}"))
            label = ""
        rows.append((label, _describe(result[player], getattr(spec.game, f"domain_{player}"))))
    if isinstance(spec, PlaySpec):
        rows += _play_rows(spec, result)
    return rows


def _play_rows(spec: PlaySpec, result: Result) -> list[tuple[str, str]]:
    notes = list(result["notes"])
    for name, rate in {(spec.learner_x, spec.rate_x), (spec.learner_y, spec.rate_y)}:
        if rate != "default" and not (learner := find_learner(name)).uses_rate:
            notes.append(f"{learner.title} has no rate, so it ignores the one given.")
    last = f"gap {digits.at_most(result['last']['gap'])}"
    return [("Last iterate", last), *(("Note", note) for note in sorted(notes))]


def _value_rows(
    game: GameFile, lower: float, upper: float, result: Result
) -> list[tuple[str, str]]:
    low, high = digits.bracket(lower, upper, build_game(game).spread)
    value = low if low == high else f"between {low} and {high}"
    rows = [("Value", f"{value}, {digits.proof_status(result['proved'])}")]
    if game.known and game.known.value is not None:
        rows.insert(1, ("Known value", digits.figure(game.known.value, 10)))
    return rows


def _describe(player: Result, domain: Domain) -> str:
    mixture = Mixture(np.array(player["points"]), np.array(player["weights"]))
    return player.get("words") or describe(domain, Strategy.of(mixture))


def _print_comparison(spec: CompareSpec, result: Result) -> None:
    table = Table("Learner", box=None, pad_edge=False)
    # Significant digits, and the step whose two digits are shown.
    columns = {"regret": (3, 0.0), "bound": (3, 0.0), "slope": (0, 0.01), "bound_slope": (0, 0.01)}
    for name in columns:
        table.add_column(name.replace("_", " ").capitalize(), justify="right")
    for learner, figures in result["learners"].items():
        cells = (
            "-" if figures[name] is None else digits.figure(figures[name], *form)
            for name, form in columns.items()
        )
        table.add_row(learner, *cells)
    console().print(
        f"{spec.scenario}, n = {spec.dimension}: {counted(spec.rounds, 'round')}, "
        f"{counted(spec.repetitions, 'repetition')}, {result['seconds']:.1f} s"
    )
    console().print(table)
