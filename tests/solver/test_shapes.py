"""The solver's equilibria are a textbook's: pure, a few clean atoms, or a density."""

import re

import numpy as np
import pytest
from scipy.stats import beta

from engine.notebook import play
from engine.solver.solver import solve
from engine.solver.words import describe
from tests.support.reference_games import BY_NAME, UNIT, Reference, box, simplex
from tests.support.solutions import solved

FIRST = np.sqrt(6) - 2


def said(game, solution):
    return [describe(side.domain, solution.players[side.player].strategy) for side in game.sides]


@pytest.mark.parametrize(
    ("payoff", "domains", "words"),
    [
        ("x*y", [box((-1, 1))] * 2, ["always 0"] * 2),
        ("-log(1+exp(-x*y)) - log(2)", [box((-2, 2))] * 2, ["always 0"] * 2),
        (
            "x1*(y3-y2) + x2*(y1-y3) + x3*(y2-y1)",
            [simplex(3)] * 2,
            ["always (0.3333, 0.3333, 0.3333)"] * 2,
        ),
        ("where(x<y,(x+y)/2,where(x>y,1-(x+y)/2,1/2))", [UNIT] * 2, ["always 0.5"] * 2),
        ("where(x<y, 2x-1, where(x>y, 1-2y^2, x-y^2))", [UNIT] * 2, ["always 0.618"] * 2),
        ("x*exp(-x) - y*exp(-y)/2", [box((0, 1e7))] * 2, ["always 1"] * 2),
        ("5xy - 2x^2 - 2x y^2 - y", [box((-1, 1))] * 2, ["always 0.2", "22% at -1 and 78% at 1"]),
        (
            "|x-y|",
            [box((1e6, 1e6 + 1))] * 2,
            ["50% at 1000000 and 50% at 1000001", "always 1000000.5"],
        ),
    ],
)
def test_saddles_and_atoms_are_exact_and_said_in_words(payoff, domains, words):
    game = Reference("typed", payoff, domains[0], domain_y=domains[1]).game
    solution = solve(game)
    assert solution.converged
    assert said(game, solution) == words


def test_the_best_quadratic_for_a_cubic_is_chebyshevs():
    cube = box(*[(-1, 1)] * 3)
    solution = solve(Reference("", "|x^3 - y1 - y2*x - y3*x^2|", box((-1, 1)), domain_y=cube).game)
    assert solution.x.points[:, 0] == pytest.approx([-1, -0.5, 0.5, 1], abs=2e-4)
    assert solution.x.weights == pytest.approx([1 / 6, 1 / 3, 1 / 3, 1 / 6], abs=2e-4)
    assert solution.y.points.tolist() == [pytest.approx([0, 0.75, 0], abs=1e-5)]


@pytest.mark.parametrize(
    ("name", "counts"),
    [("townsend", [4, 4]), ("gaussian_bell", [4, 4]), ("g1", [1, 1]), ("triangle", [3, 1])],
)
def test_each_atom_is_one_point(name, counts):
    solution = solved(name)
    assert [len(solution.x.weights), len(solution.y.weights)] == counts


@pytest.mark.parametrize(("name", "most"), [("disc", 3), ("g3-hole", 4), ("near_guess", 8)])
def test_of_many_equilibria_one_with_few_atoms_is_given(name, most):
    solution = solved(name)
    assert max(len(solution.x.weights), len(solution.y.weights)) <= most


def timing(s):
    """Integrate the duel's density √2·a/(s² + 2s − 1)^(3/2) from its first moment a."""
    ends = np.array([np.full_like(s, FIRST), s.clip(FIRST)])
    first, last = (ends + 1) / np.sqrt(ends**2 + 2 * ends - 1)
    return FIRST / np.sqrt(2) * (first - last)


# A payoff, the upper end of its interval, and each player's distribution function without atoms
# and atoms.
DENSITIES = {
    "g2": (
        "(1+x)*(1+y)*(1-x*y)/(1+x*y)^2",
        1,
        *[(lambda s: 4 / np.pi * np.arctan(s**0.5), {})] * 2,
    ),
    "kernel": ("exp(-4*abs(x-y))", 1, *[(lambda s: 2 * s / 3, {0: 1 / 6, 1: 1 / 6})] * 2),
    "silent duel": (
        "x - y - x*y*sign(x-y)",
        1,
        *[(lambda s: (9 - s.clip(1 / 3) ** -2) / 8, {})] * 2,
    ),
    "silent against noisy": (
        "where(x<y, x-y+x*y, where(x>y, 1-2*y, 0))",
        1,
        (timing, {}),
        (lambda s: timing(s) * 2 / (2 + FIRST), {1: FIRST / (2 + FIRST)}),
    ),
    "all-pay": ("sign(x-y) - x + y", 3, *[(lambda s: s.clip(0, 2) / 2, {})] * 2),
    "all-pay, far too wide": ("sign(x-y) - x + y", 100, *[(lambda s: s.clip(0, 2) / 2, {})] * 2),
    "unequal all-pay": (
        "step(x-y) - x/2 + y",
        2,
        (lambda s: s.clip(0, 1), {}),
        (lambda s: s.clip(0, 1) / 2, {0: 0.5}),
    ),
}
# The ends at which each player's 0 and top land, and the payoff's factor and offset.
DISGUISES = {
    "plain": ((0, 1), (0, 1), 1, 0),
    "flipped and scaled": ((8, 0), (8, 0), 1000, 5),
    "one player flipped": ((0, 1), (0, -2), 1e-3, 0),
}


