"""A zero-sum game, ready to be played."""

from collections.abc import Callable
from dataclasses import dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING, Any, SupportsIndex

from ..domains.base import Domain
from ..domains.staggering import staggered
from ..formula.program import Program
from ..types import Floats, Mesh

if TYPE_CHECKING:
    from ..enclosure.prover import Prover
    from .files import GameFile

Pairwise = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Player 1 picks x and maximises the payoff; player 2 picks y and minimises it.

    Each function takes points `xs` (n, d) and `ys` (m, e). `payoff` returns the table (n, m), and
    the gradients return (n, m, d) and (n, m, e). `low` and `high` are the least and greatest
    payoffs found. `can_jump` is false only if the payoff is known to be continuous.
    """

    domain_x: Domain
    domain_y: Domain
    payoff: Pairwise
    gradient_x: Pairwise
    gradient_y: Pairwise
    low: float
    high: float
    can_jump: bool
    entry_cost: float = 10.0  # the work of one payoff, in additions
    proved: bool = False  # whether brackets are, as they are for a formula and a matrix
    prover: "Prover | None" = None  # a formula's
    program: Program | None = None  # the payoff's formula, unless it is a function or a matrix
    # How it was written, if the library made it. A changed copy has none.
    file: "GameFile | None" = field(default=None, init=False)

    def __repr__(self) -> str:
        if self.file is None:
            return f"<Game with payoffs from {self.low:g} to {self.high:g}>"
        return f"<Game {shorten(self.file.summary_with_parameters, 160, placeholder='…')}>"

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Pickle the file alone, since a compiled formula cannot be."""
        from .build import built_from

        return (built_from, (self.file,)) if self.file else super().__reduce_ex__(protocol)

    @property
    def spread(self) -> float:
        """Return the payoff's range, or 1 for a constant payoff, so that it can always divide."""
        return self.high - self.low or 1.0

    @property
    def middle(self) -> float:
        return self.low / 2 + self.high / 2

    @property
    def sides(self) -> tuple["Side", "Side"]:
        return Side(self, 0), Side(self, 1)


@dataclass(frozen=True, slots=True)
class Side:
    """A game as one player sees it: a reward to maximise. `player` is 0 for x and 1 for y."""

    game: Game
    player: int

    @property
    def sign(self) -> float:
        """Return the factor that turns a payoff into this player's reward, and back."""
        return -1.0 if self.player else 1.0

    @property
    def domain(self) -> Domain:
        return self.game.domain_y if self.player else self.game.domain_x

    @property
    def opponent(self) -> "Side":
        return Side(self.game, 1 - self.player)

    def mesh(self, size: int | None = None) -> Mesh:
        """Return the nodes that a learner plays on."""
        mesh = self.domain.mesh(size)
        return staggered(self.domain, mesh) if self.game.can_jump else mesh

    def rewards(self, own: Floats, other: Floats) -> Floats:
        """Return the reward of each own point (rows) against each opposing point (columns)."""
        return -self.game.payoff(other, own).T if self.player else self.game.payoff(own, other)

    def gradients(self, own: Floats, other: Floats) -> Floats:
        """Return the gradient of `rewards` in the own point, shaped (own, other, coordinate)."""
        if self.player:
            return -self.game.gradient_y(other, own).transpose(1, 0, 2)
        return self.game.gradient_x(own, other)
