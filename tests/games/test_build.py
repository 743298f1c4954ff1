"""What building a game finds out about a typed payoff."""

import numpy as np
import pytest

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.files import GameFile
from engine.inputs import InputError, validated
from tests.support.reference_games import box

# A file left open by an earlier test may be collected during any of these.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


LINE, SQUARE, CUBE = (box(*[[0, 1]] * size) for size in (1, 2, 3))
DISC = {"kind": "ball", "center": [0, 0], "radius": 1}
FAR_BALL = {"kind": "ball", "center": [1000, 0, 0], "radius": 1}
SHARES = {"kind": "simplex", "dimension": 3}
ELL = find_game("g3").domain_x


def written(payoff, domain_x=LINE, domain_y=None):
    data = {"payoff": payoff, "domain_x": domain_x, "domain_y": domain_y or domain_x}
    return validated(GameFile, data)


REFUSED = [
    ("x/x", LINE, "undefined at x = 0.*where.*smaller domain", "x/x"),
    ("1 + x*log(x)", LINE, "undefined at x = 0.*where.*smaller domain", "log(x)"),
    ("1/(x-y)", LINE, "undefined at x = 0, y = 0.*where.*smaller domain", "1/(x-y)"),
    ("sqrt(x-y)", LINE, "undefined at.*square root of -.*where", "sqrt(x-y)"),
    ("(x-2)^y", LINE, "negative number", "(x-2)^y"),
    ("asin(x+y)", LINE, "takes asin of 1", "asin(x+y)"),
    ("sin(x-0.3337)/(x-0.3337)", LINE, "undefined at x = 0.3337", None),
    ("sqrt((x-0.3337)^2 - 1e-10)", LINE, "undefined at x = 0.33", None),
    (r"\begin{cases} 1 & x<y \\ 0 & x>y \end{cases}", LINE, "no case covers", None),
    ("y/(x-0.3337)", LINE, "x = 0.3337.*unbounded near|unbounded near x = 0.3337", "y/(x-0.3337)"),
    ("1 + tan(2x)", LINE, "unbounded near x = 0.785398", "tan(2x)"),
    ("1/(x-0.3337)^2", LINE, "unbounded near", None),
    ("log|x-0.3337|", LINE, "unbounded near", None),
    ("log|x^2-0.5| + 100y", LINE, "unbounded near", "log|x^2-0.5|"),
    ("|x^2-0.5|^-0.1", LINE, "unbounded near", None),
    ("1/((x^2-0.1)^2 (x^2-0.7)^4)", LINE, "unbounded near", None),
    ("y/(x^2-0.5)^5", LINE, "unbounded near", None),
    ("1/(1+sin(5x))", LINE, "unbounded near", None),
    ("1/(x^2 - 0.6674x + 0.3337^2)", LINE, "unbounded near", None),
    ("1/(x-y-0.99931)", LINE, "unbounded near", None),
    ("1e9 + 1e-3/(x^2-0.5)", LINE, "unbounded near", None),
    ("where(x==y, 0, 1/(x-y))", LINE, "unbounded near", "1/(x-y)"),
    ("where(x>0, log(x), 0)", LINE, "unbounded near x = 0", "log(x)"),
    ("where(x>0.3337, exp(0.001/(x-0.3337)), 0)", LINE, "overflows|unbounded", None),
    ("tan(x - 1000000)", box([1e6, 1e6 + 2]), "unbounded near", None),
    ("1/distance(x, (0.3337, 0.7123))", SQUARE, "unbounded near", None),
    ("1/((x1-0.3337)^2 + 900(x2^2-0.5)^2)", SQUARE, "unbounded near", None),
    ("log(|x1^2-0.3| + |x2-0.777| + |x3-y1|)", CUBE, "unbounded near", None),
    ("1/(x1 + x2 - sqrt(2) + 1e-9)", DISC, "unbounded near", None),
    ("1/geodesic(x, (0.1234, 0.777))", ELL, "unbounded near", None),
    ("x1*log(x1)", SHARES, "undefined", "log(x1)"),
    ("9^9^9^9", LINE, "overflows", "9^9^9"),
    ("x + 1e999", LINE, "overflows", "1e999"),
    ("exp(1000xy)", LINE, "overflows at x", "exp(1000xy)"),
    ("1e308(x-y)", LINE, "overflows", None),
    ("y + x2", LINE, "that player has one coordinate", "x2"),
    ("y3", SQUARE, "has 2 coordinates, y1 to y2", "y3"),
    ("x*y", SQUARE, "is a point with 2 coordinates", "y"),
    ("distance(x, (0, 0, 0))", SQUARE, "2 and with 3 coordinates", None),
    ("(0,5)*x", LINE, "decimal point", "0,5"),
    ("x + (0,5)", LINE, "decimal point", "0,5"),
    ("beta*(x-y)^2", LINE, "'beta' has no value", "beta"),
    ("geodesic(x, (0.9, 0.9))", ELL, r"\(0.9, 0.9\) is outside", "(0.9, 0.9)"),
    ("geodesic(x, 2y)", ELL, "outside the domains", "geodesic(x, 2y)"),
]


