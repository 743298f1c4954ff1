"""Game files: the written form of a game, for the catalogue, uploads, links and the store."""

import hashlib
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from ..domains.base import Domain
from ..domains.points import Labels, Points, read_labels
from ..domains.registry import AnyDomain
from ..formula.parser import parameter_names
from ..formula.tree import LONGEST_FORMULA
from ..formula.vocabulary import GREEK, is_parameter
from ..inputs import Input, InputError, Number, quoted, read_text, suggest, validated
from .matrices.matrix import BY_DIGEST, AnyMatrix, read_matrix
from .matrices.reading import read_table

# Version 2 added matrices and finite domains. A game without either is still written as version 1.
FILE_VERSION = 2
LONGEST_TITLE = 120
LONGEST_STORY = 2000
MOST_PARAMETERS = 50
_OF_FORMULA = ("payoff", "parameters", "domain_x", "domain_y")
_OF_MATRIX = ("matrix", "actions_x", "actions_y")
# The keys that say what is played. The others only describe it.
RULES = frozenset({*_OF_FORMULA, "matrix"})


def _text(noun: str, longest: int) -> BeforeValidator:
    return BeforeValidator(lambda typed: read_text(typed, noun, longest))


Formula = Annotated[str, _text("The formula", LONGEST_FORMULA)]
Strategy = Annotated[tuple[Number, ...], Field(exclude_if=lambda strategy: not strategy)]


class Known(Input):
    """What theory says about a game. One without a value has `lower` and `upper` values instead.

    `value_text` is the value as a formula. The densities are formulas in `x` and in `y`, for a
    player on an interval; where the strategy has atoms as well, they integrate to less than 1.
    A player with finitely many actions has a `strategy` instead: a probability for each.
    """

    value: Number | None = None
    value_text: Formula | None = None
    lower: Number | None = None
    upper: Number | None = None
    equilibrium: Annotated[str, _text("The equilibrium", LONGEST_STORY)] = ""
    density_x: Formula | None = None
    density_y: Formula | None = None
    strategy_x: Strategy = ()
    strategy_y: Strategy = ()


class Gallery(Input):
    """A catalogue game's place: games are sorted by `order` and shown under their `group`."""

    group: Annotated[str, _text("The group", LONGEST_TITLE)]
    order: Number


