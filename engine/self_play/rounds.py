"""The compiled loop of self-play.

A player acts in blocks. A block begins with the learner's step and ends when its rewards are added
to U_t. For most learners a block is one round. An exponential learner keeps the block's first
strategy p, proposes a node from it, and accepts with probability exp(η·(gain − ceiling)), where the
gain is the node's reward within the block and the ceiling bounds every gain. Accepted nodes follow
p·exp(η·gain), which is exactly the current strategy. The block ends when the rate changes, or when
rejections have cost as much as a new step would.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types
from numba.core.types import CompileResultWAP

from ..kernels import njit
from ..learners.base import SEAT, STEP, Seat, Step, compiled
from ..simd import larger
from ..types import Floats, Integers, Singles
from .tables import Gradients, Rewards

# Gains are summed in single precision, which is safe for this many rounds.
LONGEST_BLOCK = 512
NODES_PER_REJECTION = 24
GROUP = 32
MOST_SLIVERS = 20
# A node with less mass changes no single-precision sum.
LEAST_MASS = 1e-12

# Entries of `PlayerArrays.marks`.
PLAYED, DRAWN, BLOCK_ROUNDS, REJECTIONS = range(4)
# Entries of `PlayerArrays.sums`.
EARNED, CEILING, BLOCK_RATE = range(3)

# These kernels allocate nothing. Counting references to a player's twenty arrays at each call
# would cost more than the round itself.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
_kernel = njit(**_OPTIONS)
_inline = njit(forceinline=True, **_OPTIONS)


class PlayerArrays(NamedTuple):
    seat: Seat
    rewards: Rewards
    gradients: Gradients
    rates: Floats  # η_t for each t of this call, first and last included
    counts: Floats  # (n,) plays of each node so far
    pending: Singles  # the sum of this block's rows
    within_group: Floats  # (n/GROUP, GROUP) cumulative masses at the block's start
    before_group: Floats  # the mass below each group, and in all
    marks: Integers
    sums: Floats
    exponential: bool
    picks_point: bool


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
def _observe_action(player: PlayerArrays, other: int) -> None:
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
    if len(player.gradients.rows):
        gradient, slopes = player.seat.gradient, player.gradients
        for axis in range(len(gradient)):
            gradient[axis] = slopes.rows[slopes.slots[other], own * len(gradient) + axis]


@_kernel
def _observe_strategy(player: PlayerArrays, other_masses: Floats) -> None:
    """Take the expected reward against the opponent's whole strategy."""
    pending, gradient, slopes = player.pending, player.seat.gradient, player.gradients
    start = player.marks[DRAWN] * len(gradient)
    gradient[:] = 0
    for other in range(len(other_masses)):
        if other_masses[other] > LEAST_MASS:
            mass = np.float32(other_masses[other])
            row = player.rewards.rows[player.rewards.slots[other]]
            for entry in range(len(pending)):
                pending[entry] += mass * row[entry]
            if len(slopes.rows):
                for axis in range(len(gradient)):
                    gradient[axis] += mass * slopes.rows[slopes.slots[other], start + axis]


@_kernel
def _end_block(player: PlayerArrays) -> None:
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
def _count_strategy(player: PlayerArrays) -> None:
    earned, masses = 0.0, player.seat.masses
    for node in range(len(masses)):
        player.counts[node] += masses[node]
        earned += masses[node] * player.seat.reward[node]
    player.sums[EARNED] += earned


@_kernel
def _nearest(nodes: Floats, position: Floats) -> int:
    nearest, least = 0, 0.0
    for node in range(len(nodes)):
        distance = 0.0
        for axis in range(len(position)):
            distance += (nodes[node, axis] - position[axis]) ** 2
        if distance < least or node == 0:
            nearest, least = node, distance
    return nearest


@_kernel
def _begin_block(player: PlayerArrays, step: Step, t: int, rate: float) -> None:
    seat = player.seat
    step(seat, t, rate)
    player.marks[BLOCK_ROUNDS] = player.marks[REJECTIONS] = 0
    player.sums[CEILING], player.sums[BLOCK_RATE] = 0.0, rate
    if player.picks_point:
        seat.masses[:] = 0
        seat.masses[_nearest(seat.nodes, seat.position)] = 1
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
def _propose(player: PlayerArrays, rng: np.random.Generator) -> int:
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
def _accepted(player: PlayerArrays, node: int, rng: np.random.Generator) -> bool:
    gain = _reward_at(player.rewards, player.pending, node)
    score, chance = player.sums[BLOCK_RATE] * (gain - player.sums[CEILING]), rng.random()
    # 1 + z ≤ exp(z) settles most draws with no exponential.
    return chance < 1 + score or chance < np.exp(score)


