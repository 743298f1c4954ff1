"""Learners by name."""

from collections.abc import Callable
from functools import lru_cache

from ..inputs import InputError, quoted, read_number, suggest
from ..potentials.norm import norm_potential
from .base import Learner
from .dual_averaging import ENTROPY, OPTIMISTIC, dual_averaging
from .ewoo import EWOO
from .gradient import GP, OGD
from .greedy import GREEDY
from .newton import FTAL, ONS

LEARNERS: tuple[Learner, ...] = (
    ENTROPY,
    dual_averaging(norm_potential(1.5)),
    OPTIMISTIC,
    GREEDY,
    GP,
    OGD,
    FTAL,
    ONS,
    EWOO,
)
# Typed as FAMILY:NUMBER.
FAMILIES: dict[str, Callable[[float], Learner]] = {
    "norm": lambda rho: dual_averaging(norm_potential(rho)),
}
LEARNER_NAMES = tuple(learner.name for learner in LEARNERS)


@lru_cache(maxsize=64)
def find_learner(typed: str) -> Learner:
    """Return the learner that a name such as `entropy` or `norm:1.5` means.

    >>> find_learner(" Norm: 2.0").name
    'norm:2'
    """
    family, colon, number = (part.strip() for part in typed.lower().partition(":"))
    if family in FAMILIES and number:
        return FAMILIES[family](read_number(number))
    if not colon and family in LEARNER_NAMES:
        return LEARNERS[LEARNER_NAMES.index(family)]
    raise InputError(f"Unknown learner {quoted(typed)}. {suggest(typed, LEARNER_NAMES)}")
