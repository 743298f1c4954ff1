"""The suite that every registered learner passes."""

import numpy as np
import pytest

from engine.challenge.match import Match, Move
from engine.challenge.opponent import Opponent
from engine.challenge.terms import Terms
from engine.games.catalogue import find_game
from engine.inputs import InputError
from engine.learners.base import no_bound
from engine.learners.registry import LEARNERS, find_learner
from engine.notebook import game_from_formula, interval, play, read_domain
from engine.runs.play_frames import play_history
from engine.runs.spec import read_spec
from engine.types import Mixture
from tests.support.runs import frames_of, same_frames

pytestmark = pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.name)
UNIT = interval(0, 1)
SADDLE = "-2x^2 + y^2 + 3xy - x - 2y"


@pytest.mark.parametrize("feedback", ["sampled", "expected"])
def test_it_finds_a_saddle_point(learner, feedback):
    game = game_from_formula(SADDLE, UNIT, UNIT)
    end = play(game, 20_000, learner=learner, feedback=feedback, mesh=200)
    assert end.value_lower <= -13 / 17 <= end.value_upper
    assert end.gap < 0.02 * game.spread
    for player, best in ((end.x, 4 / 17), (end.y, 11 / 17)):
        assert player.counts.sum() == pytest.approx(20_000)
        assert player.masses.min() >= 0
        assert player.masses.sum() == pytest.approx(1)
        assert player.mixture.weights @ player.mixture.points == pytest.approx(best, abs=0.05)


@pytest.mark.parametrize(
    ("domain", "target"),
    [
        ({"kind": "ball", "center": [0, 0], "radius": 1}, "(0.3, -0.2)"),
        ({"kind": "simplex", "dimension": 3}, "(0.5, 0.3, 0.2)"),
        ({"kind": "box", "bounds": [[0, 1]] * 3}, "(0.5, 0.3, 0.2)"),
    ],
    ids=["ball", "simplex", "box"],
)
def test_it_has_no_regret_against_a_fixed_reward(learner, domain, target):
    game = game_from_formula(f"-distance(x, {target})^2", read_domain(domain), UNIT)
    assert play(game, 10_000, learner=learner, learner_y="greedy", mesh=500).regret_x < (
        0.04 * game.spread
    )


def test_offset_and_scale_do_not_change_its_play(learner):
    # Powers of two keep the two games equal in floating point, ties included.
    plain = play(game_from_formula(SADDLE, UNIT, UNIT), 90, learner=learner)
    wide = interval(0, 1024)
    scaled = SADDLE.replace("xy", "x*y").replace("x", "(x/1024)").replace("y", "(y/1024)")
    moved = play(game_from_formula(f"1024 + 4096*({scaled})", wide, wide), 90, learner=learner)
    assert moved.gap == pytest.approx(4096 * plain.gap, rel=0.02)
    np.testing.assert_allclose(moved.x.played, 1024 * plain.x.played, atol=2.1)


@pytest.mark.parametrize("feedback", ["sampled", "expected"])
def test_its_run_does_not_depend_on_slicing(learner, feedback):
    fields = {"learner_x": learner.name, "learner_y": learner.name, "feedback": feedback}
    spec = read_spec({"game": find_game("needle"), "rounds": 1100, "mesh": 150, **fields})
    assert same_frames(frames_of(spec, seconds=0), frames_of(spec))


@pytest.mark.parametrize("rate", ["default", "paper", "1,0.5"])
def test_it_plays_g2_against_entropy_at_any_rate(learner, rate):
    end = play("g2", 2000, learner="entropy", learner_y=learner, rate_y=rate)
    assert end.value_lower <= 4 / np.pi <= end.value_upper
    assert end.regret_x < 0.2


def test_on_g3_it_plays_or_says_why_not_before_anything_runs(learner):
    fields = {"game": find_game("g3"), "learner_y": learner.name, "rounds": 300}
    if learner.needs_convex:
        with pytest.raises(InputError, match="needs a convex domain") as refusal:
            read_spec(fields)
        assert refusal.value.field == "learner_y"
    else:
        last = frames_of(read_spec(fields))[-1].numbers
        assert last["value_lower"] <= 13**0.5 / 5 - 0.1 <= last["value_upper"]


def test_it_copes_with_a_constant_payoff(learner):
    end = play(game_from_formula("1", UNIT, UNIT), 200, learner=learner)
    assert (end.value_lower, end.payoff, end.value_upper) == pytest.approx((1, 1, 1))


def test_its_name_finds_it(learner):
    assert find_learner(f" {learner.name.upper()} ").name == learner.name


@pytest.mark.parametrize("feedback", ["sampled", "expected", "bandit"])
def test_on_a_matrix_it_finds_the_value_or_says_why_not(learner, feedback):
    fields = {"learner_x": learner.name, "learner_y": learner.name, "feedback": feedback}
    fields |= {"game": {"matrix": [[3, -1, 4], [-2, 1, 4]]}, "rounds": 100_000}
    if learner.needs_convex and not learner.on_finite:
        with pytest.raises(InputError, match="finite set of actions"):
            read_spec(fields)
        return
    history = play_history([frame.numbers for frame in frames_of(read_spec(fields))])
    assert all(now.value_lower - 1e-12 <= 1 / 7 <= now.value_upper + 1e-12 for now in history)
    # Greedy never explores, so one unlucky payoff can keep it from an action for good.
    if (learner.name, feedback) != ("greedy", "bandit"):
        assert history[-1].gap < (0.1 if feedback == "bandit" else 0.03) * 6
    if feedback == "expected":
        bounded = [now for now in history if now.bound_x is not None]
        assert len(bounded) == (0 if learner.bound is no_bound else len(history))
        assert all(now.regret_x <= now.bound_x for now in bounded)


def test_it_ignores_the_rate_just_if_it_says_so(learner):
    game = game_from_formula(SADDLE, UNIT, UNIT)
    slow, fast = (
        play(game, 9, learner=learner, rate=rate, feedback="expected", mesh=20).x.strategy
        for rate in ("0.015625", "4")
    )
    same = np.array_equal(slow.weights @ slow.points, fast.weights @ fast.points)
    assert same != learner.uses_rate


def test_it_answers_a_person_who_keeps_to_one_move(learner):
    match = Match.begin(Terms(game=find_game("squared-distance"), learner=learner.name), "0")
    for _ in range(12):
        match = match.play({1: Move(0, np.array([0.2]))})
    alone = Opponent(match.terms.person.opponent, learner)
    for t in range(150):
        if t == 12:
            assert np.array_equal(alone.masses, match.opponent(1).masses)
        alone.observe(Mixture(np.array([[0.2]]), np.ones(1)))
    assert alone.strategy.weights @ alone.strategy.points == pytest.approx(0.2, abs=0.06)
