"""The loop of self-play where both learners are exponential and see the actions drawn.

A player acts in blocks of rounds. It keeps the block's first strategy p, proposes a node from it,
and accepts with probability exp(η·(gain − ceiling)), where the gain is the node's reward within the
block and the ceiling bounds every gain. Accepted nodes follow p·exp(η·gain), which is exactly the
current strategy. The block ends when the rate changes, or when rejections have cost as much as a
new strategy would. Its rewards are then added to U_t.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types

from ..kernels import njit
from ..learners.base import SEAT, Seat
from ..potentials.entropy import gibbs_masses
from ..schedules import Schedule
from ..simd import larger
from ..types import Floats, Integers, Singles
from .rounds import DRAWN, PLAYED
from .tables import REWARDS, Rewards

# Gains are summed in single precision, which is safe for this many rounds.
LONGEST_BLOCK = 512
NODES_PER_REJECTION = 24
GROUP = 32
MOST_SLIVERS = 20

# Entries of `BlockPlayer.block` and of `BlockPlayer.sums`.
BLOCK_ROUNDS, REJECTIONS = range(2)
EARNED, CEILING, BLOCK_RATE = range(3)

# These kernels allocate nothing. Counting references to a player's arrays at each call
# would cost more than the round itself.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
_kernel = njit(**_OPTIONS)
_inline = njit(forceinline=True, **_OPTIONS)


class BlockPlayer(NamedTuple):
    seat: Seat
    rewards: Rewards
    rates: Floats  # η_t for each t of this call, first and last included
    counts: Floats  # (n,) plays of each node so far
    weighted: Floats  # (n,) the same with round t counted t^power times; or empty
    pending: Singles  # the sum of this block's rows
    within_group: Floats  # (n/GROUP, GROUP) cumulative masses at the block's start
    before_group: Floats  # the mass below each group, and in all
    marks: Integers
    block: Integers
    sums: Floats


def block_player(
    seat: Seat, rewards: Rewards, rates: Floats, counts: Floats, weighted: Floats, marks: Integers
) -> BlockPlayer:
    """Return a player between two blocks."""
    groups = -(-len(counts) // GROUP)
    pending = np.zeros(len(rewards.loadings) or len(counts), np.float32)
    cdf, block = (np.empty((groups, GROUP)), np.zeros(groups + 1)), np.zeros(2, np.int64)
    return BlockPlayer(
        seat, rewards, rates, counts, weighted, pending, *cdf, marks, block, np.zeros(3)
    )


def held_rates(schedule: Schedule, first: int, last: int) -> Floats:
    """Return η_t from t = `first` to `last`, in steps of under 1% so that blocks can be long."""
    stride = max(1, int(first * 0.009 / max(schedule.exponent, 0.5)))
    held = schedule(np.arange(first, last + 1.0, stride))
    return held.repeat(min(stride, last + 1 - first))[: last + 1 - first]


@_inline
def _reward_at(rewards: Rewards, row: Singles, node: int) -> float:
    if not len(rewards.loadings):
        return row[node]
    reward = np.float32(0)
    for factor in range(len(rewards.loadings)):
        reward += row[factor] * rewards.loadings[factor, node]
    return float(reward)


@_kernel
def _add_and_top(pending: Singles, row: Singles) -> float:
    top = pending[0] + row[0]
    for node in range(len(pending)):
        gain = pending[node] + row[node]
        pending[node] = gain
        top = larger(top, gain)
    return top


@_inline
def _observe_action(player: BlockPlayer, other: int) -> None:
    """Take the reward against the opponent's node."""
    rewards, pending, own = player.rewards, player.pending, player.marks[DRAWN]
    row = rewards.rows[rewards.slots[other]]
    player.counts[own] += 1
    if len(rewards.loadings):
        ceiling = np.float32(0)
        for factor in range(len(pending)):
            gain = pending[factor] + row[factor]
            pending[factor] = gain
            ceiling += larger(gain * rewards.least[factor], gain * rewards.greatest[factor])
        player.sums[CEILING] = ceiling
    else:
        player.sums[CEILING] = _add_and_top(pending, row)


@_kernel
def _end_block(player: BlockPlayer) -> None:
    """Add the block's rewards to U_t."""
    reward, total, loadings = player.seat.reward, player.seat.total, player.rewards.loadings
    if len(loadings):
        reward[:] = 0
        for factor in range(len(loadings)):
            gain, loading = player.pending[factor], loadings[factor]
            for node in range(len(reward)):
                reward[node] += gain * loading[node]
    else:
        for node in range(len(reward)):
            reward[node] = player.pending[node]
    for node in range(len(reward)):
        total[node] += reward[node]
    player.pending[:] = 0


