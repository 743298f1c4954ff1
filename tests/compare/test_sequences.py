"""The sequence loops against plain NumPy, and the promises that slices make."""

import json
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from engine.comparison.quadratics import exp_concavity, random_forms
from engine.comparison.run import SIGNS, Comparison
from engine.comparison.scenarios import SCENARIOS
from engine.inputs import InputError
from engine.learners.base import compiled
from engine.learners.registry import LEARNER_NAMES, find_learner
from engine.runs import compare
from engine.runs.frames import pack, unpack
from engine.runs.spec import CompareSpec
from engine.timeline import frame_rounds

# A comparison takes twelve learners at most. These three keep a strategy for each repetition.
MATCHING = ("rm", "rm+", "prm+")
OTHERS = tuple(name for name in LEARNER_NAMES if name not in MATCHING)
every_scenario = pytest.mark.parametrize("scenario", SCENARIOS)


def whole(**settings):
    return compare.advance(CompareSpec(**settings), None, float("inf")).frames


def rewards(forms, points):
    lifted = np.column_stack([points, np.ones(len(points))])
    return np.einsum("pi,rij,pj->rp", lifted, forms, lifted, optimize=True) / 2


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_quadratics_keep_every_stated_constant(dimension):
    forms = random_forms(dimension, 0, 0, 3000)
    grid = SCENARIOS["quadratics"].problem(dimension, 2000).grid
    table, curvatures = rewards(forms, grid.points), -forms[:, :-1, :-1]
    corners = grid.points[(np.abs(grid.points) == 0.5).all(axis=1)]
    gradients = forms[:, None, :-1, -1] - corners @ curvatures
    whitened = np.linalg.solve(curvatures[:, None], gradients[..., None])[..., 0]
    assert -3.75 - 1e-12 <= table.min() <= table.max() <= 1e-12
    assert (np.square(table**2) @ grid.weights).max() ** 0.25 <= 1.6 * 1.02  # trapezoids overshoot
    assert 4.5 < np.linalg.norm(gradients, axis=-1).max() <= 5
    assert np.linalg.eigvalsh(curvatures).min() >= 0.1 - 1e-12
    assert exp_concavity(dimension) * (gradients * whitened).sum(axis=-1).max() <= 1


def test_regret_slope_and_entropy_match_plain_numpy():
    rounds, grid = 200, SCENARIOS["quadratics"].problem(2, 400).grid
    forms, t = random_forms(2, 5, 0, rounds), np.arange(1, rounds + 1)
    table, played = rewards(forms, grid.points), np.maximum(t - 1, 1)
    rates = np.sqrt(np.log(played + 1) / played) / 3.75
    masses = grid.weights * np.exp(rates[:, None] * (table.cumsum(axis=0) - table))
    masses /= masses.sum(axis=1, keepdims=True)
    best = [
        -minimize(lambda s, f=f: -rewards(f[None], [s])[0, 0], [0, 0], bounds=[(-0.5, 0.5)] * 2).fun
        for f in forms.cumsum(axis=0)[140:]
    ]
    regrets = (best - (masses * table).sum(axis=1).cumsum()[140:]) / t[140:]
    variance = ((masses * table**2).sum(axis=1) - (masses * table).sum(axis=1) ** 2).sum()

    frame = whole(scenario="quadratics", learners=["entropy"], rounds=rounds, mesh=400, seed=5)[-1]
    ours, deviation = frame.numbers["learners"]["entropy"], variance**0.5 / rounds
    assert ours["regret"] == pytest.approx(regrets[-1], rel=1e-7)
    assert ours["slope"] == pytest.approx(np.polyfit(np.log(t[140:]), np.log(regrets), 1)[0], 1e-5)
    assert ours["negative_entropy"] == pytest.approx(masses[-1] @ np.log(masses[-1] / grid.weights))
    assert ours["mean"] == pytest.approx(regrets[-1], abs=4 * deviation / 50)
    assert ours["high"] - ours["low"] == pytest.approx(2 * 1.2816 * deviation, rel=0.07)
    order = np.lexsort(grid.points.T[::-1])
    density = frame.arrays["densities"][0].ravel()
    assert density == pytest.approx((masses[-1] / grid.weights)[order], rel=1e-5)


