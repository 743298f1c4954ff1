"""Proved bounds on what a player can earn against a mixture."""

from dataclasses import dataclass, field
from typing import Any

from ..domains.base import Domain
from ..formula.program import Program
from ..types import Mixture
from .maximiser import Maximiser, Maximum


@dataclass(frozen=True, slots=True, eq=False)
class Prover:
    """The payoff is proved to lie from `floor` to `ceiling`. `Translation` explains `mending`."""

    program: Program
    domains: tuple[Domain, Domain]
    mending: bool
    floor: float
    ceiling: float
    _maximisers: dict[int, Maximiser] = field(default_factory=dict)

    def maximise(self, player: int, opponent: Mixture, **goal: Any) -> Maximum:
        """Bound a player's mean reward over their domain. `goal` is as for `Maximiser.maximise`."""
        if player not in self._maximisers:
            self._maximisers[player] = Maximiser(self.program, self.domains, player, self.mending)
        least, most = (-self.ceiling, -self.floor) if player else (self.floor, self.ceiling)
        return self._maximisers[player].maximise(
            -1.0 if player else 1.0,
            opponent,
            ceiling=most,
            offset=min(max(0.0, least), most),
            **goal,
        )