def kolmogorov(mixture, places, spread, atoms):
    """Return the greatest distance between two distribution functions, at and just before jumps."""
    marks = np.concatenate([places, list(atoms)])
    marks = np.concatenate([marks - 1e-12, marks + 1e-12]).clip(0)
    found = (places[None] < marks[:, None]) @ mixture.weights
    true = spread(marks) + sum(weight * (at < marks) for at, weight in atoms.items())
    return np.abs(found - true).max()


@pytest.mark.parametrize(
    ("name", "disguise"),
    [
        *((name, "plain") for name in DENSITIES),
        *((name, "flipped and scaled") for name in ("g2", "silent duel", "unequal all-pay")),
        *((name, "one player flipped") for name in ("g2", "kernel", "silent against noisy")),
    ],
)
def test_densities_are_found_however_the_game_is_flipped_or_scaled(name, disguise):
    payoff, top, *truths = DENSITIES[name]
    *ends, factor, offset = DISGUISES[disguise]
    ends = dict(zip("xy", ends, strict=True))
    moved = re.sub(
        r"\b[xy]\b",
        lambda s: f"(({s[0]} - {ends[s[0]][0]}*{top})/{np.diff(ends[s[0]])[0]})",
        payoff,
    )
    domains = [box(sorted(top * end for end in pair)) for pair in ends.values()]
    game = Reference(name, f"{factor}*({moved}) + {offset}", domains[0], domain_y=domains[1]).game
    solution = solve(game)
    assert solution.gap <= 1e-3 * game.spread
    for player, (start, stop), truth in zip(solution.players, ends.values(), truths, strict=True):
        mixture = player.strategy.mixture
        assert player.strategy.shape == "density"
        places = (mixture.points[:, 0] - start * top) / (stop - start)
        assert kolmogorov(mixture, places, *truth) <= 0.015


@pytest.mark.parametrize("name", ["exponential_kernel", "silent_duel", "all_pay", "cusp"])
def test_the_gap_is_no_wider_than_that_of_self_play(name):
    assert solved(name).gap <= play(BY_NAME[name].game).gap


@pytest.mark.slow
def test_blotto_is_spread_over_points_that_share_no_ties():
    assert solved("blotto").gap <= 0.035 * BY_NAME["blotto"].game.spread


def test_an_action_just_inside_an_end_is_not_written_as_the_end():
    game = Reference("", "where(x > 0, 1 - x, 0) + (y - 0.5)^2", UNIT).game
    first, second = said(game, solve(game))
    assert 0 < float(first.removeprefix("always ")) < 1e-6
    assert second == "always 0.5"


@pytest.mark.parametrize("power", [0.5, 0.8])
def test_a_density_that_is_unbounded_at_the_ends_has_no_atoms(power):
    """Both players' equilibrium of |x − y|^p is the beta distribution with (1 − p)/2 twice."""
    solution = solve(Reference("", f"abs(x-y)^{power}", UNIT).game)
    places = np.array([1e-3, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999])
    for strategy in (player.strategy for player in solution.players):
        assert strategy.weights.sum() < 1e-3
        found = (places[:, None] > strategy.mixture.points.T) @ strategy.mixture.weights
        assert found == pytest.approx(beta.cdf(places, *[(1 - power) / 2] * 2), abs=0.01)


@pytest.mark.parametrize("frequency", [2.5, 3.5])
def test_a_reward_that_one_action_leaves_flat_is_not_taken_for_a_density(frequency):
    solution = solve(Reference("", f"cos({frequency}x*y) + x/(2+y)", box((0, 2))).game)
    assert solution.converged
    assert len(solution.x.weights) <= 3
    assert len(solution.y.weights) == 2


def test_densities_are_said_in_words():
    kernel = "17% at 0, 17% at 1, and the rest spread evenly over 0 to 1"
    assert said(BY_NAME["exponential_kernel"].game, solved("exponential_kernel")) == [kernel] * 2
    game = Reference("duel", DENSITIES["silent against noisy"][0], UNIT).game
    words = ["spread over 0.45 to 1", "18% at 1, and the rest spread over 0.45 to 1"]
    assert said(game, solve(game)) == words