@pytest.mark.parametrize(("payoff", "domain", "says", "marked"), REFUSED)
def test_refused(payoff, domain, says, marked):
    with pytest.raises(InputError, match=says) as caught:
        build_game(written(payoff, domain))
    assert caught.value.field == "payoff"
    assert marked is None or payoff[slice(*caught.value.span)] == marked


RANGES = [
    ("1", LINE, 1, 1),
    ("0", LINE, 0, 0),
    ("x", LINE, 0, 1),
    ("x-y", LINE, -1, 1),
    ("(x-0.5)(y-0.5)", LINE, -0.25, 0.25),
    ("max(abs(x-y), 0.25)", LINE, 0.25, 1),
    ("(1+x)(1+y)(1-xy)/(1+xy)^2 + 1000", LINE, 1000, 1002),
    ("1e6(x-y)^2", LINE, 0, 1e6),
    ("1e-12(x-y)^2", LINE, 0, 1e-12),
    ("x+" * 999 + "y", LINE, 0, 1000),
    ("where(x>0, x*log(x), 0)", LINE, -1 / np.e, 0),
    ("where(x==y, 1, sin(x-y)/(x-y))", LINE, np.sin(1), 1),
    ("where(x>0, sin(1/x), 0)", LINE, -1, 1),
    ("where(x>0, (1-cos(x))/x^2, 0.5)", box([0.01, 1]), 1 - np.cos(1), 0.5),
    ("exp(-1/x)", LINE, 0, 1 / np.e),
    ("x^x", LINE, np.exp(-1 / np.e), 1),
    ("1/((x-0.3337)^2 + 1e-12)", LINE, 2.25, 1e12),
    ("1/(x-y+1.000001)", LINE, 0.5, 1e6),
    ("log(|x-y| + 1e-30)", LINE, np.log(1e-30), 0),
    ("log(max(x, 1e-300))", LINE, np.log(1e-300), 0),
    ("min(1/|x-0.3337|, 50)", LINE, 1.5, 50),
    ("tan(1.57x)", LINE, 0, np.tan(1.57)),
    ("1/(1+exp(5000(x-y)))", LINE, 0, 1),
    ("|x-0.3337|^0.1", LINE, 0, 0.6663**0.1),
    ("max(0, 1 - 1e6|x-0.8137|)*(1+y)", LINE, 0, 2),
    ("exp(-1e9(x-0.3337)^2) - exp(-1e9(y-0.777)^2)", LINE, -1, 1),
    ("exp(-1e9(x-0.3337)^2) + exp(-1e9(y-0.777)^2)", LINE, 0, 2),
    ("exp(-1e8(x-y-0.1234)^2)*sin(3x)", LINE, 0, 1),
    ("(0.33371 < x < 0.33372)*(1+y)", LINE, 0, 2),
    ("sin(400x)cos(300y)", LINE, -1, 1),
    ("exp(-1e7 distance(x, (0.31, 0.77, 0.52))^2)*(1+y1)", CUBE, 0, 2),
    ("sin(7x1)+sin(8x2)+sin(9x3)+sin(10y1)+sin(11y2)+sin(12y3)", CUBE, -6, 6),
    ("sqrt(1-x1^2-x2^2) + sqrt(1-y1^2-y2^2)", DISC, 0, 2),
    ("sqrt(1-(x1-1000)^2-x2^2-x3^2)", FAR_BALL, 0, 1),
    ("sqrt(1-x1-x2) + (1-y1-y2)^1.5", SHARES, 0, 2),
    ("acos(dot(x, y))", DISC, 0, np.pi),
    ("sqrt(x^2 - 2xy + y^2)", LINE, 0, 1),
    ("sign(x1-y1) + sign(x2-y2) + sign(x3-y3)", SHARES, -1, 1),
    ("geodesic((x2, x1), y)", ELL, 0, 2 * np.sqrt(0.52)),
    ("geodesic(x, y)", LINE, 0, 1),
]


