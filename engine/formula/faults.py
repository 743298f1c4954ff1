"""Say where a payoff has no finite value, why, and what mends it."""

from typing import Any

import numpy as np

from ..errors import InputError, quoted
from ..types import Floats
from .program import Program, Step
from .tree import Span, fault

_MEND = "Give it a value there with where(condition, value, other), or use a smaller domain."
_LOGARITHMS = ("log", "log2", "log10", "log1p", "atanh")


def name_point(point: Floats, size_x: int) -> str:
    """Write a pair of actions, given as one row.

    >>> name_point(np.array([0.5, 0.25, -0.0]), 2)
    'x = (0.5, 0.25), y = 0'
    """
    shown = []
    for player, action in (("x", point[:size_x]), ("y", point[size_x:])):
        numbers = ", ".join(f"{value + 0.0:.8g}" for value in action)
        shown.append(f"{player} = {numbers}" if len(action) == 1 else f"{player} = ({numbers})")
    return ", ".join(shown)


def unbounded(program: Program, point: Floats, span: Span) -> InputError:
    return fault(
        f"The payoff is unbounded near {name_point(point, program.sizes[0])}, because of "
        f"{quoted(program.text[slice(*span)])}. Cap it with min and max, or use a smaller domain.",
        span,
    )


def undefined(program: Program, point: Floats, values: list[Any]) -> InputError:
    """Explain a result that is not finite, given every step's value at that one point."""
    step, value = _culprit(program, values)
    shown = quoted(program.text[slice(*step.span)])
    at = f" at {name_point(point, program.sizes[0])}" if step.players or not step.name else ""
    arguments = [values[argument] for argument in step.arguments]
    pole = step.name in _LOGARITHMS or (step.name in ("/", "pow") and 0 in arguments)
    if np.isinf(value) and not pole:
        at = at if step.players else ""
        return fault(f"{shown} overflows{at}: numbers end at about 1e308.", step.span)
    if not step.name:
        return fault(f"The payoff is undefined{at}: no case covers that point.", step.span)
    if at and np.isinf(values[program.result]):
        at += " and unbounded near that point"
    cause = f"{shown} {_cause(step.name, arguments)}."
    return fault(f"The payoff is undefined{at}: {cause} {_MEND if at else ''}".strip(), step.span)


def _culprit(program: Program, values: list[Any]) -> tuple[Step, Any]:
    """Follow the fault back from the result to the step whose own arguments are finite."""
    place = program.result
    while True:
        step = program.steps[place]
        used = step.arguments
        if step.name == "where":
            used = (used[1 if values[used[0]] else 2],)
        faulty = [argument for argument in used if not np.isfinite(values[argument])]
        if not faulty:
            return step, values[place]
        place = faulty[0]


def _cause(name: str, arguments: list[Any]) -> str:
    if name in ("/", "mod") or (name == "pow" and arguments[0] == 0):
        return "divides by zero"
    if name == "geodesic":
        return "has an end outside the domains"
    if name == "pow":
        return f"raises the negative number {arguments[0]:.3g} to a fractional power"
    taken = "the square root" if name == "sqrt" else name
    return f"takes {taken} of {arguments[0] + 0.0:.6g}"
