"""Learners that a user writes, compiled or in plain Python."""

import numpy as np
import pytest
from scipy.special import softmax

from engine.challenge.opponent import Opponent
from engine.comparison.run import SIGNS, Comparison
from engine.comparison.scenarios import SCENARIOS
from engine.inputs import InputError
from engine.learners.base import Learner, NearGibbs, compiled
from engine.learners.dual_averaging import default_rate, dual_averaging
from engine.learners.registry import LEARNERS
from engine.notebook import compare, load, play
from engine.potentials.base import Potential


def scipy_step(seat, t, rate):
    seat.masses[:] = softmax(rate * seat.total + np.log(seat.weights))


def discounted_step(seat, t, rate):
    seat.state[0] = 0.9 * seat.state[0] + seat.reward
    seat.masses[:] = softmax(rate * seat.state[0] + np.log(seat.weights))


def compilable_discounted_step(seat, t, rate):
    seat.state[0] = 0.9 * seat.state[0] + seat.reward
    seat.masses[:] = seat.weights * np.exp(rate * (seat.state[0] - seat.state[0].max()))
    seat.masses[:] /= seat.masses.sum()


HEDGE = Learner("mine", "My Hedge", scipy_step, default_rate)


def test_every_registered_step_compiles_and_one_that_calls_scipy_does_not():
    for learner in LEARNERS:
        assert compiled(learner.step)
        assert compiled((learner.on_finite or learner).step)
    assert compiled(scipy_step) is None


@pytest.mark.parametrize("feedback", ["expected", "bandit"])
def test_a_python_learner_plays_as_the_compiled_one_does(feedback):
    mine, theirs = (play("g2", 150, learner=each, feedback=feedback) for each in (HEDGE, "entropy"))
    assert mine.x.masses == pytest.approx(theirs.x.masses, abs=1e-6)
    assert mine.gap == pytest.approx(theirs.gap, rel=1e-4)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_python_learner_takes_part_in_a_comparison(scenario):
    options = {"rounds": 30, "repetitions": 10, "rate": "default", "dimension": 1}
    found = compare(scenario, learners=[HEDGE, "entropy"], **options)["learners"]
    assert found["mine"]["regret"] == pytest.approx(found["entropy"]["regret"], rel=1e-9)
    assert found["mine"]["bound"] is None


def test_two_learners_cannot_share_a_name():
    with pytest.raises(InputError, match="same name"):
        compare("alternating", learners=[HEDGE, Learner("mine", "Another", discounted_step)])


@pytest.mark.parametrize("step", [discounted_step, compilable_discounted_step])
def test_a_learner_that_remembers_is_followed_along_each_repetition(step):
    problem, rounds, runs = SCENARIOS["random-signs"].problem(2), 60, 40
    learner = Learner("discounted", "Discounted Hedge", step, default_rate, node_state=1)
    schedule, heights = learner.schedule("default", problem.setting), problem.rewards.heights
    comparison = Comparison(problem, [(learner, schedule)], runs, seed=0)
    regrets = []
    for signs in np.where(comparison.uniforms(SIGNS, rounds) < 0.5, 1, -1).T:
        scores, earned = np.zeros(len(heights)), 0.0
        for t, sign in enumerate(signs):
            earned += sign * heights @ softmax(schedule(t) * scores + np.log(problem.mesh.weights))
            scores = 0.9 * scores + sign * heights
        regrets.append((signs.sum() * heights).max() - earned)
    comparison.play(25)
    assert comparison.play(rounds)[0].regrets[-1] == pytest.approx(np.mean(regrets), rel=1e-9)


def test_state_for_each_node_grows_with_the_mesh():
    learner = Learner("discounted", "Discounted", discounted_step, default_rate, node_state=1)
    end = play("needle", 400, learner=learner, mesh=5)
    assert len(end.x.masses) == len(end.x.points) > end.x.base


def test_a_potential_may_call_scipy():
    from scipy.special import exp10

    potential = Potential("ten", "Ten", lambda z, _: exp10(z), lambda x, _: np.log10(x))
    mine = play("g2", 20, learner=dual_averaging(potential), feedback="expected", mesh=9)
    assert mine.x.masses == pytest.approx(
        play("g2", 20, feedback="expected", mesh=9).x.masses, 1e-5
    )


def too_heavy(seat, t, rate):
    seat.masses[:] = seat.weights * (1 + (t > 6))


def negative(seat, t, rate):
    seat.masses[:] = np.append([2.0, -1.0], np.zeros(len(seat.masses) - 2))


def undefined(seat, t, rate):
    seat.masses[:] = softmax(seat.total) * np.nan


def astray(seat, t, rate):
    seat.position[:] = 3.0 * (t > 6)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (too_heavy, "not a distribution: its masses add up to 2"),
        (negative, "not a distribution: one mass is -1"),
        (undefined, "not a distribution: some masses are not finite"),
        (astray, r"picked \(3\), outside its domain"),
    ],
)
def test_what_cannot_be_played_is_refused_everywhere(step, message):
    learner = Learner("bad", "Bad", step, picks_point=step is astray)
    for feedback in ("sampled", "expected"):
        with pytest.raises(InputError, match=message):
            play("g2", 50, learner_y=learner, feedback=feedback)
    for scenario in ("alternating", "random-signs"):
        with pytest.raises(InputError, match=message):
            compare(scenario, learners=[learner], rounds=20, dimension=1, repetitions=3)

    def challenge():
        opponent = Opponent(load("g2").sides[0], learner)
        for _ in range(9):
            opponent.observe(opponent.strategy)

    with pytest.raises(InputError, match=message):
        challenge()


def uniform_step(seat, t, rate):
    seat.masses[:] = seat.weights


@pytest.mark.parametrize("feedback", ["sampled", "expected"])
def test_a_learner_that_ignores_its_rewards_still_earns_them(feedback):
    learners = [Learner("u", "U", uniform_step, needs_rewards=needs) for needs in (False, True)]
    blind, seeing = (play("g2", 50, learner=each, feedback=feedback) for each in learners)
    assert blind.payoff == seeing.payoff


def test_a_learner_near_gibbs_is_checked_in_blocks_too():
    # Users write whole numbers where floats are meant.
    learner = Learner("bad", "Bad", too_heavy, default_rate, near_gibbs=NearGibbs(per_rate=1))
    with pytest.raises(InputError, match="its masses add up to 2"):
        play(np.eye(4), 50, learner=learner, rate=0.01)
