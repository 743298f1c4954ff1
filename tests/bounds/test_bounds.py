"""Each bound against its formula, and its absence wherever an assumption fails."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from engine.comparison.scenarios import SCENARIOS
from engine.learners.bounds import rate_sums
from engine.learners.registry import LEARNER_NAMES, find_learner
from engine.regret.bounds import caveat, paper_bound, regret_bound, worst_case
from engine.schedules import Schedule

QUADRATICS = SCENARIOS["quadratics"].problem(2, 4).setting
T = np.array([1.0, 2.0, 50.0, 1e4, 1e10])


def bound_of(name, setting=QUADRATICS, rate="paper"):
    learner = find_learner(name)
    return regret_bound(learner, setting, learner.schedule(rate, setting))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gp", 26 / np.sqrt(T) - 12.5 / T),
        ("ogd", 125 * (1 + np.log(T)) / T),
        ("ftal", 128 * (500 + 5 * 2**0.5) * (1 + np.log(T)) / T),
        ("ons", 128 * (500 + 5 * 2**0.5) * (1 + np.log(T)) / T),
        ("ewoo", 1000 * (1 + np.log(1 + T)) / T),
        ("entropy", 3.75 * np.sqrt(16 * np.log(T + 1) / T) + 5 * 2**0.5 / T),
        ("norm:1.5", (3.2 * 2**0.5 + 5 * 2**0.5) * T ** (-1 / 3)),
    ],
)
def test_closed_forms_at_the_papers_rates(name, expected):
    assert paper_bound(find_learner(name), QUADRATICS)(T) == pytest.approx(expected)


@pytest.mark.parametrize("rho", [1, 1.001, 1.5, 2])
@pytest.mark.parametrize("t", [1, 30, 5000])
def test_dual_averaging_takes_the_best_radius(rho, t):
    setting, schedule = replace(QUADRATICS, dual_norm=None), Schedule(0.3, 0.4)
    summed = schedule(np.arange(t, dtype=float)).sum()

    def formula(log_radius):
        radius = np.exp(log_radius)
        mass = setting.domain.ball_mass(np.array([radius]))[0]
        if rho == 1:
            return np.log(1 / mass) / schedule(t) + 5 * t * radius + 3.75**2 / 8 * summed
        height = (mass ** (1 - rho) - 1) / (rho * schedule(t))
        return height + 5 * t * radius + 1.875**2 / (2 * (rho - 1)) * summed

    widest = np.log(2**0.5)
    best = min(minimize_scalar(formula, bounds=(-15, widest)).fun, formula(widest)) / t
    learner = find_learner("entropy" if rho == 1 else f"norm:{rho}")
    assert regret_bound(learner, setting, schedule)(t) == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize("schedule", [Schedule(1, 0), Schedule(1, 1), Schedule(2, 0.5, True)])
def test_rate_sums_never_fall_short(schedule):
    t = np.arange(1.0, 200_001)
    excess = rate_sums(schedule)(t) / np.cumsum(schedule(t - 1)) - 1
    assert excess.min() > -1e-12
    assert excess.max() < 2e-3


def test_gradient_ascent_at_another_rate_has_zinkevichs_bound():
    rates = 0.2 * np.arange(1, 101) ** -0.3
    expected = (2 / rates[-1] + 25 * rates.sum()) / 200
    assert bound_of("gp", rate="0.2,0.3")(100) == pytest.approx(expected)


@pytest.mark.parametrize("name", LEARNER_NAMES)
def test_no_bound_where_rewards_jump(name):
    setting = replace(QUADRATICS, lipschitz=None)
    assert bound_of(name, setting) is None
    assert "jump" in caveat(find_learner(name), setting)


@pytest.mark.parametrize(
    ("name", "changes", "rate"),
    [
        ("greedy", {}, "paper"),
        ("optimistic", {}, "paper"),
        ("norm:2.5", {}, "paper"),
        ("gp", {"concavity": None}, "paper"),
        ("ftal", {"exp_concavity": None}, "paper"),
        ("ewoo", {"exp_concavity": None}, "paper"),
        ("ons", {}, "1,0"),
        ("ewoo", {}, "1,0"),
        ("ewoo", {}, "0.001,0.5"),
    ],
)
def test_no_bound_where_an_assumption_fails(name, changes, rate):
    assert bound_of(name, replace(QUADRATICS, **changes), rate) is None


def test_constants_are_shown_in_the_payoffs_units():
    bound = bound_of("ftal", replace(QUADRATICS, unit=10.0, estimated=True))
    assert bound.terms.constants == pytest.approx({"G": 50, "D": 2**0.5, "α": 0.0002, "n": 2})
    assert bound.terms.estimated


def test_theorem_4_is_labelled_as_a_worst_case():
    bound = worst_case(QUADRATICS)
    assert bound(100) == pytest.approx(3.75 / (2 * 2**0.5) / 10)
    assert "Worst case" in bound.terms.source
