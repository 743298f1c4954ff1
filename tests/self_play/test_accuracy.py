"""Self-play against closed forms and an independent search."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.notebook import game_from_formula, interval, play, read_domain, snapshots
from engine.runs.slices import advance, complete
from engine.runs.spec import PlaySpec
from engine.types import Mixture
from tests.support.independent import bracket
from tests.support.reference_games import ALL_GAMES, BY_NAME

UNIT = interval(0, 1)


def reported(reference, **fields):
    result = complete(PlaySpec(game=reference.file, rounds=10**6, **fields))
    mixtures = [Mixture(*(np.array(result[p][key]) for key in ("points", "weights"))) for p in "xy"]
    return result, mixtures


def distance_to_g2_equilibrium(mixture):
    """Return the Wasserstein-1 distance: the area between the distribution functions."""
    grid = np.linspace(0, 1, 20_001)
    order = np.argsort(mixture.points[:, 0])
    below = np.searchsorted(mixture.points[order, 0], grid, side="right")
    empirical = np.append(0, mixture.weights[order].cumsum())[below]
    return np.abs(empirical - 4 / np.pi * np.arctan(np.sqrt(grid))).mean()


@pytest.mark.parametrize("name", ["g2", "g3", "g3-long", "g3-hole"])
@pytest.mark.parametrize("seed", range(10))
def test_the_papers_games_are_solved_on_ten_seeds(name, seed):
    reference = BY_NAME[name]
    result, mixtures = reported(reference, seed=seed)
    assert result["gap"] <= 1e-3 * reference.game.spread
    assert reference.lies_in(result["value_lower"], result["value_upper"])
    if name == "g2":
        assert max(map(distance_to_g2_equilibrium, mixtures)) <= 0.02


@pytest.mark.parametrize("reference", ALL_GAMES, ids=lambda reference: reference.name)
def test_the_gap_is_small_and_an_independent_search_confirms_it(reference):
    result, mixtures = reported(reference, seed=11)
    assert reference.lies_in(result["value_lower"], result["value_upper"])
    if reference.continuous:
        assert result["gap"] <= 2.5e-3 * reference.game.spread
    lower, upper = bracket(reference.game, *mixtures)
    assert result["value_lower"] <= lower + reference.precision
    assert result["value_upper"] >= upper - reference.precision
    if reference.continuous:
        assert result["gap"] <= 1.1 * (upper - lower) + 1e-6 * reference.game.spread
    assert result["x"]["regret"] + result["y"]["regret"] == pytest.approx(result["gap"], rel=1e-6)


def test_the_gap_of_g2_follows_from_the_reported_points_by_plain_numpy():
    result, (x, y) = reported(BY_NAME["g2"])
    grid = np.linspace(0, 1, 8001)[:, None]

    def against(mixture):
        other = mixture.points.T
        return (1 + grid) * (1 + other) * (1 - grid * other) / (1 + grid * other) ** 2

    lower, upper = (against(x) @ x.weights).min(), (against(y) @ y.weights).max()
    assert result["value_lower"] <= lower < upper <= result["value_upper"]
    assert result["gap"] <= 1.1 * (upper - lower)


def test_no_frame_of_a_game_without_a_value_shows_one():
    for snapshot in snapshots("sion-wolfe", 200_000):
        assert snapshot.value_lower <= 1 / 3 < 3 / 7 <= snapshot.value_upper


def test_g1_has_the_means_that_every_equilibrium_has():
    end = play("g1", 10**6)
    for player, mean in ((end.x, 1 / (np.e - 1)), (end.y, (np.e - 2) / (np.e - 1))):
        assert player.mixture.weights @ player.mixture.points == pytest.approx(mean, abs=0.003)


@pytest.mark.parametrize("name", ["g2", "g3"])
@pytest.mark.parametrize("learner", ["norm:1.5", "norm:2", "greedy"])
def test_other_learners_solve_the_papers_games(name, learner):
    game = BY_NAME[name].game
    assert play(game, 10**5, learner=learner).gap <= 3e-2 * game.spread


def test_optimism_with_expected_feedback_is_far_faster():
    assert play("g2", 5000, learner="optimistic", feedback="expected").gap <= 3e-4 * 2


@pytest.mark.parametrize("formula", ["sin(5xy) + x", "abs(x - y)"])
def test_the_first_rounds_add_up_by_hand(formula):
    game, xs, ys = game_from_formula(formula, UNIT, UNIT), [], []
    drawn = None
    for snapshot in snapshots(game, 20):
        assert drawn is None or drawn == snapshot.x.played
        drawn = snapshot.x.drawn
        xs.append(snapshot.x.played)
        ys.append(snapshot.y.played)
        paid = game.payoff(np.array(xs), np.array(ys)).diagonal()
        assert snapshot.payoff == pytest.approx(paid.mean(), abs=1e-6)
        average = -game.payoff(np.array(xs), snapshot.y.points).mean(axis=0)
        np.testing.assert_allclose(snapshot.y.average_reward, average, atol=1e-6)


@pytest.mark.parametrize("formula", ["sin(5xy) + x", "abs(x - y)"])
def test_small_steps_of_expected_feedback_follow_the_continuous_time_process(formula):
    game = game_from_formula(formula, UNIT, UNIT)
    mesh, duration = UNIT.mesh(101), 4
    table = game.payoff(mesh.points, mesh.points)

    def strategies(totals):
        masses = mesh.weights * np.exp(totals.reshape(2, -1))
        return masses / masses.sum(axis=1, keepdims=True)

    def rewards(time, totals):
        x, y = strategies(totals)
        return np.concatenate([table @ y, -x @ table])

    exact = strategies(solve_ivp(rewards, (0, duration), np.zeros(202), rtol=1e-9).y[:, -1])[0]
    errors = []
    for steps in (10, 100):
        end = play(game, steps, rate=f"{duration / steps},0", feedback="expected", mesh=101)
        errors.append(np.abs(end.x.masses - exact).sum())
    assert errors[1] < 0.01
    assert errors[1] == pytest.approx(errors[0] / 10, rel=0.3)


def test_a_bracket_holds_the_value_where_one_search_must_find_it_exactly():
    cube = read_domain({"kind": "box", "bounds": [[0, 1]] * 3})
    kinks = game_from_formula("|y1-.3137| + |y2-.777| + |y3-.1234|", interval(0, 1), cube)
    assert play(kinks, 1000).value_lower < 1e-8
    assert play(game_from_formula("x", interval(0, 1), cube), 300).value_upper == 1
    constant = play(game_from_formula("3", interval(0, 1), cube), 1000)
    assert (constant.value_lower, constant.value_upper) == (3, 3)


def test_rounding_wins_no_tie_at_a_corner_of_a_simplex():
    shares = read_domain({"kind": "simplex", "dimension": 2})
    # Both stake all on the second field, and nobody can stake more.
    end = play(game_from_formula("sign(x1-y1) + 2sign(x2-y2)", shares, shares), 10_000)
    assert -0.01 < end.value_lower <= 0 <= end.value_upper < 0.01


@pytest.mark.parametrize(
    "learner", ["entropy", "ftpl", "rm", "rm+", "prm+", "gp", "ogd", "ogda", "ewoo"]
)
@pytest.mark.parametrize("payoff", ["|y-.6| - |x-.31371|", "(y-.6)^2 - (x-.31371)^2"])
def test_a_bound_holds_on_a_coarse_mesh(learner, payoff):
    game = find_game("g2").edited(payoff=payoff)
    spec = PlaySpec(game=game, rounds=3000, learner_x=learner, mesh=2)
    history = [frame.numbers for frame in advance(spec, None, float("inf")).frames]
    # EWOO's bound needs exp-concave rewards, which a kink between straight lines does not give.
    bounded = learner != "ewoo" or "^2" in payoff
    assert all((each["bound_x"] is not None) == bounded for each in history)
    if bounded:
        assert all(each["regret_x"] <= each["bound_x"] for each in history)


def test_a_costly_table_on_a_fine_mesh_is_never_built_whole():
    waves = "+".join(f"sin({k / 100}x y + {k})" for k in range(1, 90))
    game, entries = game_from_formula(waves, interval(0, 1), interval(0, 1)), []

    def counted(xs, ys):
        entries.append(len(xs) * len(ys))
        assert sum(entries) < 1e6
        return game.payoff(xs, ys)

    watched = replace(game, payoff=counted)
    assert next(snapshots(watched, mesh=4000)).round == 1
    with pytest.raises(InputError, match="too costly"):
        play(watched, mesh=4000, feedback="expected")


def test_a_coarse_mesh_refines_itself():
    game = game_from_formula("-abs(x - 0.3137) + abs(y - 0.7211)", UNIT, UNIT)
    end = play(game, 200_000, mesh=5)
    assert len(end.x.points) > end.x.base
    assert end.gap < 1e-3 * game.spread


@pytest.mark.parametrize("rate", ["1e100,0", "1e-100,1"])
@pytest.mark.parametrize("learner", ["entropy", "norm:1.5", "norm:1.001", "optimistic"])
def test_extreme_rates_still_give_a_true_bracket(learner, rate):
    end = play("g2", 500, learner=learner, rate=rate)
    assert end.value_lower <= 4 / np.pi <= end.value_upper
    assert end.x.masses.sum() == pytest.approx(1)
