"""Games that defeat a search: hidden peaks, ties, penalties and wide ranges, on every domain.

Values are closed forms, or a local optimum of a payoff that is a sum of one term for each player.
`simple` says that `solve` can reach six digits.
"""

from math import log, sqrt

from .reference_games import CUBE, SQUARE, UNIT, Reference, ball, box, ell, polygon, simplex, square

ON_BOXES = [
    Reference(
        "hill-on-waves",
        "2*exp(-1000*((x1-0.81)^2+(x2-0.35)^2+(x3-0.12)^2))"
        "+sin(9*x1)*sin(9*x2)*sin(9*x3)+(y-0.5)^2",
        CUBE,
        1.9993667265420532,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "sharper-hill-on-waves",
        "2*exp(-3000*((x1-0.87)^2+(x2-0.7)^2+(x3-0.37)^2))+sin(9*x1)*sin(9*x2)*sin(9*x3)+(y-0.5)^2",
        CUBE,
        1.9969708358634597,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "spike-in-a-square",
        "exp(-1000000*((x1-0.31)^2+(x2-0.73)^2))+0.3*x1+(y-0.5)^2",
        SQUARE,
        1.0930000225000003,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "bullseye-in-a-cube",
        "(distance(x,(0.3,0.7,0.4))<0.01)+0.3*x1+(y-0.5)^2",
        CUBE,
        1.093,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "bell-in-a-large-box",
        "exp(-(x1-3)^2-(x2-4)^2)+0.0001*x1+(y-0.5)^2",
        box((-1000, 1000), (-1000, 1000)),
        1.0003000025,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "hump-in-a-large-cube",
        "x1*x2*x3*exp(-x1-x2-x3)+(y-0.5)^2",
        box((0, 1000), (0, 1000), (0, 1000)),
        0.049787068367863944,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "hump-on-a-long-interval",
        "x*exp(-x)-y*exp(-y)/2",
        box((0, 10000000.0)),
        0.18393972058572117,
        1e-13,
    ),
    Reference(
        "profit-on-a-long-interval",
        "x*max(0,10-x)-y*max(0,10-y)/2",
        box((0, 10000000.0)),
        12.5,
        1e-13,
    ),
    Reference(
        "prize-at-one-point", "where(x==50,100,x*y)", box((1, 100)), 100, 1e-13, domain_y=UNIT
    ),
    Reference(
        "whole-numbers", "where(x==floor(x),x,0)*(1+y)", box((0.5, 9.5)), 9, 1e-13, domain_y=UNIT
    ),
    Reference(
        "budget-band",
        "where(abs(x1+x2-0.7)<0.001,x1*x2,0)+(y-0.5)^2",
        SQUARE,
        0.12285024999999998,
        1e-13,
        domain_y=UNIT,
    ),
    Reference(
        "two-penalties",
        "x1+0.5*x2+0.2*x3-1e3*abs(x1^2+x2^2+x3^2-0.5)-1e3*abs(x1-x3)+(y-0.5)^2",
        CUBE,
        0.6964194138592059,
        1e-13,
        domain_y=UNIT,
    ),
    Reference("wide-range-power", "x^y", box((1, 10)), 10, 1e-13),
    Reference("wide-range-exponential", "exp(x-y)", box((0, 30)), 1, 1e-13),
    Reference("wide-range-penalty", "(x-y)^2-1e9*max(0,x-0.8)", UNIT, 0.16, 1e-13),
    Reference("tie-off-the-diagonal", "x==y/2", UNIT, 0, 1e-13, simple=False),
    Reference(
        "bounded-oscillation", "where(x>0,sin(1/x),0)-x+(y-.5)^2", UNIT, 1, 1e-13, simple=False
    ),
    Reference("bilinear", "x*y", box((-1, 1)), 0, 1e-13),
    Reference(
        "rock-paper-scissors-on-shares",
        "x1*(y3-y2) + x2*(y1-y3) + x3*(y2-y1)",
        simplex(3),
        0,
        1e-13,
    ),
    Reference(
        "best-quadratic",
        "|x^3 - y1 - y2*x - y3*x^2|",
        box((-1, 1)),
        0.25,
        1e-13,
        domain_y=box((-1, 1), (-1, 1), (-1, 1)),
    ),
    Reference("dirac-gan", "-log(1+exp(-x*y)) - log(2)", box((-2, 2)), -1.3862943611198906, 1e-13),
    Reference("two-candidates", "where(x<y,(x+y)/2,where(x>y,1-(x+y)/2,1/2))", UNIT, 0.5, 1e-13),
    Reference(
        "noisy-duel", "where(x<y, 2x-1, where(x>y, 1-2y^2, x-y^2))", UNIT, 0.2360679774997898, 1e-13
    ),
    Reference(
        "silent-against-noisy",
        "where(x<y, x-y+x*y, where(x>y, 1-2y, 0))",
        UNIT,
        0.10102051443364424,
        1e-13,
        simple=False,
    ),
    Reference("unequal-all-pay", "step(x-y) - x/2 + y", box((0, 2)), 0.75, 1e-13, simple=False),
]

COURTYARD = polygon(square(0, 2), [[0.5, 0.4], [1.5, 0.6], [0.9, 1.6]])
NOOK = box((0, 0.4), (0, 0.4))


def alone(name, payoff, domain, value):
    """Return a game whose value is the greatest of x's own term, with y at its domain's middle."""
    if "geodesic" in payoff:
        return Reference(name, payoff + " + (y1-0.2)^2", domain, value, 1e-13, domain_y=NOOK)
    return Reference(name, payoff + " + (y-0.5)^2", domain, value, 1e-13, domain_y=UNIT)


ELSEWHERE = [
    alone("spike-on-a-rim", "max(x1, 6 - 1e5 distance(x, (-3, 4)))", ball([0, 0], 5), 6),
    alone("spike-in-a-ball", "exp(-1e7 distance(x, (1.3, -2.2, 3.9))^2)", ball([1, -2, 3], 2), 1),
    alone("sliver-of-a-disc", "(x1 + x2 > 1.41421)*(x1 + x2)", ball([0, 0], 1), sqrt(2)),
    alone("prize-on-shares", "where(x1==0.375 and x3==0.5, 7, x2)", simplex(3), 7),
    alone(
        "spike-on-four-shares", "max(x4, 3 - 4e3 distance(x, (.125, .25, .5, .125)))", simplex(4), 3
    ),
    alone(
        "entropy-of-shares",
        " ".join(f"- where(x{k}>0, x{k} log(x{k}), 0)" for k in "123"),
        simplex(3),
        log(3),
    ),
    alone("prize-in-a-hole", "9(distance(x, (1, 0.9)) < 0.1) + x1 + x2", COURTYARD, 4),
    alone("spike-on-a-wall", "max(0, 1 - 1e4 distance(x, (0.4, 0.7313)))", ell(1), 1),
    alone("ring-round-a-corner", "exp(-1e8(geodesic(x, (1, 0)) - 1.44)^2)", ell(1), 1),
    alone("far-corner", "geodesic(x, (1, 0))", ell(1), 2 * sqrt(0.52)),
    alone("shared-threshold", "(x1+x2 < 1)*(2+x1) + (x1+x2 >= 1)*(2-x2)", SQUARE, 3),
    Reference("contest", "where(x+y>0, x/(x+y), 1/2) - x + y", UNIT, 0.5, 1e-13),
]
HARD_GAMES = ON_BOXES + ELSEWHERE
