"""The exponential potential, whose normaliser has a closed form."""

from ..kernels import njit
from ..simd import exponential, greatest, scale_to_one
from ..types import Floats


@njit(cache=True)
def gibbs_masses(total: Floats, rate: float, weights: Floats, masses: Floats) -> None:
    """Write the cell masses p_i ∝ μ_i·exp(η·U_i), all shaped (n,). `total` may be `masses`."""
    # U_t grows with t, so unshifted scores would overflow.
    lead = greatest(total)
    for node in range(len(total)):
        masses[node] = rate * (total[node] - lead)
    for node in range(len(total)):
        masses[node] = weights[node] * exponential(masses[node])
    scale_to_one(masses)
