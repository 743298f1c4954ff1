"""Tables and gradients against plain NumPy."""

import numpy as np
import pytest
from scipy import special

from engine.formula.lowering import lower
from engine.formula.payoff import Payoff
from engine.inputs import InputError

# A file left open by an earlier test may be collected during any of these.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

SAME_NAME = """sqrt cbrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh
    asinh atanh abs sign floor ceil round"""
FORMULAS = {
    **{f"{f}(xy)": lambda x, y, f=f: getattr(np, f)(x * y) for f in SAME_NAME.split()},
    "(1+x)(1+y)(1-xy)/(1+xy)^2": lambda x, y: (1 + x) * (1 + y) * (1 - x * y) / (1 + x * y) ** 2,
    "(x-y)^7 + (x+y)^-3 + x^y + y^1.5": lambda x, y: (x - y) ** 7 + (x + y) ** -3 + x**y + y**1.5,
    "-x^2 + 2^3^2 + 2^-y + e^x": lambda x, y: -(x**2) + 512 + 2**-y + np.exp(x),
    "cot(x) + sec(xy) + csc(y)": lambda x, y: 1 / np.tan(x) + 1 / np.cos(x * y) + 1 / np.sin(y),
    "erf(x-y) + sigmoid(xy)": lambda x, y: special.erf(x - y) + special.expit(x * y),
    "acosh(1+x+y) + log(x, 1+y)": lambda x, y: np.acosh(1 + x + y) + np.log(x) / np.log1p(y),
    "atan2(x, y) + mod(x, y)": lambda x, y: np.atan2(x, y) + x % y,
    "hypot(x, y, 1) + pow(x, 3)": lambda x, y: np.sqrt(x * x + y * y + 1) + x**3,
    "relu(x-y) + step(x-y)": lambda x, y: (x > y) * (x - y + 1),
    "clip(x-y, -.2, .3)": lambda x, y: np.clip(x - y, -0.2, 0.3),
    "max(x, y, 0.5) - min(x, y)": lambda x, y: np.maximum(np.maximum(x, y), 0.5) - np.minimum(x, y),
    "where(x<y, 2x-1, 1-2y)": lambda x, y: np.where(x < y, 2 * x - 1, 1 - 2 * y),
    "where(x>y, sqrt(x-y), y)": lambda x, y: np.where(x > y, np.sqrt(np.abs(x - y)), y),
    "(x>y) - (x<y)": lambda x, y: np.sign(x - y),
    "0.2 < x <= y or not y > 0.1": lambda x, y: ((x > 0.2) & (x <= y) | (y <= 0.1)) * 1.0,
    "(xy + x)(xy - y) + (xy + x)": lambda x, y: (x * y + x) * (x * y - y + 1),
    "1": lambda x, y: 1 + 0 * x * y,
    "x": lambda x, y: x + 0 * y,
    "y^2": lambda x, y: 0 * x + y * y,
    "sign(x)": lambda x, y: 1 + 0 * x * y,
}


def payoff_of(text, sizes=(1, 1)):
    return Payoff(lower(text, sizes, {}), np.ones(sum(sizes)))


def points(rows, columns, size=1):
    rng = np.random.default_rng(1)
    return rng.uniform(0.05, 0.95, (rows, size)), rng.uniform(0.05, 0.95, (columns, size))


@pytest.mark.parametrize("text", FORMULAS)
def test_tables_of_every_shape(text):
    payoff = payoff_of(text)
    for shape in [(1, 1), (0, 3), (3, 0), (1, 50), (50, 1), (150, 250), (3000, 7), (2, 17000)]:
        xs, ys = points(*shape)
        table = payoff.table(xs, ys)
        assert (table.shape, table.dtype) == (shape, np.float64)
        assert table.flags.c_contiguous
        assert table.flags.owndata
        np.testing.assert_allclose(table, FORMULAS[text](xs, ys.T), rtol=1e-11, atol=1e-13)


@pytest.mark.parametrize("text", FORMULAS)
def test_gradients_match_differences(text):
    xs, ys = points(9, 7)
    f, h = FORMULAS[text], 1e-7
    along = f(xs + h, ys.T) - f(xs - h, ys.T), f(xs, ys.T + h) - f(xs, ys.T - h)
    for player in (0, 1):
        gradient = payoff_of(text).gradient(player, xs, ys)
        np.testing.assert_allclose(gradient[..., 0], along[player] / (2 * h), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "text", ["distance(x, y)", "|x-y|", "‖x − y‖", "norm(2x - 2y)/2", "sqrt(dot(x-y, x-y))"]
)
def test_points_as_wholes(text):
    xs, ys = points(5, 4, size=3)
    apart = xs[:, None] - ys
    lengths = np.linalg.norm(apart, axis=2)
    payoff = payoff_of(text, (3, 3))
    np.testing.assert_allclose(payoff.table(xs, ys), lengths)
    np.testing.assert_allclose(payoff.gradient(1, xs, ys), -apart / lengths[..., None])
    assert not payoff.gradient(0, xs[:1], xs[:1]).any()


def test_an_infinite_slope_stays_finite_and_points_the_right_way():
    zero = np.zeros((1, 1))
    assert 100 < payoff_of("sqrt(x) - x").gradient(0, zero, zero).item() < np.inf


def test_constants_are_folded_and_repeats_shared():
    names = [step.name for *_, step in payoff_of("sin(xy)^2 + sin(xy) + sqrt(2)*pi^2").plan]
    assert names == ["*", "sin", "square", "+", "+"]


def test_numpy_settings_are_left_alone():
    before = np.geterr(), np.getbufsize()
    payoff_of("xy").table(*points(3, 3))
    assert (np.geterr(), np.getbufsize()) == before


def test_a_late_undefined_point_is_an_error_that_names_it():
    xs = np.append(np.linspace(1, 2, 999), 0.25)[:, None]
    with pytest.raises(InputError, match=r"undefined at x = 0\.25, y = 0\.5"):
        payoff_of("sqrt(x-y)").table(xs, np.full((200, 1), 0.5))


def test_rounding_on_a_rim_is_forgiven_but_a_real_miss_is_not():
    angles = np.linspace(0, 6, 500)
    rim = np.column_stack([np.cos(angles), np.sin(angles)])
    assert (1 - rim[:, 0] ** 2 - rim[:, 1] ** 2).min() < 0
    payoff = payoff_of("sqrt(1 - x1^2 - x2^2) + y", (2, 1))
    np.testing.assert_allclose(payoff.table(rim, np.ones((3, 1))), 1, atol=1e-7)
    with pytest.raises(InputError, match="square root"):
        payoff.table(rim * (1 + 1e-9), np.ones((3, 1)))
