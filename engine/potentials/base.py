"""What dual averaging needs to know of an ω-potential."""

from collections.abc import Callable
from dataclasses import dataclass

Scalar = Callable[[float, float], float]


@dataclass(frozen=True, slots=True)
class Potential:
    """The strategy's density is φ(η·(U + ν))₊, with ν such that it has mass 1 (Proposition S.3).

    `phi(z, parameter)` is the positive part of an increasing function and `inverse(x, parameter)`
    its inverse for x > 0. Both are module-level functions in numba's subset of Python.
    `growth` is κ in f_φ(x) ≤ C·x^(1+κ), which sets the paper's rate; 0 means the entropy's rate.
    """

    name: str
    title: str
    phi: Scalar
    inverse: Scalar
    parameter: float = 0.0
    growth: float = 0.0

    @property
    def gentleness(self) -> float:
        """Return 1/φ′ where φ = 1. Rates times this move a uniform strategy as entropy would."""
        step = 1e-4
        above, below = (self.inverse(1 + way * step, self.parameter) for way in (1, -1))
        return round((above - below) / (2 * step), 8)
