"""Enclose the weighted sum of the result over a mixture's atoms, on one cell.

An atom whose weighted remainder is negligible is settled: its polynomial joins the cell's, and the
cell's descendants inherit that instead of enclosing the atom again. So a small cell pays only for
the atoms that are heavy, or that have a kink or a jump nearby.
"""

from typing import NamedTuple

import numpy as np

from ..types import Floats, Integers
from .forms import CENTRE, CURVED, ERROR, HIGH, LANES, LINEAR, LOW, SLOPES
from .interpreter import Machine, enter_cell, face_atoms
from .memo import Memo, Places
from .rounding import ALLOWANCE, ROUNDING, TINY, centre_and_radius, inline, kernel, unfolded
from .switches import AT, AXIS, LEFT, RIGHT
from .vectors import WIDTH, add_scaled, aligned

SETTLED, ACTIVE = range(2)
# A term is one atom's enclosure, or a sum of them: a remainder, the top of the plain interval, and
# the polynomial. If there are switches, an atom's term ends with the cut that it proposes.
REMAINDER, TOP, CONSTANT, COEFFICIENTS = range(4)
# Atoms take turns among this many partial sums, so that no addition waits for the one before.
_PARTIAL_SUMS = 4


class Sum(NamedTuple):
    """Σ weight·(sign·result − offset). The offset spares a large constant's rounding."""

    sign: float
    offset: float
    alone: bool  # there is one atom and no offset, so nothing is rounded
    rounding: float  # of the sum, as a share of its terms' sizes
    weights: Floats  # (places,)
    totals: Floats  # (2·_PARTIAL_SUMS, columns) the settled and the active atoms' sums come first
    rows: Places  # (atoms,) of the memo's terms, for a cell's atoms
    missing: Places  # (atoms,)
    moves: Floats  # (2, variables)


def new_sum(sign: float, offset: float, atoms: int, variables: int, columns: int) -> Sum:
    """Return a sum of up to so many atoms."""
    return Sum(
        float(sign),
        float(offset) if atoms > 1 else 0.0,
        alone=atoms == 1,
        # Each term is rounded a few times, and twice for each other: in its weight and in the sum.
        rounding=ROUNDING / 4 * (24 + atoms),
        weights=np.empty(atoms + 1),
        totals=aligned(np.zeros, (2 * _PARTIAL_SUMS, columns)),
        rows=np.empty(atoms, np.uint32),
        missing=np.empty(atoms + 1, np.uint32),
        moves=np.zeros((2, variables)),
    )


@kernel
def weigh(shares: Floats, places: Places, weights: Floats) -> int:
    """Give each place its share of the weight. List those with any once, and return how many."""
    whole, count = 0.0, 0
    for atom in range(len(weights)):
        shares[places[atom]] = 0.0
        whole += weights[atom]
    for atom in range(len(weights)):
        place, share = places[atom], weights[atom] / whole
        places[count] = place
        count += (shares[place] == 0) & (share > 0)
        shares[place] += share
    return count


@unfolded
def enclose(machine: Machine, total: Sum, terms: Floats, atoms: Places, count: int) -> None:
    """Compute the terms of the first few of `total.missing`, on the cell in `machine.sides`."""
    enter_cell(machine, _padded(machine, min(count, LANES)))
    for start in range(0, count, LANES):
        missing = total.missing[start : min(start + LANES, count)]
        lanes = _padded(machine, len(missing))
        for lane in range(lanes):
            machine.atoms[lane] = atoms[missing[min(lane, len(missing) - 1)]]
        face_atoms(machine, lanes)
        _write_terms(machine, total, terms, missing)


