"""The loop of self-play where both learners are exponential, or nearly, and see the actions drawn.

A player acts in blocks of rounds. It keeps the block's first strategy p, proposes a node from it,
and accepts with probability exp(η·(gain − ceiling)), where the gain is the node's reward within the
block and the ceiling bounds every gain. Accepted nodes follow p·exp(η·gain), which is exactly the
current strategy. The block ends when the rate changes, or when rejections have cost as much as a
new strategy would. Its rewards are then added to U_t. `remainder.py` corrects for "nearly".
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types

from ..arrays import borrowed, on_cache_line
from ..kernels import njit
from ..lanes import (
    LANES,
    aligned_zeros,
    lane_max,
    lane_sum,
    load,
    maxima,
    plus,
    repeated,
    store,
    times,
)
from ..learners.base import SEAT, STEP, NearGibbs, Seat, Step
from ..learners.checks import BadStrategyError, is_distribution
from ..schedules import Schedule
from ..types import Floats, Integers, Singles
from .passes import expand_row
from .proposals import (
    AWAKE,
    LOWEST,
    OPTIONS,
    PROPOSALS,
    Proposals,
    inline,
    kernel,
    new_proposals,
    propose,
    propose_from,
)
from .remainder import draw_remainder, remainder_odds
from .rounds import DRAWN, PLAYED
from .rows import FEWEST_ROWS
from .tables import REWARDS, Rewards

# Gains are summed in single precision, which is safe for this many rounds. The cache can always
# hold the rows that so long a block meets.
LONGEST_BLOCK, SHORTEST_BLOCK = FEWEST_ROWS, 64
# A new strategy costs about as much as a few rejections, and one more for so many entries read:
# each node's loadings, and the like of some more for its mass.
LEAST_REJECTIONS, ENTRIES_PER_REJECTION, ENTRIES_PER_MASS = 8, 1000, 16

# Entries of `BlockPlayer.block` and of `BlockPlayer.sums`.
MOST_ROUNDS, ROUNDS_LEFT, REJECTIONS_LEFT, MET = range(4)
EARNED, CEILING, BLOCK_RATE, ODDS, LOG_MASS = range(5)


class BlockPlayer(NamedTuple):
    seat: Seat
    rewards: Rewards
    proposals: Proposals
    rates: Floats  # η_t for each t of this call, first and last included
    counts: Floats  # (n,) plays of each node so far
    weighted: Floats  # (n,) the same with round t counted t^power times; or empty
    gains: Singles  # of each node: all at the block's end, and those awake in every round
    # The block's gains are the sum of some rows, each taken so many times. They are the loadings
    # if the table has factors, and otherwise its rows against the opposing nodes that were met.
    met: Integers  # those nodes; with factors it stays 0, 1, 2, …
    multiples: Singles  # of each loading, or of the row against each opposing node
    marks: Integers
    block: Integers
    sums: Floats
    patience: int  # the rejections that end a block
    near: NearGibbs
    room: Floats  # (n,) for the remainder, or empty if the learner is exponential

    @property
    def nodes_met(self) -> Integers:
        return self.met[: self.block[MET]]


def block_player(
    seat: Seat, near: NearGibbs, rewards: Rewards, rates: Floats,
    counts: Floats, weighted: Floats, marks: Integers,
) -> BlockPlayer:  # fmt: skip
    """Return a player between two blocks."""
    rank, proposals = len(rewards.loadings), new_proposals(seat.weights)
    gains, multiples = aligned_zeros(1, len(counts)), aligned_zeros(1, rank or len(rewards.slots))
    block = gains[0], np.arange(LONGEST_BLOCK + 1), multiples[0], marks, np.zeros(4, np.int64)
    patience = LEAST_REJECTIONS + len(counts) * (ENTRIES_PER_MASS + rank) // ENTRIES_PER_REJECTION
    room = on_cache_line(seat.masses) if any(near) else seat.masses[:0]
    return BlockPlayer(
        seat, rewards, proposals, rates, counts, weighted, *block, np.zeros(5), patience, near, room
    )


def held_rates(schedule: Schedule, first: int, last: int) -> Floats:
    """Return η_t from t = `first` to `last`, in steps of under 1% so that blocks can be long."""
    stride = max(1, int(first * 0.009 / max(schedule.exponent, 0.5)))
    held = schedule(np.arange(first, last + 1.0, stride))
    return held.repeat(min(stride, last + 1 - first))[: last + 1 - first]


@inline
def _by_factors(rewards: Rewards, multiples: Singles, start: int, node: int) -> float:
    """Return a node's sum of loadings, each taken as often as `multiples` says from `start` on."""
    width, total = len(rewards.least), repeated(0.0)
    for factor in range(0, width, LANES):
        loadings = load(rewards.columns, node * width + factor)
        total = plus(total, times(load(multiples, start + factor), loadings))
    return float(lane_sum(total))


@inline
def _reward(rewards: Rewards, node: int, other: int) -> float:
    if len(rewards.loadings):
        return _by_factors(rewards, rewards.rows, other * len(rewards.least), node)
    return float(rewards.rows[np.uint64(rewards.slots[np.uint64(other)]), np.uint64(node)])


