"""What the supplement claims, with its numbers copied here rather than read from the product."""

from functools import cache

import pytest

from engine.learners.registry import LEARNER_NAMES
from engine.runs import compare
from engine.runs.paper import paper_figures, printed_table
from engine.runs.spec import CompareSpec

ALL = (*LEARNER_NAMES, "norm:1.001", "norm:2")


@cache
def frames(scenario, **settings):
    spec = CompareSpec(scenario=scenario, **{"repetitions": 1} | settings)
    return [frame.numbers for frame in compare.advance(spec, None, float("inf")).frames]


def last(scenario, **settings):
    return frames(scenario, **settings)[-1]["learners"]


@pytest.mark.parametrize(
    ("scenario", "name", "simulation", "theory"),
    [
        ("quadratics", "gp", -0.564, -0.497),
        ("quadratics", "ogd", -0.920, -0.900),
        ("quadratics", "entropy", -0.519, -0.446),
        ("quadratics", "norm:1.5", -0.452, -0.333),
        ("alternating", "norm:1.01", -0.546, -0.495),
        ("alternating", "norm:1.05", -0.477, -0.476),
        ("alternating", "norm:1.5", -0.307, -0.333),
        ("alternating", "norm:1.75", -0.279, -0.286),
    ],
)
def test_slopes_are_those_of_tables_2_and_3(scenario, name, simulation, theory):
    assert last(scenario)[name]["slope"] == pytest.approx(simulation, abs=0.08)
    assert printed_table(scenario, 2).slopes[name] == (simulation, theory)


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
def test_no_regret_passes_its_bound(scenario, dimension, rate):
    settings = {"dimension": dimension, "rate": rate, "rounds": 400, "repetitions": 8, "mesh": 500}
    for frame in frames(scenario, learners=ALL, **settings):
        bounded = {name: each for name, each in frame["learners"].items() if each["bound"]}
        assert {"entropy", "norm:1.001", "norm:2"} <= set(bounded)
        assert all(each["regret"] <= each["bound"] for each in bounded.values())


def test_random_signs_force_the_lower_bound_on_every_learner():
    final = frames("random-signs", learners=LEARNER_NAMES, rounds=200, repetitions=4000)[-1]
    assert final["worst_case"] == pytest.approx(5 / (8 * 200) ** 0.5)
    for each in final["learners"].values():
        # The mean of the positive part of a walk is about √(t/2π).
        assert each["regret"] == pytest.approx(5 / (6.2832 * 200) ** 0.5, rel=0.08)
        assert each["regret"] > final["worst_case"]


def test_doubling_the_mesh_hardly_moves_the_regret():
    doubled = last("quadratics", learners=("entropy",), mesh=2 * 65**2)["entropy"]["regret"]
    assert doubled == pytest.approx(last("quadratics")["entropy"]["regret"], rel=0.02)
