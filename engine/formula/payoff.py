"""A program as a payoff: tables, values at pairs of points, and gradients."""

import math
from typing import Any

import numpy as np

from ..types import Floats
from .evaluation import forgiving_values_at, tangents_at, values_at
from .faults import undefined
from .program import BOTH, Program

# A few temporaries of this many entries stay in the processor's cache.
CHUNK_ENTRIES = 16_000
# NumPy is slow along short rows, so a table with fewer columns is computed on its side.
SHORT_ROW = 128
# Steps that keep all their values, for derivatives or error bounds, hold at most this many numbers.
KEPT_ENTRIES = 2_000_000


class Payoff:
    """`reach` holds the largest size of each coordinate. Calls may come from several threads."""

    def __init__(self, program: Program, reach: Floats):
        self.program, self.reach = program, reach
        self.plan = list(program.needed([program.result]))
        # What depends on one player is a vector. A geodesic is fastest on a whole table at once.
        self._whole = [entry for entry in self.plan if not self._is_chunked(entry[0])]
        self._chunked, self._registers = self._assign_registers()
        used = {argument for _, _, arguments, _ in self._chunked for argument in arguments}
        computed = {place for place, *_ in self._chunked}
        self._inputs = [place for place in used - computed if program.steps[place].players]

    @property
    def entry_cost(self) -> float:
        """Return the work for one entry of a large table, in additions."""
        # A step for one player runs once a row, but finding paths from a point is slow even so.
        return sum(
            operation.cost * (1 if step.players == BOTH else 0.02 if step.name == "geodesic" else 0)
            for _, operation, step in self.plan
        )

    def _is_chunked(self, place: int) -> bool:
        step = self.program.steps[place]
        players = [self.program.steps[argument].players for argument in step.arguments]
        return step.players == BOTH and (step.name != "geodesic" or BOTH in players)

    def _assign_registers(self) -> tuple[list[tuple[int, Any, tuple[int, ...], int]], int]:
        """Give each chunked step a buffer, reusing one as soon as its value has been read."""
        plan = [entry for entry in self.plan if self._is_chunked(entry[0])]
        last_read = {argument: place for place, _, step in plan for argument in step.arguments}
        held: dict[int, int] = {}
        free: list[int] = []
        chunked, count = [], 0
        for place, operation, step in plan:
            free += [
                held.pop(a) for a in set(step.arguments) if last_read[a] == place and a in held
            ]
            if not free:
                free, count = [count], count + 1
            held[place] = free.pop()
            chunked.append((place, operation.apply, step.arguments, held[place]))
        return chunked, count

    def table(self, xs: Floats, ys: Floats) -> Floats:
        """Return a new (n, m) table, or raise `InputError` naming a point that has no value."""
        xs, ys = np.asarray(xs, np.float64), np.asarray(ys, np.float64)
        table = np.empty((len(xs), len(ys)))
        if not table.size:
            return table
        with np.errstate(all="ignore"):
            # NumPy copies rows shorter than its buffer, which triples the cost of broadcasting.
            # The size goes back to what it was with the error state.
            np.setbufsize(2 * SHORT_ROW)
            if len(ys) < min(SHORT_ROW, len(xs) // 2):
                finite = self._fill(table.T, [*xs.T[:, None, :], *ys.T[:, :, None]])
            else:
                finite = self._fill(table, [*xs.T[:, :, None], *ys.T[:, None, :]])
        if not finite:
            rows, columns = np.nonzero(~np.isfinite(table))
            for part in self._parts(len(rows), 1):
                pairs = np.hstack([xs[rows[part]], ys[columns[part]]])
                table[rows[part], columns[part]] = self.at(pairs)
        return table

    def _fill(self, table: Floats, coordinates: list[Floats]) -> bool:
        """Compute a table in chunks of rows, and say whether its sum is finite."""
        values = values_at(self.program, self._whole, map(np.ascontiguousarray, coordinates))
        if not self._chunked:
            table[...] = values[self.program.result]
            return math.isfinite(values[self.program.result].sum())
        height = min(len(table), max(1, CHUNK_ENTRIES // table.shape[1]))
        buffers = [np.empty((height, table.shape[1])) for _ in range(self._registers - 1)]
        # The last step's buffer is the table itself, unless that lies on its side.
        last, upright = self._chunked[-1][3], table.flags.c_contiguous
        buffers.insert(last, table[:height] if upright else np.empty((height, table.shape[1])))
        tall = [(place, values[place]) for place in self._inputs if len(values[place]) > 1]
        total = 0.0
        for top in range(0, len(table), height):
            rows = table[top : top + height]
            if len(rows) < height:
                buffers = [buffer[: len(rows)] for buffer in buffers]
            if upright:
                buffers[last] = rows
            for place, whole in tall:
                values[place] = whole[top : top + height]
            for place, apply, arguments, register in self._chunked:
                values[place] = apply(*[values[each] for each in arguments], out=buffers[register])
            total += buffers[last].sum()
            if not upright:
                rows[...] = buffers[last]
        return math.isfinite(total)

    def _parts(self, count: int, width: int) -> list[slice]:
        size = max(1, min(CHUNK_ENTRIES, KEPT_ENTRIES // (len(self.plan) + 1)) // max(width, 1))
        return [slice(first, first + size) for first in range(0, count, size)]

    def at(self, pairs: Floats) -> Floats:
        """Return the payoff at each row of `pairs`: the coordinates of x, then those of y."""
        program, found = self.program, np.empty(len(pairs))
        with np.errstate(all="ignore"):
            for part in self._parts(len(pairs), 1):
                found[part] = values_at(program, self.plan, pairs[part].T)[program.result]
            faulty = np.flatnonzero(~np.isfinite(found))
            for rows in (faulty[part] for part in self._parts(len(faulty), 1)):
                values, _ = forgiving_values_at(program, self.plan, pairs[rows].T, self.reach)
                found[rows] = values[program.result]
                if not np.isfinite(found[rows]).all():
                    # An infinity says more than a 0/0 on the same pole.
                    at = np.argmax(2 * np.isinf(found[rows]) + np.isnan(found[rows]))
                    there = [value[at] if np.ndim(value) else value for value in values]
                    raise undefined(program, pairs[rows[at]], there)
        return found

    def rounding(self, pairs: Floats) -> Floats:
        """Return a bound on the rounding error at each pair."""
        with np.errstate(all="ignore"):
            return forgiving_values_at(self.program, self.plan, pairs.T, self.reach)[1]

    def gradient(self, player: int, xs: Floats, ys: Floats) -> Floats:
        """Return the gradient in x (player 0) or y, shaped (n, m, d): a subgradient at a kink."""
        xs, ys = np.asarray(xs, np.float64), np.asarray(ys, np.float64)
        program, size = self.program, self.program.sizes[player]
        seeds = dict(enumerate(np.eye(size)[:, :, None, None], start=player * program.sizes[0]))
        gradient = np.empty((len(xs), len(ys), size))
        with np.errstate(all="ignore"):
            for part in self._parts(len(xs), len(ys)):
                coordinates = [*xs[part].T[:, :, None], *ys.T[:, None, :]]
                values = values_at(program, self.plan, coordinates)
                if not np.isfinite(values[program.result]).all():
                    values, _ = forgiving_values_at(program, self.plan, coordinates, self.reach)
                tangents = tangents_at(self.plan, values, seeds)
                gradient[part].transpose(2, 0, 1)[...] = tangents.get(program.result, 0.0)
        return (
            gradient if np.isfinite(gradient).all() else np.nan_to_num(gradient, posinf=0, neginf=0)
        )
