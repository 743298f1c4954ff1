"""Every learner in the sequence loop, the accuracy of its mesh, and the whole of `reproduce`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from components.report.reproduce import reproduce
from engine.comparison.scenarios import DEFAULT_NODES, SCENARIOS
from engine.learners.registry import LEARNER_NAMES
from engine.runs.compare import advance
from engine.runs.frames import Slice
from engine.runs.spec import CompareSpec

from .baselines import quadratics_seconds_per_round
from .harness import Row, seconds


def _run(scenario: str, **settings: Any) -> Slice:
    return advance(CompareSpec(scenario=scenario, **settings), None, float("inf"))


def _regret(run: Slice) -> float:
    return float(run.frames[-1].numbers["learners"]["entropy"]["regret"])


def measure() -> Iterator[Row]:
    baseline = 1e6 * quadratics_seconds_per_round()
    runs = {name: _run("quadratics", learners=[name]) for name in LEARNER_NAMES}
    for name, run in runs.items():
        figure = 1e6 * run.seconds / run.frames[-1].numbers["round"]
        # The baseline is entropy dual averaging, and says nothing of the other learners.
        target = {"baseline": baseline, "least_ratio": 50.0} if name == "entropy" else {}
        yield Row(
            f"Example S.1, n = 2, 2500 repetitions: a round of {name}", figure, "µs", **target
        )

    doubled = _run("quadratics", learners=["entropy"], mesh=2 * DEFAULT_NODES[2])
    change = 100 * abs(_regret(doubled) / _regret(runs["entropy"]) - 1)
    yield Row("Change in entropy's regret when the mesh is doubled", change, "%", at_most=2)

    for scenario in SCENARIOS:
        for dimension in (2, 3):
            name = f"`compare {scenario} --dimension {dimension}`: 10⁴ rounds, default learners"
            yield Row(name, _run(scenario, dimension=dimension).seconds)

    with tempfile.TemporaryDirectory() as folder:
        work = partial(reproduce, Path(folder), lambda share, label: None)
        yield Row("`reproduce`", seconds(work, repeats=1), at_most=300)
