"""Lay instructions out for the interpreter: numbered, and sorted by how often they run."""

import math
from collections.abc import Iterable
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ..types import Floats, Integers
from . import opcodes as op
from .code import Code
from .floors import Floor, with_room
from .forms import CENTRE, ERROR, HIGH, LANES, LOW, ROW_LENGTH, SLOPES
from .interpreter import Machine
from .shapes import Layout
from .sums import COEFFICIENTS
from .vectors import WIDTH, aligned

_VECTORISED = (*range(op.GEODESIC), *range(op.JUMP, op.CBRT), op.EXP, op.TANH, op.SIN, op.COS)
_MARKED = (op.WHERE, op.MEET, *range(op.JUMP, op.FLOOR + 1))
# For each kink, the argument whose sign picks its branch.
_DECIDING = {op.ABS: 0, op.LEAST: 2, op.GREATEST: 2}


def _integers(values: Iterable[Any], *shape: int) -> Integers:
    return np.array(list(values), np.int64).reshape(-1, *shape)


class Assembly:
    """The instructions that lead to `result`, with forms of the second order if `curved`."""

    def __init__(self, code: Code, result: int, layout: Layout, floor: Floor, curved: bool):
        needed = sorted({*range(code.coordinates), *code.needed(result)})
        places = {old: new for new, old in enumerate(needed)}
        self._steps = steps = [code.instructions[old] for old in needed]
        self._arguments = [[places[old] for old in step.arguments] for step in steps]
        self._layout, self._floor, self._result = layout, floor, places[result]
        pairs = combinations_with_replacement(range(layout.variables), 2) if curved else []
        self._pairs = _integers(pairs, 2)
        self._marking = any(step.opcode in _MARKED for step in steps)
        self.coordinates, self.rows = code.coordinates, SLOPES + layout.variables + len(self._pairs)
        self.summed = COEFFICIENTS + self.rows - SLOPES
        self.columns = math.ceil((self.summed + 2 * self._marking) / WIDTH) * WIDTH

        # Which of the cell's coordinates each step reads, and whether it reads any of the atom's.
        self._own = own = [step.reads % (1 << len(layout.shares)) for step in steps]
        opposing = [step.reads != bits for step, bits in zip(steps, own, strict=True)]
        computed = [at for at, step in enumerate(steps) if step.opcode != op.INPUT]
        self._of_atom = [at for at in computed if not own[at]]
        self._of_cell = [at for at in computed if own[at] and not opposing[at]]
        self._of_both = [at for at in computed if own[at] and opposing[at]]
        shared = sorted({self._result}.union(*(self._arguments[at] for at in self._of_both)))
        self._gathered = [at for at in shared if opposing[at] and not own[at]]
        # A computed constant, such as a divisor's reciprocal, fills only the lanes of new atoms.
        unopposed = [at for at in shared if not opposing[at]]
        self._repeated = [at for at in unopposed if own[at] or steps[at].opcode != op.INPUT]
        self._table, self._ways = self._tabulate()
        self.cell_cost, self.atom_cost = self._costs()

    def _tabulate(self) -> tuple[Integers, int]:
        """Return a row for each instruction, and how many geodesics have an end that stays put."""
        rows, ways = [], 0
        # In the search for jumps, a cut at a threshold would leave no cell with one inside it.
        cutting = self._steps[-1].opcode != op.JUMP
        for step, arguments, own in zip(self._steps, self._arguments, self._own, strict=True):
            detail = own.bit_length() - 1 if cutting and own.bit_count() == 1 else -1
            if step.opcode == op.GEODESIC:
                still = not any(self._own[end] for end in arguments[2:])
                detail, ways = ways if still else -1, ways + still
            unused = [0] * (op.DETAIL - op.ARGUMENTS - len(arguments))
            rows.append([step.opcode, *arguments, *unused, detail])
        return np.array(rows, np.int64), ways

    def _costs(self) -> tuple[float, float]:
        """Estimate in nanoseconds. That only rations the work, the same way on any machine."""
        walls, pivots = self._floor.walls.shape[1], len(self._floor.pivots)
        cell_cost, atom_cost = 100.0 * self.rows + 4 * self._layout.edges, float(self.rows)
        for steps, for_each_atom in ((self._of_cell, False), (self._of_both, True)):
            for opcode in (self._steps[at].opcode for at in steps):
                a_lane = self.rows / 3 + 4 * self._marking
                if opcode == op.GEODESIC:
                    a_lane += 50 + 2 * walls + 2 * pivots
                    cell_cost += walls * pivots + 4 * len(self._floor.edges)
                elif opcode >= op.CBRT:
                    a_lane += 10 if opcode in _VECTORISED else 45
                cell_cost += a_lane + 9 * self.rows
                atom_cost += a_lane * for_each_atom
        return cell_cost, atom_cost

    def _forms(self) -> Floats:
        """Return a form for each step, with the constants filled in."""
        forms = aligned(np.zeros, (len(self._steps), self.rows, ROW_LENGTH))
        for form, step in zip(forms, self._steps, strict=True):
            if step.ends:
                form[LOW], form[HIGH] = low, high = step.ends
                finite = math.isfinite(low) and math.isfinite(high)
                form[CENTRE] = low + (high - low) / 2 if finite else 0.0
                form[ERROR] = 0.75 * (high - low) if finite else np.inf
        return forms

    def machine(self, atoms: int) -> Machine:
        """Return the instructions, with fresh room to run them against some atoms."""
        layout, steps = self._layout, self._steps
        sides = np.zeros((4, len(layout.shares)))
        sides[-1] = layout.handedness
        kinks = [
            (at, self._arguments[at][_DECIDING[steps[at].opcode]])
            for at in self._of_cell + self._of_both
            if steps[at].opcode in _DECIDING
        ]
        return Machine(
            instructions=self._table,
            of_atom=_integers(self._of_atom),
            of_cell=_integers(self._of_cell),
            of_both=_integers(self._of_both),
            gathered=_integers(self._gathered),
            repeated=_integers(self._repeated),
            result=self._result,
            marking=self._marking,
            vectorised=all(steps[at].opcode in _VECTORISED for at in self._of_both),
            variable_of=layout.variable_of,
            shares=layout.shares,
            pairs=self._pairs,
            forms=self._forms(),
            marks=_integers((step.marks for step in steps), 1).repeat(LANES, axis=1),
            known=np.empty((len(self._gathered), 3, atoms + 1)),
            atoms=np.zeros(LANES, np.uint32),
            sides=sides,
            cuts=np.zeros((2, 2, LANES)),
            floor=with_room(self._floor, max(self._ways, 1), atoms + 1),
            kinks=_integers(kinks, 2),
            guides=np.empty((len(steps), atoms + 1 if kinks else 0)),
            guided=np.zeros(1, np.int64),
        )
