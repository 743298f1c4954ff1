"""Run a program at points: its values, its exact derivatives and its rounding errors.

Coordinates are arrays that broadcast. Callers silence NumPy, since a branch that is not taken may
well be undefined.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..types import Floats
from .operations import Operation
from .program import Program, Step

Plan = Sequence[tuple[int, Operation, Step]]

# Stands in for an infinite slope, as of sqrt at 0: the slope of its chord over a step of 1e-6.
STEEPEST = 1e3
EPSILON = float(np.finfo(np.float64).eps)
# Projection onto a rim or a face leaves a point this many roundings away from it, at most.
ROUNDINGS = 16


def values_at(program: Program, plan: Plan, coordinates: Iterable[Any]) -> list[Any]:
    """Return the value of every planned step, by its place."""
    values = program.start(coordinates)
    for place, operation, step in plan:
        values[place] = operation.apply(*[values[argument] for argument in step.arguments])
    return values


def _partials(operation: Operation, value: Any, arguments: list[Any]) -> list[Any]:
    return [
        slope
        if (isinstance(slope, int | float) and abs(slope) < np.inf) or np.isfinite(slope).all()
        else np.nan_to_num(slope, nan=0.0, posinf=STEEPEST, neginf=-STEEPEST)
        for slope in operation.partials(value, *arguments)
    ]


def tangents_at(plan: Plan, values: list[Any], seeds: dict[int, Floats]) -> dict[int, Floats]:
    """Carry the coordinates' derivatives forward through the steps that depend on them.

    Each seed has a leading axis for the directions of differentiation, and so has each result.
    """
    tangents = dict(seeds)
    for place, operation, step in plan:
        if not any(argument in tangents for argument in step.arguments):
            continue
        slopes = _partials(operation, values[place], [values[each] for each in step.arguments])
        terms = [
            tangents[argument]
            if isinstance(slope, float) and slope == 1
            else slope * tangents[argument]
            for slope, argument in zip(slopes, step.arguments, strict=True)
            if argument in tangents and not (isinstance(slope, float) and slope == 0)
        ]
        if terms:
            tangents[place] = sum(terms[1:], terms[0])
    return tangents


def forgiving_values_at(
    program: Program, plan: Plan, coordinates: Iterable[Any], reach: Floats
) -> tuple[list[Any], Any]:
    """Return every value, and a bound on the rounding error of the result.

    An argument that misses its function's limits by no more than its own rounding error is moved
    onto them, so that sqrt(1 − x1² − x2²) is 0 all round a rim. `reach` is the largest size of each
    coordinate, which sets its error.
    """
    values = program.start(coordinates)
    errors: dict[int, Any] = dict(enumerate(ROUNDINGS * EPSILON * reach))
    for place, operation, step in plan:
        first, *others = (values[argument] for argument in step.arguments)
        allowed = np.clip(first, *operation.limits)
        near = np.abs(allowed - first) <= errors.get(step.arguments[0], 0.0)
        arguments = [np.where(near, allowed, first), *others]
        values[place] = operation.apply(*arguments)
        slopes = zip(_partials(operation, values[place], arguments), step.arguments, strict=True)
        error = sum(np.abs(slope) * errors.get(argument, 0.0) for slope, argument in slopes)
        errors[place] = np.nan_to_num(error + 2 * EPSILON * np.abs(values[place]), posinf=0.0)
    return values, errors.get(program.result, 0.0)
