"""Sweeps to start from. The first is what the page opens with."""

from functools import cache

from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.inputs import validated
from engine.runs.spec import PlaySpec, SolveSpec, SweepSpec
from engine.sweeps.usual import race

_UNIT = {"kind": "box", "bounds": [[0, 1]]}


def _game(title: str, payoff: str, **parameters: float) -> GameFile:
    rules = {"payoff": payoff, "parameters": parameters, "domain_x": _UNIT, "domain_y": _UNIT}
    return validated(GameFile, {"title": title, **rules})


def _sweep(run: PlaySpec | SolveSpec, **vary: str) -> SweepSpec:
    return validated(SweepSpec, {"run": run, "vary": vary})


@cache
def examples() -> dict[str, SweepSpec]:
    guess = _game("Guessing a hidden point", "exp(-a*(x-y)^2)", a=4)
    tilted = _game("Guessing, with a bonus", "exp(-a*(x-y)^2) + b*x", a=4, b=0)
    rational = PlaySpec(game=find_game("g2"), rounds=10_000)
    hands = PlaySpec(game=find_game("weighted-rock-paper-scissors"), feedback="expected")
    return {
        "Where pure play turns mixed": _sweep(SolveSpec(game=guess), a="0.5:30:60"),
        "Two parameters at once": _sweep(SolveSpec(game=tilted), a="0.5:6:12", b="0:2:11"),
        "A race of all learners": race(hands),
        "The best constant rate": _sweep(rational, seed="0-2", rate="0.001:10:5:log"),
        "Twenty seeds of one run": _sweep(rational, seed="0-19"),
    }
