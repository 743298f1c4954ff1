"""Enclose the weighted sum of the result over a mixture's atoms, on one cell.

An atom whose weighted remainder is negligible is settled: its polynomial joins the cell's, and the
cell's descendants inherit that instead of enclosing the atom again. So a small cell pays only for
the atoms that are heavy, or that have a kink or a jump nearby.
"""

from typing import NamedTuple

from ..types import Floats, Integers
from .forms import CENTRE, CURVED, ERROR, HIGH, LINEAR, LOW, SLOPES
from .interpreter import LANES, Machine, enter_cell, face_atoms
from .memo import Memo, recall
from .rounding import ALLOWANCE, ROUNDING, TINY, kernel
from .switches import AT, AXIS

SETTLED, ACTIVE = range(2)
# A term is one atom's enclosure, or a sum of them: a remainder, the top of the plain interval, and
# the polynomial. If there are switches, an atom's term ends with the cut that it proposes.
REMAINDER, TOP, CONSTANT, COEFFICIENTS = range(4)


class Sum(NamedTuple):
    """Σ weight·(sign·result − offset). The offset spares a large constant's rounding."""

    weights: Floats
    sign: float
    offset: float
    alone: bool  # there is one atom and no offset, so nothing is rounded
    rounding: float  # of the sum, as a share of its terms' sizes
    terms: Floats  # (atoms, columns) those that the memo has no place for
    totals: Floats  # (2, columns but for the cut) the settled and the active atoms' sums
    missing: Integers  # (atoms,)


@kernel
def _enclose(
    machine: Machine, total: Sum, missing: Integers, places: Integers, kept: Floats
) -> None:
    """Write the terms of some atoms: in `kept`, for those with a place in it."""
    form, sign = machine.forms[machine.result], total.sign
    tops, coefficients = form[HIGH if sign > 0 else LOW], len(form) - SLOPES
    enter_cell(machine, min(len(missing), LANES))
    for start in range(0, len(missing), LANES):
        n = min(LANES, len(missing) - start)
        face_atoms(machine, missing[start:], n)
        for lane in range(n):
            atom = missing[start + lane]
            term = kept[places[atom]] if len(kept) and places[atom] >= 0 else total.terms[atom]
            centre, top = sign * form[CENTRE, lane] - total.offset, sign * tops[lane] - total.offset
            sizes = abs(centre) + form[LINEAR, lane] + form[CURVED, lane] + form[ERROR, lane]
            term[REMAINDER] = form[ERROR, lane] + total.rounding * sizes + TINY
            term[TOP], term[CONSTANT] = (
                (top if total.alone else top + total.rounding * abs(top)),
                centre,
            )
            for index in range(coefficients):
                term[COEFFICIENTS + index] = sign * form[SLOPES + index, lane]
            if machine.marking:
                term[-2], term[-1] = machine.cuts[1, AXIS, lane], machine.cuts[1, AT, lane]


@kernel
def add_up(
    machine: Machine, total: Sum, memo: Memo, atoms: Integers, remaining: Integers,
    negligible: float,
) -> tuple[int, int, float, float]:  # fmt: skip
    """Fill `total.totals` for the cell in `machine.sides`, and list the atoms that stay active.

    The settled atoms' remainders add up to `negligible` at most, over all of a cell's ancestors.
    Return how many stay, and the coordinate, place and weighted remainder of the heaviest's cut.
    """
    slot, places, count = recall(memo, machine.sides, len(atoms)), memo.places, 0
    kept = memo.terms[slot] if slot >= 0 else total.terms[:0]
    for atom in atoms:
        total.missing[count] = atom
        count += not (len(kept) and places[atom] >= 0 and kept[places[atom], REMAINDER] > 0)
    _enclose(machine, total, total.missing[:count], places, kept)
    total.totals[:] = 0.0
    staying, axis, at, heaviest, even = 0, -1, 0.0, 0.0, 1 / len(total.weights)
    for atom in atoms:
        term = kept[places[atom]] if len(kept) and places[atom] >= 0 else total.terms[atom]
        weight = total.weights[atom]
        remainder = weight * term[REMAINDER]
        active = not remainder < negligible * (weight + even) / 2
        sums = total.totals[ACTIVE if active else SETTLED]
        for column in range(len(sums)):
            sums[column] += weight * term[column]
        remaining[staying] = atom
        staying += active
        if machine.marking and remainder > heaviest and term[-2] >= 0:
            axis, at, heaviest = int(term[-2]), term[-1], remainder
    return staying, axis, at, heaviest


@kernel
def inherit(settled: Floats, parent: Floats, moves: Floats, pairs: Integers) -> None:
    """Add a parent's settled sum, whose variables are moves[0] + moves[1] times the child's."""
    if parent[REMAINDER] == 0:
        return
    first_pair, sizes = len(parent) - len(pairs), 0.0
    for column in range(CONSTANT, len(parent)):
        sizes += abs(parent[column])
    remainder = (settled[REMAINDER] + parent[REMAINDER]) * (1 + ROUNDING)
    settled[REMAINDER] = remainder + ALLOWANCE * sizes
    settled[CONSTANT] += parent[CONSTANT]
    for i in range(first_pair - COEFFICIENTS):
        settled[CONSTANT] += parent[COEFFICIENTS + i] * moves[0, i]
        settled[COEFFICIENTS + i] += parent[COEFFICIENTS + i] * moves[1, i]
    for pair in range(len(pairs)):
        i, j, term = pairs[pair, 0], pairs[pair, 1], parent[first_pair + pair]
        settled[CONSTANT] += term * moves[0, i] * moves[0, j]
        settled[COEFFICIENTS + i] += term * moves[1, i] * moves[0, j]
        settled[COEFFICIENTS + j] += term * moves[0, i] * moves[1, j]
        settled[first_pair + pair] += term * moves[1, i] * moves[1, j]


@kernel
def add_quadratic(q: Floats, term: Floats, pairs: Integers) -> None:
    """Add a term's polynomial to a quadratic, in the layout of `quadratics`."""
    last = len(q) - 1
    q[last, last] += term[CONSTANT]
    for i in range(last):
        q[i, last] += term[COEFFICIENTS + i]
    for pair in range(len(pairs)):
        q[pairs[pair, 0], pairs[pair, 1]] += term[COEFFICIENTS + last + pair]
