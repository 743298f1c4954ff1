"""The loop of self-play for any learners, feedback and order of updates: one step a round.

It is compiled once, and receives steps as function pointers. The same source runs as plain Python
when a step or the payoff cannot be compiled; only the passes over the mesh stay compiled then.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types
from numba.extending import register_jitable

from ..arrays import borrowed
from ..kernels import njit
from ..learners.base import SEAT, STEP, Seat, Step
from ..learners.checks import BadStrategyError, is_distribution
from ..simd import inner
from ..types import Floats, Integers, Singles
from .passes import add_multiple, draw_node, expect_row, mix_rows, mix_table, receive_row
from .pointwise import EVALUATE, Evaluate
from .tables import REWARDS, Rewards
from .tape import TAPE, Tape

SAMPLED, EXPECTED, BANDIT = range(3)
FEEDBACKS = {"sampled": SAMPLED, "expected": EXPECTED, "bandit": BANDIT}
# Entries of `PlayerArrays.marks`: two nodes, and whether the rest of a round waits for a row.
PLAYED, DRAWN, WAITING = range(3)

# Nothing here allocates. Counting references to a player's arrays at each call would cost more
# than the round itself.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_either = register_jitable(forceinline=True, **_OPTIONS)


class NotFiniteError(Exception):
    """The interpreter met a point where only NumPy's careful evaluation has a value."""


class PlayerArrays(NamedTuple):
    """A player for one leg. Arrays with a row for each round begin at the leg's first."""

    seat: Seat
    rewards: Rewards  # against the opponent's nodes, in single precision
    table: Floats  # (m, n) the same in double precision, where nodes are few and fixed; or empty
    tape: Tape  # against any point
    rates: Floats  # η_t, the last round's included
    exploration: Floats  # γ_t, with bandit feedback
    counts: Floats  # (n,) plays of each node so far
    weighted: Floats  # (n,) the same with round t counted t^power times; or empty
    action: Floats  # (1, d) the point picked, or the node drawn
    points: Floats  # (rounds, d) the points played, if it picks points
    places: Floats  # (k, n) where the nodes are drawn in an orbit
    path: Floats  # (rounds, 2, k) the place of the strategy, and of what was counted; or empty
    summed: Singles  # room for a sum of rows
    scalars: Floats  # the number 1, and room for another
    marks: Integers
    picks_point: bool
    needs_gradient: bool
    needs_rewards: bool


class Rules(NamedTuple):
    feedback: int
    alternating: bool
    power: int  # round t weighs t^power in the average


@_either
def _lacks_row(player: PlayerArrays, other: PlayerArrays) -> bool:
    slots = player.rewards.slots
    return len(slots) > 0 and slots[other.marks[DRAWN]] < 0


@_either
def _count(player: PlayerArrays, rules: Rules, t: int, index: int) -> None:
    """Record what is played in round t, which is row `index` of the leg."""
    masses, node, expected = player.seat.masses, player.marks[DRAWN], rules.feedback == EXPECTED
    player.marks[PLAYED] = node
    if player.picks_point:
        for axis in range(player.action.shape[1]):
            player.points[index, axis] = player.action[0, axis]
        return
    if expected:
        add_multiple(player.counts, 1.0, masses)
        add_multiple(player.weighted, float(t) ** rules.power, masses)
    else:
        player.counts[node] += 1
        if rules.power:
            player.weighted[node] += float(t) ** rules.power
    for axis in range(len(player.places) if len(player.path) else 0):
        mean = player.path[index, 0, axis] = inner(masses, player.places[axis])
        player.path[index, 1, axis] = mean if expected else player.places[axis, node]


@_either
def _observe_payoff(player: PlayerArrays, other: PlayerArrays, index: int) -> float:
    """Estimate every reward from the one received, with implicit exploration (Neu 2015).

    Rewards lie in [−½, ½]. Their shortfall from ½ is divided by the action's chance plus γ.
    """
    seat, node = player.seat, player.marks[DRAWN]
    earned = player.table[other.marks[DRAWN], node]
    seat.reward[:] = 0
    seat.reward[node] = (earned - 0.5) / (seat.masses[node] + player.exploration[index])
    seat.total[node] += seat.reward[node]
    return earned


