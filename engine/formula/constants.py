"""A formula without players or parameters, such as 2pi or sqrt(2)/2, as a number."""

import math

from ..errors import InputError, quoted
from .lowering import lower
from .parser import parse
from .tree import walk

_OF_NUMBERS = ("number", "call", "power", "negate", "product", "sum", "factorial")


def constant_value(text: str) -> float | None:
    """Return the value, or None if the text is no such formula.

    >>> constant_value("2^-2"), constant_value("2x")
    (0.25, None)
    """
    try:
        nodes = list(walk(parse(text)))
    except InputError as error:
        if "could be" in str(error) and not set(text) & set("xyXY"):
            raise InputError(str(error)) from None
        return None
    if "=" in text or any(n.kind not in _OF_NUMBERS and n.word not in ("pi", "e") for n in nodes):
        return None
    try:
        program = lower(text, (1, 1), {})
    except InputError:
        return None
    value = float(program.steps[program.result].value)
    if not math.isfinite(value):
        raise InputError(f"{quoted(text)} has no finite value.")
    return value
