"""Games with known answers: classics, the three readings of G3, and others of the same kinds."""

import json
from dataclasses import dataclass
from math import e, gamma, pi, sqrt

from engine.games.build import build_game
from engine.games.file_contents import read_game_file


@dataclass(frozen=True)
class Reference:
    """`simple` says that the payoff is smooth or that an equilibrium has a few atoms."""

    name: str
    payoff: str
    domain_x: dict
    value: float | None = None
    precision: float = 1e-9
    continuous: bool = True
    simple: bool = True
    domain_y: dict | None = None

    @property
    def data(self):
        return {
            "title": self.name,
            "payoff": self.payoff,
            "domain_x": self.domain_x,
            "domain_y": self.domain_y or self.domain_x,
        }

    @property
    def file(self):
        return read_game_file(json.dumps(self.data).encode())

    @property
    def game(self):
        return build_game(self.file)

    def lies_in(self, lower, upper):
        """Say whether a bracket holds the value, where one is known."""
        return self.value is None or lower - self.precision <= self.value <= upper + self.precision


def box(*bounds):
    return {"kind": "box", "bounds": [list(pair) for pair in bounds]}


def ball(center, radius):
    return {"kind": "ball", "center": center, "radius": radius}


def simplex(shares):
    return {"kind": "simplex", "dimension": shares}


def polygon(exterior, *holes):
    return {"kind": "polygon", "exterior": exterior, "holes": list(holes)}


def square(least, most):
    return [[least, least], [most, least], [most, most], [least, most]]


def ell(arm):
    return polygon([[0, 0], [arm, 0], [arm, 0.4], [0.4, 0.4], [0.4, arm], [0, arm]])


UNIT = box((0, 1))
SQUARE = box((0, 1), (0, 1))
CUBE = box((0, 1), (0, 1), (0, 1))
G3 = "geodesic(x, y) - 0.1*geodesic(x, (0, 0))"
SQUARED_2D = "(x1-y1)**2 + (x2-y2)**2"
SQUARED_3D = SQUARED_2D + " + (x3-y3)**2"
JUMPS = {"continuous": False, "simple": False}

CLASSICS = [
    Reference(
        "g1", "x*y - 0.41802329313067355*x - 0.5819767068693265*y", UNIT, -(e - 2) / (e - 1) ** 2
    ),
    Reference("g2", "(1+x)*(1+y)*(1-x*y)/(1+x*y)**2", UNIT, 4 / pi),
    Reference("squared_distance", "(x-y)**2", UNIT, 1 / 4),
    Reference("absolute_distance", "abs(x-y)", UNIT, 1 / 2),
    Reference("quadratic_saddle", "-2*x**2 + y**2 + 3*x*y - x - 2*y", UNIT, -13 / 17),
    Reference("parrilo_mixed", "5*x*y - 2*x**2 - 2*x*y**2 - y", box((-1, 1)), -12 / 25),
    Reference(
        "townsend",
        "-cos((x-0.1)*y)**2 - x*sin(3*x+y)",
        box((-2.25, 2.5)),
        -0.55811436,
        precision=1e-7,
        domain_y=box((-2.5, 1.75)),
    ),
    Reference("gaussian_bell", "exp(-20*(x-y)**2)", UNIT, 0.29424996, precision=1e-7),
    Reference("exponential_kernel", "exp(-4*abs(x-y))", UNIT, 1 / 3, simple=False),
    Reference(
        "needle",
        "max(0.5 - abs(x-0.2), 1 - 500*abs(x-0.8137)) + (x-0.8137)*(y-0.5) + (y-0.5)**2",
        UNIT,
        1.0,
    ),
    Reference("badly_scaled", "1e6*(x-y)**2 + 1e9", UNIT, 1e9 + 250_000, precision=1e-5),
    Reference("silent_duel", "x - y - x*y*sign(x-y)", UNIT, 0.0, **JUMPS),
    Reference("all_pay", "sign(x-y) - x + y", box((0, 3)), 0.0, **JUMPS),
    Reference("sion_wolfe", "sign(x-y)*sign(x+0.5-y)", UNIT, **JUMPS),
    Reference("disc", f"sqrt({SQUARED_2D})", ball([0, 0], 1), 1.0),
    Reference("triangle", SQUARED_2D, polygon([[0, 0], [4, 0], [1, 3]]), 5.0),
    Reference("cube", SQUARED_3D, CUBE, 3 / 4),
    Reference("blotto", "sign(x1-y1) + sign(x2-y2) + sign(x3-y3)", simplex(3), 0.0, **JUMPS),
]

