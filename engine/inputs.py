"""The boundary: what people type becomes a value, or a message that names the cause.

Modules take `InputError`, `quoted` and `suggest` from here. Only the formula reader, which this
module uses for numbers such as pi/2, takes them from errors.py.
"""

import math
import re
import unicodedata
from decimal import Decimal
from numbers import Real
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError
from pydantic import model_validator as validator

from .errors import InputError, quoted, suggest

LONGEST_NUMBER = 60
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, _'’])\d{3}(\1\d{3})*(\.\d*)?")
_DOTTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_POWER_OF_TEN = re.compile(r"(?:(.+?) ?[*x×·] ?)?10 ?(?:\^|\*\*) ?([+-]?\d{1,3})")
FRACTION = re.compile(r"([+-]?\d{1,15})/([1-9]\d{0,14})", re.ASCII)
# Not arithmetic, though it looks so: a range, a date, 1e-3 typed half-way, or two numbers.
_NOT_ARITHMETIC = re.compile(r"-?[\d.]+(-[\d.]+)+|\d+/\d+/\d+|.*\d\.?e[+-]?|.*[\w)] +[-+]\S.*")
_SUPERSCRIPTS = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")

Value = TypeVar("Value")


class Input(BaseModel):
    """A frozen model of outside input, in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise InputError(f"Unknown key {quoted(key)}. {suggest(key, cls.model_fields)}")
        return data


def validated(kind: type[Value] | Any, data: object) -> Value:
    """Build a model, or a union of models, raising `InputError` for the first fault."""
    try:
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return kind.model_validate(data)  # type: ignore[return-value]
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as failure:
        fault = failure.errors()[0]
    path = [str(part) for part in fault["loc"]]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        raise InputError(str(cause), ".".join(filter(None, [*path, cause.field])), cause.span)
    field = ".".join(path)
    if fault["type"] == "missing":
        raise InputError(f"{quoted(field)} is missing.", field)
    raise InputError(f"{quoted(field)}: {fault['msg']}." if field else f"{fault['msg']}.", field)


def read_text(typed: object, noun: str, longest: int) -> str:
    """Read a piece of a person's text, which `noun` names in messages."""
    if isinstance(typed, bool) or not isinstance(typed, str | Real):
        raise InputError(f"{noun} must be text in double quotes.")
    text = str(typed)
    if len(text) > longest:
        raise InputError(f"{noun} has {len(text):,} characters. The limit is {longest:,}.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{noun} holds half of a Unicode character.")
    return text


def _plain(typed: object) -> str:
    text = "" if typed is None else str(typed).strip()
    if not text:
        raise InputError("Enter a number.")
    if len(text) > LONGEST_NUMBER:
        raise InputError(f"A number may have at most {LONGEST_NUMBER} characters.")
    text = unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r"^\g<0>", text))
    text = text.replace("−", "-").replace("–", "-").lower()
    if (power := _POWER_OF_TEN.fullmatch(text)) and re.fullmatch(r"[-+\d.,_' ]*", power[1] or ""):
        factor = power[1] or ""
        return f"{factor}{'' if factor.strip('+- ') else 1}e{power[2]}"
    return text


def _decimal(text: str, typed: object) -> Decimal:
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if _DECIMAL.fullmatch(text):
        return Decimal(text)
    if _DECIMAL.fullmatch(text.replace(",", ".")):
        raise InputError(f"Use a decimal point: write {text.replace(',', '.')}.")
    if fraction := FRACTION.fullmatch(text):
        return Decimal(int(fraction[1]) / int(fraction[2]))
    # The formula reader is slow to import, and most numbers never need it.
    from .formula.constants import constant_value

    value = None if _NOT_ARITHMETIC.fullmatch(text) else constant_value(str(typed))
    if value is None:
        raise InputError(f"{quoted(typed)} is not a number.")
    return Decimal(value)


def read_number(typed: object) -> float:
    """Read a real number as people type it, or as a formula without players or parameters.

    >>> read_number(" −1e-3"), read_number("1,000,000.5"), read_number("π/2")
    (-0.001, 1000000.5, 1.5707963267948966)
    """
    if type(typed) is float and math.isfinite(typed):
        return typed
    text = _plain(typed)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"{quoted(typed)} could be {readings}. Write the one you mean.")
    number = float(_decimal(text, typed))
    if abs(number) == float("inf"):
        raise InputError(f"{quoted(typed)} is too large.")
    return number


def read_count(typed: object) -> int:
    """Read a whole number as people type it, exactly.

    >>> [read_count(text) for text in ("1e6", "1,000,000", "1 000 000", "10^6")]
    [1000000, 1000000, 1000000, 1000000]
    """
    text = _plain(typed)
    if _DOTTED.fullmatch(text):
        if text.count(".") == 1:
            readings = f"{text.replace('.', '')} or {float(text):g}"
            raise InputError(f"{quoted(typed)} could be {readings}. Write the one you mean.")
        text = text.replace(".", "")
    number = _decimal(text, typed)
    if number != number.to_integral_value():
        raise InputError(f"{quoted(typed)} is not a whole number.")
    return int(number)


def count_between(name: str, least: int, most: int) -> BeforeValidator:
    """Annotate an `int` field that is typed by a person and has limits."""

    def read(typed: object) -> int:
        count = read_count(typed)
        if not least <= count <= most:
            raise InputError(f"{name} must be between {least:,} and {most:,}.")
        return count

    return BeforeValidator(read)


def one_of(noun: str, *words: str) -> BeforeValidator:
    """Annotate a `str` field that is one of some words, typed in any letter case."""

    def read(typed: object) -> str:
        word = str(typed).strip().lower()
        if word not in words:
            raise InputError(f"Unknown {noun} {quoted(typed)}. {suggest(word, words)}")
        return word

    return BeforeValidator(read)


Number = Annotated[float, BeforeValidator(read_number)]
