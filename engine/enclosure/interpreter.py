"""Run a formula's instructions on one cell, against a chunk of opposing atoms at a time."""

from typing import NamedTuple

import numpy as np

from ..types import Floats, Integers
from . import forms, functions, marks, switches
from . import opcodes as op
from .floors import Floor, forget_ways
from .forms import CENTRE, ERROR, FIRST, HIGH, LANES, LINEAR, LOW, SLOPES
from .geodesics import geodesic
from .marks import FAULTS, OPEN_ABOVE, OPEN_BELOW, ROUGH
from .memo import Places
from .rounding import ROUNDING, centre_and_radius, inline, kernel, unfolded
from .switches import AT, AXIS, ENDS, LEFT, RIGHT


class Machine(NamedTuple):
    """Instructions, with a form for each. The cell's coordinates come first, then the atom's."""

    instructions: Integers  # (steps, DETAIL + 1)
    of_atom: Integers  # the steps that run once an atom
    of_cell: Integers  # once a cell
    of_both: Integers  # for each pair
    gathered: Integers  # the steps of atoms that later steps read
    repeated: Integers  # and those of cells
    result: int
    marking: bool  # whether to keep marks, which only switches and the search for faults read
    vectorised: bool  # whether no step for pairs goes lane by lane
    variable_of: Integers  # (coordinates,) or −1 for the last share, which is 1 minus the others
    shares: Integers  # (coordinates,) for the last share, how many others there are
    pairs: Integers  # (p, 2)
    forms: Floats  # (steps, rows, ROW_LENGTH)
    marks: Integers  # (steps, LANES)
    known: Floats  # (gathered, 3, places) the ends and the marks of each gathered step
    atoms: Places  # (LANES,) those in the lanes, or 0 for the steps of a cell
    sides: Floats  # (4, coordinates) the cell
    cuts: Floats  # (2, 2, LANES) those proposed by the cell's own steps, and by each lane's
    floor: Floor
    kinks: Integers  # (k, 2) each abs, min and max, and the step whose sign picks its branch
    guides: Floats  # (steps, places) for those, each atom's slope to keep to, if `guided[0]`
    guided: Integers


@unfolded
def _function(machine: Machine, place: int, opcode: int, argument: int, n: int) -> None:
    out, a = machine.forms[place], machine.forms[argument]
    if machine.marking:
        of_a = machine.marks[argument]
        for lane in range(n if opcode == op.RECIPROCAL else 0):
            # An open end at zero is approached from inside.
            if a[LOW, lane] == 0 and of_a[lane] & OPEN_BELOW:
                a[LOW, lane] = 0.0
            if a[HIGH, lane] == 0 and of_a[lane] & OPEN_ABOVE:
                a[HIGH, lane] = -0.0
        marks.mark_function(machine.marks[place], of_a, a, opcode, n)
    if opcode == op.SQUARE:
        functions.square(out, a, n)
    elif opcode == op.RECIPROCAL:
        functions.reciprocal(out, a, n)
    elif opcode == op.SQRT:
        functions.square_root(out, a, n)
    elif opcode == op.ABS:
        functions.absolute(out, a, n)
    elif opcode == op.NEGATE:
        functions.negate(out, a, n)
    elif opcode == op.SIN or opcode == op.COS:
        functions.wave(out, a, opcode, n)
    elif opcode == op.EXP:
        functions.exponential(out, a, n)
    elif opcode == op.TANH:
        functions.hyperbolic_tangent(out, a, n)
    else:
        functions.library_function(out, a, opcode, n)
    forms.compose(out, a, n, machine.pairs)


