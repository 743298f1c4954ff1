"""The settings of a run, each as a type that reads what a person typed."""

from typing import Annotated

from pydantic import BeforeValidator

from ..inputs import count_between, one_of
from ..learners.registry import find_learner
from ..learners.starts import spell_start
from ..schedules import read_rate

MOST_ROUNDS = 10**10
MOST_NODES = 100_000

Rounds = Annotated[int, count_between("Rounds", 1, MOST_ROUNDS)]
# Seeds pass through JavaScript, whose integers end at 2^53.
Seed = Annotated[int, count_between("The seed", 0, 2**53 - 1)]
MeshSize = Annotated[int, count_between("The mesh", 2, MOST_NODES)]
LearnerName = Annotated[str, BeforeValidator(lambda typed: find_learner(str(typed)).name)]
Rate = Annotated[str, BeforeValidator(read_rate)]
Start = Annotated[str | None, BeforeValidator(spell_start)]
Feedback = Annotated[str, one_of("feedback", "sampled", "expected", "bandit")]
Updates = Annotated[str, one_of("order of updates", "simultaneous", "alternating")]
Average = Annotated[str, one_of("average", "uniform", "linear", "quadratic")]
