"""Several learners against one sequence of rewards."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any

import numpy as np

from .. import digits
from ..comparison.own import MOST_ACTIONS, array_problem, function_problem
from ..comparison.scenarios import SCENARIOS, Problem
from ..domains.points import Points
from ..inputs import InputError, count_between, validated
from ..learners.base import Learner
from ..learners.registry import find_learner
from ..progress import progress_bar
from ..runs import compare as runs
from ..runs.exports import curve_rows
from ..runs.frames import Frame
from ..runs.slices import result, to_the_end
from ..runs.sources import given
from ..runs.spec import SCENARIO_NAMES, CompareSpec
from .arguments import DomainLike, RateLike, argument, by_name, domain_of, entry
from .views import Columns, Facts, Shown, columns

# Against someone's own rewards, unless others are chosen.
USUAL_LEARNERS = ("entropy", "norm:1.5", "rm", "greedy")


class Comparison(Shown, dict[str, Any]):
    """What `regretlab compare --json` prints, as a dictionary, with its `table` and `curves`."""

    frames: list[Frame]

    @property
    def table(self) -> Columns:
        """Return a row for each learner, at the last round."""
        return _learner_rows(self.frames[-1:])

    @property
    def curves(self) -> Columns:
        """Return a row for each frame and learner."""
        return _learner_rows(self.frames)

    def _line(self) -> str:
        regrets = ((name, digits.figure(own["regret"])) for name, own in self["learners"].items())
        listed = ", ".join(" ".join(pair) for pair in regrets)
        return f"at round {self['rounds']:,}, regret per round: {listed}"

    def _facts(self) -> Facts:
        title = self.frames[0].numbers["about"]["title"]
        return {"Rewards": title, **{k.title(): f"{self[k]:,}" for k in ("rounds", "repetitions")}}

    def _listed(self) -> Columns:
        return {name: self.table[name] for name in ("learner", "regret", "bound", "slope")}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


def _learner_rows(frames: list[Frame]) -> Columns:
    return columns(curve_rows([frame.numbers for frame in frames]))


@entry
def compare(
    scenario: str | Iterable[Any] | Callable[[int, Any], Any],
    *,
    learners: Iterable[str | Learner] | str | Learner = (),
    rounds: int | float | None = None,
    rate: RateLike | None = None,
    repetitions: int | None = None,
    seed: int | None = None,
    mesh: int | None = None,
    dimension: int | None = None,
    domain: DomainLike | int | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Run several learners against the same rewards, and return their regrets and slopes.

    `scenario` is "quadratics", "alternating" or "random-signs", or rewards of your own: an array
    with a row for each round and a column for each action, or a function `reward(t, s)` of the
    round, from 1, and an action of `domain`. That is a domain, or a number of actions; a function's
    is the interval (0, 1) unless it is given.

    >>> rewards = [[0.5, 0]] + [[0, 1], [1, 0]] * 500
    >>> round(compare(rewards, learners=["greedy"])["learners"]["greedy"]["regret"], 2)
    0.5
    """
    named, lent = isinstance(scenario, str), dict[str, Learner]()
    listed = isinstance(learners, Iterable) and not isinstance(learners, str)
    with argument("learners"):
        names = [by_name(each, lent) for each in (learners if listed else [learners])]  # type: ignore[union-attr]
        chosen = [lent.get(str(name)) or find_learner(str(name)) for name in names]
    options = given(rounds=rounds, rate=rate, repetitions=repetitions, seed=seed, mesh=mesh)
    # A spec cannot name someone's own learners or rewards, so it checks only the other options.
    spec: CompareSpec = validated(
        CompareSpec,
        ({"scenario": scenario} if named else {"scenario": SCENARIO_NAMES[0], "rate": "default"})
        | {"learners": ["entropy" if name in lent else name for name in map(str, names)]}
        | options
        | given(dimension=dimension),
    )
    if named and domain is not None:
        raise InputError("A named scenario has its own domain. Give its dimension.", "domain")
    if named:
        problem = SCENARIOS[spec.scenario].problem(spec.dimension, spec.mesh)
        usual = SCENARIOS[spec.scenario].learners
    elif dimension is not None:
        raise InputError("Rewards of your own take a domain in place of a dimension.", "dimension")
    else:
        problem, usual = _own_problem(scenario, domain, spec, rounds is not None), USUAL_LEARNERS
        played = {"rounds": len(problem.rewards.rewards), "dimension": problem.mesh.points.shape[1]}  # type: ignore[union-attr]
        spec = spec.model_copy(update={"scenario": "own", **played})
    with argument("learners"):
        plan = runs.plan_of(spec, problem, list(dict.fromkeys(chosen or map(find_learner, usual))))
    with progress_bar("Comparing", progress) as show:
        frames, seconds = to_the_end(partial(runs.advance, spec, plan=plan), show)
    comparison = Comparison(result(spec, frames, seconds))
    if lent or not named:
        del comparison["spec"]
    comparison.frames = frames
    return comparison


def _own_problem(
    rewards: Any, domain: DomainLike | int | None, spec: CompareSpec, cut: bool
) -> Problem:
    if isinstance(domain, int | np.integer):
        with argument("domain"):
            counted = Annotated[int, count_between("The number of actions", 2, MOST_ACTIONS)]
            domain = Points.numbered(validated(counted, domain), ())
    where = None if domain is None else domain_of(domain, "domain")
    try:
        if callable(rewards):
            return function_problem(rewards, where or domain_of((0, 1), ""), spec.rounds, spec.mesh)
        if spec.mesh:
            raise InputError("A table's columns are its mesh.", "mesh")
        return array_problem(rewards, where, spec.rounds if cut else None)
    except InputError as error:
        raise InputError(str(error), error.field or "scenario") from None
