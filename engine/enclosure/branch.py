"""Branch and bound: an upper bound on a weighted sum that is true however early it stops.

The cell with the highest bound is cut next. A cell is closed once it cannot beat the best point by
more than the tolerance. The answer is the highest bound of any cell, closed or still open, so the
points found only ever decide how tight it is.
"""

import heapq
from typing import NamedTuple

import numpy as np

from ..kernels import njit
from ..types import Floats, Integers
from .cells import Shape, cut, fit, widest
from .forms import CENTRE, LINEAR
from .interpreter import LANES, Machine, guide_by, meet_atoms
from .marks import OPEN_ABOVE, OPEN_BELOW
from .memo import RECALL_COST, Memo, worth_keeping
from .quadratics import greatest, value_at
from .rounding import ROUNDING, centre_and_radius, kernel, sum_up
from .sums import ACTIVE, CONSTANT, REMAINDER, SETTLED, TOP, Sum, add_quadratic, add_up, inherit
from .switches import ENDS, LEFT, RIGHT

MOST_OPEN_CELLS = 400_000
MOST_LISTED_ATOMS = 12_000_000
# The best point in each of this many parts of the domain is kept.
DISTRICTS = 256
# Of the domain's width. A reply beside a jump stands this far off, where rounding cannot undo it.
BESIDE = 1e-10
# With few atoms, a proof that has cut this many cells bounds each a second time, along its kinks.
GUIDED_AFTER = 512
# An open cell's record: these numbers, then its sides, then its settled sum.
BOUND, FIRST_ATOM, ATOM_COUNT, CUT_AXIS, CUT_AT, AT_THRESHOLD, WIDTH, _HEADER = range(8)


class Goal(NamedTuple):
    """Stop within max(tolerance, share·(best − base)) of the best point, or after the work."""

    tolerance: float
    share: float
    base: float
    ceiling: float  # a bound that is known already
    work: float
    cell_cost: float  # the work for each cell, and for each of its atoms
    atom_cost: float


class Room(NamedTuple):
    """Space for the work on one cell."""

    q: Floats
    e: Floats
    spare: Floats
    moves: Floats
    point: Floats


@kernel
def _place(machine: Machine, shape: Shape, e: Floats, point: Floats) -> None:
    """Turn variables into a point of the cell, clear of its open ends."""
    sides = machine.sides
    for axis in range(len(point)):
        left, right, ends = sides[LEFT, axis], sides[RIGHT, axis], int(sides[ENDS, axis])
        form, variable = machine.forms[axis], machine.variable_of[axis]
        if variable >= 0:
            at = form[CENTRE, 0] + form[LINEAR, 0] * e[variable]
            at = at if abs(e[variable]) < 1 else right if e[variable] > 0 else left
        else:
            at = 1.0
            for other in range(axis - machine.shares[axis], axis):
                at -= point[other]
        clearance = BESIDE / shape.scales[axis] + 2 * ROUNDING * abs(at)
        clearance = min(clearance, (right - left) / 2)
        at = max(at, left + clearance if ends & OPEN_BELOW else left)
        at = min(at, right - clearance if ends & OPEN_ABOVE else right)
        point[axis] = shape.witness[axis] if np.isfinite(shape.witness[axis]) else at


@kernel
def _judge(
    machine: Machine, shape: Shape, total: Sum, room: Room, cutting: int
) -> tuple[float, float]:
    """Return a bound on the cell's sum, and what the point left in `room.point` surely earns."""
    settled, active, q, e = total.totals[SETTLED], total.totals[ACTIVE], room.q, room.e
    constraints = shape.constraints[:cutting]
    q[:] = 0.0
    add_quadratic(q, settled, machine.pairs)
    add_quadratic(q, active, machine.pairs)
    bound, inside = greatest(q, constraints, e, room.spare)
    remainder = sum_up(settled[REMAINDER], active[REMAINDER])
    bound, by_intervals = sum_up(bound, remainder), active[TOP]
    # The active atoms' plain intervals may be tighter, as at the tip of a cusp.
    if settled[REMAINDER] > 0 and by_intervals + settled[CONSTANT] < bound:
        rest = room.spare[4]
        rest[:] = 0.0
        add_quadratic(rest, settled, machine.pairs)
        top, _ = greatest(rest, constraints, room.spare[5, 0, :-1], room.spare)
        by_intervals = sum_up(by_intervals, sum_up(top, settled[REMAINDER]))
    elif settled[REMAINDER] > 0:
        by_intervals = np.inf
    for axis in range(len(shape.witness)):
        inside &= shape.witness[axis] != np.inf
        form = machine.forms[axis]
        if np.isfinite(shape.witness[axis]) and form[LINEAR, 0] > 0:
            e[machine.variable_of[axis]] = (shape.witness[axis] - form[CENTRE, 0]) / form[LINEAR, 0]
    _place(machine, shape, e, room.point)
    earned = value_at(q, e) - remainder
    bound = by_intervals if by_intervals < bound else bound
    return bound, (earned if inside and earned == earned else -np.inf)


