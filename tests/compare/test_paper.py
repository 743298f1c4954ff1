"""What the supplement claims, with its numbers copied here rather than read from the product."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from engine import notebook
from engine.learners.base import Learner
from engine.learners.ewoo import EWOO
from engine.learners.registry import LEARNER_NAMES
from engine.runs import compare
from engine.runs.paper import paper_figures, printed_table
from engine.runs.spec import CompareSpec

# A comparison takes twelve learners at most, so all of them are taken in two halves.
ALL = ("norm:1.001", "norm:2", *LEARNER_NAMES)
every_half = pytest.mark.parametrize("learners", [ALL[:9], ALL[9:]], ids=["first", "second"])
SEQUENCES = range(10)


@cache
def frames(scenario, **settings):
    spec = CompareSpec(scenario=scenario, **{"repetitions": 1} | settings)
    return [frame.numbers for frame in compare.advance(spec, None, float("inf")).frames]


def last(scenario, **settings):
    return frames(scenario, **settings)[-1]["learners"]


def slopes_over_sequences(dimension, name):
    rounds = printed_table("quadratics", dimension).rounds
    runs = (last("quadratics", dimension=dimension, rounds=rounds, seed=seed) for seed in SEQUENCES)
    return [run[name]["slope"] for run in runs]


@pytest.mark.parametrize(
    ("dimension", "name", "simulation", "theory"),
    [
        (2, "gp", -0.564, -0.497),
        (2, "ogd", -0.920, -0.900),
        (2, "ewoo", -0.809, -0.900),
        (2, "entropy", -0.519, -0.446),
        (2, "norm:1.5", -0.452, -0.333),
        (3, "gp", -0.515, -0.495),
        (3, "ogd", -0.892, -0.888),
        (3, "ewoo", -0.676, -0.888),
        (3, "entropy", -0.481, -0.439),
        (3, "norm:1.5", -0.396, -0.286),
    ],
)
@pytest.mark.slow
def test_table_2_lies_within_the_spread_over_sequences(dimension, name, simulation, theory):
    slopes = slopes_over_sequences(dimension, name)
    # One more sequence may fall a little outside ten others.
    margin = (max(slopes) - min(slopes)) / 4
    assert min(slopes) - margin <= simulation <= max(slopes) + margin
    assert printed_table("quadratics", dimension).slopes[name] == (simulation, theory)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.slow
def test_the_spread_that_is_shown_is_the_one_measured(dimension):
    table = printed_table("quadratics", dimension)
    assert table.spreads.keys() == table.slopes.keys()
    for name, shown in table.spreads.items():
        slopes = slopes_over_sequences(dimension, name)
        assert shown == pytest.approx((min(slopes), max(slopes)), abs=0.006)


@pytest.mark.parametrize(
    ("name", "simulation", "theory"),
    [
        ("norm:1.01", -0.546, -0.495),
        ("norm:1.05", -0.477, -0.476),
        ("norm:1.5", -0.307, -0.333),
        ("norm:1.75", -0.279, -0.286),
    ],
)
def test_slopes_are_those_of_table_3_whose_sequence_is_fixed(name, simulation, theory):
    assert last("alternating")[name]["slope"] == pytest.approx(simulation, abs=0.08)
    assert printed_table("alternating", 2).slopes[name] == (simulation, theory)


def stay_step(seat, t, rate):
    """Keep to the centre."""


def leaning_step(seat, t, rate):
    """EWOO, from a prior whose mean is about half-way to a corner."""
    scores = rate * seat.total + 4 * (seat.nodes[:, 0] + seat.nodes[:, 1])
    masses = seat.weights * np.exp(scores - scores.max())
    for axis in range(2):
        seat.position[axis] = (masses * seat.nodes[:, axis]).sum() / masses.sum()


def test_ewoo_leads_figure_4_only_because_it_starts_on_the_best_action():
    stay = Learner("stay", "Stay", stay_step, picks_point=True)
    learners = [stay, "ewoo", "gp", replace(EWOO, name="leaning", step=leaning_step)]
    found = notebook.compare("quadratics", learners=learners, repetitions=1, mesh=400)["learners"]
    regrets = [each["regret"] for each in found.values()]
    assert regrets == sorted(regrets)


@pytest.mark.parametrize("figure", ["4a", "4b", "5"])
def test_every_bound_has_its_printed_slope(figure):
    spec = paper_figures()[figure].spec
    ours = last(spec.scenario, dimension=spec.dimension, rounds=spec.rounds, mesh=8)
    for name, (_, theory) in printed_table(spec.scenario, spec.dimension).slopes.items():
        assert ours[name]["bound_slope"] == pytest.approx(theory, abs=0.005)


def test_greedy_regrets_half_of_l_each_round():
    greedy = last("alternating")["greedy"]
    assert greedy["regret"] == pytest.approx(2.5, rel=1e-3)
    assert (greedy["bound"], greedy["bound_slope"], greedy["negative_entropy"]) == (None,) * 3


def test_the_tuned_rate_makes_regret_grow_as_rho_falls_to_1():
    expected = {"1.75": 0.0204, "1.5": 0.0188, "1.05": 0.0243, "1.01": 0.0477, "1.001": 0.1431}
    ours = last("alternating", rounds=4000, learners=tuple(f"norm:{rho}" for rho in expected))
    regrets = [each["regret"] for each in ours.values()]
    assert regrets == pytest.approx(list(expected.values()), rel=0.01)


def test_strategies_concentrate_as_rho_falls_to_1():
    names = ("norm:1.5", "norm:1.05", "norm:1.01", "norm:1.001")
    ours = last("alternating", rounds=10, learners=names)
    entropies = [ours[name]["negative_entropy"] for name in names]
    assert entropies == sorted(entropies)
    assert entropies[-1] > 30 * entropies[0] > 0


@pytest.mark.parametrize("rate", ["paper", "default", "0.002,0", "20,1"])
@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("scenario", ["quadratics", "alternating", "random-signs"])
@every_half
def test_no_regret_passes_its_bound(scenario, dimension, rate, learners):
    settings = {"dimension": dimension, "rate": rate, "rounds": 400, "repetitions": 8, "mesh": 500}
    for frame in frames(scenario, learners=learners, **settings):
        bounded = {name: each for name, each in frame["learners"].items() if each["bound"]}
        assert {"entropy", "norm:1.001", "norm:2", "ftpl", "rm", "prm+"} & {*learners} <= {*bounded}
        assert all(each["regret"] <= each["bound"] for each in bounded.values())


@every_half
def test_random_signs_force_the_lower_bound_on_every_learner(learners):
    final = frames("random-signs", learners=learners, rounds=200, repetitions=4000)[-1]
    assert final["worst_case"] == pytest.approx(5 / (8 * 200) ** 0.5)
    for each in final["learners"].values():
        # The mean of the positive part of a walk is about √(t/2π).
        assert each["regret"] == pytest.approx(5 / (6.2832 * 200) ** 0.5, rel=0.08)
        assert each["regret"] > final["worst_case"]


def test_doubling_the_mesh_hardly_moves_the_regret():
    doubled = last("quadratics", learners=("entropy",), mesh=2 * 65**2)["entropy"]["regret"]
    assert doubled == pytest.approx(last("quadratics")["entropy"]["regret"], rel=0.02)
