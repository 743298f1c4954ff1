"""Branch and bound: an upper bound on a weighted sum that is true however early it stops.

The cell with the highest bound is cut next. A cell is closed once it cannot beat the best point by
more than the tolerance. The answer is the highest bound of any cell, closed or still open, so the
points found only ever decide how tight it is.
"""

from typing import Any, NamedTuple

import numpy as np

from ..kernels import njit
from ..types import Floats
from .cells import cut, fit, widest
from .findings import HIGHEST, STUCK, district_of, keep_higher
from .forms import LANES
from .frontier import claim, has_room, pop, push, release
from .interpreter import guide_by, meet_atoms, set_coordinates
from .memo import Places, find_terms, place_atoms, recall
from .rounding import ROUNDING, inline, sum_up, unfolded
from .sums import ACTIVE, REMAINDER, SETTLED, add_up, enclose, heaviest_cut, inherit, weigh
from .switches import LEFT, RIGHT
from .verdicts import judge
from .workspace import Workspace

MOST_OPEN_CELLS = 400_000
MOST_LISTED_ATOMS = 12_000_000
# With few atoms, a proof that has cut this many cells bounds each a second time, along its kinks.
GUIDED_AFTER = 512
RECALL_COST = 3.0  # in nanoseconds


class Question(NamedTuple):
    """Stop within max(tolerance, share·(best − base)) of the best point, or after the work."""

    tolerance: float
    share: float
    base: float
    ceiling: float  # a bound that is known already
    work: float
    cell_cost: float  # the work for each cell, and for each of its atoms
    atom_cost: float
    whole: Floats  # (3, coordinates) the cell to search
    atoms: Floats
    weights: Floats
    starts: Floats  # points to try first


@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
def branch_and_bound(space: Workspace, question: Question, found: Floats, resuming: bool) -> bool:
    """Fill in `found`, as `findings` lays it out. Return False to ask for a larger frontier."""
    frontier, progress = space.frontier, space.progress[0]
    if not resuming:
        first, end = _begin(space, question, found)
        meet_atoms(space.machine, space.memo.points, first, end)
    while has_room(frontier, progress["atoms"]):
        guiding = progress["taken"] >= GUIDED_AFTER and progress["atoms"] <= LANES
        if guiding and progress["leading"] > progress["guide"] + progress["tolerance"]:
            guide_by(space.machine, space.leader, frontier.listed[: progress["atoms"]])
            progress["guide"] = progress["leading"]
        parent, progress["chosen"] = progress["chosen"], -1
        for part in range(frontier.cells[parent]["parts"]):
            trying = frontier.cells[parent]["axis"] < 0 and part < len(question.starts)
            cutting = _take_part(space, parent, part, question.starts[part : part + trying])
            if cutting >= 0:
                bound, earned, staying = _enter(space, question, parent, cutting)
                _note(space, question, found, earned)
                if not trying:
                    _close_or_keep(space, question, found, parent, bound, staying)
        release(frontier, parent)
        if not _choose(space, question, found):
            _finish(space, found)
            return True
    return False


@inline
def _begin(space: Workspace, question: Question, found: Floats) -> tuple[int, int]:
    """Choose the whole domain, with every atom active. Return the places of those that are new."""
    frontier, progress, sizes = space.frontier, space.progress[0], space.frontier.sizes[0]
    new = place_atoms(space.memo, question.atoms, frontier.listed)
    count = weigh(space.total.weights, frontier.listed, question.weights)
    sizes["cells"], sizes["waiting"], sizes["spare"], sizes["listed"] = 1, 0, 0, count
    root = frontier.cells[0]
    root["bound"], root["first"], root["atoms"] = question.ceiling, 0, count
    root["axis"], root["parts"] = -1, len(question.starts) + 1
    _copy_sides(frontier.sides[0], question.whole)
    frontier.settled[0, REMAINDER] = 0.0
    progress["best"] = progress["leading"] = progress["guide"] = -np.inf
    progress["work"] = progress["recalled"] = progress["taken"] = progress["chosen"] = 0
    progress["tolerance"], progress["atoms"], progress["diving"] = question.tolerance, count, 1
    found[:] = -np.inf
    return new


@inline
def _copy_sides(target: Floats, source: Floats) -> None:
    for axis in range(source.shape[1]):
        for row in range(3):
            target[row, axis] = source[row, axis]