@kernel
def _run(machine: Machine, steps: Integers, n: int, cuts: Floats) -> None:
    every, marked, marking = machine.forms, machine.marks, machine.marking
    guided = machine.guided[0] > 0
    for place in steps:
        instruction = machine.instructions[place]
        opcode, detail = instruction[op.OPCODE], instruction[op.DETAIL]
        i, j, k = instruction[1], instruction[2], instruction[3]
        out, a, b, c = every[place], every[i], every[j], every[k]
        if opcode == op.ABS or opcode == op.LEAST or opcode == op.GREATEST:
            for lane in range(n):
                out[FIRST, lane] = machine.guides[place, machine.atoms[lane]] if guided else -1.0
        if opcode >= op.NEGATE:
            _function(machine, place, opcode, i, n)
        elif opcode == op.ADD or opcode == op.SUBTRACT:
            sign = 1.0 if opcode == op.ADD else -1.0
            forms.add(out, a, b, sign, n)
            if marking:
                marks.mark_sum(marked[place], marked[i], marked[j], a, b, sign, n)
        elif opcode == op.MULTIPLY or opcode == op.DIVIDE:
            # A quotient's arguments are the dividend, the divisor's reciprocal and the divisor.
            forms.multiply(out, a, b, n, machine.pairs)
            if marking:
                marks.mark_product(marked[place], marked[i], marked[j], out, a, b, n)
            if marking and opcode == op.DIVIDE:
                marks.divide_exactly(marked[place], marked[i], out, a, c, n)
        elif opcode == op.LEAST or opcode == op.GREATEST:
            sign = 1.0 if opcode == op.GREATEST else -1.0
            forms.extreme(out, a, b, c, sign, n)
            if marking:
                marks.mark_extreme(marked[place], marked[i], marked[j], c, sign, n)
        elif opcode == op.WHERE:
            switches.choose(out, marked[place], a, b, marked[j], c, marked[k], n)
        elif opcode == op.MEET:
            switches.meet(out, a, b, n)
            for lane in range(n):
                marked[place, lane] = marked[i, lane] & FAULTS
        elif opcode == op.GEODESIC:
            d = every[instruction[4]]
            geodesic(out, a, b, c, d, machine.floor, detail, machine.atoms, n, machine.pairs)
            for lane in range(n):
                ends = marked[i, lane] | marked[j, lane] | marked[k, lane]
                marked[place, lane] = (ends | marked[instruction[4], lane]) & FAULTS
        elif opcode == op.JUMP:
            for lane in range(n):
                height = 2 * a[ERROR, lane] if marked[i, lane] & ROUGH else 0.0
                forms.set_interval(out, lane, 0.0, height)
        else:
            variables = len(out) - SLOPES - len(machine.pairs)
            switches.switch(
                out, marked[place], a, marked[i], opcode, n, detail, variables, machine.sides, cuts
            )
        forms.finish(out, n, machine.pairs, guided)


@inline
def set_constant(form: Floats, lane: int, low: float, high: float) -> None:
    """Load an interval into a form whose slopes and pairs are zero already."""
    centre, radius = centre_and_radius(low, high) if high - low < np.inf else (0.0, np.inf)
    form[LOW, lane], form[HIGH, lane] = low, high
    form[CENTRE, lane], form[ERROR, lane] = centre, radius


@unfolded
def meet_atoms(machine: Machine, points: Floats, first: int, end: int) -> None:
    """For a range of places, run the steps that depend on the opponent alone and keep them."""
    machine.guided[0] = 0
    for start in range(first, end, LANES):
        n = min(LANES, end - start)
        _load_points(machine, points, start, n)
        _run(machine, machine.of_atom, n, machine.cuts[1])
        _keep_known(machine, start, n)


@inline
def _load_points(machine: Machine, points: Floats, start: int, n: int) -> None:
    for lane in range(n):
        machine.atoms[lane] = start + lane
        forget_ways(machine.floor, start + lane)
        for axis in range(points.shape[1]):
            at = points[start + lane, axis]
            set_constant(machine.forms[len(machine.variable_of) + axis], lane, at, at)


@inline
def _keep_known(machine: Machine, start: int, n: int) -> None:
    for row in range(len(machine.gathered)):
        form, known = machine.forms[machine.gathered[row]], machine.known[row]
        for lane in range(n):
            known[0, start + lane], known[1, start + lane] = form[LOW, lane], form[HIGH, lane]
            known[2, start + lane] = machine.marks[machine.gathered[row], lane]