G3_READINGS = [
    Reference("g3", G3, ell(1), sqrt(13) / 5 - 1 / 10),
    Reference("g3-long", G3, ell(2), 2 * sqrt(17) / 5 - 1 / 5),
    Reference("g3-hole", G3, polygon(square(0, 2), square(0.4, 1)), 0.09 * (sqrt(29) + sqrt(89))),
]

INVENTED = [
    # Both use the density ∝ (s(1−s))^(−3/4); the value is its mean of √s.
    Reference("cusp", "sqrt(abs(x-y))", UNIT, gamma(3 / 4) * sqrt(pi) / gamma(1 / 4), simple=False),
    Reference(
        "fine_needle",
        "max(0.5 - abs(x-0.7), 1 - 20000*abs(x-0.31847)) + (x-0.31847)*(y-0.4) + (y-0.4)**2",
        UNIT,
        1.0,
    ),
    Reference(
        "needle_in_a_square",
        "max(0.5 - abs(x1-0.2), 1 - 150*sqrt((x1-0.7137)**2 + (x2-0.3291)**2))"
        " + (x1-0.7137)*(y-0.5) + (y-0.5)**2",
        SQUARE,
        1.0,
        domain_y=UNIT,
    ),
    Reference("far_away", "(x-y)**2", box((1e6, 1e6 + 2)), 1.0, precision=1e-8),
    Reference("tiny", "exp(-20e12*(x-y)**2)", box((0, 1e-6)), 0.29424996, precision=1e-7),
    Reference("long_box", "(x1-y1)**2 + ((x2-y2)/1000)**2", box((0, 1), (0, 1000)), 1 / 2),
    Reference("waves", "sin(9*x*y) + cos(7*x - 3*y)/2", box((-1, 1))),
    Reference("solid_ball", f"sqrt({SQUARED_3D})", ball([1, -2, 3], 2), 2.0),
    Reference("four_shares", SQUARED_3D + " + (x4-y4)**2", simplex(4), 3 / 4),
    # Along the crease x2 = 0.3·x1 + 0.21 the game is a saddle at x1 = 0.613, y = 1/2.
    Reference(
        "ridge",
        "-5*abs(x2 - 0.3*x1 - 0.21) - (x1-0.613)**2 + (x1-0.613)*(y-0.5) + (y-0.5)**2",
        SQUARE,
        0.0,
        domain_y=UNIT,
    ),
    Reference(
        "ridge_in_a_cube",
        "-3*abs(x2 - 0.3*x1 - 0.21) - 2*abs(x3 + 0.7*x1 - 0.9) - (x1-0.613)**2"
        " + (x1-0.613)*(y-0.5) + (y-0.5)**2",
        CUBE,
        0.0,
        domain_y=UNIT,
    ),
    Reference("bell_on_a_disc", f"exp(-3*({SQUARED_2D}))", ball([0, 0], 1)),
    Reference("bell_in_a_square", f"exp(-8*({SQUARED_2D}))", SQUARE),
    Reference("tent_in_a_square", f"exp(-3*sqrt({SQUARED_2D}))", SQUARE, simple=False),
    Reference(
        "two_courtyards",
        "geodesic(x, y)",
        polygon(
            [[0, 0], [5, 0], [5, 2], [3, 3], [0, 2.5]],
            [[1, 0.7], [2, 0.7], [2, 1.8], [1, 1.8]],
            [[3, 0.5], [4.2, 1], [3.2, 2]],
        ),
        simple=False,
    ),
    Reference("noisy_duel", "where(x<y, 2*x-1, where(x>y, 1-2*y, 0))", UNIT, 0.0, **JUMPS),
    # Five guesses cover the interval, and five hiding places are out of one guess's reach.
    Reference("near_guess", "where(abs(x-y) < 0.11, 1, 0)", UNIT, 1 / 5, **JUMPS),
]

REFERENCE_GAMES = CLASSICS + G3_READINGS
ALL_GAMES = REFERENCE_GAMES + INVENTED
BY_NAME = {reference.name: reference for reference in ALL_GAMES}