@inline
def _take_part(space: Workspace, parent: int, part: int, points: Floats) -> int:
    """Make one part of a cell the machine's, or a point if one is given. Return what `fit` does."""
    sides, cell = space.machine.sides, space.frontier.cells[parent]
    _copy_sides(sides, space.frontier.sides[parent])
    for axis in range(points.size):
        sides[LEFT, axis] = sides[RIGHT, axis] = points[0, axis]
    quartered = cell["axis"] >= 0 and cell["parts"] == 4
    if cell["axis"] >= 0:
        cut(sides, cell["axis"], cell["at"], part >> quartered, cell["parts"] == 3)
    cutting = fit(space.shape, sides)
    if cutting < 0 or not quartered:
        return cutting
    axis, middle, _ = widest(space.shape, sides)
    if axis < 0:
        return -1 if part & 1 else cutting
    cut(sides, axis, middle, part & 1, False)
    return fit(space.shape, sides)


@unfolded
def _enter(
    space: Workspace, question: Question, parent: int, cutting: int
) -> tuple[float, float, int]:
    """Bound the machine's cell. Also return what a point of it earns, and how many atoms stay."""
    cell, progress = space.frontier.cells[parent], space.progress[0]
    atoms = space.frontier.listed[cell["first"] : cell["first"] + cell["atoms"]]
    bound, earned, staying = np.inf, -np.inf, len(atoms)
    set_coordinates(space.machine)
    for guided in range(int(progress["guide"] > -np.inf), -1, -1):
        space.machine.guided[0] = guided
        missing = _look_up(space, question, atoms, guided)
        if missing:
            enclose(space.machine, space.total, space.memo.terms, atoms, missing)
        another, earned, staying = _sum_and_judge(space, question, parent, atoms, cutting, guided)
        bound = min(bound, another)
    offset = space.total.offset
    return min(sum_up(bound, offset), cell["bound"]), earned + offset, staying


@inline
def _look_up(space: Workspace, question: Question, atoms: Places, guided: int) -> int:
    """Count the work on a cell, and return how many of its terms are not remembered."""
    memo, progress, cost = space.memo, space.progress[0], question.atom_cost
    keeping = len(memo.cells) > 0 and not guided
    # The work is counted as if the memo were full, since no result may depend on what it holds.
    if keeping and progress["recalled"] < len(memo.terms):
        cost = max(RECALL_COST, cost / 16)
        progress["recalled"] += len(atoms)
    progress["work"] += question.cell_cost + len(atoms) * cost
    slot = recall(memo, space.machine.sides) if keeping else 0
    return find_terms(memo, slot, atoms, space.total.rows, space.total.missing)


@unfolded
def _sum_and_judge(
    space: Workspace, question: Question, parent: int, atoms: Places, cutting: int, guided: int
) -> tuple[float, float, int]:
    """The atoms that stay active are written after the last of the frontier's list."""
    frontier, progress, total = space.frontier, space.progress[0], space.total
    listed = frontier.sizes[0]["listed"]
    settling = progress["atoms"] > 1 and listed < MOST_LISTED_ATOMS and not guided
    negligible = _negligible(progress["tolerance"], question.tolerance) if settling else 0.0
    even = 1 / progress["atoms"]
    staying = add_up(total, space.memo, atoms, frontier.listed[listed:], negligible, even)
    inherit(space.machine, total, frontier.settled[parent], frontier.sides[parent])
    bound, earned = judge(space.machine, space.shape, total, space.room, cutting)
    return bound, earned, staying


@inline
def _negligible(tolerance: float, finest: float) -> float:
    """Return from an eighth to a half of the tolerance, for the settled atoms to use up.

    It moves in steps of four, so that the same atoms stay active from frame to frame.
    """
    if not 0 < finest <= tolerance < 2.0**60 * finest:
        return tolerance / 4
    step = 0.25
    while 8 * step * finest <= tolerance:
        step *= 4
    return step * finest


@inline
def _note(space: Workspace, question: Question, found: Floats, earned: float) -> None:
    """Take note of what the point just found earns."""
    progress, point = space.progress[0], space.room.point
    if earned > -np.inf:
        keep_higher(found[district_of(point, question.whole)], point, earned)
        best = max(progress["best"], earned)
        progress["best"] = best
        rounding = ROUNDING * min(abs(best), abs(question.ceiling))
        progress["tolerance"] = max(
            question.tolerance, question.share * (best - question.base), rounding
        )


