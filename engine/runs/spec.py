"""The one description of a run, for the address bar, the command line, the queue and the store."""

import hashlib
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..games.files import GameFile
from ..games.matrices.matrix import BY_DIGEST
from ..games.migrations import upgraded_game
from ..inputs import Input, InputError, count_between, quoted, suggest, validated
from ..learners.registry import find_learner
from ..learners.starts import spell_start, start_of
from ..schedules import read_rate

SPEC_VERSION = 1
MOST_ROUNDS = 10**10
MOST_NODES = 100_000
SCENARIO_NAMES = ("quadratics", "alternating", "random-signs")

Rounds = Annotated[int, count_between("Rounds", 1, MOST_ROUNDS)]
# Seeds pass through JavaScript, whose integers end at 2^53.
Seed = Annotated[int, count_between("The seed", 0, 2**53 - 1)]
MeshSize = Annotated[int, count_between("The mesh", 2, MOST_NODES)]
LearnerName = Annotated[str, BeforeValidator(lambda typed: find_learner(str(typed)).name)]
Rate = Annotated[str, BeforeValidator(read_rate)]
Start = Annotated[str | None, BeforeValidator(spell_start)]


def one_of(noun: str, *words: str) -> BeforeValidator:
    def read(typed: object) -> str:
        word = str(typed).strip().lower()
        if word not in words:
            raise InputError(f"Unknown {noun} {quoted(typed)}. {suggest(word, words)}")
        return word

    return BeforeValidator(read)


Feedback = Annotated[str, one_of("feedback", "sampled", "expected", "bandit")]
Updates = Annotated[str, one_of("order of updates", "simultaneous", "alternating")]
Average = Annotated[str, one_of("average", "uniform", "linear", "quadratic")]


class Spec(Input):
    """Equal specs give equal numbers, and share one result."""

    version: int = SPEC_VERSION

    @field_validator("version")
    @classmethod
    def _known_version(cls, version: int) -> int:
        if version != SPEC_VERSION:
            raise InputError(
                f"This run has format version {version}, and this release of Regret Lab reads "
                f"version {SPEC_VERSION}. Upgrade to open it."
            )
        return version

    @property
    def key(self) -> str:
        return hashlib.sha256(self.model_dump_json(context=BY_DIGEST).encode()).hexdigest()[:32]


class PlaySpec(Spec):
    """Two learners play a game against each other."""

    kind: Literal["play"] = "play"
    game: GameFile
    rounds: Rounds = 100_000
    seed: Seed = 0
    learner_x: LearnerName = "entropy"
    learner_y: LearnerName = "entropy"
    rate_x: Rate = "default"
    rate_y: Rate = "default"
    feedback: Feedback = "sampled"
    mesh: MeshSize | None = None
    start_x: Start = None
    start_y: Start = None
    updates: Updates = "simultaneous"
    average: Average = "uniform"

    @model_validator(mode="after")
    def _players_suit_domains(self) -> Self:
        for player, learner, start, domain in (
            ("x", self.learner_x, self.start_x, self.game.domain_x),
            ("y", self.learner_y, self.start_y, self.game.domain_y),
        ):
            try:
                find_learner(learner).on(domain, bandit=self.feedback == "bandit")
            except InputError as error:
                raise InputError(str(error), f"learner_{player}") from None
            start_of(player, start, domain)
        return self


class SolveSpec(Spec):
    """The reference solver answers a game."""

    kind: Literal["solve"] = "solve"
    game: GameFile


class ScoreSpec(Spec):
    """Strategies are checked: `x` and `y` are as they were typed, or the text of their files."""

    kind: Literal["score"] = "score"
    game: GameFile
    x: str | None = None
    y: str | None = None

    @model_validator(mode="after")
    def _states_a_strategy(self) -> Self:
        if self.x is None and self.y is None:
            raise InputError("Give a strategy to check: for x, for y or for both.")
        return self


class CompareSpec(Spec):
    """Several learners face the same rewards. No learners means the scenario's own choice."""

    kind: Literal["compare"] = "compare"
    scenario: Annotated[str, one_of("scenario", *SCENARIO_NAMES)]
    dimension: Annotated[int, count_between("The dimension", 1, 3)] = 2
    rounds: Rounds = 10_000
    repetitions: Annotated[int, count_between("Repetitions", 1, 10_000)] = 2500
    seed: Seed = 0
    rate: Rate = "paper"
    learners: Annotated[tuple[LearnerName, ...], Field(max_length=12)] = ()
    mesh: MeshSize | None = None


RunSpec = PlaySpec | SolveSpec | ScoreSpec | CompareSpec
_KINDS: dict[str, type[RunSpec]] = {
    "play": PlaySpec,
    "solve": SolveSpec,
    "score": ScoreSpec,
    "compare": CompareSpec,
}


def read_spec(data: object) -> RunSpec:
    """Build a spec from its JSON form, as `spec.model_dump(mode="json")` writes it."""
    if not isinstance(data, dict):
        raise InputError("A run must be a JSON object.")
    kind = str(data.get("kind", "play"))
    if kind not in _KINDS:
        raise InputError(f"Unknown kind of run {quoted(kind)}. {suggest(kind, _KINDS)}", "kind")
    game = {"game": upgraded_game(data["game"])} if "game" in data else {}
    return validated(_KINDS[kind], data | game)