@kernel
def _enter(
    machine: Machine, shape: Shape, total: Sum, memo: Memo, room: Room, parent: Floats,
    record: Floats, listed: Integers, free: int, negligible: float, guiding: int,
) -> tuple[float, float]:  # fmt: skip
    """Judge the cell in `machine.sides`, write its record, and list active atoms at `free`."""
    sides, axes = machine.sides, len(shape.scales)
    cutting = fit(shape, sides)
    if cutting < 0:
        return -np.inf, -np.inf
    first, count = int(parent[FIRST_ATOM]), int(parent[ATOM_COUNT])
    atoms, bound = listed[first : first + count], np.inf
    for guided in range(guiding, -1, -1):
        machine.guided[0] = guided
        kept, axis, at, heaviest = add_up(
            machine, total, memo, atoms, listed[free:], 0.0 if guided else negligible
        )
        for coordinate in range(axes):
            variable, form = machine.variable_of[coordinate], machine.forms[coordinate]
            if variable >= 0:
                ends = parent[_HEADER + coordinate], parent[_HEADER + axes + coordinate]
                centre, radius = centre_and_radius(ends[LEFT], ends[RIGHT])
                room.moves[0, variable] = (form[CENTRE, 0] - centre) / radius if radius else 0.0
                room.moves[1, variable] = form[LINEAR, 0] / radius if radius else 0.0
        inherit(total.totals[SETTLED], parent[_HEADER + 3 * axes :], room.moves, machine.pairs)
        another, earned = _judge(machine, shape, total, room, cutting)
        bound = min(bound, another)
    for coordinate in range(axes):
        for row in range(3):
            record[_HEADER + row * axes + coordinate] = sides[row, coordinate]
    for column in range(total.totals.shape[1]):
        record[_HEADER + 3 * axes + column] = total.totals[SETTLED, column]
    record[BOUND] = min(sum_up(bound, total.offset), parent[BOUND])
    record[FIRST_ATOM], record[ATOM_COUNT] = (first if kept == count else free), kept
    halved, middle, share = widest(shape, sides)
    # A cut at a threshold makes three cells, so it waits until that one atom matters.
    urgent = axis >= 0 and (heaviest >= 0.1 * total.totals[ACTIVE, REMAINDER] or share < 2.0**-14)
    record[CUT_AXIS], record[CUT_AT] = (axis, at) if urgent else (halved, middle)
    record[AT_THRESHOLD], record[WIDTH] = urgent, share
    return record[BOUND], earned + total.offset


@kernel
def _note(found: Floats, point: Floats, value: float, whole: Floats) -> None:
    """Keep a point if it is the best of its district."""
    district, across = 0, int(DISTRICTS ** (1 / len(point)) + 1e-9)
    for axis in range(len(point)):
        share = (point[axis] - whole[LEFT, axis]) / (whole[RIGHT, axis] - whole[LEFT, axis])
        district = district * across + (min(int(share * across), across - 1) if share > 0 else 0)
    if value > found[district, -1]:
        for axis in range(len(point)):
            found[district, axis] = point[axis]
        found[district, -1] = value