@inline
def _close_or_keep(
    space: Workspace, question: Question, found: Floats, parent: int, bound: float, staying: int
) -> None:
    frontier, progress, point = space.frontier, space.progress[0], space.room.point
    if len(space.machine.kinks):
        _follow_leader(space)
    if bound <= progress["best"] + progress["tolerance"]:
        keep_higher(found[HIGHEST], point, bound)
        return
    slot = _record(space, parent, bound, staying)
    if frontier.cells[slot]["axis"] < 0:
        keep_higher(found[STUCK], point, bound)
        keep_higher(found[HIGHEST], point, bound)
        release(frontier, slot)
        return
    chosen = progress["chosen"]
    if progress["diving"] and (chosen < 0 or bound > frontier.cells[chosen]["bound"]):
        slot, progress["chosen"] = chosen, slot
    if slot >= 0:
        push(frontier, slot, question.tolerance)


@inline
def _follow_leader(space: Workspace) -> None:
    totals, sides, progress = space.total.totals, space.machine.sides, space.progress[0]
    middle = space.room.q[-1, -1] - (totals[SETTLED, REMAINDER] + totals[ACTIVE, REMAINDER])
    if middle > progress["leading"]:
        progress["leading"] = middle
        for axis in range(len(space.leader)):
            space.leader[axis] = sides[LEFT, axis] / 2 + sides[RIGHT, axis] / 2


@inline
def _record(space: Workspace, parent: int, bound: float, staying: int) -> int:
    """Give the machine's cell a slot of the frontier, with the way to cut it."""
    frontier, sizes, slot = space.frontier, space.frontier.sizes[0], claim(space.frontier)
    cell, above = frontier.cells[slot], frontier.cells[parent]
    cell["bound"], cell["first"], cell["atoms"] = bound, above["first"], staying
    if staying < above["atoms"]:
        cell["first"], sizes["listed"] = sizes["listed"], sizes["listed"] + staying
    _copy_sides(frontier.sides[slot], space.machine.sides)
    for column in range(frontier.settled.shape[1]):
        frontier.settled[slot, column] = space.total.totals[SETTLED, column]
    for axis in range(len(space.room.point)):
        frontier.points[slot, axis] = space.room.point[axis]
    _plan_cut(space, cell, frontier.listed[above["first"] : above["first"] + above["atoms"]])
    return slot


@inline
def _plan_cut(space: Workspace, cell: Any, atoms: Places) -> None:
    total, progress = space.total, space.progress[0]
    remainder = total.totals[ACTIVE, REMAINDER]
    cell["axis"], cell["at"], cell["width"] = widest(space.shape, space.machine.sides)
    # Where both halves would stay open, bounding them is wasted: the middle belongs to both.
    middle = space.room.q[-1, -1] + total.offset
    shrunk = remainder / (4 if len(space.room.e) == 1 else 2)
    cell["parts"] = 4 if progress["best"] + progress["tolerance"] < middle + shrunk < np.inf else 2
    if space.machine.marking:
        axis, at, heaviest = heaviest_cut(total, space.memo, atoms)
        # A cut at a threshold makes three cells, so it waits until that one atom matters.
        if axis >= 0 and (heaviest >= 0.1 * remainder or cell["width"] < 2.0**-14):
            cell["axis"], cell["at"], cell["parts"] = axis, at, 3


@inline
def _choose(space: Workspace, question: Question, found: Floats) -> bool:
    """Choose the cell to cut next, and say whether to go on."""
    frontier, progress, sizes = space.frontier, space.progress[0], space.frontier.sizes[0]
    enough = progress["best"] + progress["tolerance"]
    if progress["chosen"] >= 0 and frontier.cells[progress["chosen"]]["bound"] <= enough:
        push(frontier, progress["chosen"], question.tolerance)
        progress["chosen"] = -1
    if progress["chosen"] < 0 and sizes["waiting"]:
        progress["chosen"] = pop(frontier)
        progress["taken"] += 1
        taken = progress["taken"]
        # Now and then one line of cells is followed to its end, which finds good points early.
        progress["diving"] = taken & (taken - 1) == 0 or taken % 256 == 0
    spent = progress["work"] >= question.work or sizes["cells"] >= MOST_OPEN_CELLS
    if progress["chosen"] < 0 or spent or found[HIGHEST, -1] == np.inf:
        return False
    return bool(frontier.cells[progress["chosen"]]["bound"] > enough)


@inline
def _finish(space: Workspace, found: Floats) -> None:
    """The cells that are still open count towards the answer too."""
    frontier, chosen = space.frontier, space.progress[0]["chosen"]
    for slot in frontier.waiting[: frontier.sizes[0]["waiting"]]:
        keep_higher(found[HIGHEST], frontier.points[slot], frontier.cells[slot]["bound"])
    if chosen >= 0:
        keep_higher(found[HIGHEST], frontier.points[chosen], frontier.cells[chosen]["bound"])
