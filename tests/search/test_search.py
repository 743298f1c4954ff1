"""Best responses, against closed forms and an independent dense search."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from engine.proof.search import Effort, best_responses
from engine.types import Mixture
from tests.support.independent import bracket
from tests.support.reference_games import ALL_GAMES, BY_NAME, UNIT, Reference, box


def respond(side, opponent, effort, mesh=None):
    """Search as self-play does, with a single-precision ranking of the nodes."""
    mesh = side.domain.mesh(mesh)
    values = side.rewards(mesh.points, opponent.points) @ opponent.weights
    ranking = ((values - side.sign * side.game.middle) / side.game.spread).astype(np.float32)
    return best_responses(side, opponent, mesh, mesh.points[:0], ranking, effort)


def measure(game, x, y, effort):
    side_x, side_y = game.sides
    return -respond(side_y, x, effort).values[0], respond(side_x, y, effort).values[0]


def atoms(points, weights):
    return Mixture.of(np.array(points, float).reshape(len(weights), -1), np.array(weights, float))


def learned(game, rounds=300):
    """Return near-optimal mixtures on nodes. They leave the nodes level, so peaks hide between."""
    xs, ys = (side.domain.mesh().points[::3] for side in game.sides)
    table = (game.payoff(xs, ys) - game.middle) / game.spread
    plays = [np.zeros(len(xs)), np.zeros(len(ys))]
    latest = [np.zeros(len(xs)), np.zeros(len(ys))]
    for _ in range(rounds):
        scores = table @ (plays[1] + latest[1]), -(plays[0] + latest[0]) @ table
        for player, score in enumerate(scores):
            masses = np.exp(3 * (score - score.max()))
            latest[player] = masses / masses.sum()
            plays[player] += latest[player]
    return Mixture.of(xs, plays[0]), Mixture.of(ys, plays[1])


@pytest.mark.parametrize("reference", ALL_GAMES, ids=lambda reference: reference.name)
def test_the_final_gap_is_what_an_independent_search_finds(reference):
    game = reference.game
    x, y = learned(game)
    lower, upper = measure(game, x, y, Effort.FINAL)
    least, most = bracket(game, x, y, pairs=4e6)
    assert upper - lower >= (0.99 if reference.continuous else 0.9) * (most - least)
    assert reference.lies_in(lower, upper)


@pytest.mark.parametrize("effort", Effort, ids=lambda effort: effort.name)
@pytest.mark.parametrize("name", ["townsend", "g3-hole", "blotto", "solid_ball"])
def test_peaks_are_real_points_with_their_own_rewards_best_first(name, effort):
    for side in BY_NAME[name].game.sides:
        others = side.opponent.domain.sample(np.random.default_rng(1), 7)
        opponent = Mixture.of(others, np.arange(1.0, 8))
        peaks = respond(side, opponent, effort)
        assert side.domain.contains(peaks.points).all()
        assert peaks.values == pytest.approx(side.rewards(peaks.points, others) @ opponent.weights)
        assert (np.diff(peaks.values) <= 0).all()
        assert len(np.unique(peaks.points, axis=0)) == len(peaks.points)
        assert np.array_equal(peaks.points, respond(side, opponent, effort).points)


@pytest.mark.parametrize(("effort", "error"), [(Effort.REFINE, 1e-4), (Effort.FINAL, 1e-7)])
@pytest.mark.parametrize(
    ("name", "y", "height"),
    [
        ("needle", 0.5, 1),
        ("fine_needle", 0.4, 1),
        ("needle_in_a_square", 0.5, 1),
        ("ridge", 0.5, 0),
        ("ridge_in_a_cube", 0.5, 0),
    ],
)
def test_tips_and_creases_are_climbed_to_the_top(name, y, height, effort, error):
    game = BY_NAME[name].game
    peaks = respond(game.sides[0], atoms([y], [1]), effort)
    assert peaks.values[0] == pytest.approx(height, abs=error * game.spread)


def test_every_local_maximum_is_reported():
    side = Reference("hills", "sin(20*x) + y", UNIT).game.sides[0]
    peaks = respond(side, atoms([0], [1]), Effort.FINAL)
    tops = np.sort(peaks.points[peaks.values > 0.99, 0])
    assert tops == pytest.approx((0.5 + 2 * np.arange(3)) * np.pi / 20, abs=1e-4)


def test_a_coarse_mesh_does_not_limit_the_measurement():
    side = BY_NAME["needle"].game.sides[0]
    assert respond(side, atoms([0.5], [1]), Effort.FINAL, mesh=2).values[0] == pytest.approx(1)


def test_offset_and_scale_change_nothing():
    plain = Reference("plain", "sin(9*x*y) - abs(x-y)", UNIT).game
    s, t = "((x-5000)/0.01)", "((y-5000)/0.01)"
    moved = f"1e9 + 1e5*(sin(9*{s}*{t}) - abs({s}-{t}))"
    moved = Reference("moved", moved, box((5000, 5000.01))).game
    mixture = atoms([0.1234, 0.777, 0.9], [3, 2, 1])
    shifted = replace(mixture, points=5000 + 0.01 * mixture.points)
    expected = measure(plain, mixture, mixture, Effort.FINAL)
    found = np.array(measure(moved, shifted, shifted, Effort.FINAL))
    assert (found - 1e9) / 1e5 == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("effort", [Effort.FRAME, Effort.FINAL], ids=lambda effort: effort.name)
def test_no_mixtures_close_the_bracket_of_a_game_without_a_value(effort):
    game = BY_NAME["sion_wolfe"].game
    rng = np.random.default_rng(0)
    crowd = [0, 0.25, 0.499, 0.5 - 1e-6, 0.5 - 1e-13, 0.5, 0.501, 0.75, 1 - 1e-13, 1]
    pairs = [learned(game), (atoms([0, 0.5, 1], [1, 1, 1]), atoms([0.25, 0.5, 1], [1, 2, 4]))]
    pairs += [[atoms(crowd, rng.dirichlet(np.full(10, 0.3))) for _ in "xy"] for _ in range(25)]
    pairs += [[atoms([0, near, 1], [1, 1, 1])] * 2 for near in crowd]
    for x, y in pairs:
        lower, upper = measure(game, x, y, effort)
        assert lower <= 1 / 3 + 1e-15
        assert upper >= 3 / 7 - 1e-15


def test_memory_does_not_grow_with_the_table():
    side = BY_NAME["squared_distance"].game.sides[1]
    mesh = side.domain.mesh()
    opponent = Mixture.of(np.linspace(0, 1, 100_000)[:, None], np.ones(100_000))
    tracemalloc.start()
    peaks = best_responses(side, opponent, mesh, mesh.points[:0], None, Effort.FINAL)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peaks.values[0] == pytest.approx(-1 / 12, abs=1e-5)
    assert most < 80e6  # the whole table takes 800 MB