@_inline
def _draw(
    player: PlayerArrays, step: Step, t: int, rate: float, ending: bool, expected: bool,
    rng: np.random.Generator,
) -> int:  # fmt: skip
    marks = player.marks
    marks[BLOCK_ROUNDS] += 1
    keep_block = player.exponential and not (ending or expected)
    if keep_block and rate == player.sums[BLOCK_RATE] and marks[BLOCK_ROUNDS] < LONGEST_BLOCK:
        while marks[REJECTIONS] * NODES_PER_REJECTION < len(player.counts):
            node = _propose(player, rng)
            if _accepted(player, node, rng):
                return node
            marks[REJECTIONS] += 1
    _end_block(player)
    if expected:
        _count_strategy(player)
    _begin_block(player, step, t, rate)
    return _propose(player, rng)


@_kernel
def _resume(
    player: PlayerArrays, step: Step, t: int, rate: float, rng: np.random.Generator
) -> None:
    """Take the first step, or rebuild a block that no checkpoint holds."""
    unseated = player.marks[DRAWN] < 0
    if unseated or (player.exponential and player.sums[BLOCK_RATE] == 0):
        _begin_block(player, step, t, rate)
    if unseated:
        player.marks[DRAWN] = _propose(player, rng)


@_inline
def _lacks_row(player: PlayerArrays, other: int) -> bool:
    slopes = player.gradients
    return player.rewards.slots[other] < 0 or (len(slopes.rows) > 0 and slopes.slots[other] < 0)


def _play(
    x: PlayerArrays, y: PlayerArrays, step_x: Step, step_y: Step, first: int, t: int, last: int,
    expected: bool, rng: np.random.Generator,
) -> int:  # fmt: skip
    """Play from round t to `last`, or until a row is missing. Return the rounds played in all.

    The call that began at `first` set the rates. Each player's next action is always drawn.
    """
    _resume(x, step_x, t, x.rates[t - first], rng)
    _resume(y, step_y, t, y.rates[t - first], rng)
    while t < last:
        node_x, node_y = x.marks[DRAWN], y.marks[DRAWN]
        if _lacks_row(x, node_y) or _lacks_row(y, node_x):
            break
        if expected:
            _observe_strategy(x, y.seat.masses)
            _observe_strategy(y, x.seat.masses)
        else:
            x.sums[EARNED] += _reward_at(x.rewards, x.rewards.rows[x.rewards.slots[node_y]], node_x)
            _observe_action(x, node_y)
            _observe_action(y, node_x)
        t += 1
        x.marks[PLAYED], y.marks[PLAYED] = node_x, node_y
        x.marks[DRAWN] = _draw(x, step_x, t, x.rates[t - first], t == last, expected, rng)
        y.marks[DRAWN] = _draw(y, step_y, t, y.rates[t - first], t == last, expected, rng)
    return t


@cache
def compiled_play() -> Any:
    """Compile the loop once for all learners, whose steps arrive as function pointers."""
    floats, singles, integers = types.float64[::1], types.float32[::1], types.int64[::1]
    table = types.float32[:, ::1]
    rewards = types.NamedTuple([table, integers, table, singles, singles], Rewards)
    gradients = types.NamedTuple([table, integers], Gradients)
    arrays = [floats, floats, singles, types.float64[:, ::1], floats, integers, floats]
    player = types.NamedTuple(
        [SEAT, rewards, gradients, *arrays, *[types.boolean] * 2], PlayerArrays
    )
    step, rng = types.FunctionType(STEP), typeof(np.random.default_rng(0))
    signature = types.int64(player, player, step, step, *[types.int64] * 3, types.boolean, rng)
    # Without reference counts here, every generator passed in would be kept for ever.
    options: dict[str, Any] = _OPTIONS | {"_nrt": True}
    return njit(signature, cache=True, nogil=True, **options)(_play)


@cache
def pointer(step: Step) -> Any:
    """Look up a step's address once. numba would do it again, slowly, at each call."""
    return CompileResultWAP(compiled(step).get_compile_result(STEP))
