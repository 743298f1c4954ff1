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
from .branch import Question, branch_and_bound
from .code import Code
from .findings import DISTRICTS, FINDINGS, HIGHEST, STUCK
from .frontier import enlarged
from .shapes import Layout, floor_of
from .translation import Translation
from .workspace import Task, workspace_for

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
        """Bound the mean of sign·formula against a mixture. `Question` and `Sum` explain the rest.

        Name the `nodes` that the atoms are among, if many mixtures of them will follow.
        """
        layout, assembly = self.layout, self.assembly
        space = workspace_for(Task(assembly, layout, sign, offset), len(opponent.weights), nodes)
        found = np.empty((FINDINGS, len(layout.shares) + 1))
        # The search would be compiled again for a whole number, or a strided or read-only array.
        question = Question(
            float(tolerance),
            float(share),
            float(base),
            float(ceiling),
            float(work),
            assembly.cell_cost,
            assembly.atom_cost,
            layout.whole,
            np.array(opponent.points, float, order="C"),
            np.array(opponent.weights, float),
            np.array(found[:0, :-1] if starts is None else starts, float, order="C"),
        )
        resuming = False
        while not branch_and_bound(space, question, found, resuming):
            space, resuming = space._replace(frontier=enlarged(space.frontier)), True
        values = found[:DISTRICTS, -1]
        (held,) = (values > -np.inf).nonzero()
        best = found.take(held[(-values[held]).argsort(kind="stable")], axis=0)
        stuck = found[STUCK, :-1] if found[STUCK, -1] > -np.inf else None
        bound, spent = float(found[HIGHEST, -1]), float(space.progress["work"][0])
        return Maximum(bound, best[:, :-1], best[:, -1], found[HIGHEST, :-1], stuck, spent)
