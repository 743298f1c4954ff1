"""A comparison of learners on one scenario, as slices and frames."""

import time
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..comparison.follower import Stretch
from ..comparison.run import Comparison, round_cost
from ..comparison.scenarios import SCENARIOS, Cone, Problem, Table
from ..inputs import InputError
from ..learners.base import Learner
from ..learners.bounds import Bound
from ..learners.registry import find_learner
from ..regret.bounds import caveat, paper_bound, regret_bound, worst_case
from ..regret.slopes import moments, slope, window_start
from ..schedules import Schedule
from ..timeline import frame_rounds
from ..types import Floats
from .compare_frames import (
    CompareAbout,
    CompareNumbers,
    LearnerAbout,
    LearnerNumbers,
    Strategies,
    compare_about,
    compare_history,
)
from .frames import Arrays, Frame, Slice, write_numbers
from .spec import CompareSpec

# In visits to a node or a repetition. The most is about twenty minutes on one core.
MOST_COST = 1e11
STRETCH_COST = 1.5e6
LONGEST_STRETCH = 4096


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    problem: Problem
    learners: list[Learner]
    schedules: list[Schedule]
    bounds: list[Bound | None]
    worst_case: Bound | None

    def comparison(self, spec: CompareSpec) -> Comparison:
        learners = list(zip(self.learners, self.schedules, strict=True))
        return Comparison(self.problem, learners, spec.repetitions, spec.seed)

    def cost(self, spec: CompareSpec, t: int) -> float:
        return round_cost(self.problem, self.learners, spec.repetitions, t)


@lru_cache(maxsize=16)
def _plan(spec: CompareSpec) -> Plan:
    problem = SCENARIOS[spec.scenario].problem(spec.dimension, spec.mesh)
    return plan_of(spec, problem, list(map(find_learner, spec.learners)))


def plan_of(spec: CompareSpec, problem: Problem, chosen: list[Learner]) -> Plan:
    """A caller's own rewards and learners, which no spec can name, may stand in for the spec's."""
    setting = problem.setting
    learners = [learner.on(setting.domain) for learner in chosen]
    schedules = [learner.schedule(spec.rate, setting) for learner in learners]
    bounds = [
        paper_bound(learner, setting)
        if spec.rate == "paper"
        else regret_bound(learner, setting, rate)
        for learner, rate in zip(learners, schedules, strict=True)
    ]
    lower = worst_case(setting) if isinstance(problem.rewards, Cone) else None
    return Plan(problem, learners, schedules, bounds, lower)


def check(spec: CompareSpec, plan: Plan | None = None) -> None:
    """Refuse, without computing any of it, a comparison that would take too long."""
    plan = plan or _plan(spec)
    if spec.rounds * plan.cost(spec, spec.rounds) > MOST_COST:
        allowed = [t for t in frame_rounds(spec.rounds) if t * plan.cost(spec, t) <= MOST_COST]
        raise InputError(
            f"This comparison is too large: with these learners, {spec.repetitions:,} repetitions "
            f"and this mesh it can run for about {allowed[-1]:,} rounds. Choose fewer rounds, "
            "repetitions or learners.",
            "rounds",
        )


def _negative_entropy(play: Stretch, weights: Floats) -> float | None:
    if play.strategies is None or (np.count_nonzero(play.strategies, axis=1) == 1).any():
        return None
    logs = np.log(np.where(play.strategies > 0, play.strategies / weights, 1.0))
    return max(float((play.strategies * logs).sum(axis=1)[play.chosen].mean()), 0.0)


def _bound_slope(bound: Bound, t: int) -> float | None:
    # A bound is smooth, so the midpoints of equal parts of the window stand for all its rounds.
    edges = np.linspace(window_start(t), t, min(t - window_start(t), 100) + 1)
    rounds = (edges[1:] + edges[:-1] + 1) / 2
    return slope(moments(rounds, bound(rounds), t))


def _strategies(problem: Problem, plays: list[Stretch]) -> Strategies:
    grid, shown = problem.grid, min(problem.grid.points.shape[1], 2)
    axis = np.unique(grid.points[:, 0])
    shape = (len(axis),) * shown
    pixels = np.ravel_multi_index(tuple(np.searchsorted(axis, grid.points.T[:shown])), shape)
    areas = np.bincount(pixels, grid.weights)
    densities = np.full((len(plays), len(areas)), np.nan, np.float32)
    for row, play in enumerate(plays):
        if play.strategies is not None and np.count_nonzero(play.strategies[play.chosen[0]]) > 1:
            density = (play.strategies[play.chosen[0]] / problem.mesh.weights)[problem.cells]
            densities[row] = np.bincount(pixels, density * grid.weights) / areas
    positions = np.array([play.position for play in plays])
    return Strategies(axis, densities.reshape(-1, *shape), positions)


