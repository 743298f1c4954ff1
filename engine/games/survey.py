"""Examine a formula over its domains: is it finite everywhere, can it jump, what is its range?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..formula.evaluation import values_at
from ..formula.faults import name_point, unbounded
from ..formula.payoff import Payoff
from ..formula.tree import fault
from ..formula.watches import Watch, find_watches
from ..types import Floats
from .extremes import climb, table_extremes
from .landmarks import Landmarks, find_landmarks
from .space import Space

LARGEST_PAYOFF = 1e290
CROSSED_LANDMARKS = 160
# A change of this share of the range, over a step of a few roundings, is a jump.
LEAST_JUMP = 1e-5


@dataclass(frozen=True, slots=True)
class Survey:
    low: float
    high: float
    can_jump: bool


def survey(payoff: Payoff, space: Space) -> Survey:
    """Measure a payoff, or raise `InputError` where it is undefined or unbounded."""
    pairs = table_extremes(payoff.table, *space.grids)
    coarse = payoff.at(pairs)
    _refuse_huge(pairs, coarse, space)
    watches = find_watches(payoff.program)
    marks = find_landmarks(payoff.program, watches, space)
    can_jump = any(operation.rough == "jump" for _, operation, _ in payoff.plan)
    if watches:
        rough = np.array([watch.rough != "peak" for watch in watches])[marks.watch] & marks.reached
        sharp = Landmarks(marks.pairs[rough], marks.watch[rough], marks.reached[rough])
        rays = _rays(sharp.pairs, space)
        if rough.any():
            can_jump |= _approach(payoff, watches, sharp, rays, coarse)
        can_jump = can_jump or _switches_jump(payoff, watches, sharp, rays, space)
        # One player's spike may need the other's, or any of the other's actions, to be tallest.
        crossed = table_extremes(payoff.table, *_crossed(marks.pairs, space))
        pairs = np.vstack([pairs, marks.pairs, crossed, *(rays[0] if can_jump else ())])
    ends, values = climb(partial(_beside, payoff, space) if can_jump else payoff.at, space, pairs)
    _refuse_huge(ends, values, space)
    low, high = float(min(values[0], coarse.min())), float(max(values[1], coarse.max()))
    # The range of sin(x)^2 + cos(x)^2 is rounding, which nobody should be set to learn.
    if not can_jump and high - low <= np.min(payoff.rounding(ends)):
        low = high = (low + high) / 2
    return Survey(low, high, can_jump)


def _beside(payoff: Payoff, space: Space, pairs: Floats) -> Floats:
    """Return the payoff just beside each pair, where rounding cannot be what breaks a tie.

    On a simplex, two shares can both be a rounding error larger than the opponent's.
    """
    nudges = np.random.default_rng(0).standard_normal((len(pairs), len(space.axes)))
    return payoff.at(space.project(pairs + 1e-11 * nudges @ space.axes))


def _refuse_huge(pairs: Floats, values: Floats, space: Space) -> None:
    if np.abs(values).max() > LARGEST_PAYOFF:
        point = name_point(pairs[np.abs(values).argmax()], space.split)
        message = f"The payoff passes {LARGEST_PAYOFF:g} at {point}, so its sum overflows."
        raise fault(message, None)


def _crossed(pairs: Floats, space: Space) -> list[Floats]:
    crossed = []
    for grid, part in zip(space.grids, np.hsplit(pairs, [space.split]), strict=True):
        distinct = np.unique(part, axis=0)
        thinned = distinct[:: 1 + len(distinct) // CROSSED_LANDMARKS]
        crossed.append(np.vstack([thinned, grid[::4], grid[-1:]]))
    return crossed


def _rays(pairs: Floats, space: Space) -> Floats:
    """Return points that close in on each pair, shaped (3 distances, 4 sides, pairs, d + e)."""
    finest = max(1e-13, 1e-13 * (space.reach / space.widths).max())
    distances = np.geomspace(min(1e6 * finest, max(1e-3, 100 * finest)), finest, 3)
    ahead = np.random.default_rng(0).standard_normal((len(pairs), len(space.axes))) @ space.axes
    across = np.hstack([ahead[:, : space.split], -ahead[:, space.split :]])
    rays = pairs + np.multiply.outer(distances, [ahead, -ahead, across, -across])
    return space.project(rays) if len(pairs) else rays


def _approach(
    payoff: Payoff, watches: list[Watch], marks: Landmarks, rays: Floats, coarse: Floats
) -> bool:
    """Refuse a payoff that grows without end towards a landmark, and say if it jumps at one."""
    centre = payoff.at(marks.pairs)
    along = payoff.at(rays.reshape(-1, rays.shape[-1])).reshape(rays.shape[:-1])
    spread, size = np.ptp(coarse), np.abs(coarse).max()
    beyond = np.abs(along - np.clip(along, coarse.min(), coarse.max()))
    # Even a logarithm gains as much from each step closer; a bounded payoff levels off.
    first, second = np.diff(along, axis=0)
    growing = (np.sign(first) == np.sign(second)) & (np.abs(second) > 0.8 * np.abs(first))
    growing &= (np.abs(first) > 1e-6 * spread + 1e-13 * size) & (beyond[-1] > 0.01 * spread)
    # Rounding blunts a double root such as that of 1 − cos, so there the height itself tells.
    poles = np.array([watch.rough == "pole" for watch in watches])[marks.watch]
    blunted = poles & (beyond[0].max(axis=0) > 1e6 * spread)
    if blunted.any():
        blunted &= payoff.rounding(marks.pairs) > np.abs(centre)
    if (endless := growing.any(axis=0) | blunted).any():
        row = np.argmax(endless * (1 + poles))
        blamed = payoff.program.steps[watches[marks.watch[row]].place]
        raise unbounded(payoff.program, marks.pairs[row], blamed.span)
    return bool(_leaps(along[1:] - centre, LEAST_JUMP * spread + 1e-14 * size))


def _leaps(changes: Floats, least: float) -> np.bool_:
    """Say whether a change survives the last step closer, as none does at a cusp."""
    wider, closest = np.abs(changes)
    return (~(closest <= np.maximum(least, 0.9 * wider))).any()


@np.errstate(all="ignore")
def _switches_jump(
    payoff: Payoff, watches: list[Watch], marks: Landmarks, rays: Floats, space: Space
) -> bool:
    """Say whether any comparison or sign may break the step that uses it.

    The step is judged and not the whole payoff, in which a jump may show in one corner alone.
    """
    program = payoff.program
    switches = {place for place, operation, _ in payoff.plan if operation.rough == "switch"}
    if not switches:
        return False
    owners = np.array([watch.place for watch in watches])[marks.watch]
    if program.result in switches or not switches <= set(owners):
        return True
    near = values_at(program, payoff.plan, np.moveaxis(rays[1:], -1, 0))
    centre = values_at(program, payoff.plan, marks.pairs.T)
    apart = values_at(program, payoff.plan, space.scatter(np.random.default_rng(0), 256).T)
    for place, _, step in payoff.plan:
        if (own := np.isin(owners, step.arguments) & np.isin(owners, list(switches))).any():
            spread = np.ptp(np.nan_to_num(apart[place], posinf=0, neginf=0))
            if _leaps((near[place] - centre[place])[..., own], 1e-9 * spread):
                return True
    return False