class GameFile(Input):
    """A game as written. The payoff stays text, exactly as typed; `build_game` checks it.

    A game with a `matrix` has an empty payoff, and its domains are its numbered rows and columns.
    """

    version: int = 1
    title: Annotated[str, _text("The title", LONGEST_TITLE)] = "Custom game"
    payoff: Formula
    parameters: dict[str, Number] = {}  # noqa: RUF012 (pydantic copies defaults)
    domain_x: AnyDomain
    domain_y: AnyDomain
    matrix: AnyMatrix | None = None
    actions_x: Labels = ()
    actions_y: Labels = ()
    story: Annotated[str, _text("The story", LONGEST_STORY)] = ""
    watch_for: Annotated[str, _text("What to watch for", LONGEST_STORY)] = ""
    known: Known | None = None
    gallery: Gallery | None = None

    def __hash__(self) -> int:
        rules = self.payoff, self.matrix, self.domain_x, self.domain_y
        return hash((*rules, *self.parameters.items()))

    @property
    def finite(self) -> bool:
        """Say whether both players have finitely many actions, so that the game is a table."""
        return self.domain_x.actions is not None and self.domain_y.actions is not None

    @property
    def parameter_names(self) -> list[str]:
        """Return the parameters that the payoff names or the file gives, each once."""
        written = parameter_names(self.payoff) if self.payoff else []
        return list(dict.fromkeys([*written, *self.parameters]))

    @property
    def summary(self) -> str:
        """Return the payoff in a line: the formula as typed, or the size of the matrix."""
        return repr(self.matrix) if self.matrix else self.payoff

    @property
    def summary_with_parameters(self) -> str:
        values = (f"{name} = {value:.12g}" for name, value in self.parameters.items())
        return ", ".join([self.summary, *values])

    @property
    def digest(self) -> str:
        """Return a short name that only an equal game has."""
        return hashlib.sha256(self.model_dump_json(context=BY_DIGEST).encode()).hexdigest()[:32]

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        # This runs before the check for unknown keys, which a newer file may well have.
        if str(data.get("version", 1)).removesuffix(".0") not in ("1", "2"):
            raise InputError(
                f"This game has format version {quoted(data['version'])}, and this release of "
                f"Regret Lab reads versions 1 and {FILE_VERSION}. Upgrade to open a newer file.",
                "version",
            )
        if data.get("matrix") is not None:
            return _with_numbered_actions(data)
        for key in (
            key for key in _OF_MATRIX if data.get(key) and data.keys() <= cls.model_fields.keys()
        ):
            raise InputError(f"{quoted(key)} labels a 'matrix', and this game has none.", key)
        return data

    @model_validator(mode="after")
    def _oldest_version(self) -> "GameFile":
        finite = any(domain.actions is not None for domain in (self.domain_x, self.domain_y))
        # The model is frozen, but nobody has seen it yet.
        self.__dict__["version"] = 2 if finite else 1
        return self

    @model_validator(mode="after")
    def _strategies_fit(self) -> "GameFile":
        for player in "xy":
            strategy = getattr(self.known, f"strategy_{player}", ())
            actions = getattr(self, f"domain_{player}").actions
            fits = actions is not None and len(strategy) == len(actions)
            if strategy and not (fits and min(strategy) >= 0 and abs(sum(strategy) - 1) < 0.01):
                message = "A strategy has a probability for each action, and they add up to 1."
                raise InputError(message, f"known.strategy_{player}")
        return self

    @model_serializer(mode="wrap")
    def _own_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        others = _OF_FORMULA if self.matrix else _OF_MATRIX
        return {key: value for key, value in dump(self).items() if key not in others}

    @field_validator("parameters", mode="before")
    @classmethod
    def _named_as_in_formulas(cls, typed: Any) -> dict[str, Any]:
        if not isinstance(typed, Mapping):
            raise InputError('Write the parameters as names with values: {"beta": 0.5}.')
        if len(typed) > MOST_PARAMETERS:
            raise InputError(f"A game may have at most {MOST_PARAMETERS} parameters.")
        values: dict[str, Any] = {}
        for key, value in typed.items():
            name = plain_name(key)
            if not (re.fullmatch(r"[A-Za-z]\w{0,59}", name, re.ASCII) and is_parameter(name)):
                raise InputError(
                    f"{quoted(key)} cannot name a parameter. Use a word that is not a coordinate, "
                    "a function or a constant."
                )
            if name in values:
                raise InputError(f"The parameter {quoted(name)} is given twice.")
            if value is None:
                raise InputError(f"The parameter {quoted(name)} has no value.", name)
            values[name] = value
        return dict(sorted(values.items()))

    def edited(self, **changes: Any) -> "GameFile":
        """Return a copy with other fields. What was known is dropped if the game itself changes."""
        kept = dict(self)
        if changes.get("matrix") is not None:
            kept = {key: value for key, value in kept.items() if key not in _OF_FORMULA}
        elif "payoff" in changes:
            kept = {key: value for key, value in kept.items() if key not in _OF_MATRIX}
        # What was known may not even fit the new game, so it is put back only if that is the same.
        stale = {"known": None, "watch_for": "", "gallery": None}
        copy: GameFile = validated(type(self), kept | stale | changes)
        rules = ("matrix",) if self.matrix else RULES
        if any(getattr(copy, rule) != getattr(self, rule) for rule in rules):
            return copy
        return copy.model_copy(update={key: kept[key] for key in stale.keys() - changes.keys()})

    def with_parameters(self, values: Mapping[str, object]) -> "GameFile":
        """Return a copy in which some parameters have other values, given as numbers or text."""
        named = {plain_name(name): value for name, value in values.items()}
        for name in named:
            if name not in self.parameters and name not in (known := self.parameter_names):
                advice = suggest(name, known) if known else "It has none."
                message = f"This game has no parameter {quoted(name)}. {advice}"
                raise InputError(message, "parameters")
        return self.edited(parameters={**self.parameters, **named})


def plain_name(typed: object) -> str:
    return "".join(GREEK.get(letter, letter) for letter in str(typed).strip())


def _with_numbered_actions(data: dict[str, Any]) -> dict[str, Any]:
    """Give a matrix game the domains that its shape and its labels imply."""
    for key in _OF_FORMULA:
        if data.get(key) and not isinstance(data[key], Domain):
            raise InputError(f"A game with a 'matrix' has no {quoted(key)}. Remove one of them.")
    field = "matrix"
    try:
        if isinstance(data[field], str):
            table = read_table(data[field])
            data = table.fields() | data | {field: table.matrix}
        matrix = read_matrix(data[field])
        data = data | {"payoff": "", "matrix": matrix}
        for player, count, noun in zip("xy", matrix.shape, ("rows", "columns"), strict=True):
            field = f"actions_{player}"
            labels = read_labels(() if data.get(field) is None else data[field])
            if len(labels) not in (0, count):
                raise InputError(f"There are {len(labels)} labels for {count} {noun}.")
            data |= {field: labels, f"domain_{player}": Points.numbered(count, labels)}
    except InputError as error:
        raise InputError(str(error), field) from None
    return data
