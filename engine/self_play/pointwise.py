"""A player's reward and gradient at exact points, for learners that leave the mesh.

NumPy takes tens of microseconds for one point, and a compiled round takes less than one. So a
formula's steps are listed on a tape, which one compiled interpreter runs for any formula.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numba import types

from ..games.game import Side
from ..kernels import njit
from ..simd import inner
from ..types import Floats
from .passes import LEAST_MASS
from .tables import scaled_rewards
from .tape import (
    KERNEL_OPTIONS,
    LANES,
    OPPOSING,
    OWN,
    SCALAR_OPERATIONS,
    STRIDE,
    TAPE,
    Tape,
    inline,
)

EVERY_STEP = -1

_POINTS, _VECTOR = types.float64[:, ::1], types.float64[::1]
# evaluate(tape, own (k, d), others (m, e), weights (m,), rewards (k,), gradient (d,) or (0,)), with
# k = 1 or m = 1, writes each own point's mean scaled reward, and the gradient at the first.
# It returns whether they are all finite.
EVALUATE = types.boolean(TAPE, _POINTS, _POINTS, _VECTOR, _VECTOR, _VECTOR)
Evaluate = Callable[[Tape, Floats, Floats, Floats, Floats, Floats], bool]


def _dispatcher(functions: Sequence[tuple[Any, int]], first: int = 0) -> Any:
    """Build a kernel that finds an operation by bisection, and applies it to some lanes."""
    half = len(functions) // 2
    if half:
        border = first + half
        below, above = _dispatcher(functions[:half], first), _dispatcher(functions[half:], border)

        def choose(code: int, file: Floats, lanes: int, out: int, a: int, b: int, c: int) -> None:
            if code < border:
                below(code, file, lanes, out, a, b, c)
            else:
                above(code, file, lanes, out, a, b, c)

        return inline(choose)
    function, arguments = functions[0]

    def apply(code: int, file: Floats, lanes: int, out: int, a: int, b: int, c: int) -> None:
        # An unsigned index needs no test for counting from the end, so the loop vectorises.
        for lane in range(lanes):
            left = file[np.uint64(a + lane)]
            if arguments == 1:
                value = function(left)
            elif arguments == 2:
                value = function(left, file[np.uint64(b + lane)])
            else:
                value = function(left, file[np.uint64(b + lane)], file[np.uint64(c + lane)])
            file[np.uint64(out + lane)] = value

    return inline(apply)


_apply = _dispatcher(list(SCALAR_OPERATIONS.values()))


@inline
def _run(tape: Tape, steps: int, lanes: int, changed: int) -> None:
    """Take those of the first steps that depend on the point that has `changed`."""
    code = tape.code
    for step in range(steps):
        if changed == EVERY_STEP or code[step, 5] & changed:
            out, a, b, c = code[step, 1], code[step, 2], code[step, 3], code[step, 4]
            _apply(code[step, 0], tape.registers, lanes, out, a, b, c)


@inline
def _repeat(registers: Floats, at: int, point: Floats, lanes: int) -> None:
    for axis in range(len(point)):
        for lane in range(lanes):
            registers[np.uint64(at + axis * STRIDE + lane)] = point[axis]


@inline
def _load_own(registers: Floats, at: int, own: Floats) -> None:
    if own.shape[1] == 1:
        # The coordinates then lie side by side, and the loop vectorises.
        for lane in range(len(own)):
            registers[np.uint64(at + lane)] = own.flat[lane]
        return
    for axis in range(own.shape[1]):
        for lane in range(len(own)):
            registers[np.uint64(at + axis * STRIDE + lane)] = own[lane, axis]


@inline
def _load_others(
    registers: Floats, at: int, others: Floats, weights: Floats, first: int
) -> tuple[int, int]:
    """Fill lanes with the opposing points that have mass, from the `first` on.

    Return the next index, and how many lanes are filled.
    """
    index, lanes, weights_at = np.uint64(first), 0, len(registers) - STRIDE
    while index < len(others) and lanes < LANES:
        if weights[index] > LEAST_MASS:
            for axis in range(others.shape[1]):
                registers[np.uint64(at + axis * STRIDE + lanes)] = others[index, axis]
            registers[np.uint64(weights_at + lanes)] = weights[index]
            lanes += 1
        index += np.uint64(1)
    return int(np.int64(index)), lanes


@inline
def _one_pair(
    tape: Tape, steps: int, own: Floats, other: Floats, weight: float, gradient: Floats
) -> float:
    registers = tape.registers
    _repeat(registers, tape.layout[0], own, 1)
    _repeat(registers, tape.layout[1], other, 1)
    _run(tape, steps, 1, EVERY_STEP)
    for axis in range(len(gradient)):
        gradient[axis] = weight * registers[tape.outputs[1 + axis]]
    return float(weight * registers[tape.outputs[0]])


@inline
def _many_pairs(
    tape: Tape, steps: int, own: Floats, others: Floats, weights: Floats,
    rewards: Floats, gradient: Floats,
) -> None:  # fmt: skip
    registers, (own_at, others_at, _) = tape.registers, tape.layout
    many_own, pairs = len(own) > 1, len(own) * len(others)
    if many_own:
        _repeat(registers, others_at, others[0], min(pairs, LANES))
    else:
        _repeat(registers, own_at, own[0], min(pairs, LANES))
    rewards[0], gradient[:] = 0, 0
    values, pair, changed = registers[tape.outputs[0] :], 0, EVERY_STEP
    while pair < pairs:
        first = pair
        if many_own:
            lanes = min(LANES, pairs - first)
            pair += lanes
            _load_own(registers, own_at, own[first:pair])
        else:
            pair, lanes = _load_others(registers, others_at, others, weights, first)
        _run(tape, steps, lanes, changed)
        changed = OWN if many_own else OPPOSING
        if many_own:
            some, weight = rewards[first:], weights[0]
            for lane in range(lanes):
                some[lane] = weight * values[lane]
        else:
            shares = registers[-STRIDE:][:lanes]
            rewards[0] += inner(shares, values)
            for axis in range(len(gradient)):
                gradient[axis] += inner(shares, registers[tape.outputs[1 + axis] :])


def _interpret(
    tape: Tape, own: Floats, others: Floats, weights: Floats, rewards: Floats, gradient: Floats
) -> bool:
    steps = len(tape.code) if len(gradient) else tape.layout[2]
    if len(own) == len(others) == 1:
        check = rewards[0] = _one_pair(tape, steps, own[0], others[0], weights[0], gradient)
    else:
        _many_pairs(tape, steps, own, others, weights, rewards, gradient)
        check = inner(rewards, rewards)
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
    return njit(EVALUATE, cache=True, nogil=True, **KERNEL_OPTIONS)(
        _interpret if needed else _refuse
    )


def by_numpy(side: Side) -> Evaluate:
    """Return the `Evaluate` that works for any game, and forgives rounding at a rim."""

    def evaluate(
        tape: Tape, own: Floats, others: Floats, weights: Floats, rewards: Floats, gradient: Floats
    ) -> bool:
        if len(weights) > 1:
            held = weights > LEAST_MASS
            others, weights = others[held], weights[held]
        rewards[:] = scaled_rewards(side, own, others) @ weights
        if len(gradient):
            gradient[:] = weights @ side.gradients(own, others)[0] / side.game.spread
        return True

    return evaluate
