"""The random rewards of Example S.1: u_t(s) = −½·(s − μ_t)ᵀ·Q_t·(s − μ_t) on [−½, ½]ⁿ.

The paper states L, M and the 4-norm. The law of μ_t and Q_t, and so H and α, are our reading.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from ..types import Floats

LIPSCHITZ, MAGNITUDE, FOUR_NORM, CONCAVITY = 5.0, 3.75, 1.6, 0.1
BLOCK = 512


def exp_concavity(dimension: int) -> float:
    """Return α = H/λ², where λ is the largest eigenvalue that any centre allows."""
    return float(CONCAVITY / (LIPSCHITZ / (dimension**0.5 / 2)) ** 2)


def dual_norm(q: float) -> float:
    """Bound ‖u_t‖_q, by Hölder's inequality between q = 4 and q = ∞."""
    share = min(4 / q, 1.0)
    return float(FOUR_NORM**share * MAGNITUDE ** (1 - share))


def _sizes(centres: Floats, curvatures: Floats) -> Floats:
    """Return ‖u‖_∞/M and ‖u‖_4/1.6, exactly: at the corners, and by Gauss's five-point rule."""
    dimension = centres.shape[1]
    nodes, weights = np.polynomial.legendre.leggauss(5)

    def losses(axis: Floats) -> Floats:
        away = np.array(list(product(axis, repeat=dimension))) - centres[:, None]
        return np.einsum("rpi,rpi->rp", away @ curvatures, away) / 2

    cells = np.prod(list(product(weights / 2, repeat=dimension)), axis=1)
    largest = losses(np.array([-0.5, 0.5])).max(axis=1)
    four_norm = (np.square(losses(nodes / 2) ** 2) * cells).sum(axis=1) ** 0.25
    return np.stack([largest / MAGNITUDE, four_norm / FOUR_NORM])


@lru_cache(maxsize=16)
def _block(dimension: int, seed: int, index: int) -> Floats:
    rng = np.random.default_rng([seed, dimension, index])
    centres = rng.uniform(-0.5, 0.5, (BLOCK, dimension))
    allowed = LIPSCHITZ / np.linalg.norm(np.abs(centres) + 0.5, axis=1, keepdims=True)
    axes = np.linalg.qr(rng.normal(size=(BLOCK, dimension, dimension))).Q
    spreads = rng.uniform(0, allowed - CONCAVITY, (BLOCK, dimension))
    least, excess = CONCAVITY * np.eye(dimension), np.einsum("rik,rk,rjk->rij", axes, spreads, axes)

    # A rare draw passes a stated norm, and the bounds would not cover it: flatten it towards H.
    too_large = (_sizes(centres, least + excess) > 1).any(axis=0)
    if too_large.any():
        rare = centres[too_large]
        room = (1 - _sizes(rare, least)) / _sizes(rare, excess[too_large])
        excess[too_large] *= room.min(axis=0)[:, None, None]

    # s − μ = [I, −μ]·(s, 1)
    identities = np.broadcast_to(np.eye(dimension), excess.shape)
    shift = np.concatenate([identities, -centres[..., None]], axis=2)
    return -shift.transpose(0, 2, 1) @ (least + excess) @ shift


def random_forms(dimension: int, seed: int, start: int, stop: int) -> Floats:
    """Return the forms of rounds start + 1 to stop. Any stretch is drawn without those before."""
    first, skipped = divmod(start, BLOCK)
    blocks = [_block(dimension, seed, index) for index in range(first, (stop - 1) // BLOCK + 1)]
    return np.concatenate(blocks)[skipped : skipped + stop - start]