@inline
def _gain(player: BlockPlayer, node: int) -> float:
    if len(player.rewards.loadings):
        return _by_factors(player.rewards, player.multiples, 0, node)
    return float(player.gains[np.uint64(node)])


@inline
def _add_factors(player: BlockPlayer, other: int) -> float:
    """Take the rewards against a node, and return a ceiling: each loading's own, summed."""
    rewards, ceiling = player.rewards, repeated(0.0)
    width = len(rewards.least)
    for factor in range(0, width, LANES):
        multiples = plus(load(player.multiples, factor), load(rewards.rows, other * width + factor))
        store(player.multiples, factor, multiples)
        low, high = load(rewards.least, factor), load(rewards.greatest, factor)
        ceiling = plus(ceiling, maxima(times(multiples, low), times(multiples, high)))
    return float(lane_sum(ceiling))


@inline
def _add_row(player: BlockPlayer, other: int) -> float:
    """Take the rewards against a node, and return the greatest gain of those awake."""
    rows, gains, groups = player.rewards.rows, player.gains, player.proposals.groups
    node = np.uint64(other)
    player.met[np.uint64(player.block[MET])] = other
    player.block[MET] += player.multiples[node] == 0
    player.multiples[node] += 1
    row = player.rewards.slots[node] * rows.shape[1]
    top = other_top = repeated(LOWEST)
    for place in range(player.proposals.sizes[AWAKE]):
        group = groups[place]
        gain = plus(load(gains, group), load(rows, row + group))
        store(gains, group, gain)
        # Two maxima take turns, so that neither waits for its last result.
        top, other_top = other_top, maxima(top, gain)
    return float(lane_max(maxima(top, other_top)))


@inline
def _observe(player: BlockPlayer, other: int) -> None:
    player.counts[np.uint64(player.marks[DRAWN])] += 1
    factored = len(player.rewards.loadings)
    player.sums[CEILING] = _add_factors(player, other) if factored else _add_row(player, other)


@inline
def _term(player: BlockPlayer, slots: Integers, met: Integers, place: int) -> tuple[int, Any]:
    """Return a row's slot and its multiple, which is 0 past the last."""
    index = met[min(place, len(met) - 1)]
    return slots[index], repeated(player.multiples[index] * np.float32(place < len(met)))


@inline
def _mix(
    player: BlockPlayer, groups: Integers, rows: Singles, slots: Integers, met: Integers
) -> None:
    """Add multiples of rows to some groups' gains: four at a time, which saves most stores."""
    width = rows.shape[1]
    for first in range(0, len(met), 4):
        a, times_a = _term(player, slots, met, first)
        b, times_b = _term(player, slots, met, first + 1)
        c, times_c = _term(player, slots, met, first + 2)
        d, times_d = _term(player, slots, met, first + 3)
        for group in groups:
            gain = plus(load(player.gains, group), times(times_a, load(rows, a * width + group)))
            gain = plus(gain, times(times_b, load(rows, b * width + group)))
            gain = plus(gain, times(times_c, load(rows, c * width + group)))
            store(player.gains, group, plus(gain, times(times_d, load(rows, d * width + group))))
    for index in met:
        player.multiples[index] = 0


@kernel
def _end_block(player: BlockPlayer) -> None:
    """Complete the block's gains, and add them to U_t."""
    rewards, gains, groups = player.rewards, player.gains, player.proposals.groups
    if len(rewards.loadings):
        factors = player.met[: len(rewards.loadings)]
        _mix(player, groups, rewards.loadings, factors, factors)
    else:
        asleep = groups[player.proposals.sizes[AWAKE] :]
        _mix(player, asleep, rewards.rows, rewards.slots, player.met[: player.block[MET]])
    total = player.seat.total
    for node in range(len(total)):
        total[node] += gains[node]


@kernel
def _begin_block(player: BlockPlayer, rate: float) -> None:
    seat, block, nodes = player.seat, player.block, len(player.counts)
    # The shorter a block is known to be, the more nodes can sleep through it.
    rounds = min(SHORTEST_BLOCK + 2 * (block[MOST_ROUNDS] - block[ROUNDS_LEFT]), LONGEST_BLOCK)
    # Rewards lie in [−½, ½], so no node gains more than 1 a round on another.
    propose_from(player.proposals, seat.total, rate, rate * rounds)
    player.gains[:nodes], player.gains[nodes:] = 0, LOWEST
    block[MOST_ROUNDS], block[ROUNDS_LEFT], block[MET] = rounds, rounds, 0
    block[REJECTIONS_LEFT] = player.patience
    player.sums[CEILING], player.sums[BLOCK_RATE] = 0.0, rate
    if len(player.room):
        player.sums[ODDS], player.sums[LOG_MASS] = remainder_odds(
            seat, player.near, rate, player.room
        )


@inline
def _accepted(player: BlockPlayer, node: int, slack: float) -> bool:
    return bool(player.sums[BLOCK_RATE] * (player.sums[CEILING] - _gain(player, node)) <= slack)