@njit(cache=True, nogil=True, error_model="numpy")
def branch_and_bound(
    machine: Machine, shape: Shape, total: Sum, memo: Memo, room: Room, goal: Goal,
    whole: Floats, atoms: Floats, starts: Floats, found: Floats,
) -> tuple[float, float]:  # fmt: skip
    """Return a bound on the sum over the cell `whole`, and the work that it took.

    `starts` are points to try first. `found` gets each district's best point and what it surely
    earns. Its last two rows get a point and a bound: of the highest cell that is too small to cut,
    and of the highest cell.
    """
    meet_atoms(machine, atoms)
    axes, sides, count = len(shape.scales), machine.sides, len(atoms)
    width = _HEADER + 3 * axes + total.totals.shape[1]
    records = np.empty((256, width))
    listed = np.empty(4 * count + 4096, np.int64)
    parent, points = np.zeros(width), np.empty((256, axes))
    for atom in range(count):
        listed[atom] = atom
    for axis in range(axes):
        parent[_HEADER + axis] = whole[LEFT, axis]
        parent[_HEADER + axes + axis] = whole[RIGHT, axis]
    parent[BOUND], parent[ATOM_COUNT], parent[CUT_AXIS] = goal.ceiling, count, -1
    waiting, spare = [(0.0, 0.0, 0)], [0]
    waiting.pop()
    best, work, used, free, taken, diving = -np.inf, 0.0, 1, count, 0, True
    tolerance, highest, recalls = goal.tolerance, found[-1], 0
    guidable = len(machine.kinks) > 0 and count <= LANES and not len(memo.places)
    # The best middle of a cell so far. Unlike the best point, it is clear of every kink.
    leader, leading, guide, parts = np.empty(axes), -np.inf, -np.inf, len(starts) + 1
    while True:
        if guidable and taken >= GUIDED_AFTER and leading > guide + tolerance:
            guide_by(machine, leader, listed[:count])
            guide = leading
        chosen, guiding = -1, int(guide > -np.inf)
        for part in range(parts):
            trying = parent[CUT_AXIS] < 0 and part < len(starts)
            _take_part(sides, parent, part, starts[part] if trying else parent[:0])
            if not spare:
                spare.append(used)
                used += 1
            if used > len(records):
                records, points = _doubled(records), _doubled(points)
            if free + count > len(listed):
                listed = _doubled(listed)
            slot, settling = spare[-1], count > 1 and free < MOST_LISTED_ATOMS
            record, negligible = records[slot], tolerance / 4 if settling else 0.0
            bound, earned = _enter(
                machine, shape, total, memo, room, parent, record, listed, free, negligible, guiding
            )
            # The work is counted as if the memo were full, since no result may depend on it.
            recalled = worth_keeping(memo, int(parent[ATOM_COUNT])) and recalls < len(memo.cells)
            atom_cost = max(RECALL_COST, goal.atom_cost / 16) if recalled else goal.atom_cost
            work += (1 + guiding) * (goal.cell_cost + parent[ATOM_COUNT] * atom_cost)
            recalls += recalled
            if earned > -np.inf:
                _note(found, room.point, earned, whole)
                best = max(best, earned)
                tolerance = max(goal.tolerance, goal.share * (best - goal.base))
                tolerance = max(tolerance, ROUNDING * min(abs(best), abs(goal.ceiling)))
            if trying or bound == -np.inf:
                continue
            middle = room.q[-1, -1] - total.totals[:, REMAINDER].sum()
            if guidable and middle > leading:
                leading = middle
                for axis in range(axes):
                    leader[axis] = sides[LEFT, axis] / 2 + sides[RIGHT, axis] / 2
            if bound > best + tolerance and record[CUT_AXIS] < 0:
                _keep_highest(found[-2], room.point, bound)
            if bound <= best + tolerance or record[CUT_AXIS] < 0:
                _keep_highest(highest, room.point, bound)
                continue
            for axis in range(axes):
                points[slot, axis] = room.point[axis]
            spare.pop()
            free += int(record[ATOM_COUNT]) if record[FIRST_ATOM] == free else 0
            if diving and (chosen < 0 or bound > records[chosen, BOUND]):
                slot, chosen = chosen, slot
            if slot >= 0:
                heapq.heappush(waiting, _rank(records, slot, goal.tolerance))
        # Now and then one line of cells is followed to its end, which finds good points early.
        if chosen >= 0 and records[chosen, BOUND] <= best + tolerance:
            heapq.heappush(waiting, _rank(records, chosen, goal.tolerance))
            chosen = -1
        if chosen < 0 and waiting:
            chosen, taken = heapq.heappop(waiting)[-1], taken + 1
            diving = taken & (taken - 1) == 0 or taken % 256 == 0
        spent = work >= goal.work or used >= MOST_OPEN_CELLS or highest[-1] == np.inf
        if chosen < 0 or spent or records[chosen, BOUND] <= best + tolerance:
            break
        parts = 3 if records[chosen, AT_THRESHOLD] else 2
        for column in range(width):
            parent[column] = records[chosen, column]
        spare.append(chosen)
    for _, _, slot in waiting:
        _keep_highest(highest, points[slot], records[slot, BOUND])
    if chosen >= 0:
        _keep_highest(highest, points[chosen], records[chosen, BOUND])
    return highest[-1], work


@kernel
def _take_part(sides: Floats, parent: Floats, part: int, point: Floats) -> None:
    """Set a cell to one part of its parent, or to a point if one is given."""
    axes = sides.shape[1]
    for row in range(3):
        for axis in range(axes):
            sides[row, axis] = parent[_HEADER + row * axes + axis]
    for axis in range(len(point)):
        sides[LEFT, axis] = sides[RIGHT, axis] = point[axis]
    if parent[CUT_AXIS] >= 0:
        cut(sides, int(parent[CUT_AXIS]), parent[CUT_AT], part, parent[AT_THRESHOLD] > 0)


@kernel
def _rank(records: Floats, slot: int, tolerance: float) -> tuple[float, float, int]:
    """Of bounds that hardly differ take the widest cell, lest a singular point draw all work."""
    bound = records[slot, BOUND]
    steps = 16 * bound / tolerance
    rounded = np.floor(steps) * tolerance / 16 if abs(steps) < np.inf else bound
    return -rounded, -records[slot, WIDTH], slot


@kernel
def _keep_highest(highest: Floats, point: Floats, bound: float) -> None:
    if bound > highest[-1]:
        for axis in range(len(point)):
            highest[axis] = point[axis]
        highest[-1] = bound


@njit
def _doubled(array: Floats) -> Floats:
    return np.concatenate((array, np.empty_like(array)))
