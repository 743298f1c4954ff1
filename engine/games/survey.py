"""Examine a formula over its domains: is it finite everywhere, can it jump, what is its range?

Each question is a maximum over all pairs of actions, which branch and bound answers.
"""

from dataclasses import dataclass

import numpy as np

from ..enclosure import opcodes as op
from ..enclosure.code import Code
from ..enclosure.maximiser import BOTH, Maximiser, Maximum
from ..enclosure.prover import Prover
from ..enclosure.shapes import RESOLUTION, is_described
from ..formula.evaluation import values_at
from ..formula.faults import name_point, unbounded
from ..formula.payoff import Payoff
from ..formula.tree import fault
from ..types import Floats
from .extremes import climb, table_extremes
from .space import Space

LARGEST_PAYOFF = 1e290
# A change of this share of the range, between neighbouring numbers, is a jump.
LEAST_JUMP = 1e-5
# A change of this share of the payoff's size may be rounding alone.
NOISE = 1e-13
# Each later pair of a tolerance and its work is tried only if the one before was missed by more.
RANGE_EFFORTS = ((1e-7, 4e6), (1e-2, 6e7))
WORK_ON_FAULTS, WORK_ON_INFINITY = 1e7, 1e9
_POLES = ("/", "pow", "log", "log2", "log10", "log1p", "atanh")


@dataclass(frozen=True, slots=True)
class Survey:
    """`low` and `high` are attained. There is no `prover` if no finite bounds could be proved."""

    low: float
    high: float
    can_jump: bool
    prover: Prover | None


def survey(payoff: Payoff, space: Space) -> Survey:
    """Measure a payoff, or raise `InputError` where it is undefined or unbounded."""
    pairs = table_extremes(payoff.table, *space.grids)
    program, domains, coarse = payoff.program, space.domains, payoff.at(pairs)
    _refuse_huge(pairs, coarse, space)
    if not all(map(is_described, domains)):
        low, high = map(float, climb(payoff.at, space, pairs)[1])
        return Survey(low, high, can_jump=True, prover=None)
    doubt = Maximiser(program, domains, BOTH, quantity=_undefined)
    if (found := doubt.maximise(1, tolerance=0.5, work=WORK_ON_FAULTS)).bound > 0.5:
        # A lone undefined point is a number that was typed, a rounding away from the one found.
        typed = np.array([float(f"{each:.14g}") for each in found.hope])
        payoff.at(_flat(_rays(typed, space, np.append(np.geomspace(1e-2, 1e-12, 21), 0))))
    for mending in (False, True):
        maximiser = Maximiser(program, domains, BOTH, mending)
        ends = [_extreme(maximiser, sign, pairs, coarse, mending) for sign in (-1, 1)]
        endless = [end for end in ends if end.bound == np.inf]
        for end in endless:
            _refuse_pole(payoff, space, end.hope, coarse)
        pairs = np.vstack([pairs, *(space.project(_candidates(end)) for end in ends)])
        if not endless:
            break
    values = payoff.at(pairs)
    _refuse_huge(pairs, values, space)
    low, high = float(values.min()), float(values.max())
    jumps = Maximiser(program, domains, BOTH, mending, lambda code, at: code.step(op.JUMP, at))
    least = LEAST_JUMP * (high - low) + NOISE * max(-low, high, 1e-200)
    can_jump = jumps.maximise(1, tolerance=least, work=WORK_ON_FAULTS).stuck is not None
    # The range of sin(x)^2 + cos(x)^2 is rounding, which nobody should be set to learn.
    rounding = payoff.rounding(pairs[[values.argmin(), values.argmax()]])
    if not can_jump and high - low <= np.min(rounding):
        low = high = (low + high) / 2
    prover = Prover(program, domains, mending, -ends[0].bound, ends[1].bound)
    return Survey(low, high, can_jump, None if endless else prover)


def _undefined(code: Code, result: int) -> int:
    """Return 1 where a result has no value: any comparison with it is then false."""
    size = code.operation("abs", result)
    return code.operation("-", code.number(1.0), code.step(op.NOT_NEGATIVE, size))


def _extreme(maximiser: Maximiser, sign: int, pairs: Floats, coarse: Floats, last: bool) -> Maximum:
    best, spread = (sign * coarse).argmax(), np.ptp(coarse)

    def attempt(share: float, work: float) -> Maximum:
        base = (sign * coarse).min()
        return maximiser.maximise(
            sign, tolerance=share * spread, share=share, base=base, work=work, starts=pairs[[best]]
        )

    found = attempt(*RANGE_EFFORTS[0])
    share, work = RANGE_EFFORTS[1]
    reached = found.values.max(initial=sign * coarse[best])
    if found.bound - reached > share * (reached - (sign * coarse).min()) and found.stuck is None:
        found = attempt(share, work)
    if found.bound == np.inf and found.stuck is None and last:
        found = attempt(share, WORK_ON_INFINITY)
    return found


def _candidates(found: Maximum) -> Floats:
    return np.vstack([found.points[:4], *([found.hope] if abs(found.bound) < np.inf else [])])


def _refuse_huge(pairs: Floats, values: Floats, space: Space) -> None:
    if np.abs(values).max() > LARGEST_PAYOFF:
        point = name_point(pairs[np.abs(values).argmax()], space.split)
        message = f"The payoff passes {LARGEST_PAYOFF:g} at {point}, so its sum overflows."
        raise fault(message, None)


def _rays(pair: Floats, space: Space, distances: Floats) -> Floats:
    """Return points at some shares of the domains' width from a pair: (distances, sides, d + e)."""
    slanted = np.random.default_rng(0).standard_normal((4, len(space.axes))) @ space.axes
    directions = np.vstack([space.axes, slanted])
    return space.project(pair + np.multiply.outer(distances, np.vstack([directions, -directions])))


def _flat(rays: Floats) -> Floats:
    return rays.reshape(-1, rays.shape[-1])


@np.errstate(all="ignore")
def _refuse_pole(payoff: Payoff, space: Space, pair: Floats, coarse: Floats) -> None:
    """Refuse a payoff that grows towards a point with no finite bound, as it does not at a 0/0."""
    finest = RESOLUTION * max(1, (space.reach / space.widths).max())
    rays = _rays(pair, space, np.geomspace(min(1e6 * finest, max(1e-3, 100 * finest)), finest, 3))
    along = payoff.at(_flat(rays)).reshape(rays.shape[:-1])
    spread, size = np.ptp(coarse), np.abs(coarse).max()
    # Even a logarithm gains as much from each step closer; a bounded payoff levels off.
    first, second = np.diff(along, axis=0)
    growing = (np.sign(first) == np.sign(second)) & (np.abs(second) > 0.8 * np.abs(first))
    growing &= np.abs(first) > 1e-6 * spread + NOISE * size
    growing &= np.abs(second) > 2 * payoff.rounding(rays[-1])
    # Rounding blunts a double root such as that of 1 − cos, so there the height itself tells.
    growing |= np.abs(along - np.median(coarse)).min(axis=0) > 1e4 * spread + NOISE * size
    if growing.any():
        near = values_at(payoff.program, payoff.plan, rays[:, growing.argmax()].T)
        sizes = [(place, step, np.abs(near[place])) for place, _, step in payoff.plan]
        swelling = [
            step for _, step, size in sizes if size[-1] > 1.2 * size[0] and step.name in _POLES
        ]
        blamed = swelling[0] if swelling else payoff.program.steps[payoff.program.result]
        raise unbounded(payoff.program, space.project(pair), blamed.span)