@kernel
def _take_step(player: BlockPlayer, step: Step, t: int, other: int) -> None:
    """Write the strategy after round t, in which the opponent played a node. U_t must be whole."""
    seat, rewards = player.seat, player.rewards
    if t and len(player.room):
        expand_row(rewards.loadings, rewards.rows[rewards.slots[other]], seat.reward)
    step(seat, t, player.sums[BLOCK_RATE])
    if not is_distribution(seat.masses):
        raise BadStrategyError


@inline
def _takes_remainder(player: BlockPlayer, rng: np.random.Generator) -> bool:
    return len(player.room) > 0 and rng.random() * (1 + player.sums[ODDS]) > 1


@kernel
def _from_remainder(player: BlockPlayer, step: Step, t: int, other: int, uniform: float) -> int:
    sums, rate = player.sums, player.sums[BLOCK_RATE]
    _end_block(player)
    _take_step(player, step, t, other)
    log_ceiling = sums[LOG_MASS] + rate * sums[CEILING]
    node = draw_remainder(player.seat, rate, sums[ODDS], log_ceiling, player.room, uniform)
    _begin_block(player, rate)
    return node


@inline
def _draw(
    player: BlockPlayer, step: Step, t: int, other: int, rate: float, ending: bool,
    rng: np.random.Generator,
) -> int:  # fmt: skip
    """Draw the action after round t, in which the opponent played the node `other`."""
    block = player.block
    block[ROUNDS_LEFT] -= 1
    if not ending and rate == player.sums[BLOCK_RATE] and block[ROUNDS_LEFT]:
        while block[REJECTIONS_LEFT]:
            if _takes_remainder(player, rng):
                return _from_remainder(player, step, t, other, rng.random())
            node, slack = propose(player.proposals, rng)
            if _accepted(player, node, slack):
                return node
            block[REJECTIONS_LEFT] -= 1
    _end_block(player)
    _begin_block(player, rate)
    return _draw_afresh(player, step, t, other, rng)


@kernel
def _draw_afresh(
    player: BlockPlayer, step: Step, t: int, other: int, rng: np.random.Generator
) -> int:
    """Draw at the start of a block, where every proposal is accepted."""
    if _takes_remainder(player, rng):
        return _from_remainder(player, step, t, other, rng.random())
    return propose(player.proposals, rng)[0]


@kernel
def _resume(player: BlockPlayer, step: Step, rate: float, rng: np.random.Generator) -> None:
    """Rebuild the block, which no checkpoint holds, and draw for round 1."""
    if player.sums[BLOCK_RATE] == 0:
        _begin_block(player, rate)
    if player.marks[DRAWN] < 0:
        player.marks[DRAWN] = _draw_afresh(player, step, 0, 0, rng)


def _play(
    x: BlockPlayer, y: BlockPlayer, step_x: Step, step_y: Step,
    power: int, first: int, t: int, last: int, rng: np.random.Generator,
) -> int:  # fmt: skip
    """Play from round t to `last`, or until a row is missing. Return the rounds played in all.

    The call that began at `first` set the rates. Each player's next action is always drawn.
    """
    x, y = borrowed(x), borrowed(y)
    _resume(x, step_x, x.rates[t - first], rng)
    _resume(y, step_y, y.rates[t - first], rng)
    while t < last:
        node_x, node_y = x.marks[DRAWN], y.marks[DRAWN]
        if x.rewards.slots[np.uint64(node_y)] < 0 or y.rewards.slots[np.uint64(node_x)] < 0:
            break
        x.sums[EARNED] += _reward(x.rewards, node_x, node_y)
        _observe(x, node_y)
        _observe(y, node_x)
        t += 1
        if power:
            x.weighted[node_x] += float(t) ** power
            y.weighted[node_y] += float(t) ** power
        x.marks[PLAYED], y.marks[PLAYED] = node_x, node_y
        index = np.uint64(t - first)
        x.marks[DRAWN] = _draw(x, step_x, t, node_y, x.rates[index], t == last, rng)
        y.marks[DRAWN] = _draw(y, step_y, t, node_x, y.rates[index], t == last, rng)
    if t == last:
        _take_step(x, step_x, t, y.marks[PLAYED])
        _take_step(y, step_y, t, x.marks[PLAYED])
    return t


@cache
def compiled_blocks() -> Any:
    floats, singles, integers = types.float64[::1], types.float32[::1], types.int64[::1]
    arrays = [*[floats] * 3, singles, integers, singles, integers, integers, floats]
    parts = [SEAT, REWARDS, PROPOSALS, *arrays, types.int64, typeof(NearGibbs()), floats]
    player, step = types.NamedTuple(parts, BlockPlayer), types.FunctionType(STEP)
    rng = typeof(np.random.default_rng(0))
    signature = types.int64(player, player, step, step, *[types.int64] * 4, rng)
    # Without reference counts here, every generator passed in would be kept for ever.
    options: dict[str, Any] = OPTIONS | {"_nrt": True}
    return njit(signature, cache=True, nogil=True, **options)(_play)
