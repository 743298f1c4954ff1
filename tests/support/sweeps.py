"""Sweeps of a game whose value has a closed form."""

from engine.games.files import GameFile
from engine.inputs import validated
from engine.runs.frames import pack
from engine.runs.spec import PlaySpec, SolveSpec, SweepSpec

LINE = {"kind": "box", "bounds": [[-1, 1]]}
CHASE = {"title": "Chase", "payoff": "(x-y)^2 - a*x^2", "parameters": {"a": 1}}
CHASE |= {"domain_x": LINE, "domain_y": LINE}


def chase_value(a):
    """y plays 0. While a < 1, x mixes the two ends evenly, and from there on it plays 0."""
    return max(1 - a, 0)


def chase(**changes):
    return validated(GameFile, CHASE | changes)


def solved(game=None, **vary):
    return validated(SweepSpec, {"run": SolveSpec(game=game or chase()), "vary": vary})


def played(game=None, length=50, **vary):
    run = PlaySpec(game=game or chase(), rounds=length, mesh=40)
    return validated(SweepSpec, {"run": run, "vary": vary})


def exactly(sweep):
    return [(point.frame.numbers, pack(point.arrays)) for point in sweep.points]
