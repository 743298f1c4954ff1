"""The sweeps that are offered for a run before anyone has typed a value."""

import math

from ..inputs import validated
from ..runs.axes import SWEPT
from ..runs.spec import PlaySpec, SolveSpec, SweepSpec

# Every learner plays, and some take a hundred times as long as others.
LONGEST_RACE = 10_000
_VALUES = {
    "learner": "all",
    "rate": "0.01,0.03,0.1,0.3,1,3,10",
    "seed": "0-9",
    "rounds": "100,1000,10000",
    "mesh": "30,100,300,1000",
    "feedback": "sampled,expected,bandit",
    "updates": "simultaneous,alternating",
    "average": "uniform,linear,quadratic",
}


def usual_values(run: PlaySpec | SolveSpec, name: str) -> str:
    """Return values for a name, as text. A parameter's are the range of its slider on Play."""
    if (setting := name.removeprefix("run.")) in SWEPT:
        return _VALUES[setting.partition("_")[0]]
    value = run.game.parameters.get(name.removeprefix("set."), 0.0)
    least = min(2 * abs(value), 1e300) or 1.0
    ends = (float(f"{digit}e{math.floor(math.log10(least))}") for digit in (1, 2, 5, 10))
    end = next(end for end in ends if end >= least)
    return f"{0 if value > 0 else -end:g}:{end:g}:41"


def usual_sweep(run: PlaySpec | SolveSpec, name: str) -> SweepSpec:
    """Vary one name: a parameter with the solver, and a setting with self-play."""
    setting = name.removeprefix("run.") in SWEPT
    swept = run if setting else SolveSpec(game=run.game)
    return validated(SweepSpec, {"run": swept, "vary": {name: usual_values(run, name)}})


def race(run: PlaySpec) -> SweepSpec:
    """Let every learner that suits the game play itself, at its own default rate."""
    changes = {"rounds": min(run.rounds, LONGEST_RACE), "rate_x": "default", "rate_y": "default"}
    # Seeds come first, so that every learner has a curve before any has a band.
    seeds = {} if run.feedback == "expected" else {"run.seed": "0-2"}
    vary = seeds | {"run.learner": "all"}
    return validated(SweepSpec, {"run": run.model_copy(update=changes), "vary": vary})