@pytest.mark.parametrize(("payoff", "domain", "low", "high"), RANGES, ids=lambda v: str(v)[:50])
def test_accepted_with_its_true_range(payoff, domain, low, high):
    game = build_game(written(payoff, domain))
    assert (game.low, game.high) == pytest.approx((low, high), abs=0.01 * (high - low))
    nodes = game.domain_x.mesh().points
    assert np.isfinite(game.payoff(nodes, nodes[::50])).all()


def test_offset_and_scale_of_payoff_and_domain_change_nothing():
    shape = "(max(0.5 - |{x}-0.2|, 1 - 500|{x}-0.8137|) + sin(5*{x}*{y}))"
    plain = build_game(written(shape.format(x="x", y="y")))
    moved = shape.format(x="((x-50)/0.001)", y="((y-50)/0.001)")
    game = build_game(written(f"1e9 + 1e4{moved}", box([50, 50.001])))
    assert (game.low - 1e9) / 1e4 == pytest.approx(plain.low, abs=1e-6)
    assert game.spread / 1e4 == pytest.approx(plain.spread, rel=1e-6)


@pytest.mark.parametrize("payoff", ["sin(x)^2 + cos(x)^2", "(x+y) - x - y"])
def test_rounding_is_not_a_range(payoff):
    game = build_game(written(payoff))
    assert (game.low, game.spread) == (game.high, 1)


JUMPS = [
    "x > y",
    "sign(x-y)",
    "floor(3x)",
    "mod(x, 0.3)",
    "where(x<y, 2x-1, 1-2y)",
    "where(x>0.3337, 1e-4, 0) + y",
    "where(x>y and x<0.001, 1, 0)",
    "where(x==y, 1, 0)",
    "where(x-y, 1, 0)",
    "(x>y)*(x>0.9999)",
    "(x>y)*max(0, x-0.999)",
    "atan(1/(x^2-0.5))",
    "x^y",
]
CONTINUOUS = [
    "|x-y|",
    "sqrt(|x-y|)",
    "|x-y|^0.1",
    "tanh(1e4(x-y))",
    "where(x>0, x*log(x), 0)",
    "where(x<y, x(1-y), y(1-x))",
    "where(|x-y| < 0.1, (x-y)^2/0.2, |x-y| - 0.05)",
    "sign(x-y)*(x-y)^2",
    "sign(-2)*x",
    "x^x - y^y",
    "0*x",
]


@pytest.mark.parametrize("payoff", JUMPS + CONTINUOUS)
def test_can_jump(payoff):
    assert build_game(written(payoff)).can_jump is (payoff in JUMPS)


def test_geodesic_values_and_gradients_go_round_the_corner():
    game = build_game(find_game("g3"))
    x, y = np.array([[0.9, 0.2]]), np.array([[0.1, 0.7]])
    assert game.payoff(x, y).item() == pytest.approx(0.29**0.5 + 0.18**0.5 - 0.1 * 0.85**0.5)
    away = (x - 0.4) / 0.29**0.5 - 0.1 * x / 0.85**0.5
    np.testing.assert_allclose(game.gradient_x(x, y)[0], away)
    np.testing.assert_allclose(game.gradient_y(x, y)[0], (y - 0.4) / 0.18**0.5)


@pytest.mark.parametrize(("other", "says"), [(box([2, 3]), "not connected"), (SQUARE, "dimension")])
def test_geodesic_needs_one_connected_set(other, says):
    with pytest.raises(InputError, match=says) as caught:
        build_game(written("1+geodesic(x, y)", LINE, other))
    assert caught.value.span == (2, 16)


def test_the_cost_of_a_table_is_capped():
    many = "+".join(f"sin({k}x1y1)" for k in range(2, 100))
    assert build_game(written(many.replace("1y1", "y"))).entry_cost > 1000
    with pytest.raises(InputError, match="the limit is 4 billion"):
        build_game(written(many, SQUARE))
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    star = np.column_stack([np.cos(angles), np.sin(angles)]) * np.tile([[1], [0.8]], (100, 1))
    domain = {"kind": "polygon", "exterior": star.tolist()}
    assert build_game(written("geodesic(x, y)", ELL)).entry_cost < 100
    assert 100 < build_game(written("geodesic(x, y)", domain)).entry_cost < 1000
    with pytest.raises(InputError, match="fewer vertices"):
        build_game(written("geodesic(x, y) + geodesic(-x, y) + geodesic(x, -y)", domain))
