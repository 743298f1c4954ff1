"""A player's reward and gradient at exact points, for learners that leave the mesh.

NumPy takes tens of microseconds for one point, and a compiled round takes less than one. So a
formula's steps are listed on a tape, which one compiled interpreter runs for any formula.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from ..domains.geodesic import Straight, geodesic_metric
from ..formula.derivatives import COMPARISONS, TAME, Term, add_gradient
from ..formula.evaluation import STEEPEST
from ..formula.operations import OPERATIONS, angle
from ..formula.program import Program
from ..games.game import Game, Side
from ..kernels import njit
from ..simd import inner
from ..types import Floats, Integers
from .tables import scaled_rewards

# The interpreter takes each step for this many points at once.
LANES = 128
# An opposing action with less mass changes no sum.
LEAST_MASS = 1e-18


class Tape(NamedTuple):
    code: Integers  # (steps, 5): an operation, the register of its value, and of three arguments
    registers: Floats  # (registers, LANES)
    outputs: Integers  # the registers of the reward, and of each coordinate of its gradient
    layout: Integers  # the first own and opposing coordinate's registers; the reward's steps


TAPE = types.NamedTuple(
    [types.int64[:, ::1], types.float64[:, ::1], types.int64[::1], types.int64[::1]], Tape
)
_POINTS, _VECTOR = types.float64[:, ::1], types.float64[::1]
# evaluate(tape, own (k, d), others (m, e), weights (m,), rewards (k,), gradient (d,) or (0,)), with
# k = 1 or m = 1, writes each own point's mean scaled reward, and the gradient at the first.
# It returns whether they are all finite.
EVALUATE = types.boolean(TAPE, _POINTS, _POINTS, _VECTOR, _VECTOR, _VECTOR)
Evaluate = Callable[[Tape, Floats, Floats, Floats, Floats, Floats], bool]
NO_TAPE = Tape(np.zeros((0, 5), np.int64), np.zeros((0, 0)), *np.zeros((2, 3), np.int64))

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
# These are never called from Python, and wrappers would be most of their compile time.
_kernel = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)


@_kernel
def _tame(slope: float) -> float:
    return 0.0 if np.isnan(slope) else math.copysign(STEEPEST, slope) if np.isinf(slope) else slope


@_kernel
def _where(condition: float, chosen: float, other: float) -> float:
    return chosen if condition else other


# Each operation that can go on a tape, as a function of single numbers, and how many it takes.
_SCALAR: dict[str, tuple[Any, int]] = {
    **{
        name: (operation.apply, operation.apply.nin)
        for name, operation in OPERATIONS.items()
        if isinstance(operation.apply, np.ufunc)
    },
    **{name: (function, 2) for name, function in COMPARISONS.items()},
    "and": (np.logical_and, 2),
    "or": (np.logical_or, 2),
    "atan2": (_kernel(angle), 2),
    "erf": (math.erf, 1),
    "where": (_where, 3),
    TAME.name: (_tame, 1),
}
_CODES = {name: code for code, name in enumerate(_SCALAR)}


def _dispatcher(functions: Sequence[tuple[Any, int]], first: int = 0) -> Any:
    """Build a kernel that finds an operation by bisection, and applies it to some lanes."""
    half = len(functions) // 2
    if half:
        border = first + half
        below, above = _dispatcher(functions[:half], first), _dispatcher(functions[half:], border)

        def choose(code: int, table: Floats, lanes: int, out: int, a: int, b: int, c: int) -> None:
            if code < border:
                below(code, table, lanes, out, a, b, c)
            else:
                above(code, table, lanes, out, a, b, c)

        return _kernel(choose)
    function, arguments = functions[0]

    def apply(code: int, table: Floats, lanes: int, out: int, a: int, b: int, c: int) -> None:
        values, left, right, third = table[out], table[a], table[b], table[c]
        for lane in range(lanes):
            if arguments == 1:
                values[lane] = function(left[lane])
            elif arguments == 2:
                values[lane] = function(left[lane], right[lane])
            else:
                values[lane] = function(left[lane], right[lane], third[lane])

    return _kernel(apply)


_apply = _dispatcher(list(_SCALAR.values()))


@_kernel
def _load_others(
    registers: Floats, at: int, others: Floats, weights: Floats, index: int
) -> tuple[int, int]:
    """Fill lanes with the next opposing points that have mass. Return the next index, and lanes."""
    lanes = 0
    while index < len(others) and lanes < LANES:
        if weights[index] > LEAST_MASS:
            for axis in range(others.shape[1]):
                registers[at + axis, lanes] = others[index, axis]
            registers[-1, lanes] = weights[index]
            lanes += 1
        index += 1
    return index, lanes


def _interpret(
    tape: Tape, own: Floats, others: Floats, weights: Floats, rewards: Floats, gradient: Floats
) -> bool:
    registers, (own_at, others_at, reward_steps) = tape.registers, tape.layout
    steps = len(tape.code) if len(gradient) else reward_steps
    rewards[:] = 0
    gradient[:] = 0
    many, pair, check = len(own) > 1, 0, 0.0
    while pair < len(own) * len(others):
        first = pair
        if many:
            lanes = min(LANES, len(own) - first)
            pair += lanes
            for axis in range(own.shape[1]):
                for lane in range(lanes):
                    registers[own_at + axis, lane] = own[first + lane, axis]
            for axis in range(others.shape[1]):
                registers[others_at + axis, :lanes] = others[0, axis]
            registers[-1, :lanes] = weights[0]
        else:
            pair, lanes = _load_others(registers, others_at, others, weights, first)
            for axis in range(own.shape[1]):
                registers[own_at + axis, :lanes] = own[0, axis]
        for step in range(steps):
            code, out, a, b, c = tape.code[step]
            _apply(code, registers, lanes, out, a, b, c)
        shares, values = registers[-1, :lanes], registers[tape.outputs[0]]
        mean = inner(shares, values)
        check += mean
        if many:
            for lane in range(lanes):
                rewards[first + lane] = shares[lane] * values[lane]
        else:
            rewards[0] += mean
        for axis in range(len(gradient)):
            gradient[axis] += inner(shares, registers[tape.outputs[1 + axis]])
    for axis in range(len(gradient)):
        check += gradient[axis]
    return bool(np.isfinite(check))


def _refuse(
    tape: Tape, own: Floats, others: Floats, weights: Floats, rewards: Floats, gradient: Floats
) -> bool:
    return False


@cache
def interpreter(needed: bool) -> Any:
    """Return the compiled `Evaluate`. A run on the mesh alone gets a stub, which loads at once."""
    return njit(EVALUATE, cache=True, nogil=True, **_OPTIONS)(_interpret if needed else _refuse)


def new_tape(side: Side) -> Tape | None:
    """Return a player's tape, or None for a Python function or for paths around corners."""
    tape = _shared_tape(side)
    return tape and tape._replace(registers=tape.registers.copy())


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
    plan = list(program.needed([reward, *gradient]))
    code = [[_CODES[step.name], place, *(*step.arguments, 0, 0)[:3]] for place, _, step in plan]
    # The last register holds each lane's weight.
    values = np.array([step.value or 0.0 for step in program.steps] + [0.0])
    return Tape(
        code=np.array(code, np.int64).reshape(-1, 5),
        registers=values.repeat(LANES).reshape(-1, LANES),
        outputs=np.array([reward, *gradient]),
        layout=np.array([own_at, others_at, sum(place <= reward for place, _, _ in plan)]),
    )


def by_numpy(side: Side) -> Evaluate:
    """Return the `Evaluate` that works for any game, and forgives rounding at a rim."""

    def evaluate(
        tape: Tape, own: Floats, others: Floats, weights: Floats, rewards: Floats, gradient: Floats
    ) -> bool:
        held = weights > LEAST_MASS
        rewards[:] = scaled_rewards(side, own, others[held]) @ weights[held]
        if len(gradient):
            gradient[:] = weights[held] @ side.gradients(own, others[held])[0] / side.game.spread
        return True

    return evaluate
