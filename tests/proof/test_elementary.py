"""The proof's own exp, tanh, sin and cos, against arithmetic of 400 bits."""

import math

import numpy as np
import pytest
from mpmath import mp, mpf
from numba import njit

from engine.enclosure.elementary import LARGEST_ANGLE, exp, sine_and_slope, tanh_and_slope

RNG = np.random.default_rng(0)
SMALL = [*RNG.uniform(-3, 3, 300), *(RNG.choice([-1, 1], 100) * np.geomspace(1e-300, 1, 100))]
NAMES = ("exp", "tanh", "tanh's slope", "sin", "sin's slope", "cos", "cos's slope")
EXACT = (mp.exp, mp.tanh, lambda z: mp.sech(z) ** 2, mp.sin, mp.cos, mp.cos, lambda z: -mp.sin(z))


@njit
def computed(z):
    return (exp(z), *tanh_and_slope(z), *sine_and_slope(z, 0), *sine_and_slope(z, 1))


@pytest.mark.parametrize("name", NAMES)
def test_each_is_right_to_a_few_units_in_the_last_place(name):
    index = NAMES.index(name)
    with mp.workprec(400):
        if index < 3:
            hard = [*np.linspace(-745, 709, 401), *(np.arange(-40.5, 40) * math.log(2) / 2)]
        else:
            quarters = np.rint(np.geomspace(1, LARGEST_ANGLE / 2, 300))
            hard = [float(k * mp.pi / parts) for k in quarters for parts in (2, -4)]
        for z in SMALL + hard:
            exact = EXACT[index](mpf(z))
            assert abs(computed(z)[index] - exact) <= 6 * math.ulp(float(exact))


def test_zeros_and_limits_are_exact():
    assert computed(0.0) == (1, 0, 1, 0, 1, 1, 0)
    assert [computed(z)[:3] for z in (-np.inf, np.inf)] == [(0, -1, 0), (np.inf, 1, 0)]
    assert np.signbit(computed(-0.0))[[1, 3]].all()
