"""What a course on learning in games claims, on games with known answers."""

import numpy as np
import pytest

from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.notebook import game_from_formula, game_from_matrix, interval, load, play, snapshots
from engine.runs.play_frames import play_history
from engine.runs.slices import complete
from engine.runs.spec import read_spec
from tests.support.runs import frames_of, same_frames

RPS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
SMALL_MATRICES = [[[1, -1], [-1, 1]], RPS, np.random.default_rng(1).normal(size=(4, 5))]
SMOOTH = ["g1", "g2", "gaussian-bell", "squared-distance", "parrilo-mixed", "quadratic-saddle"]
RANDOM = np.random.default_rng(0).normal(size=(200, 300))
SADDLES = [
    ("x*y", (-1, 1), (-1, 1), (0, 0)),
    ("1e4(x - 30)(y - 0.6) + 5", (0, 100), (0, 1), (30, 0.6)),
]


def distance(end, saddle):
    return np.hypot(end.x.drawn[0] - saddle[0], end.y.drawn[0] - saddle[1])


def test_gradient_play_leaves_a_saddle_by_the_textbook_factor():
    end = play("bilinear", 200, learner="gda", rate="0.1", start=0.1)
    assert distance(end, (0, 0)) == pytest.approx(0.02**0.5 * 1.01**100)


@pytest.mark.parametrize("learner", ["ogda", "extragradient"])
@pytest.mark.parametrize(("payoff", "xs", "ys", "saddle"), SADDLES)
def test_optimism_and_extragradient_reach_it(learner, payoff, xs, ys, saddle):
    game = game_from_formula(payoff, interval(*xs), interval(*ys))
    first, *_, end = snapshots(game, 5000, learner=learner)
    assert abs(first.x.played[0] - saddle[0]) > 0.1
    assert distance(end, saddle) < 1e-6
    assert end.last_gap < 1e-6 * game.spread


@pytest.mark.parametrize("learner", ["ogda", "extragradient", "omwu"])
def test_their_last_iterates_converge_on_a_matrix_too(learner):
    end = play(
        game_from_matrix(RPS), 5000, learner=learner, feedback="expected", start="0.6,0.3,0.1"
    )
    assert end.last_gap < 1e-6


def test_hedge_spirals_out_while_its_average_converges():
    end = play(
        game_from_matrix(RPS), 20_000, feedback="expected", rate="0.1", start=[0.4, 0.3, 0.3]
    )
    assert end.last_gap > 1
    assert end.gap < 0.02


def test_gradient_play_settles_on_a_limit_cycle_from_inside_and_outside():
    reaches = []
    for start in (0.05, 1.9):
        rounds = snapshots("limit-cycle", 1000, learner="gda", rate="0.05", start=start)
        path = np.vstack([now.orbit.strategies for now in rounds])
        reaches.append(4 * path[-200:, 0].max() - 2)
    assert reaches[0] == pytest.approx(reaches[1], abs=0.01)
    assert 1.1 < reaches[0] < 1.3


@pytest.mark.parametrize("name", [*SMOOTH, "matrix"])
def test_regret_matching_plus_is_fast_when_it_alternates(name):
    game, goal = (game_from_matrix(RANDOM), 1e-5) if name == "matrix" else (load(name), 3e-4)
    options = {"feedback": "expected", "updates": "alternating", "average": "linear"}
    assert play(game, 5000, learner="rm+", **options).gap <= goal * game.spread


@pytest.mark.parametrize("name", ["g2", "g3", "matrix"])
def test_the_perturbed_leader_learns(name):
    game = game_from_matrix(RANDOM) if name == "matrix" else load(name)
    assert play(game, 10**5, learner="ftpl").gap <= 3e-2 * game.spread


@pytest.mark.parametrize("name", SMOOTH)
def test_bandits_learn_a_smooth_game_within_their_bound(name):
    spec = read_spec({"game": find_game(name), "rounds": 10**6, "feedback": "bandit"})
    history = play_history([frame.numbers for frame in frames_of(spec)])
    assert history[-1].gap <= 3e-2 * load(name).spread
    assert all(0 < now.bound_x > now.regret_x for now in history)
    assert history[-1].bound_x < history[-49].bound_x
    assert history[0].about.decay == pytest.approx(1 / 3)


