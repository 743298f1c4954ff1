"""The ρ-norm potentials φ(z) = z^(1/(ρ−1)), which tend to the exponential one as ρ falls to 1."""

import math

from ..inputs import InputError
from ..simd import exponential, logarithm
from .base import Potential

LEAST_RHO = 1.0001
GREATEST_RHO = 10.0


def power(z: float, exponent: float) -> float:
    # The usual ρ have cheap exponents, and the compiler lifts these tests out of the loops.
    z = max(z, 0.0)
    if exponent == 1:
        return z
    if exponent == 2:
        return z * z
    return exponential(exponent * logarithm(z)) if z > 0 else 0.0


def root(x: float, exponent: float) -> float:
    return x if exponent == 1 else math.sqrt(x) if exponent == 2 else x ** (1 / exponent)


def norm_potential(rho: float) -> Potential:
    if not LEAST_RHO <= rho <= GREATEST_RHO:
        raise InputError(
            f"ρ must be between {LEAST_RHO:g} and {GREATEST_RHO:g}. Its limit at 1 is 'entropy'."
        )
    shown = repr(rho).removesuffix(".0")
    return Potential(f"norm:{shown}", f"{shown}-norm", power, root, 1 / (rho - 1), growth=rho - 1)
