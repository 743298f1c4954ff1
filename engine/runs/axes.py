"""The axes of a sweep: which names a run lets vary, and the values that each is given."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..games.files import plain_name
from ..inputs import Input, InputError, Number, quoted, suggest, validated
from ..learners.registry import suitable_learners
from .ranges import MOST_RUNS, check_count, evenly_spaced, split_values
from .settings import Average, Feedback, LearnerName, MeshSize, Rate, Rounds, Seed, Updates

if TYPE_CHECKING:
    from .spec import PlaySpec, SolveSpec

Value = int | float | str

# What a sweep may vary beside parameters. A name without _x or _y sets both players.
SWEPT: dict[str, Any] = {
    "learner": LearnerName,
    "rate": Rate,
    "seed": Seed,
    "rounds": Rounds,
    "mesh": MeshSize,
    "feedback": Feedback,
    "updates": Updates,
    "average": Average,
    **{f"learner_{player}": LearnerName for player in "xy"},
    **{f"rate_{player}": Rate for player in "xy"},
}
# A parameter with the name of a setting or of another column is written set.NAME.
_COLUMNS = ("value_lower", "value_upper", "gap", "payoff", "proved", "converged", "error", "round")
MOST_AXES = 6


class Axis(Input):
    """One name that a sweep varies."""

    name: str
    values: tuple[Value, ...]

    @cached_property
    def shown(self) -> tuple[Value, ...]:
        """Return the values as rows give them. Rates that are all constant are numbers."""
        if not self.setting.startswith("rate"):
            return self.values
        short = tuple(str(rate).removesuffix(",0") for rate in self.values)
        with suppress(ValueError):
            return tuple(map(float, short))
        return short

    @property
    def setting(self) -> str:
        """Return the name without `run.`, which a setting has if a parameter is named alike."""
        return self.name.removeprefix("run.")

    @property
    def summary(self) -> str:
        if len(self.values) == 1:
            return f"{self.name} = {self.text}"
        counted = self.name in ("seed", "learner", "rate")
        return f"{len(self.values):,} " + (f"{self.name}s" if counted else f"values of {self.name}")

    @property
    def text(self) -> str:
        """Return the shortest text that reads as these values.

        >>> Axis(name="a", values=(0.0, 0.25, 0.5, 0.75)).text
        '0:0.75:4'
        """
        shown = self.shown
        words = [str(value).removesuffix(".0") for value in shown]
        if len(shown) > 2 and not isinstance(first := shown[0], str):
            last = float(shown[-1])
            if isinstance(first, int) and shown == tuple(range(first, first + len(shown))):
                return f"{words[0]}-{words[-1]}"
            for scale in () if len(shown) == 3 else ("", ":log")[: 1 + (first * last > 0)]:
                if list(shown) == evenly_spaced(first, last, len(shown), bool(scale)):
                    return f"{words[0]}:{words[-1]}:{len(shown)}{scale}"
        return ",".join(f"({word})" if "," in word else word for word in words)


def read_axes(run: "PlaySpec | SolveSpec", typed: object) -> tuple[Axis, ...]:
    """Read a list of axes, or a dictionary from names to values or to the text of a range."""
    if not isinstance(typed, Mapping):
        written: tuple[Axis, ...] = validated(tuple[Axis, ...], typed)
        typed = {axis.name: axis.values for axis in written}
    if not 0 < len(typed) <= MOST_AXES:
        raise InputError(f"Name from 1 to {MOST_AXES} things to vary, such as seed=0-9.")
    axes: dict[str, Axis] = {}
    for name, values in typed.items():
        try:
            axis = _read_axis(run, plain_name(name), values)
        except InputError as error:
            raise InputError(f"Cannot vary {quoted(name)}. {error}", str(name)) from None
        if axes.setdefault(axis.name, axis) is not axis:
            raise InputError(f"{quoted(axis.name)} is varied twice.", str(name))
    counts = [len(axis.values) for axis in axes.values()]
    if math.prod(counts) > MOST_RUNS:
        raise InputError(
            f"This sweep has {' × '.join(map(str, counts))} = {math.prod(counts):,} runs, and "
            f"the limit is {MOST_RUNS:,}. Give fewer values."
        )
    return tuple(axes.values())


def axis_names(run: "PlaySpec | SolveSpec") -> list[str]:
    """Return every name that a sweep of this run may vary, the game's parameters first."""
    parameters = run.game.parameter_names
    settings = SWEPT if run.kind == "play" else {}
    return [
        *(f"set.{name}" if name in SWEPT or name in _COLUMNS else name for name in parameters),
        *(f"run.{name}" if name in parameters else name for name in settings),
    ]


def _spellings(name: str) -> tuple[str, ...]:
    kind, _, bare = name.rpartition(".")
    return bare, f"{kind or ('run' if bare in SWEPT else 'set')}.{bare}"


def _axis_name(run: "PlaySpec | SolveSpec", typed: str) -> str:
    names = axis_names(run)
    bare = typed.replace("-", "_")
    for spelling in (bare, bare.lower(), bare.lower().removesuffix("s")):
        found = [name for name in names if spelling in _spellings(name)]
        if len(found) > 1:
            raise InputError(
                f"This game has a parameter of that name. Write {found[0]} for the parameter, "
                f"or {found[1]} for the run's setting."
            )
        if found:
            return found[0]
    if bare.lower() in SWEPT:
        raise InputError("Only self-play has that setting: the solver depends on the game alone.")
    raise InputError(f"This game has no such parameter. {suggest(typed, names) if names else ''}")


def _read_axis(run: "PlaySpec | SolveSpec", typed: str, values: object) -> Axis:
    name = _axis_name(run, typed)
    kind = SWEPT.get(name.removeprefix("run."), Number)
    if kind is LearnerName and isinstance(values, str) and values.strip().lower() == "all":
        players = name[-1] if name[-2] == "_" else "xy"
        domains = [getattr(run.game, f"domain_{player}") for player in players]
        values = suitable_learners(domains, getattr(run, "feedback", "") == "bandit")
    whole = any(kind is count for count in (Seed, Rounds, MeshSize))
    listed = split_values(values, whole, words=kind is LearnerName)
    check_count(len(listed))
    read: list[Value] = validated(list[kind], listed)  # type: ignore[valid-type]
    if not read:
        raise InputError("Give at least one value.")
    return Axis(name=name, values=tuple(dict.fromkeys(read)))
