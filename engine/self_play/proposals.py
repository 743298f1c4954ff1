"""Draws from the strategy that a block began with, for `blocks.py` to accept or reject.

Each node holds tickets in proportion to its mass, and a draw looks up one ticket's holder. Nodes
are taken in groups of `LANES` neighbours. A group is asleep for the block if it could not come to
deserve a ticket, even by gaining the payoff's whole range on the others in every round.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from ..kernels import njit
from ..lanes import LANES, accumulate, count_at_most, lane_max, load, store
from ..simd import greatest, larger, logarithm, single_exponential
from ..types import Floats, Integers, Singles

TICKETS = 2**30
# A sleeping node's mass stays below e to this power, which is a hundredth of a ticket.
DROWSY = math.log(0.01 / TICKETS)
# Stands for −∞ in single precision, as in the lanes past the last node.
LOWEST = -1e30
# Drawn together, so that the processor can overlap their searches.
BATCH = 32
# Entries of `Proposals.sizes`.
AWAKE, LEVELS, USED = range(3)

# These kernels allocate nothing. Counting references to a player's arrays at each call
# would cost more than the round itself.
OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
kernel = njit(**OPTIONS)
inline = njit(forceinline=True, **OPTIONS)


class Proposals(NamedTuple):
    log_weights: Singles  # log μ of each node
    scores: Singles  # room for the logarithms of the masses, and then for the masses
    groups: Integers  # the first node of each group: those awake, and then the rest
    # Row 0 is the running total of tickets over the nodes awake. Each further row has every
    # `LANES`th entry of the one before, until a single entry is left.
    tree: NDArray[np.int32]
    nodes: Integers  # (BATCH,) drawn
    slacks: Floats  # (BATCH,) a standard exponential number for each
    sizes: Integers


_SINGLES, _INTEGERS = types.float32[::1], types.int64[::1]
_PARTS = [
    _SINGLES,
    _SINGLES,
    _INTEGERS,
    types.int32[:, ::1],
    _INTEGERS,
    types.float64[::1],
    _INTEGERS,
]
PROPOSALS = types.NamedTuple(_PARTS, Proposals)


def new_proposals(weights: Floats) -> Proposals:
    groups = -(-len(weights) // LANES)
    log_weights = np.log(np.maximum(weights, 1e-300)).astype(np.float32)
    tree = np.empty((3 + int(math.log(groups, LANES)), (groups + 1) * LANES), np.int32)
    tables = np.empty(groups * LANES, np.float32), np.empty(groups, np.int64), tree
    batch = np.empty(BATCH, np.int64), np.empty(BATCH)
    return Proposals(log_weights, *tables, *batch, np.zeros(3, np.int64))


@inline
def _score(proposals: Proposals, total: Floats, rate: float) -> float:
    """Write log μ + η·U, less a constant that keeps the leaders exact, and return the greatest."""
    scores, lead, top = proposals.scores, greatest(total), np.float32(LOWEST)
    for node in range(len(total)):
        score = (
            np.float32(larger(rate * (total[node] - lead), LOWEST)) + proposals.log_weights[node]
        )
        scores[node], top = score, larger(top, score)
    scores[len(total) :] = LOWEST
    return float(top)


@inline
def _wake(proposals: Proposals, least: float) -> int:
    """Move the groups that have a score of `least` to the front, and count them."""
    scores, groups, awake = proposals.scores, proposals.groups, 0
    for group in range(len(groups)):
        some = load(scores, group * LANES)
        store(scores, awake * LANES, some)
        heavy = lane_max(some) >= least
        groups[np.uint64(awake if heavy else len(groups) - 1 - (group - awake))] = group * LANES
        awake += heavy
    return awake


@njit(fastmath={"reassoc", "contract"}, error_model="numpy", _nrt=False)
def _hand_out_tickets(scores: Singles, top: float, totals: NDArray[np.int32]) -> None:
    mass = 0.0
    for node in range(len(scores)):
        scores[node] = single_exponential(scores[node] - np.float32(top))
    for node in range(len(scores)):
        mass += scores[node]
    if not 0 < mass < np.inf:
        raise FloatingPointError("A learner's strategy does not have mass 1.")
    price = np.float32(TICKETS / mass)
    for node in range(len(scores)):
        totals[node] = np.int32(scores[node] * price + np.float32(0.5))
    total = np.int32(0)
    for first in range(0, len(scores), LANES):
        total = accumulate(totals, first, total)


@kernel
def propose_from(proposals: Proposals, total: Floats, rate: float, growth: float) -> None:
    """Switch to masses ∝ μ·exp(η·U), which may grow by up to e^`growth` while they are in use."""
    tree, top = proposals.tree, _score(proposals, total, rate)
    awake = _wake(proposals, top + DROWSY - growth)
    level, size = 0, awake * LANES
    _hand_out_tickets(proposals.scores[:size], top, tree[0])
    while size > 1:
        tree[level, size : size + LANES] = tree[level, size - 1]
        level, size = level + 1, -(-size // LANES)
        for entry in range(size):
            tree[level, entry] = tree[level - 1, entry * LANES + LANES - 1]
    proposals.sizes[AWAKE], proposals.sizes[LEVELS], proposals.sizes[USED] = awake, level, BATCH


@kernel
def _draw_batch(proposals: Proposals, rng: np.random.Generator) -> None:
    """One random number serves twice: its whole part is the ticket, and the rest the slack."""
    tree, nodes, slacks = proposals.tree, proposals.nodes, proposals.slacks
    levels, width, groups = proposals.sizes[LEVELS], tree.shape[1], proposals.groups
    tickets = float(tree[levels, 0])
    for draw in range(BATCH):
        slacks[draw] = rng.random() * tickets
    for draw in range(BATCH):
        ticket, first, level = np.int32(slacks[draw]), 0, levels - 1
        while level:
            first = LANES * (first + count_at_most(tree, level * width + first, ticket))
            level -= 1
        nodes[draw] = groups[np.uint64(first) // np.uint64(LANES)] + count_at_most(
            tree, first, ticket
        )
    for draw in range(BATCH):
        slacks[draw] = -logarithm(np.floor(slacks[draw]) + 1 - slacks[draw])
    proposals.sizes[USED] = 0


@inline
def propose(proposals: Proposals, rng: np.random.Generator) -> tuple[int, float]:
    """Return a node, and a standard exponential number to judge it by."""
    if proposals.sizes[USED] == BATCH:
        _draw_batch(proposals, rng)
    draw = np.uint64(proposals.sizes[USED])
    proposals.sizes[USED] += 1
    return proposals.nodes[draw], proposals.slacks[draw]