@inline
def set_coordinates(machine: Machine) -> None:
    """Give the coordinates the forms of the cell in `machine.sides`."""
    sides = machine.sides
    for axis in range(len(machine.variable_of)):
        form, variable = machine.forms[axis], machine.variable_of[axis]
        form[LOW, 0], form[HIGH, 0] = sides[LEFT, axis], sides[RIGHT, axis]
        machine.marks[axis, 0] = int(sides[ENDS, axis])
        if variable >= 0:
            centre, radius = centre_and_radius(sides[LEFT, axis], sides[RIGHT, axis])
            form[CENTRE, 0], form[SLOPES + variable, 0], form[LINEAR, 0] = centre, radius, radius
            continue
        form[CENTRE, 0], form[LINEAR, 0], form[ERROR, 0] = 1.0, 0.0, ROUNDING / 2
        for other in range(axis - machine.shares[axis], axis):
            share = machine.forms[other]
            form[CENTRE, 0] -= share[CENTRE, 0]
            form[SLOPES + machine.variable_of[other], 0] = -share[LINEAR, 0]
            form[LINEAR, 0] += share[LINEAR, 0]


@unfolded
def enter_cell(machine: Machine, lanes: int) -> None:
    """Run the steps that depend on the coordinates alone, and copy them to some lanes."""
    machine.atoms[0], machine.cuts[0, AXIS, 0] = 0, -1
    _run(machine, machine.of_cell, np.int64(1), machine.cuts[0])
    _repeat(machine, lanes)


@inline
def _repeat(machine: Machine, lanes: int) -> None:
    for place in machine.repeated:
        form = machine.forms[place]
        for row in range(len(form)):
            terms, first = form[row], form[row, 0]
            for lane in range(lanes):
                terms[lane] = first
        for lane in range(lanes):
            machine.marks[place, lane] = machine.marks[place, 0]


@unfolded
def face_atoms(machine: Machine, n: int) -> None:
    """Enclose the result on the cell last entered, against the first n of `machine.atoms`."""
    _load_known(machine, n)
    _run(machine, machine.of_both, n, machine.cuts[1])


@inline
def _load_known(machine: Machine, n: int) -> None:
    cuts, atoms = machine.cuts, machine.atoms
    for lane in range(n if machine.marking else 0):
        cuts[1, AXIS, lane], cuts[1, AT, lane] = cuts[0, AXIS, 0], cuts[0, AT, 0]
    for row in range(len(machine.gathered)):
        place, known = machine.gathered[row], machine.known[row]
        form = machine.forms[place]
        for lane in range(n):
            form[LOW, lane], form[HIGH, lane] = known[0, atoms[lane]], known[1, atoms[lane]]
            machine.marks[place, lane] = int(known[2, atoms[lane]])
        for lane in range(n):
            set_constant(form, lane, form[LOW, lane], form[HIGH, lane])


@unfolded
def guide_by(machine: Machine, point: Floats, atoms: Places) -> None:
    """Note which branch each kink takes at a point, against each of all the atoms.

    Where the reward is flat between kinks, the branches taken there bound it exactly.
    """
    for axis in range(len(point)):
        machine.sides[LEFT, axis] = machine.sides[RIGHT, axis] = point[axis]
        machine.sides[ENDS, axis] = 0
    set_coordinates(machine)
    enter_cell(machine, len(atoms))
    for lane in range(len(atoms)):
        machine.atoms[lane] = atoms[lane]
    face_atoms(machine, len(atoms))
    _keep_guides(machine, atoms)


@inline
def _keep_guides(machine: Machine, atoms: Places) -> None:
    for kink in machine.kinks:
        guides, deciding = machine.guides[kink[0]], machine.forms[kink[1], CENTRE]
        guides[0] = deciding[0] > 0
        for lane in range(len(atoms)):
            guides[atoms[lane]] = deciding[lane] > 0
