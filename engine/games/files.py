"""Game files: the written form of a game, for the catalogue, uploads, links and the store."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, field_validator, model_validator

from ..domains.registry import AnyDomain
from ..formula.parser import parameter_names
from ..formula.tree import LONGEST_FORMULA
from ..formula.vocabulary import GREEK, is_parameter
from ..inputs import Input, InputError, Number, quoted, read_count, suggest, validated

FILE_VERSION = 1
LARGEST_FILE = 2**20
LONGEST_TITLE = 120
LONGEST_STORY = 2000
MOST_PARAMETERS = 50
DEEPEST_JSON = 20
_RULES = ("payoff", "parameters", "domain_x", "domain_y")


def _text(noun: str, longest: int) -> BeforeValidator:
    def read(typed: object) -> str:
        if isinstance(typed, bool) or not isinstance(typed, str | int | float):
            raise InputError(f"{noun} must be text in double quotes.")
        text = str(typed)
        if len(text) > longest:
            raise InputError(f"{noun} has {len(text):,} characters. The limit is {longest:,}.")
        if re.search("[\ud800-\udfff]", text):
            raise InputError(f"{noun} holds half of a Unicode character.")
        return text

    return BeforeValidator(read)


Formula = Annotated[str, _text("The formula", LONGEST_FORMULA)]


class Known(Input):
    """What theory says about a game. One without a value has `lower` and `upper` values instead.

    `value_text` is the value as a formula. The densities are formulas in `x` and in `y`, for a
    player on an interval; where the strategy has atoms as well, they integrate to less than 1.
    """

    value: Number | None = None
    value_text: Formula | None = None
    lower: Number | None = None
    upper: Number | None = None
    equilibrium: Annotated[str, _text("The equilibrium", LONGEST_STORY)] = ""
    density_x: Formula | None = None
    density_y: Formula | None = None


class Gallery(Input):
    """A catalogue game's place: games are sorted by `order` and shown under their `group`."""

    group: Annotated[str, _text("The group", LONGEST_TITLE)]
    order: Number


class GameFile(Input):
    """A game as written. The payoff stays text, exactly as typed; `build_game` checks it."""

    version: int = FILE_VERSION
    title: Annotated[str, _text("The title", LONGEST_TITLE)] = "Custom game"
    payoff: Formula
    parameters: dict[str, Number] = {}  # noqa: RUF012 (pydantic copies defaults)
    domain_x: AnyDomain
    domain_y: AnyDomain
    story: Annotated[str, _text("The story", LONGEST_STORY)] = ""
    watch_for: Annotated[str, _text("What to watch for", LONGEST_STORY)] = ""
    known: Known | None = None
    gallery: Gallery | None = None

    def __hash__(self) -> int:
        return hash((self.payoff, *self.parameters.items(), self.domain_x, self.domain_y))

    @model_validator(mode="before")
    @classmethod
    def _known_version(cls, data: Any) -> Any:
        # This runs before the check for unknown keys, which a newer file may well have.
        if isinstance(data, dict) and str(data.get("version", 1)) not in ("1", "1.0"):
            raise InputError(
                f"This game has format version {quoted(data['version'])}, and this release of "
                f"Regret Lab reads version {FILE_VERSION}. Upgrade to open a newer file.",
                "version",
            )
        return data

    @field_validator("parameters", mode="before")
    @classmethod
    def _named_as_in_formulas(cls, typed: Any) -> dict[str, Any]:
        if not isinstance(typed, Mapping):
            raise InputError('Write the parameters as names with values: {"beta": 0.5}.')
        if len(typed) > MOST_PARAMETERS:
            raise InputError(f"A game may have at most {MOST_PARAMETERS} parameters.")
        values: dict[str, Any] = {}
        for key, value in typed.items():
            name = _plain_name(key)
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
        copy: GameFile = validated(GameFile, {**dict(self), **changes})
        if all(getattr(copy, rule) == getattr(self, rule) for rule in _RULES):
            return copy
        stale = {"known": None, "watch_for": "", "gallery": None}
        return copy.model_copy(update={key: stale[key] for key in stale.keys() - changes.keys()})

    def with_parameters(self, values: Mapping[str, object]) -> "GameFile":
        """Return a copy in which some parameters have other values, given as numbers or text."""
        named = {_plain_name(name): value for name, value in values.items()}
        for name in (name for name in named if name not in self.parameters):
            used = parameter_names(self.payoff)
            if name not in used:
                advice = suggest(name, used) if used else "It has none."
                message = f"This game has no parameter {quoted(name)}. {advice}"
                raise InputError(message, "parameters")
        return self.edited(parameters={**self.parameters, **named})


def _plain_name(typed: object) -> str:
    return "".join(GREEK.get(letter, letter) for letter in str(typed).strip())


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"The key {quoted(key)} appears twice. Keep one.")
        found[key] = value
    return found


def _refuse_deep(data: object) -> None:
    level = [data]
    for _ in range(DEEPEST_JSON):
        inner = (list(part.values()) if isinstance(part, dict) else part for part in level)
        level = [item for part in inner if isinstance(part, list) for item in part]
    if level:
        raise RecursionError


def read_game_file(content: bytes) -> GameFile:
    """Read the bytes of a game file, or say what is wrong and where."""
    if len(content) > LARGEST_FILE:
        raise InputError(f"The file has {len(content):,} bytes. A game file may have 1 MB.")
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats, parse_int=read_count)
        _refuse_deep(data)
    except json.JSONDecodeError as error:
        advice = r" Write each backslash twice: \\frac." if "escape" in error.msg else ""
        raise InputError(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}.{advice}"
        ) from None
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8 text. Save it again as UTF-8.") from None
    except RecursionError:
        raise InputError(f"The file is nested more than {DEEPEST_JSON} levels deep.") from None
    if not isinstance(data, dict):
        raise InputError("A game file is one JSON object, with a payoff, domain_x and domain_y.")
    try:
        return validated(GameFile, data)
    except InputError as error:
        # A file has no form field to stand beside, so the message itself must say where.
        named = error.field in ("", "version") or quoted(error.field) in str(error)
        raise InputError(f"{'' if named else f'In {error.field}: '}{error}", error.field) from None


def write_game_file(file: GameFile) -> str:
    """Return the file's text, one key a line, leaving out what is empty."""
    data = file.model_dump(mode="json", exclude_none=True)
    lines = [
        f'  "{key}": {json.dumps(value, ensure_ascii=False)}'
        for key, value in data.items()
        if value or key in ("title", "payoff")
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"
