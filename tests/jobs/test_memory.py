import gc

import pytest

from engine.runs.spec import CompareSpec
from tests.support.jobs import play, undisturbed


@pytest.mark.parametrize(
    "spec",
    [
        play(rounds=50),
        play(rounds=50, learner_x="norm:1.5", learner_y="gp", feedback="expected"),
        CompareSpec(scenario="quadratics", rounds=20, repetitions=5),
    ],
    ids=["blocks", "rounds", "compare"],
)
def test_a_computing_process_keeps_nothing_of_a_run(spec):
    def objects_after(runs):
        for _ in range(runs):
            undisturbed(spec)
        gc.collect()
        return len(gc.get_objects())

    # One object left by each frame would pass this several times over.
    before = objects_after(2)
    assert objects_after(5) - before < 40
