"""Regular lattices, and the table of neighbours that every mesh carries."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..types import Integers


def odd_counts(size: int, axes: int) -> list[int]:
    """Return nearly equal odd counts, at least 3, whose product just reaches `size`.

    Odd counts put a node at the centre, where many equilibria sit.

    >>> odd_counts(2000, 2), odd_counts(2200, 3)
    ([45, 45], [15, 13, 13])
    """
    counts = [max(3, (int(size ** (1 / axes)) - 1) | 1)] * axes
    while np.prod(counts) < size:
        counts[counts.index(min(counts))] += 2
    return counts


def lattice_sites(counts: Sequence[int]) -> Integers:
    """Return every tuple of indices (n, axes), with the last axis running fastest."""
    return np.ascontiguousarray(np.indices(counts).reshape(len(counts), -1).T)


def lattice_neighbours(sites: Integers, moves: Integers | None = None) -> Integers:
    """Return the site that each move leads to, or the site itself where the move leaves the set.

    A move changes each index by at most 1. By default all are made, diagonal ones too.
    """
    if moves is None:
        moves = np.array([move for move in product((-1, 0, 1), repeat=sites.shape[1]) if any(move)])
    own = np.arange(len(sites))
    numbering = np.full(sites.max(axis=0) + 3, -1)
    numbering[tuple(sites.T + 1)] = own
    strides = np.array(numbering.strides) // numbering.itemsize
    found = numbering.ravel()[((sites + 1) @ strides)[:, None] + moves @ strides]
    return np.where(found < 0, own[:, None], found)


def linked_neighbours(links: Integers, size: int) -> Integers:
    """Turn pairs of nodes (k, 2) into a table of neighbours, padded with each node's own index."""
    one, other = links.T
    codes = np.sort(np.concatenate([one * size + other, other * size + one]))
    nodes, neighbours = np.divmod(codes[np.diff(codes, prepend=-1) > 0], size)
    places = np.arange(len(nodes)) - np.searchsorted(nodes, nodes)
    table = np.repeat(np.arange(size)[:, None], places.max() + 1, axis=1)
    table[nodes, places] = neighbours
    return table