@_kernel
def _begin_block(player: BlockPlayer, rate: float) -> None:
    seat = player.seat
    gibbs_masses(seat.total, rate, seat.weights, seat.masses)
    player.block[BLOCK_ROUNDS] = player.block[REJECTIONS] = 0
    player.sums[CEILING], player.sums[BLOCK_RATE] = 0.0, rate
    _two_level_cdf(seat.masses, player.within_group, player.before_group)


@_kernel
def _two_level_cdf(masses: Floats, within_group: Floats, before_group: Floats) -> None:
    """Accumulate masses within each group of nodes and across groups, so sums can overlap."""
    height = 0.0
    for group in range(len(within_group)):
        some, rise = masses[group * GROUP :], 0.0
        for place in range(GROUP):
            rise += some[place] if place < len(some) else 0.0
            within_group[group, place] = rise
        height += rise
        before_group[group + 1] = height


@_inline
def _propose(player: BlockPlayer, rng: np.random.Generator) -> int:
    """Invert the cumulative masses. Counting in two levels vectorises, and bisection does not."""
    before_group = player.before_group
    # Rounding can leave a sliver above a group that belongs to no node: then draw again.
    for _ in range(MOST_SLIVERS):
        height, group, place = rng.random(), 0, 0
        for index in range(len(player.within_group)):
            group += before_group[index + 1] <= height
        if group < len(player.within_group):
            rest, steps = height - before_group[group], player.within_group[group]
            for index in range(GROUP):
                place += steps[index] <= rest
            if place < GROUP and steps[place] > 0:
                return group * GROUP + place
    raise FloatingPointError("A learner's strategy does not have mass 1.")


@_inline
def _accepted(player: BlockPlayer, node: int, rng: np.random.Generator) -> bool:
    gain = _reward_at(player.rewards, player.pending, node)
    score, chance = player.sums[BLOCK_RATE] * (gain - player.sums[CEILING]), rng.random()
    # 1 + z ≤ exp(z) settles most draws with no exponential.
    return chance < 1 + score or chance < np.exp(score)


@_inline
def _draw(player: BlockPlayer, rate: float, ending: bool, rng: np.random.Generator) -> int:
    block = player.block
    block[BLOCK_ROUNDS] += 1
    if not ending and rate == player.sums[BLOCK_RATE] and block[BLOCK_ROUNDS] < LONGEST_BLOCK:
        while block[REJECTIONS] * NODES_PER_REJECTION < len(player.counts):
            node = _propose(player, rng)
            if _accepted(player, node, rng):
                return node
            block[REJECTIONS] += 1
    _end_block(player)
    _begin_block(player, rate)
    return _propose(player, rng)


@_kernel
def _resume(player: BlockPlayer, rate: float, rng: np.random.Generator) -> None:
    """Rebuild the block, which no checkpoint holds, and draw for round 1."""
    if player.sums[BLOCK_RATE] == 0:
        _begin_block(player, rate)
    if player.marks[DRAWN] < 0:
        player.marks[DRAWN] = _propose(player, rng)


def _play(
    x: BlockPlayer, y: BlockPlayer, power: int, first: int, t: int, last: int,
    rng: np.random.Generator,
) -> int:  # fmt: skip
    """Play from round t to `last`, or until a row is missing. Return the rounds played in all.

    The call that began at `first` set the rates. Each player's next action is always drawn.
    """
    _resume(x, x.rates[t - first], rng)
    _resume(y, y.rates[t - first], rng)
    while t < last:
        node_x, node_y = x.marks[DRAWN], y.marks[DRAWN]
        if x.rewards.slots[node_y] < 0 or y.rewards.slots[node_x] < 0:
            break
        x.sums[EARNED] += _reward_at(x.rewards, x.rewards.rows[x.rewards.slots[node_y]], node_x)
        _observe_action(x, node_y)
        _observe_action(y, node_x)
        t += 1
        if power:
            x.weighted[node_x] += float(t) ** power
            y.weighted[node_y] += float(t) ** power
        x.marks[PLAYED], y.marks[PLAYED] = node_x, node_y
        x.marks[DRAWN] = _draw(x, x.rates[t - first], t == last, rng)
        y.marks[DRAWN] = _draw(y, y.rates[t - first], t == last, rng)
    return t


@cache
def compiled_blocks() -> Any:
    floats, singles, integers = types.float64[::1], types.float32[::1], types.int64[::1]
    arrays = [*[floats] * 3, singles, types.float64[:, ::1], floats, integers, integers, floats]
    player = types.NamedTuple([SEAT, REWARDS, *arrays], BlockPlayer)
    signature = types.int64(player, player, *[types.int64] * 4, typeof(np.random.default_rng(0)))
    # Without reference counts here, every generator passed in would be kept for ever.
    options: dict[str, Any] = _OPTIONS | {"_nrt": True}
    return njit(signature, cache=True, nogil=True, **options)(_play)