def _about(spec: CompareSpec, plan: Plan) -> CompareAbout:
    learners = {
        learner.name: LearnerAbout(
            learner.title,
            schedule,
            bound.terms if bound else None,
            caveat(learner, plan.problem.setting),
        )
        for learner, schedule, bound in zip(plan.learners, plan.schedules, plan.bounds, strict=True)
    }
    return CompareAbout(
        scenario=spec.scenario,
        title=SCENARIOS[spec.scenario].title if spec.scenario in SCENARIOS else "Your own rewards",
        dimension=spec.dimension,
        rounds=spec.rounds,
        repetitions=spec.repetitions,
        rate=spec.rate,
        mesh=len(plan.problem.grid),
        worst_case=plan.worst_case.terms if plan.worst_case else None,
        learners=learners,
    )


def _frame(spec: CompareSpec, plan: Plan, t: int, plays: list[Stretch], fits: Floats) -> Frame:
    learners = {}
    for learner, bound, play, fit in zip(plan.learners, plan.bounds, plays, fits, strict=True):
        low, high = np.quantile(play.realised, (0.1, 0.9)) / t
        learners[learner.name] = LearnerNumbers(
            regret=float(play.regrets[-1] / t),
            mean=float(play.realised.mean() / t),
            low=float(low),
            high=float(high),
            bound=bound(t) if bound else None,
            slope=slope(fit),
            bound_slope=_bound_slope(bound, t) if bound else None,
            negative_entropy=_negative_entropy(play, plan.problem.mesh.weights),
        )
    floor = plan.worst_case(t) if plan.worst_case else None
    numbers = CompareNumbers(t, floor, learners, _about(spec, plan) if t == 1 else None)
    # Strategies are drawn on the scenarios' cube, and someone's own rewards have any domain.
    own = isinstance(plan.problem.rewards, Table)
    return Frame(write_numbers(numbers), {} if own else asdict(_strategies(plan.problem, plays)))


@lru_cache(maxsize=64)
def _load_kernels(scenario: str, learners: tuple[Learner, ...]) -> None:
    spec = CompareSpec(scenario=scenario, dimension=1, repetitions=1, mesh=2)
    plan_of(spec, SCENARIOS[scenario].problem(1, 2), list(learners)).comparison(spec).play(1)


def advance(
    spec: CompareSpec, checkpoint: Arrays | None, seconds: float, plan: Plan | None = None
) -> Slice:
    """Work for about `seconds`. Stretches depend on the round alone, so slicing changes nothing."""
    check(spec, plan)
    if plan is None:
        plan = _plan(spec)
        _load_kernels(spec.scenario, tuple(plan.learners))
    started = time.perf_counter()
    comparison, frames = plan.comparison(spec), []
    if checkpoint is not None:
        comparison.restore(checkpoint)
    # Each frame still to come has its own window, and so its own sums for each learner.
    coming = [t for t in frame_rounds(spec.rounds) if t > comparison.round]
    fits = (
        checkpoint["fits"].copy() if checkpoint else np.zeros((len(coming), len(plan.learners), 5))
    )
    while coming:
        start = comparison.round
        stretch = min(int(STRETCH_COST / plan.cost(spec, start)) + 1, LONGEST_STRETCH)
        plays = comparison.play(min(start + stretch, coming[0]))
        rounds = np.arange(start + 1.0, comparison.round + 1)
        averages = np.array([play.regrets for play in plays]) / rounds
        for fit, last in zip(fits, coming, strict=True):
            if (skipped := max(window_start(last) - start, 0)) >= len(rounds):
                break
            fit += moments(rounds[skipped:], averages[:, skipped:], last)
        if comparison.round == coming[0]:
            frames.append(_frame(spec, plan, coming.pop(0), plays, fits[0]))
            fits = fits[1:]
        if time.perf_counter() - started >= seconds:
            break
    saved = comparison.save() | {"fits": fits} if coming else None
    return Slice(frames, saved, comparison.round / spec.rounds, time.perf_counter() - started)


def result(spec: CompareSpec, frames: list[Frame], seconds: float) -> dict[str, Any]:
    """Return the object that `regretlab compare --json` prints."""
    history = compare_history([frames[0].numbers, frames[-1].numbers])
    about, last = compare_about(history), history[-1]
    learners = {
        name: asdict(last.learners[name]) | {"rate": asdict(learner.rate), "note": learner.note}
        for name, learner in about.learners.items()
    }
    return {
        "scenario": about.scenario,
        "dimension": about.dimension,
        "rounds": about.rounds,
        "repetitions": about.repetitions,
        "mesh": about.mesh,
        "seconds": seconds,
        "worst_case": last.worst_case,
        "learners": learners,
    }