@pytest.mark.parametrize("matrix", SMALL_MATRICES)
def test_bandits_learn_a_small_matrix_within_their_bound(matrix):
    result = complete(read_spec({"game": {"matrix": matrix}, "rounds": 1e6, "feedback": "bandit"}))
    assert result["gap"] <= 1e-2 * result["range"]
    assert result["x"]["regret"] < result["x"]["bound"] < 0.03 * result["range"]


@pytest.mark.parametrize("learner", ["entropy", "rm+", "ogda"])
def test_a_payoff_that_was_never_played_changes_nothing_a_bandit_does(learner):
    def path(matrix, feedback="bandit"):
        rounds = snapshots(game_from_matrix(matrix), 20, learner=learner, feedback=feedback)
        return np.array([[*s.x.played, *s.y.played, *s.x.masses, *s.y.masses] for s in rounds])

    matrix = np.random.default_rng(2).random((8, 8))
    # A learner is told the payoff's range, so the two extremes stay as they are.
    kept = (matrix == matrix.max()) | (matrix == matrix.min())
    kept[tuple(path(matrix)[:, :2].astype(int).T)] = True
    changed = np.where(kept, matrix, 0.5)
    assert np.array_equal(path(changed), path(matrix))
    assert not np.array_equal(path(changed, "sampled"), path(matrix, "sampled"))


def test_nor_does_a_peak_between_a_bandits_arms():
    line = interval(0, 1)
    plain, peaked = (
        play(game_from_formula(f"(x-y)^2 + {peak}", line, line), 50_000, feedback="bandit")
        for peak in ("0", "max(0, 0.4 - 100abs(x - 0.41))")
    )
    assert np.array_equal(plain.x.counts, peaked.x.counts)
    assert np.count_nonzero(plain.x.counts) > 5
    assert peaked.value_upper > plain.value_upper + 0.05


def test_a_learner_that_needs_a_gradient_is_refused_bandit_feedback():
    with pytest.raises(InputError, match="only one payoff") as refusal:
        read_spec({"game": find_game("g2"), "learner_y": "gda", "feedback": "bandit"})
    assert refusal.value.field == "learner_y"


@pytest.mark.parametrize(
    "options",
    [
        {"feedback": "bandit", "average": "linear", "start_x": "0.2"},
        {"updates": "alternating", "average": "quadratic"},
        {"average": "linear", "start_y": "1"},
        {"learner_x": "ogda", "learner_y": "rm+", "average": "linear", "updates": "alternating"},
    ],
)
def test_no_option_makes_a_run_depend_on_slicing(options):
    spec = read_spec({"game": find_game("needle"), "rounds": 6000, "mesh": 150, **options})
    assert same_frames(frames_of(spec, seconds=0), frames_of(spec))


def test_a_weighted_average_in_blocks_weighs_each_round():
    game = game_from_matrix([[1, 1], [0, 0]])
    *_, before, end = snapshots(game, 2001, average="linear", rate="1e-9")
    second = [
        each.x.mixture.weights[1] * each.round * (each.round + 1) / 2 for each in (before, end)
    ]
    assert second[1] - second[0] == pytest.approx(2001 * end.x.played[0], abs=1e-6)
    assert second[1] == pytest.approx(10**6, rel=0.1)


def test_a_gradient_learner_says_why_it_cannot_move():
    fields = {"game": find_game("blotto"), "rounds": 50, "learner_x": "gp"}
    (note,) = complete(read_spec(fields))["notes"]
    assert "player 1 never moves" in note
    assert complete(read_spec(fields | {"game": find_game("bilinear")}))["notes"] == []


def test_the_result_gives_the_last_iterate():
    fields = {
        "game": {"matrix": RPS},
        "rounds": 1,
        "feedback": "expected",
        "rate_x": 1,
        "rate_y": 1,
    }
    last = complete(read_spec(fields | {"start_y": "1/2, 1/4, 1/4"}))["last"]
    scores = np.exp([0, 0.25, -0.25])
    assert last["x"] == pytest.approx(scores / scores.sum(), abs=1e-12)
    assert last["y"] == pytest.approx([0.5, 0.25, 0.25])
    assert last["gap"] == pytest.approx(0.25 - min(last["x"] @ np.array(RPS)))
