"""Proved best responses, against closed forms and an independent dense search."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from engine.domains.points import Points
from engine.enclosure import frontier, workspace
from engine.notebook import game_from_formula, game_from_function
from engine.proof.bracket import bracket
from engine.proof.response import best_response
from engine.proof.search import local_peaks
from engine.types import Mixture
from tests.support import independent
from tests.support.hard_games import ELSEWHERE, HARD_GAMES
from tests.support.reference_games import ALL_GAMES, BY_NAME, UNIT, Reference, box
from tests.support.shapes import DOMAINS, random_polygon


def atoms(points, weights):
    return Mixture.of(np.array(points, float).reshape(len(weights), -1), np.array(weights, float))


def scattered(domain, count, seed=0):
    rng = np.random.default_rng(seed)
    return Mixture.of(domain.sample(rng, count), rng.random(count) ** 8)


@pytest.mark.parametrize("reference", ALL_GAMES + HARD_GAMES, ids=lambda each: each.name)
def test_work_decides_how_tight_a_bracket_is_and_never_whether_it_holds(reference):
    game = reference.game
    x, y = (scattered(side.domain, 40, side.player) for side in game.sides)
    lower, upper = independent.bracket(game, x, y, pairs=2e5)
    rounding, gaps = 1e-14 * max(abs(lower), abs(upper), game.spread), []
    for work in (0, 1e5, 1e9):
        found = bracket(game, (x, y), work=work)
        assert found.lower <= lower + rounding
        assert found.upper >= upper - rounding
        assert reference.lies_in(found.lower, found.upper)
        gaps.append(found.gap)
    assert game.proved
    assert gaps == sorted(gaps, reverse=True)
    assert found.gap <= 1.1 * sum(each.values[0] for each in found.responses) + 1e-6 * game.spread


@pytest.mark.parametrize("reference", ELSEWHERE[:-1], ids=lambda each: each.name)
def test_a_hidden_peak_is_found_and_bounded_to_six_digits(reference):
    side = reference.game.sides[0]
    found = best_response(
        side, atoms(side.opponent.domain.extent.mean(axis=0), [1]), tolerance=3e-7
    )
    assert found.values[0] - 1e-13 <= reference.value <= found.bound + 1e-13
    assert found.bound - found.values[0] < 1e-6
    assert side.domain.contains(found.points).all()


@pytest.mark.parametrize("name", DOMAINS)
def test_a_linear_reward_is_bounded_exactly_on_every_domain(name):
    domain = DOMAINS[name]
    terms = (f"x{k + 1}*y{k + 1}" for k in range(domain.coordinates))
    side = game_from_formula("+".join(terms), domain, domain).sides[0]
    opponent = scattered(domain, 30)
    slope = opponent.weights @ opponent.points
    if domain.kind == "ball":
        top = slope @ domain.center + domain.radius * np.linalg.norm(slope)
    else:
        top = (domain.mesh().points @ slope).max()
    bound = best_response(side, opponent, tolerance=1e-10 * side.game.spread).bound
    assert 0 <= (bound - top) / side.game.spread + 1e-15 <= 1e-9


@pytest.mark.parametrize("seed", range(8))
def test_no_corner_of_a_polygon_is_cut_off(seed):
    floor = random_polygon(seed)
    side = game_from_formula("-distance(x, y)", floor, floor).sides[0]
    edges = np.vstack([np.hstack([ring, np.roll(ring, -1, axis=0)]) for ring in floor.rings])
    for share in (0, 1e-6, 1e-3, 1 - 1e-3):
        for point in (1 - share) * edges[:, :2] + share * edges[:, 2:]:
            bound = best_response(side, atoms([point], [1]), tolerance=1e-10, replies=0).bound
            assert abs(bound) < 1e-9 * floor.diameter


@pytest.mark.parametrize("name", ["townsend", "g3-hole", "blotto", "solid_ball"])
def test_replies_are_real_points_with_their_own_rewards_best_first(name):
    for side in BY_NAME[name].game.sides:
        opponent = scattered(side.opponent.domain, 7)
        for found in (best_response(side, opponent, tolerance=1e-5), local_peaks(side, opponent)):
            rewards = side.rewards(found.points, opponent.points) @ opponent.weights
            assert side.domain.contains(found.points).all()
            assert found.values == pytest.approx(rewards)
            assert (np.diff(found.values) <= 0).all()
            assert len(np.unique(found.points, axis=0)) == len(found.points)


def test_the_local_search_reports_every_peak():
    side = Reference("hills", "sin(20*x) + y", UNIT).game.sides[0]
    found = local_peaks(side, atoms([0], [1]))
    tops = np.sort(found.points[found.values > 1 - 1e-7, 0])
    assert tops == pytest.approx((0.5 + 2 * np.arange(3)) * np.pi / 20, abs=1e-4)


def test_offset_and_scale_change_nothing():
    plain = Reference("plain", "sin(9*x*y) - abs(x-y)", UNIT).game
    s, t = "((x-5000)/0.01)", "((y-5000)/0.01)"
    moved = f"1e9 + 1e5*(sin(9*{s}*{t}) - abs({s}-{t}))"
    moved = Reference("moved", moved, box((5000, 5000.01))).game
    mixture = atoms([0.1234, 0.777, 0.9], [3, 2, 1])
    shifted = replace(mixture, points=5000 + 0.01 * mixture.points)
    expected = best_response(plain.sides[0], mixture, tolerance=1e-8).bound
    found = best_response(moved.sides[0], shifted, tolerance=1e-3).bound
    assert (found - 1e9) / 1e5 == pytest.approx(expected, abs=1e-7)


def test_tests_that_share_a_threshold_are_taken_left_of_it_on_it_and_right_of_it():
    side_x, side_y = BY_NAME["sion_wolfe"].game.sides
    conceded = best_response(side_x, atoms([0.25, 0.5, 1], [1, 2, 4]), tolerance=1e-12).bound
    secured = -best_response(side_y, atoms([0, 0.5, 1], [1, 1, 1]), tolerance=1e-12).bound
    assert (secured, conceded) == pytest.approx((1 / 3, 3 / 7), abs=1e-12)


def test_no_mixtures_close_the_bracket_of_a_game_without_a_value():
    game, rng = BY_NAME["sion_wolfe"].game, np.random.default_rng(0)
    crowd = [0, 0.25, 0.499, 0.5 - 1e-6, 0.5 - 2**-54, 0.5, 0.501, 0.75, 1 - 2**-53, 1]
    pairs = [[atoms(crowd, rng.dirichlet(np.full(10, 0.3))) for _ in "xy"] for _ in range(25)]
    for x, y in pairs + [[atoms([0, near, 1], [1, 1, 1])] * 2 for near in crowd]:
        found = bracket(game, (x, y), work=1e7)
        assert found.lower <= 1 / 3 < 3 / 7 <= found.upper


def test_nobody_tops_all_three_shares_of_an_even_split():
    side = BY_NAME["blotto"].game.sides[0]
    even = side.domain.project(np.full((1, 3), 1 / 3))
    assert best_response(side, Mixture(even, np.ones(1)), tolerance=1e-9).bound == pytest.approx(1)


def test_a_reward_that_is_flat_between_kinks_is_bounded_to_rounding():
    side = next(each for each in HARD_GAMES if each.name == "best-quadratic").game.sides[1]
    found = best_response(side, atoms([-1, -0.5, 0.5, 1], [1, 2, 2, 1]), tolerance=1e-9)
    assert -0.25 <= found.bound < -0.25 + 1e-8


def test_only_the_points_of_a_finite_domain_count():
    game = game_from_formula("y/(x - 2)", Points(points=[1, 2.5, 7]), UNIT)
    found = best_response(game.sides[0], atoms([1], [1]), tolerance=1e-12)
    assert (game.low, game.high, found.points[0, 0]) == (-1, 2, 2.5)
    assert found.bound == pytest.approx(2, abs=1e-12)


@pytest.mark.parametrize("name", ["g2", "g3-hole", "silent_duel"])
@pytest.mark.parametrize("memory", [10**5, 10**6, 10**8])
def test_what_is_remembered_changes_no_digit(name, memory, monkeypatch):
    side = BY_NAME[name].game.sides[1]
    mesh, rng = replace(side.opponent.mesh()), np.random.default_rng(0)
    # Many nodes and few, with points off the mesh that overflow the memo, and points given twice.
    points = np.vstack([mesh.points, side.opponent.domain.sample(rng, 900), mesh.points[:200]])
    cuts = [0.95, 0.95, 0.6, 0.6, 0.6, 0.95, 0.998, 0.6, 0.95, 0.0]
    mixtures = [Mixture.of(points, rng.random(len(points)) - cut) for cut in cuts]
    monkeypatch.setattr(workspace, "MOST_BYTES", memory)

    def respond(mixture, nodes):
        found = best_response(side, mixture, tolerance=1e-4, work=3e6, nodes=nodes)
        return found.bound, found.work, found.points.tolist()

    afresh = [respond(each, replace(mesh)) for each in mixtures]
    assert [respond(each, mesh) for each in mixtures] == afresh
    # Another game takes over the memo's memory in between.
    other = BY_NAME["squared_distance"].game.sides[1]
    best_response(other, scattered(other.domain, 500), tolerance=1e-9, nodes=mesh)
    assert [respond(each, mesh) for each in mixtures] == afresh


@pytest.mark.parametrize("payoff", ["sin(9x y)/3", "sin(9x y) + 3mod(x + y, 0.7)"])
def test_computed_constants_hold_against_atoms_that_arrive_one_at_a_time(payoff):
    for side in game_from_formula(payoff, UNIT, UNIT).sides:
        mesh, points = replace(side.opponent.mesh()), np.linspace(0.1, 1, 5)
        for count in range(1, len(points) + 1):
            opponent = atoms(points[:count], np.ones(count))
            remembered, afresh = (
                best_response(side, opponent, tolerance=1e-6, nodes=nodes).bound
                for nodes in (mesh, None)
            )
            assert remembered == pytest.approx(afresh, abs=2e-6)


@pytest.mark.parametrize("name", ["g3-hole", "silent_duel"])
def test_a_search_that_stops_for_more_room_goes_on_unchanged(name, monkeypatch):
    side = BY_NAME[name].game.sides[1]
    opponent = scattered(side.opponent.domain, 300)
    roomy = best_response(side, opponent, tolerance=1e-7)
    monkeypatch.setattr(frontier, "_CELLS", 2)
    monkeypatch.setattr(frontier, "_LISTED", -1500)
    cramped = best_response(side, opponent, tolerance=1e-7)
    assert (cramped.bound, cramped.work) == (roomy.bound, roomy.work)


def test_a_point_that_is_listed_twice_counts_with_both_weights():
    side = game_from_formula("x*y", UNIT, UNIT).sides[0]
    opponent = Mixture(np.array([[1.0], [0.5], [1.0], [0.0]]), np.array([0.25, 0.5, 0.25, 0]))
    for nodes in (None, side.opponent.mesh()):
        bound = best_response(side, opponent, tolerance=1e-12, nodes=nodes).bound
        assert 0.75 <= bound < 0.75 + 1e-11


def test_the_square_of_a_distance_has_no_kink():
    square = box((0, 1), (0, 1))
    side = game_from_formula("-distance(x, y)^2", square, square).sides[0]
    opponent = atoms([[0.2, 0.3], [0.6, 0.5]], [1, 1])
    assert best_response(side, opponent, tolerance=0, work=0).bound == pytest.approx(-0.05)


def test_memory_does_not_grow_with_the_table():
    side = BY_NAME["squared_distance"].game.sides[1]
    opponent = Mixture.of(np.linspace(0, 1, 100_000)[:, None], np.ones(100_000))
    tracemalloc.start()
    found = best_response(side, opponent, tolerance=1e-9)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.bound == pytest.approx(-1 / 12, abs=1e-5)
    assert most < 80e6  # a table against the mesh takes 800 MB


def test_a_python_function_is_searched_and_says_so():
    game = game_from_function(lambda x, y: np.sin(7 * x) * (1 + y), UNIT, UNIT)
    assert not game.proved
    assert best_response(game.sides[0], atoms([1], [1]), tolerance=1e-9).bound == pytest.approx(2)


def test_a_formula_with_no_provable_bound_is_searched_and_says_so():
    game = game_from_formula("where(x > 0, (sqrt(1 + x) - 1)/sqrt(x), 0) + y", UNIT, UNIT)
    assert not game.proved
    found = best_response(game.sides[0], atoms([0], [1]), tolerance=1e-9)
    assert found.bound == pytest.approx(2**0.5 - 1)


@pytest.mark.parametrize(
    ("payoff", "low", "y"),
    [
        ("where(x+y>0, x/(x+y), 0.5) + where(x+y>0.5, x+y, 0)/10 - 2x/max(0.5, x+y)", 0, 0),
        ("atan(1/(x*y))", -1, 0),
        ("where(x<=y, atan(1/(x-y)), 0) + where(y>0, y log(y), 0)", 0, 1),
        ("-atan2(x*y, -1)", -1, 0),
        ("exp(300x)/(exp(300x) + exp(300y))", 0, 0.25),
        ("where(x+y>0, x^20/(x^20+y^20), 0.5) - x + y", 0, 0),
        ("where(x>0, x/(1-exp(-x)), 1) - x*y", 0, 0.5),
        ("where(x>0, x/log(1+x), 1) - x*y", 0, 0.5),
        ("where(x>0, x^8 log(x^8), 0) - x*y", 0, 0.5),
    ],
)
def test_the_bound_is_true_and_tight_where_floating_point_is_delicate(payoff, low, y):
    side = game_from_formula(payoff, box((low, 1)), box((low, 1))).sides[0]
    opponent = atoms([y, y], [1, 3])
    on_the_mesh = (side.rewards(side.mesh().points, opponent.points) @ opponent.weights).max()
    bound = best_response(side, opponent, tolerance=1e-4).bound
    assert side.game.proved
    assert on_the_mesh - 1e-12 <= bound <= on_the_mesh + 0.01