@inline
def _padded(machine: Machine, lanes: int) -> int:
    """A whole vector of lanes takes less time than a few on their own."""
    return -(-lanes // WIDTH) * WIDTH if machine.vectorised and lanes > 1 else lanes


@inline
def _write_terms(machine: Machine, total: Sum, terms: Floats, missing: Places) -> None:
    form, sign = machine.forms[machine.result], total.sign
    tops = form[HIGH if sign > 0 else LOW]
    for lane in range(len(missing)):
        term = terms[total.rows[missing[lane]]]
        centre, top = sign * form[CENTRE, lane] - total.offset, sign * tops[lane] - total.offset
        sizes = abs(centre) + form[LINEAR, lane] + form[CURVED, lane] + form[ERROR, lane]
        term[REMAINDER] = form[ERROR, lane] + total.rounding * sizes + TINY
        term[TOP] = top if total.alone else top + total.rounding * abs(top)
        term[CONSTANT] = centre
        for column in range(COEFFICIENTS, len(term)):
            row = SLOPES + column - COEFFICIENTS
            term[column] = sign * form[row, lane] if row < len(form) else 0.0
        if machine.marking:
            term[-2], term[-1] = machine.cuts[1, AXIS, lane], machine.cuts[1, AT, lane]


@inline
def add_up(
    total: Sum, memo: Memo, atoms: Places, remaining: Places, negligible: float, even: float
) -> int:
    """Fill `total.totals`, list the atoms that stay active, and return how many do.

    If `even` is 1 over the number of all atoms, the settled atoms' remainders add up to
    `negligible` at most, over all of a cell's ancestors.
    """
    totals, staying = total.totals, np.uint64(0)
    for row in range(2 * _PARTIAL_SUMS):
        for column in range(totals.shape[1]):
            totals[row, column] = 0.0
    for index in range(len(atoms)):
        term, weight = memo.terms[total.rows[index]], total.weights[atoms[index]]
        active = np.uint64(not weight * term[REMAINDER] < negligible / 2 * (weight + even))
        sums = totals[np.uint64(index & (_PARTIAL_SUMS - 1)) * np.uint64(2) + active]
        add_scaled(sums, term, weight, 0)
        for start in range(WIDTH, len(term), WIDTH):
            add_scaled(sums, term, weight, start)
        remaining[staying] = atoms[index]
        staying += active
    for start in range(0, totals.shape[1], WIDTH):
        for row in range(2, 2 * _PARTIAL_SUMS):
            add_scaled(totals[row & 1], totals[row], 1.0, start)
    return int(np.int64(staying))


@inline
def heaviest_cut(total: Sum, memo: Memo, atoms: Places) -> tuple[int, float, float]:
    """Of the cuts that atoms propose, return the coordinate, place and weighted remainder."""
    axis, at, heaviest = -1, 0.0, 0.0
    for index in range(len(atoms)):
        term = memo.terms[total.rows[index]]
        remainder = total.weights[atoms[index]] * term[REMAINDER]
        if (remainder > heaviest) & (term[-2] >= 0):
            axis, at, heaviest = int(term[-2]), term[-1], remainder
    return axis, at, heaviest


@inline
def inherit(machine: Machine, total: Sum, parent: Floats, sides: Floats) -> None:
    """Add the settled sum of a parent with these sides, in the variables of the cell at hand."""
    if parent[REMAINDER] == 0:
        return
    settled, moves, pairs, sizes = total.totals[SETTLED], total.moves, machine.pairs, 0.0
    # The parent's variables are moves[0] + moves[1] times the child's.
    for axis in range(sides.shape[1]):
        variable, form = machine.variable_of[axis], machine.forms[axis]
        if variable >= 0:
            centre, radius = centre_and_radius(sides[LEFT, axis], sides[RIGHT, axis])
            moves[0, variable] = (form[CENTRE, 0] - centre) / radius if radius else 0.0
            moves[1, variable] = form[LINEAR, 0] / radius if radius else 0.0
    first_pair = COEFFICIENTS + moves.shape[1]
    for column in range(CONSTANT, len(parent)):
        sizes += abs(parent[column])
    remainder = (settled[REMAINDER] + parent[REMAINDER]) * (1 + ROUNDING)
    settled[REMAINDER] = remainder + ALLOWANCE * sizes
    settled[CONSTANT] += parent[CONSTANT]
    for i in range(moves.shape[1]):
        settled[CONSTANT] += parent[COEFFICIENTS + i] * moves[0, i]
        settled[COEFFICIENTS + i] += parent[COEFFICIENTS + i] * moves[1, i]
    for pair in range(len(pairs)):
        i, j, term = pairs[pair, 0], pairs[pair, 1], parent[first_pair + pair]
        settled[CONSTANT] += term * moves[0, i] * moves[0, j]
        settled[COEFFICIENTS + i] += term * moves[1, i] * moves[0, j]
        settled[COEFFICIENTS + j] += term * moves[0, i] * moves[1, j]
        settled[first_pair + pair] += term * moves[1, i] * moves[1, j]


@inline
def set_quadratic(q: Floats, one: Floats, other: Floats, pairs: Integers) -> None:
    """Write the sum of two terms' polynomials in the layout of `quadratics`."""
    last = len(q) - 1
    q[last, last] = one[CONSTANT] + other[CONSTANT]
    for i in range(last):
        q[i, last] = one[COEFFICIENTS + i] + other[COEFFICIENTS + i]
    for pair in range(len(pairs)):
        column = COEFFICIENTS + last + pair
        q[pairs[pair, 0], pairs[pair, 1]] = one[column] + other[column]
