"""Learners by name."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache

from ..domains.base import Domain
from ..inputs import InputError, quoted, read_number, suggest
from ..potentials.norm import norm_potential
from .base import Learner
from .dual_averaging import ENTROPY, OPTIMISTIC, dual_averaging, with_norm_bounds
from .ewoo import EWOO
from .gradient import EXTRAGRADIENT, GP, OGD, OGDA
from .greedy import GREEDY
from .newton import FTAL, ONS
from .perturbed_leader import FTPL
from .regret_matching import PREDICTIVE_RM_PLUS, RM, RM_PLUS


def norm_learner(rho: float) -> Learner:
    return with_norm_bounds(dual_averaging(norm_potential(rho)), rho)


LEARNERS: tuple[Learner, ...] = (
    ENTROPY,
    norm_learner(1.5),
    OPTIMISTIC,
    GREEDY,
    FTPL,
    RM,
    RM_PLUS,
    PREDICTIVE_RM_PLUS,
    GP,
    OGD,
    OGDA,
    EXTRAGRADIENT,
    FTAL,
    ONS,
    EWOO,
)
# Typed as FAMILY:NUMBER.
FAMILIES: dict[str, Callable[[float], Learner]] = {
    "norm": norm_learner,
}
LEARNER_NAMES = tuple(learner.name for learner in LEARNERS)
_SPELLINGS = {name: each for each in LEARNERS for name in (each.name, *each.other_names)}
# Names from textbooks that are no single learner here. The nearest spelling would mislead.
_ADVICE = {
    "ftrl": "Follow the regularised leader is dual averaging: choose 'entropy', or 'norm:2'.",
    "omd": "Mirror descent is 'entropy' with the entropy, and 'gp' with the Euclidean distance.",
    "exp3": "Exp3 is 'entropy' with bandit feedback.",
    "cfr": "On a game with one move, CFR is 'rm'.",
    "cfr+": "On a game with one move, CFR+ is 'rm+' with alternating updates and a linear average.",
}


_lent: ContextVar[Mapping[str, Learner] | None] = ContextVar("lent", default=None)


@contextmanager
def lending(learners: Mapping[str, Learner]) -> Iterator[None]:
    """Let specs name someone's own learners, by their `name`, for the length of one call."""
    token = _lent.set(learners)
    try:
        yield
    finally:
        _lent.reset(token)


def suitable_learners(domains: Sequence[Domain], bandit: bool = False) -> list[str]:
    """Return the names of the learners that can play on all of these domains."""
    names = []
    for learner in LEARNERS:
        with suppress(InputError):
            for domain in domains:
                learner.on(domain, bandit)
            names.append(learner.name)
    return names


def find_learner(typed: str) -> Learner:
    """Return the learner that a name such as `entropy`, `hedge` or `norm:1.5` means.

    >>> [find_learner(name).name for name in (" Norm: 2.0", "Fictitious play", "rm plus")]
    ['norm:2', 'greedy', 'rm+']
    """
    return (_lent.get() or {}).get(typed) or _registered(typed)


@lru_cache(maxsize=64)
def _registered(typed: str) -> Learner:
    family, colon, number = (part.strip() for part in typed.lower().partition(":"))
    if family in FAMILIES and number:
        return FAMILIES[family](read_number(number))
    name = re.sub(r"-?(plus|\+|⁺)$", "+", re.sub(r"[\s_-]+", "-", family[:100]))
    if not colon and name in _SPELLINGS:
        return _SPELLINGS[name]
    advice = _ADVICE.get(name) or suggest(typed, _SPELLINGS, listed=LEARNER_NAMES)
    raise InputError(f"Unknown learner {quoted(typed)}. {advice}")
