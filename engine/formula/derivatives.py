"""A program's gradient as more steps of the program, for an interpreter that knows only values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .evaluation import STEEPEST
from .operations import OPERATIONS, Operation
from .program import Program

COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    "==": np.equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "!=": np.not_equal,
}
_NAMES = {operation.apply: name for name, operation in OPERATIONS.items()}
_NAMES |= {function: name for name, function in COMPARISONS.items()}
# A slope may be infinite at a cusp, or undefined in a branch that is not taken.
TAME = Operation(
    "tame", lambda slope: np.nan_to_num(slope, posinf=STEEPEST, neginf=-STEEPEST), lambda *_: ()
)


@dataclass(frozen=True, eq=False)
class Term(np.lib.mixins.NDArrayOperatorsMixin):
    """A step that takes part in NumPy's arithmetic by adding steps to its program."""

    program: Program
    place: int

    def __array_ufunc__(self, function: np.ufunc, method: str, *inputs: Any) -> "Term":
        places = [self._place(each) for each in inputs]
        if function is np.power:
            return Term(self.program, self.program.power(*places))
        return Term(self.program, self.program.step(_NAMES[function], *places))

    def _place(self, value: Any) -> int:
        return value.place if isinstance(value, Term) else self.program.number(float(value))


def add_gradient(program: Program, result: int, coordinates: Iterable[int]) -> list[int]:
    """Add the derivatives of a step in some coordinates, by reverse mode. Return their places."""
    coordinates = list(coordinates)
    plan, moving = list(program.needed([result])), set(coordinates)
    for place, _, step in plan:
        if moving.intersection(step.arguments):
            moving.add(place)
    shares: dict[int, Any] = {result: Term(program, program.number(1.0))}
    for place, operation, step in reversed(plan):
        if place not in shares:
            continue
        slopes = operation.partials(*(Term(program, each) for each in (place, *step.arguments)))
        for argument, slope in zip(step.arguments, slopes, strict=True):
            if isinstance(slope, Term):
                share = shares[place] * Term(program, program.step(TAME, slope.place))
            else:
                share = shares[place] if slope == 1 else shares[place] * slope if slope else None
            if argument in moving and share is not None:
                shares[argument] = shares[argument] + share if argument in shares else share
    return [shares[each].place if each in shares else program.number(0.0) for each in coordinates]