@_either
def _observe(
    player: PlayerArrays, other: PlayerArrays, evaluate: Evaluate, rules: Rules, index: int
) -> float:
    """Give a player its feedback on what the other now plays, and return what it earns."""
    if rules.feedback == BANDIT:
        return _observe_payoff(player, other, index)
    seat, rewards, node = player.seat, player.rewards, other.marks[DRAWN]
    mixed = rules.feedback == EXPECTED and not other.picks_point
    others = other.seat.nodes if mixed else other.action
    weights = other.seat.masses if mixed else player.scalars[:1]
    earned, finite = player.scalars[1:], True
    if player.needs_rewards:
        if other.picks_point:
            none = seat.gradient[:0]
            finite = evaluate(player.tape, seat.nodes, others, weights, seat.reward, none)
            add_multiple(seat.total, 1.0, seat.reward)
        elif len(player.table):
            table = player.table if mixed else player.table[node : node + 1]
            mix_table(table, weights, seat.reward)
            add_multiple(seat.total, 1.0, seat.reward)
        elif mixed:
            mix_rows(rewards.rows, rewards.slots, weights, player.summed)
            receive_row(rewards.loadings, player.summed, seat.reward, seat.total)
        else:
            receive_row(
                rewards.loadings, rewards.rows[rewards.slots[node]], seat.reward, seat.total
            )
    if player.picks_point or player.needs_gradient:
        gradient = seat.gradient if player.needs_gradient else seat.gradient[:0]
        finite &= evaluate(player.tape, player.action, others, weights, earned, gradient)
    if not finite:
        raise NotFiniteError
    if player.picks_point:
        return earned[0]
    if rules.feedback == EXPECTED:
        return inner(seat.masses, seat.reward)
    return seat.reward[player.marks[DRAWN]]


@_either
def _move(
    player: PlayerArrays,
    other: PlayerArrays,
    step: Step,
    t: int,
    rate: float,
    rng: np.random.Generator,
) -> None:
    seat = player.seat
    step(seat, t, rate)
    if not (player.picks_point or is_distribution(seat.masses)):
        raise BadStrategyError
    node = player.marks[DRAWN] = 0 if player.picks_point else draw_node(seat.masses, rng.random())
    expect_row(other.rewards.rows, other.rewards.slots, node, len(other.counts))
    for axis in range(len(seat.position)):
        player.action[0, axis] = (
            seat.position[axis] if player.picks_point else seat.nodes[node, axis]
        )


def play_rounds(
    x: PlayerArrays, y: PlayerArrays, step_x: Step, step_y: Step,
    evaluate_x: Evaluate, evaluate_y: Evaluate, rules: Rules,
    first: int, t: int, last: int, earned: Floats, rng: np.random.Generator,
) -> int:  # fmt: skip
    """Play from round t to `last`, or until a row is missing. Return the rounds played in all.

    The leg began at `first`. Each player's next action is always drawn. With alternating updates
    x learns first, and y then learns from x's new action. `earned[0]` sums x's rewards.
    """
    x, y = borrowed(x), borrowed(y)
    if x.marks[DRAWN] < 0:
        _move(x, y, step_x, 0, x.rates[0], rng)
        _move(y, x, step_y, 0, y.rates[0], rng)
    while t < last:
        index = t - first
        if not y.marks[WAITING]:
            if _lacks_row(x, y) or (_lacks_row(y, x) and not rules.alternating):
                break
            _count(x, rules, t + 1, index)
            _count(y, rules, t + 1, index)
            # In this order each player's arrays come into the nearest cache once a round.
            if not rules.alternating:
                _observe(y, x, evaluate_y, rules, index)
            earned[0] += _observe(x, y, evaluate_x, rules, index)
            _move(x, y, step_x, t + 1, x.rates[index + 1], rng)
        if rules.alternating:
            y.marks[WAITING] = _lacks_row(y, x)
            if y.marks[WAITING]:
                break
            _observe(y, x, evaluate_y, rules, index)
        _move(y, x, step_y, t + 1, y.rates[index + 1], rng)
        t += 1
    return t


@cache
def compiled_rounds() -> Any:
    vector, table, whole, flag = (
        types.float64[::1],
        types.float64[:, ::1],
        types.int64,
        types.boolean,
    )
    arrays = [*[vector] * 4, *[table] * 3, types.float64[:, :, ::1], types.float32[::1], vector]
    parts = [SEAT, REWARDS, table, TAPE, *arrays, whole[::1], flag, flag, flag]
    player, rules = (
        types.NamedTuple(parts, PlayerArrays),
        types.NamedTuple([whole, flag, whole], Rules),
    )
    step, evaluate = types.FunctionType(STEP), types.FunctionType(EVALUATE)
    rng = typeof(np.random.default_rng(0))
    signature = whole(
        player, player, step, step, evaluate, evaluate, rules, *[whole] * 3, vector, rng
    )
    # Without reference counts here, every generator passed in would be kept for ever.
    return njit(signature, cache=True, nogil=True, error_model="numpy")(play_rounds)
