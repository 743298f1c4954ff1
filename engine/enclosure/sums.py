"""Enclose the weighted sum of the result over a mixture's atoms, on one cell.

An atom whose weighted remainder is negligible is settled: its polynomial joins the cell's, and the
cell's descendants inherit that instead of enclosing the atom again. So a small cell pays only for
the atoms that are heavy, or that have a kink or a jump nearby.
"""

from typing import NamedTuple

from ..types import Floats, Integers
from .forms import CENTRE, CURVED, ERROR, HIGH, LINEAR, LOW, SLOPES
from .interpreter import LANES, Machine, enter_cell, face_atoms
from .rounding import ALLOWANCE, ROUNDING, inline, kernel
from .switches import AT, AXIS

SETTLED, ACTIVE = range(2)


class Sum(NamedTuple):
    """Σ weight·(sign·result − offset). The offset spares a large constant's rounding."""

    weights: Floats
    sign: float
    offset: float
    lanes: Floats  # (2, rows, LANES) partial sums, laid out as forms
    totals: Floats  # (2, rows) the settled and the active atoms' sums


@inline
def _add_chunk(partial: Floats, form: Floats, sign: float, offset: float, n: int) -> None:
    """Add the lanes, whose weights are in the row CURVED. LINEAR gathers sizes, for rounding."""
    weights = partial[CURVED]
    for row in range(SLOPES, len(form)):
        sums, terms = partial[row], form[row]
        for lane in range(n):
            sums[lane] += sign * weights[lane] * terms[lane]
    for lane in range(n):
        weight, centre = weights[lane], sign * form[CENTRE, lane] - offset
        partial[CENTRE, lane] += weight * centre
        partial[ERROR, lane] += weight * form[ERROR, lane] if weight > 0 else 0.0
        partial[LINEAR, lane] += weight * (abs(centre) + form[LINEAR, lane] + form[CURVED, lane])


@kernel
def add_up(
    machine: Machine, total: Sum, atoms: Integers, remaining: Integers, negligible: float
) -> tuple[int, int, float, float]:
    """Fill `total.totals` for the cell in `machine.sides`, and list the atoms that stay active.

    The settled atoms' remainders add up to `negligible` at most, over all of a cell's ancestors.
    Return how many stay, and the coordinate, place and weighted remainder of the heaviest's cut.
    """
    width, form, lanes = min(len(atoms), LANES), machine.forms[machine.result], total.lanes
    enter_cell(machine, width)
    lanes[:, :, :width] = 0.0
    kept, axis, at, heaviest, even = 0, -1, 0.0, 0.0, 1 / len(total.weights)
    least, most = (form[LOW], form[HIGH]) if total.sign > 0 else (form[HIGH], form[LOW])
    for start in range(0, len(atoms), LANES):
        n, before = min(LANES, len(atoms) - start), kept
        face_atoms(machine, atoms[start:], n)
        for lane in range(n):
            weight = total.weights[atoms[start + lane]]
            error = weight * form[ERROR, lane]
            active = not error < negligible * (weight + even) / 2
            lanes[ACTIVE, CURVED, lane] = weight if active else 0.0
            lanes[SETTLED, CURVED, lane] = 0.0 if active else weight
            remaining[kept] = atoms[start + lane]
            kept += active
            if error > heaviest and machine.cuts[1, AXIS, lane] >= 0:
                axis, at, heaviest = (
                    int(machine.cuts[1, AXIS, lane]),
                    machine.cuts[1, AT, lane],
                    error,
                )
        if kept - before < n:
            _add_chunk(lanes[SETTLED], form, total.sign, total.offset, n)
        if kept > before:
            _add_chunk(lanes[ACTIVE], form, total.sign, total.offset, n)
            for lane in range(n):
                weight = lanes[ACTIVE, CURVED, lane]
                low, high = total.sign * least[lane], total.sign * most[lane]
                lanes[ACTIVE, LOW, lane] += weight * (low - total.offset) if weight > 0 else 0.0
                top = weight * (high - total.offset) if weight > 0 else 0.0
                lanes[ACTIVE, HIGH, lane] += top
                lanes[SETTLED, HIGH, lane] += abs(top)
    for part in range(2):
        for row in range(len(form)):
            summed = 0.0
            for lane in range(width):
                summed += lanes[part, row, lane]
            total.totals[part, row] = summed
    # Each term is rounded a few times, then once for each chunk and each lane.
    rounding = ROUNDING / 4 * (len(atoms) / LANES + width + 24)
    for sums in total.totals:
        sums[ERROR] += rounding * (sums[ERROR] + sums[LINEAR])
    if len(total.weights) > 1 or total.offset != 0:
        total.totals[ACTIVE, HIGH] += rounding * total.totals[SETTLED, HIGH]
    return kept, axis, at, heaviest


@kernel
def inherit(settled: Floats, parent: Floats, moves: Floats, pairs: Integers) -> None:
    """Add a parent's settled sum, whose variables are moves[0] + moves[1] times the child's."""
    first_pair, size = len(parent) - len(pairs), 0.0
    for row in range(CENTRE, len(parent)):
        size += abs(parent[row])
    if size == 0 and parent[ERROR] == 0:
        return
    size += abs(settled[CENTRE]) + settled[LINEAR]
    settled[ERROR] = (settled[ERROR] + parent[ERROR]) * (1 + ROUNDING) + ALLOWANCE * size
    settled[CENTRE] += parent[CENTRE]
    for i in range(first_pair - SLOPES):
        settled[CENTRE] += parent[SLOPES + i] * moves[0, i]
        settled[SLOPES + i] += parent[SLOPES + i] * moves[1, i]
    for pair in range(len(pairs)):
        i, j, term = pairs[pair, 0], pairs[pair, 1], parent[first_pair + pair]
        settled[CENTRE] += term * moves[0, i] * moves[0, j]
        settled[SLOPES + i] += term * moves[1, i] * moves[0, j]
        settled[SLOPES + j] += term * moves[0, i] * moves[1, j]
        settled[first_pair + pair] += term * moves[1, i] * moves[1, j]


@kernel
def add_quadratic(q: Floats, sums: Floats, pairs: Integers) -> None:
    """Add a sum's polynomial to a quadratic, in the layout of `quadratics`."""
    last = len(q) - 1
    q[last, last] += sums[CENTRE]
    for i in range(last):
        q[i, last] += sums[SLOPES + i]
    for pair in range(len(pairs)):
        q[pairs[pair, 0], pairs[pair, 1]] += sums[SLOPES + last + pair]