@pytest.mark.parametrize("name", LEARNER_NAMES)
def test_merging_nodes_and_walks_changes_no_learner(name):
    """Stretch each repetition's own signs one step at a time, on the whole grid."""
    problem, learner, rounds, runs = (
        SCENARIOS["random-signs"].problem(2),
        find_learner(name),
        40,
        12,
    )
    schedule, cone = learner.schedule("default", problem.setting), problem.rewards
    comparison = Comparison(problem, [(learner, schedule)], runs, seed=1)
    signs = np.where(comparison.uniforms(SIGNS, rounds) < 0.5, 1, -1)
    heights, regrets = cone.slope * np.linalg.norm(problem.grid.points + 0.5, axis=1), []
    for path in signs.T:
        seat, earned = learner.seat(problem.grid, problem.setting), 0.0
        for t, sign in enumerate(path):
            compiled(learner.step)(seat, t, float(schedule(t)))
            away = seat.position + 0.5
            distance = np.linalg.norm(away)
            earned += sign * (
                cone.slope * distance if learner.picks_point else seat.masses @ heights
            )
            seat.gradient[:] = (
                sign * cone.slope * (away / distance if distance > 1e-12 else 0.5**0.5)
            )
            seat.reward[:] = sign * heights
            seat.total[:] = path[: t + 1].sum() * heights
        regrets.append(seat.total.max() - earned)
    assert comparison.play(rounds)[0].regrets[-1] == pytest.approx(np.mean(regrets), rel=2e-3)


@every_scenario
@pytest.mark.parametrize(("learners", "repetitions"), [(OTHERS, 900), (MATCHING, 90)])
def test_frames_do_not_depend_on_slicing(scenario, learners, repetitions):
    settings = {
        "scenario": scenario,
        "learners": learners,
        "rounds": 333,
        "repetitions": repetitions,
    }
    spec, checkpoint, frames, progress = CompareSpec(**settings), None, [], [0.0]
    while progress[-1] < 1:
        piece = compare.advance(spec, checkpoint and unpack(checkpoint), 0.0)
        checkpoint = piece.checkpoint and pack(piece.checkpoint)
        frames += piece.frames
        assert piece.progress > progress[-1]
        assert len(checkpoint or b"") < 300_000
        progress.append(piece.progress)
    assert checkpoint is None
    assert [frame.numbers["round"] for frame in frames] == frame_rounds(333)
    for ours, theirs in zip(frames, whole(**settings), strict=True):
        assert json.dumps(ours.numbers, allow_nan=False) == json.dumps(theirs.numbers)
        assert pack(ours.arrays) == pack(theirs.arrays)


@every_scenario
def test_a_run_is_a_prefix_of_longer_ones(scenario):
    short, long = (whole(scenario=scenario, rounds=t, repetitions=20) for t in (100, 250))
    assert short[-1].numbers == long[len(short) - 1].numbers


@every_scenario
def test_a_learner_depends_on_the_seed_and_not_on_its_company(scenario):
    def entropy(seed, *others):
        frames = whole(scenario=scenario, rounds=60, seed=seed, learners=[*others, "entropy"])
        return frames[-1].numbers["learners"]["entropy"]

    assert entropy(1) == pytest.approx(entropy(1, "gp", "norm:2", "entropy"), rel=1e-9)
    assert entropy(1)["mean"] != entropy(2)["mean"]


@every_scenario
@pytest.mark.parametrize("rate", ["paper", "1e100,0", "1e-100,1"])
@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_smallest_runs_and_wildest_rates_give_finite_json(scenario, dimension, rate):
    settings = {"scenario": scenario, "dimension": dimension, "rate": rate, "mesh": 2}
    for rounds, names in product((1, 12), (OTHERS, MATCHING)):
        spec = CompareSpec(**settings, learners=names, rounds=rounds, repetitions=1)
        result = compare.result(spec, compare.advance(spec, None, float("inf")).frames, 0.1)
        learners = json.loads(json.dumps(result, allow_nan=False))["learners"]
        assert list(learners) == list(names)
        assert {"regret", "bound", "slope", "bound_slope"} <= set(learners[names[0]])


def test_a_rate_that_the_paper_does_not_define_is_pointed_out():
    about = whole(scenario="alternating", learners=["ogd", "gp"], rounds=1)[0].numbers["about"]
    assert "not strongly concave" in about["learners"]["ogd"]["note"]
    assert about["learners"]["gp"]["note"] is None


@every_scenario
def test_a_comparison_past_the_limit_is_refused_with_a_length_that_is_allowed(scenario):
    with pytest.raises(InputError, match="too large") as refusal:
        compare.check(CompareSpec(scenario=scenario, rounds=10**10))
    assert refusal.value.field == "rounds"
    allowed = str(refusal.value).split("about ")[1].split()[0]
    compare.check(CompareSpec(scenario=scenario, rounds=allowed))
