"""The exponential potential, whose normaliser has a closed form."""

from ..kernels import njit
from ..simd import exponential, greatest, scale_to_one
from ..types import Floats

_kernel = njit(cache=True, fastmath=True, error_model="numpy")


@_kernel
def exponentiate(total: Floats, rate: float, weights: Floats, masses: Floats) -> float:
    """Write μ_i·exp(η·(U_i − max U)), all shaped (n,), and return their sum."""
    # U_t grows with t, so unshifted scores would overflow.
    lead, summed = greatest(total), 0.0
    for node in range(len(total)):
        mass = masses[node] = weights[node] * exponential(rate * (total[node] - lead))
        summed += mass
    return summed


@_kernel
def gibbs_masses(total: Floats, rate: float, weights: Floats, masses: Floats) -> None:
    """Write the cell masses p_i ∝ μ_i·exp(η·U_i), all shaped (n,)."""
    scale_to_one(masses, exponentiate(total, rate, weights, masses))
