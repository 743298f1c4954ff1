"""A formula made ready for branch and bound over one player's domain, or over both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..domains.base import Domain
from ..domains.geodesic import Straight, geodesic_metric
from ..formula.program import Program
from ..types import Floats, Mesh, Mixture
from .assembly import Assembly
from .branch import DISTRICTS, Goal, Room, branch_and_bound
from .code import Code
from .memo import memo_for
from .rounding import ROUNDING
from .shapes import Layout, floor_of
from .sums import Sum
from .translation import Translation

BOTH: Literal[2] = 2
NOBODY = Mixture(np.empty((1, 0)), np.ones(1))

# Takes a formula's code and result to the quantity to maximise in its place.
Quantity = Callable[[Code, int], int]


@dataclass(frozen=True, slots=True, eq=False)
class Maximum:
    """No point has more than `bound`. Each of `points`, best first, has about its `values` or more.

    `stuck` is a point of a cell too small to cut whose bound stayed too high, if there was one.
    `hope` is a point of the cell that sets the bound.
    """

    bound: float
    points: Floats
    values: Floats
    hope: Floats
    stuck: Floats | None
    work: float


class Maximiser:
    """`player` is 0 or 1, or BOTH to range over pairs of actions. Threads may share one."""

    def __init__(
        self,
        program: Program,
        domains: tuple[Domain, Domain],
        player: int,
        mending: bool = False,
        quantity: Quantity | None = None,
    ):
        own = domains if player == BOTH else domains[player : player + 1]
        axes, everyone = sum(domain.coordinates for domain in own), sum(program.sizes)
        order = np.roll(np.arange(everyone), program.sizes[0] if player == 1 else 0).tolist()
        paths = any(step.name == "geodesic" for step in program.steps)
        metric = geodesic_metric(*domains) if paths else None
        translation = Translation(program, order, axes, mending, isinstance(metric, Straight))
        code = translation.code
        result = quantity(code, translation.result) if quantity else translation.result
        self.layout = Layout(own, code.instructions[result].reads)
        # Over pairs of actions there are too many variables for second-order forms to pay.
        curved = player != BOTH and code.bends(result, axes)
        self.assembly = Assembly(code, result, self.layout, floor_of(metric), curved)

    def maximise(
        self,
        sign: float,
        opponent: Mixture = NOBODY,
        *,
        tolerance: float,
        work: float,
        share: float = 0.0,
        base: float = 0.0,
        ceiling: float = np.inf,
        offset: float = 0.0,
        starts: Floats | None = None,
        nodes: Mesh | None = None,
    ) -> Maximum:
        """Bound the mean of sign·formula against a mixture. See `Goal` and `Sum` for the rest.

        Name the `nodes` that the atoms are among, if many mixtures of them will follow.
        """
        layout, assembly, size = self.layout, self.assembly, self.layout.variables + 1
        axes, weights = len(layout.shares), opponent.weights / opponent.weights.sum()
        atoms = opponent.points
        if not weights.all():
            atoms, weights = atoms[weights > 0], weights[weights > 0]
        memo = memo_for(self, nodes, atoms, assembly.columns, axes)
        # Remembered terms must allow for the rounding of any sum that they may join.
        most = 2 * memo.terms.shape[1] or len(weights)
        total = Sum(
            weights,
            float(sign),
            float(offset) if most > 1 else 0.0,
            alone=most == 1,
            # Each term is rounded a few times, and then once for each that is added after it.
            rounding=ROUNDING / 4 * (24 + most),
            terms=np.empty((len(weights), assembly.columns)),
            totals=np.zeros((2, assembly.summed)),
            missing=np.empty(len(weights), np.int64),
        )
        shapes = (size, size), (size - 1,), (6, size, size), (2, size - 1), (axes,)
        limits = tolerance, share, base, ceiling, work, assembly.cell_cost, assembly.atom_cost
        found = np.full((DISTRICTS + 2, axes + 1), -np.inf)
        bound, spent = branch_and_bound(
            assembly.machine(len(weights)),
            layout.shape(),
            total,
            memo,
            Room(*(np.zeros(shape) for shape in shapes)),
            Goal(*map(float, limits)),
            layout.whole,
            np.array(atoms, float, order="C"),
            np.array(np.empty((0, axes)) if starts is None else starts, float, order="C"),
            found,
        )
        # So near to 0 a formula that is sound in the real numbers may underflow, or cancel to 0/0.
        found[:, :-1][np.abs(found[:, :-1]) < layout.negligible] = 0.0
        best = found[(found[:DISTRICTS, -1] > -np.inf).nonzero()]
        best = best[(-best[:, -1]).argsort(kind="stable")]
        stuck = found[-2, :-1] if found[-2, -1] > -np.inf else None
        return Maximum(bound, best[:, :-1], best[:, -1], found[-1, :-1], stuck, spent)
