"""Lay instructions out for the interpreter: numbered, and sorted by how often they run."""

import math
from itertools import combinations_with_replacement

import numpy as np

from ..types import Flags, Floats
from . import opcodes as op
from .code import Code, Instruction
from .floors import Floor, with_room
from .forms import CENTRE, ERROR, HIGH, LOW, SLOPES
from .interpreter import LANES, Machine
from .shapes import Layout
from .sums import COEFFICIENTS
from .vectors import WIDTH, aligned

_VECTORISED_FUNCTIONS = (op.EXP, op.TANH, op.SIN, op.COS)


class Assembly:
    """The instructions that lead to `result`, with forms of the second order if `curved`."""

    def __init__(self, code: Code, result: int, layout: Layout, floor: Floor, curved: bool):
        needed = sorted({*range(code.coordinates), *code.needed(result)})
        places = {old: new for new, old in enumerate(needed)}
        steps = [code.instructions[old] for old in needed]
        self._layout, self._floor, self._result = layout, floor, places[result]
        self.coordinates = code.coordinates
        pairs = list(combinations_with_replacement(range(layout.variables), 2)) if curved else []
        self._pairs = np.array(pairs, np.int64).reshape(-1, 2)
        self.rows = SLOPES + layout.variables + len(pairs)

        axes = len(layout.shares)
        own = np.array([step.reads % (1 << axes) for step in steps])
        opposing = np.array([step.reads >> axes > 0 for step in steps])
        self._table = table = np.zeros((len(steps), op.DETAIL + 1), np.int64)
        for row, step in zip(table, steps, strict=True):
            row[: 1 + len(step.arguments)] = step.opcode, *(places[at] for at in step.arguments)
        opcodes, arguments = table[:, op.OPCODE], table[:, op.ARGUMENTS : op.DETAIL]
        # In the search for jumps, a cut at a threshold would leave no cell with one inside it.
        single = (np.bitwise_count(own) == 1) & (opcodes[-1] != op.JUMP)
        table[:, op.DETAIL] = np.where(single, np.frexp(own)[1] - 1, -1)
        paths = opcodes == op.GEODESIC
        still = ~own[arguments[paths, 2:]].any(axis=1)
        table[paths, op.DETAIL] = np.where(still, still.cumsum() - 1, -1)
        self._ways = max(int(still.sum()), 1)
        self._marking = bool(((opcodes >= op.WHERE) & (opcodes <= op.FLOOR) & ~paths).any())
        self.summed = COEFFICIENTS + self.rows - SLOPES
        self.columns = math.ceil((self.summed + 2 * self._marking) / WIDTH) * WIDTH

        computed, shared = opcodes != op.INPUT, np.zeros(len(steps), bool)
        of_cell, of_both = (own > 0) & ~opposing, (own > 0) & opposing
        shared[[places[a] for at in np.flatnonzero(of_both) for a in steps[at].arguments]] = True
        shared[self._result] = True
        self._of_atom = np.flatnonzero((own == 0) & computed)
        self._of_cell, self._of_both = np.flatnonzero(of_cell & computed), np.flatnonzero(of_both)
        self._gathered = np.flatnonzero((own == 0) & opposing & shared)
        self._repeated = np.flatnonzero(of_cell & shared)
        kinks = np.flatnonzero(np.isin(opcodes, (op.ABS, op.LEAST, op.GREATEST)) & (own > 0))
        deciding = np.where(opcodes[kinks] == op.ABS, arguments[kinks, 0], arguments[kinks, 2])
        self._kinks = np.column_stack([kinks, deciding])
        self._constants = np.flatnonzero([bool(step.ends) for step in steps])
        self._loads = self._constant_forms([step for step in steps if step.ends])
        self._marks = np.array([[step.marks] for step in steps])
        slow = paths | ((opcodes >= op.CBRT) & ~np.isin(opcodes, _VECTORISED_FUNCTIONS))
        self._vectorised = not slow[of_both].any()
        self.cell_cost, self.atom_cost = self._costs(of_cell & computed, of_both)

    def _constant_forms(self, constants: list[Instruction]) -> Floats:
        ends = np.array([step.ends for step in constants]).reshape(-1, 2)
        finite = np.isfinite(ends).all(axis=1)
        low, high = np.where(finite, ends.T, 0.0)
        forms = np.zeros((len(ends), self.rows, 1))
        forms[:, [LOW, HIGH], 0] = ends
        forms[:, CENTRE, 0] = low + (high - low) / 2
        forms[:, ERROR, 0] = np.where(finite, 0.75 * (high - low), np.inf)
        return forms

    def _costs(self, of_cell: Flags, of_both: Flags) -> tuple[float, float]:
        """Estimate in nanoseconds. That only rations the work, the same way on any machine."""
        floor, opcodes = self._floor, self._table[:, op.OPCODE]
        paths, walls, pivots = opcodes == op.GEODESIC, floor.walls.shape[1], len(floor.pivots)
        kinds = [paths, np.isin(opcodes, _VECTORISED_FUNCTIONS), opcodes >= op.CBRT]
        a_lane = np.select(kinds, [50 + 2 * walls + 2 * pivots, 10, 45], 0.0)
        a_lane += self.rows / 3 + 4 * self._marking
        a_cell = a_lane + 9 * self.rows + paths * (walls * pivots + 4 * len(floor.edges))
        cell_cost = 100 * self.rows + 4 * self._layout.edges + a_cell[of_cell | of_both].sum()
        return float(cell_cost), float(a_lane[of_both].sum() + self.rows)

    def machine(self, atoms: int) -> Machine:
        """Return the instructions, with fresh room to run them against some atoms."""
        # Rows whose length is a power of two would compete for the same few lines of the cache.
        forms = aligned(np.zeros, (len(self._table), self.rows, LANES + WIDTH))
        layout = self._layout
        forms[self._constants] = self._loads
        sides = np.zeros((4, len(layout.shares)))
        sides[-1] = layout.handedness
        return Machine(
            instructions=self._table,
            of_atom=self._of_atom,
            of_cell=self._of_cell,
            of_both=self._of_both,
            gathered=self._gathered,
            repeated=self._repeated,
            result=self._result,
            marking=self._marking,
            vectorised=self._vectorised,
            variable_of=layout.variable_of,
            shares=layout.shares,
            pairs=self._pairs,
            forms=forms,
            marks=self._marks.repeat(LANES, axis=1),
            known=np.empty((len(self._gathered), 3, atoms + 1)),
            atoms=np.zeros(LANES, np.uint32),
            sides=sides,
            cuts=np.zeros((2, 2, LANES)),
            floor=with_room(self._floor, self._ways, atoms + 1),
            kinks=self._kinks,
            guides=np.empty((len(self._table), atoms + 1 if len(self._kinks) else 0)),
            guided=np.zeros(1, np.int64),
        )
