"""Find the points that a formula's watches describe, by Newton's method from many starts."""

from dataclasses import dataclass

import numpy as np

from ..formula.evaluation import tangents_at, values_at
from ..formula.program import Program
from ..formula.watches import Watch
from ..types import Flags, Floats, Integers
from .space import Space

POOL = 1024
MOST_STARTS = 48
STARTS_IN_ALL = 400
MOST_ITERATIONS = 40
# Twice Newton's step lands on a double root, and a huge one on the far corner or rim.
STRIDES = np.array([1.0, 2.0, 0.3, 0.03, 8.0, 1e6])


@dataclass(frozen=True, slots=True, eq=False)
class Landmarks:
    """Pairs of actions, the index of the watch that led to each, and whether it vanishes there."""

    pairs: Floats
    watch: Integers
    reached: Flags


class _Residuals:
    """The watched steps, gathered so that each point sees those of its own watch."""

    def __init__(self, program: Program, watches: list[Watch], space: Space):
        self.program = program
        self.places = sorted({zero for watch in watches for zero in watch.zeros})
        self.plan = list(program.needed(self.places))
        self.seeds = dict(enumerate(space.axes.T[:, :, None]))
        # Short watches are padded with an extra row of zeros.
        self.rows = np.full((len(watches), max(len(watch.zeros) for watch in watches)), -1)
        for row, watch in zip(self.rows, watches, strict=True):
            row[: len(watch.zeros)] = np.searchsorted(self.places, watch.zeros)

    def everywhere(self, pairs: Floats) -> Floats:
        values = values_at(self.program, self.plan, pairs.T)
        return np.array([*(values[place] for place in self.places), np.zeros(len(pairs))])

    def own(self, pairs: Floats, watch: Integers) -> Floats:
        return self.everywhere(pairs)[self.rows[watch], np.arange(len(pairs))[:, None]]

    def newton_steps(self, pairs: Floats, watch: Integers) -> Floats:
        """Return the shortest move, along the space's axes, that zeroes the linearised watch."""
        tangents = tangents_at(self.plan, values_at(self.program, self.plan, pairs.T), self.seeds)
        slopes = np.zeros((len(self.places) + 1, len(self.seeds[0]), len(pairs)))
        for row, place in enumerate(self.places):
            slopes[row] = tangents.get(place, 0.0)
        jacobian = slopes[self.rows[watch], :, np.arange(len(pairs))[:, None]]
        sizes = np.abs(jacobian).max(axis=2, keepdims=True)
        jacobian = np.nan_to_num(jacobian / sizes, posinf=0, neginf=0)
        misses = np.nan_to_num(self.own(pairs, watch)[:, :, None] / sizes, posinf=0, neginf=0)
        gram = jacobian @ jacobian.mT + 1e-14 * np.eye(self.rows.shape[1])
        moves = -(jacobian.mT @ np.linalg.solve(gram, misses))[:, :, 0]
        return np.nan_to_num(moves / np.maximum(1, np.abs(moves).max(axis=1, keepdims=True)))


@np.errstate(all="ignore")
def find_landmarks(program: Program, watches: list[Watch], space: Space) -> Landmarks:
    """Bring each watch as near to zero as the domains allow, to the last digit where it can be."""
    pool = space.scatter(np.random.default_rng(0), POOL)
    if not watches:
        return Landmarks(pool[:0], np.zeros(0, np.int64), np.zeros(0, np.bool_))
    residuals = _Residuals(program, watches, space)
    pooled = np.abs(residuals.everywhere(pool))
    typical = np.nan_to_num(pooled, posinf=0).mean(axis=1)
    scales = np.where(typical > 0, typical, 1.0)[residuals.rows]

    def miss(found: Floats, scale: Floats) -> Floats:
        return np.nan_to_num(np.hypot.reduce(np.abs(found / scale), axis=1), nan=np.inf)

    # Half of the starts are the pool's nearest misses, and half are spread over the whole space.
    half = int(np.clip(STARTS_IN_ALL // len(watches), 2, MOST_STARTS)) // 2
    nearest = np.argpartition(miss(pooled[residuals.rows], scales[:, :, None]), half)[:, :half]
    spread = np.broadcast_to(np.arange(half), nearest.shape)
    pairs = pool[np.hstack([spread, nearest]).ravel()]
    watch = np.repeat(np.arange(len(watches)), 2 * half)
    misses = miss(residuals.own(pairs, watch), scales[watch])
    moving = np.flatnonzero(misses > 0)
    for _ in range(MOST_ITERATIONS):
        if not len(moving):
            break
        moves = residuals.newton_steps(pairs[moving], watch[moving]) @ space.axes
        trials = space.project(pairs[moving] + STRIDES[:, None, None] * moves)
        tried = np.tile(watch[moving], len(STRIDES))
        found = miss(residuals.own(trials.reshape(len(tried), -1), tried), scales[tried])
        found = found.reshape(len(STRIDES), -1)
        best, least = found.argmin(axis=0), found.min(axis=0)
        better = least < misses[moving]
        pairs[moving[better]] = trials[best, np.arange(len(moving))][better]
        going = (least < 0.9 * misses[moving]) & (least > 1e-30)
        misses[moving] = np.minimum(least, misses[moving])
        moving = moving[going]
    rounding = 1e-15 * (space.reach / space.widths).max()
    return Landmarks(pairs, watch, misses < max(1e-9, 100 * rounding))
