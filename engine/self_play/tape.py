"""A formula's steps, and those of its gradient, as a list that a compiled interpreter can run."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from ..arrays import on_cache_line
from ..domains.geodesic import Straight, geodesic_metric
from ..formula.derivatives import COMPARISONS, TAME, Term, add_gradient
from ..formula.evaluation import STEEPEST
from ..formula.operations import OPERATIONS, angle
from ..formula.program import Program
from ..games.game import Game, Side
from ..kernels import njit
from ..types import Floats, Integers

# A register holds a step's value at this many points.
LANES = 256
# Registers lie this far apart. At a power of two they would all compete for the same cache sets.
STRIDE = LANES + 8
# Bits that say whose point a step depends on.
OWN, OPPOSING = 1, 2


class Tape(NamedTuple):
    """A register is named by where it begins in `registers`."""

    code: Integers  # (steps, 6): an operation, its value's register, three arguments', and its bits
    registers: Floats  # the last holds each lane's weight
    outputs: Integers  # the registers of the reward, and of each coordinate of its gradient
    layout: Integers  # the first own and opposing coordinate's registers; the reward's steps


TAPE = types.NamedTuple(
    [types.int64[:, ::1], types.float64[::1], types.int64[::1], types.int64[::1]], Tape
)
NO_TAPE = Tape(np.zeros((0, 6), np.int64), np.zeros(0), *np.zeros((2, 3), np.int64))

KERNEL_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
# These are never called from Python, and wrappers would be most of their compile time.
inline = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, **KERNEL_OPTIONS)


@inline
def _tame(slope: float) -> float:
    return 0.0 if np.isnan(slope) else math.copysign(STEEPEST, slope) if np.isinf(slope) else slope


@inline
def _where(condition: float, chosen: float, other: float) -> float:
    return chosen if condition else other


# Each operation that can go on a tape, as a function of single numbers, and how many it takes.
SCALAR_OPERATIONS: dict[str, tuple[Any, int]] = {
    **{
        name: (operation.apply, operation.apply.nin)
        for name, operation in OPERATIONS.items()
        if isinstance(operation.apply, np.ufunc)
    },
    **{name: (function, 2) for name, function in COMPARISONS.items()},
    "and": (np.logical_and, 2),
    "or": (np.logical_or, 2),
    "atan2": (inline(angle), 2),
    "erf": (math.erf, 1),
    "where": (_where, 3),
    TAME.name: (_tame, 1),
}
_CODES = {name: code for code, name in enumerate(SCALAR_OPERATIONS)}


def new_tape(side: Side) -> Tape | None:
    """Return a player's tape, or None for a Python function or for paths around corners."""
    tape = _shared_tape(side)
    return tape and tape._replace(registers=on_cache_line(tape.registers))


def _listed(game: Game) -> Program | None:
    """Copy the payoff's program with only operations that a tape can hold, if that is possible."""
    if game.program is None:
        return None
    program = replace(game.program, steps=list(game.program.steps), _known={})
    copies: dict[int, int] = {}
    for place, operation, step in game.program.needed([game.program.result]):
        arguments = [copies.get(argument, argument) for argument in step.arguments]
        if step.name in _CODES:
            copies[place] = program.step(operation, *arguments)
        elif step.name == "geodesic" and isinstance(
            geodesic_metric(game.domain_x, game.domain_y), Straight
        ):
            ends = [Term(program, argument) for argument in arguments]
            squares: list[Any] = [
                (a - b) ** 2 for a, b in zip(ends, ends[len(ends) // 2 :], strict=False)
            ]
            copies[place] = program.step("sqrt", sum(squares[1:], squares[0]).place)
        else:
            return None
    program.result = copies.get(program.result, program.result)
    return program


@lru_cache(maxsize=16)
def _shared_tape(side: Side) -> Tape | None:
    game, program = side.game, _listed(side.game)
    if program is None:
        return None
    reward = ((Term(program, program.result) - game.middle) * (side.sign / game.spread)).place
    own_at, others_at = (program.sizes[0], 0) if side.player else (0, program.sizes[0])
    gradient = add_gradient(program, reward, range(own_at, own_at + side.domain.coordinates))
    bits = {own_at + axis: OWN for axis in range(side.domain.coordinates)}
    bits |= {others_at + axis: OPPOSING for axis in range(side.opponent.domain.coordinates)}
    code, reward_steps = [], 0
    for place, _, step in program.needed([reward, *gradient]):
        bits[place] = int(np.bitwise_or.reduce([bits.get(each, 0) for each in step.arguments]))
        registers = STRIDE * np.array([place, *step.arguments, 0, 0][:4])
        code.append([_CODES[step.name], *registers, bits[place]])
        reward_steps += place <= reward
    return Tape(
        code=np.array(code, np.int64).reshape(-1, 6),
        registers=np.array([step.value or 0.0 for step in program.steps] + [0.0]).repeat(STRIDE),
        outputs=STRIDE * np.array([reward, *gradient]),
        layout=np.array([STRIDE * own_at, STRIDE * others_at, reward_steps]),
    )
