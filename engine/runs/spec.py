"""The one description of a run, for the address bar, the command line, the queue and the store."""

import hashlib
import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from ..comparison.scenarios import SCENARIOS
from ..games.files import GameFile
from ..games.matrices.matrix import BY_DIGEST
from ..games.migrations import upgraded_game
from ..inputs import Input, InputError, count_between, one_of, quoted, suggest, validated
from ..learners.registry import find_learner
from ..learners.starts import start_of
from .axes import SWEPT, Axis, Value, read_axes
from .settings import Average, Feedback, LearnerName, MeshSize, Rate, Rounds, Seed, Start, Updates

SPEC_VERSION = 1
SCENARIO_NAMES = ("quadratics", "alternating", "random-signs")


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
    learners: Annotated[tuple[LearnerName, ...], Field(max_length=12, validate_default=True)] = ()
    mesh: MeshSize | None = None

    @field_validator("learners")
    @classmethod
    def _spelt_out(cls, learners: tuple[str, ...], known: ValidationInfo) -> tuple[str, ...]:
        """One comparison has one spec, whether or not its learners were named."""
        scenario = SCENARIOS.get(known.data.get("scenario", ""))
        return tuple(dict.fromkeys(learners or (scenario.learners if scenario else ())))


class SweepSpec(Spec):
    """One `run` is repeated for every combination of some values, the last varying fastest.

    `vary` may be given as a dictionary from names to values, or to the text of a list or range.
    """

    kind: Literal["sweep"] = "sweep"
    run: Annotated[PlaySpec | SolveSpec, BeforeValidator(lambda data: _swept_run(data))]
    vary: tuple[Axis, ...]

    @field_validator("vary", mode="before")
    @classmethod
    def _read_axes(cls, typed: Any, known: ValidationInfo) -> tuple[Axis, ...]:
        if "run" not in known.data:
            return ()
        return read_axes(known.data["run"], typed)

    @property
    def game(self) -> GameFile:
        return self.run.game

    @property
    def size(self) -> int:
        return math.prod(len(axis.values) for axis in self.vary)

    @property
    def summary(self) -> str:
        """Return what is varied in a few words, such as "21 values of pull × 5 seeds"."""
        return " × ".join(axis.summary for axis in self.vary)

    def places(self, index: int) -> tuple[int, ...]:
        """Return which value of each axis a point has."""
        places: list[int] = []
        for axis in reversed(self.vary):
            index, place = divmod(index, len(axis.values))
            places.insert(0, place)
        return tuple(places)

    def settings(self, index: int) -> dict[str, Value]:
        pairs = zip(self.vary, self.places(index), strict=True)
        return {axis.name: axis.shown[place] for axis, place in pairs}

    def point(self, index: int) -> PlaySpec | SolveSpec:
        """Return one of the runs, or raise the `InputError` that it would raise alone."""
        parameters, shared, own = (dict[str, Value]() for _ in range(3))
        for axis, place in zip(self.vary, self.places(index), strict=True):
            name, value = axis.setting, axis.values[place]
            if name not in SWEPT:
                parameters[name.removeprefix("set.")] = value
            elif name in ("learner", "rate"):
                shared |= {f"{name}_x": value, f"{name}_y": value}
            else:
                own[name] = value
        game = self.game.with_parameters(parameters) if parameters else self.game
        return validated(type(self.run), dict(self.run) | shared | own | {"game": game})


def _swept_run(data: object) -> PlaySpec | SolveSpec:
    if isinstance(data, dict) and data.get("kind", "play") in ("play", "solve"):
        data = read_spec(data)
    if not isinstance(data, PlaySpec | SolveSpec):
        raise InputError("A sweep is of self-play or of the solver.")
    return data


RunSpec = PlaySpec | SolveSpec | ScoreSpec | CompareSpec | SweepSpec
_KINDS: dict[str, type[RunSpec]] = {
    "play": PlaySpec,
    "solve": SolveSpec,
    "score": ScoreSpec,
    "compare": CompareSpec,
    "sweep": SweepSpec,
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
