"""What a learner may know of its problem in advance."""

from collections.abc import Callable
from dataclasses import dataclass

from ..domains.base import Domain


@dataclass(frozen=True, slots=True)
class Setting:
    """Rewards reach the learner divided by `unit`, and the constants describe those rewards."""

    domain: Domain
    spread: float  # r: bounds max u_t − min u_t
    magnitude: float  # M: bounds |u_t|
    lipschitz: float | None  # G = L: bounds the gradient; None if rewards can jump; 0 if finite
    concavity: float | None = None  # H: 0 if just concave, None if not concave
    exp_concavity: float | None = None  # α, where known to be positive
    dual_norm: Callable[[float], float] | None = None  # q ↦ a bound on ‖u_t‖_q, if below M
    unit: float = 1.0
    steady: bool = False  # rewards are averages over an opponent's strategy, so they move slowly
    estimated: bool = False  # the constants were measured on samples, not derived
    # Λ: bounds how fast the gradient changes as both players move. None if it is drawn at random.
    smoothness: float | None = None
    arms: int | None = None  # K: with bandit feedback, the actions that rewards are estimated for
    thinning: float = 1.0  # a chosen start leaves every node at least this share of its measure

    @property
    def actions(self) -> int | None:
        """Return the number of actions, if it is finite."""
        return None if self.domain.actions is None else len(self.domain.actions)
