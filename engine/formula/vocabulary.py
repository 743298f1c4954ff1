"""The words of the formula language: functions, constants, coordinates and Greek letters."""

import math
import re

MANY = 1000
_OF_ONE = """abs sqrt cbrt exp expm1 log2 log10 log1p sin cos tan cot sec csc asin acos atan sinh
    cosh tanh asinh acosh atanh erf sigmoid relu sign step floor ceil round norm"""

# The least and the greatest number of arguments.
FUNCTIONS: dict[str, tuple[int, int]] = {
    **dict.fromkeys(_OF_ONE.split(), (1, 1)),
    **dict.fromkeys(("pow", "mod", "atan2", "dot", "distance", "geodesic"), (2, 2)),
    **dict.fromkeys(("min", "max", "hypot"), (2, MANY)),
    **dict.fromkeys(("where", "clip"), (3, 3)),
    "log": (1, 2),
}
SYNONYMS = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "tan2")},
    "absolute": "abs",
    "ceiling": "ceil",
    "clamp": "clip",
    "dist": "distance",
    "expit": "sigmoid",
    "fabs": "abs",
    "heaviside": "step",
    "ifelse": "where",
    "ln": "log",
    "maximum": "max",
    "minimum": "min",
    "power": "pow",
    "sgn": "sign",
}
# Misreadings, and the names that functions have in other countries or with unclear bases.
LOOKALIKES = {
    "In": "'ln'", "IN": "'ln'", "Lg": "'log10' or 'log2'",
    "lg": "'log10' or 'log2'", "ld": "'log2'", "lb": "'log2'",
    "tg": "'tan'", "ctg": "'cot'", "cotg": "'cot'", "cotan": "'cot'", "cosec": "'csc'",
    "arctg": "'atan'", "sh": "'sinh'", "ch": "'cosh'", "th": "'tanh'", "sq": "'sqrt'",
}  # fmt: skip
CONSTANTS = {"pi": math.pi, "e": math.e, "undefined": math.nan}
KEYWORDS = ("and", "or", "not", "if", "else", "otherwise")

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho
    sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Phi Psi Omega"""
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΦΨΩ", _GREEK_NAMES.split(), strict=True))

COORDINATE = re.compile(r"([xy])(?:_?([1-9]\d*))?", re.IGNORECASE | re.ASCII)
COORDINATES = re.compile(f"(?:{COORDINATE.pattern})+", re.IGNORECASE | re.ASCII)


def function_named(word: str) -> str | None:
    """Return the usual name of the function that a word stands for, in any letter case."""
    name = SYNONYMS.get(word.lower(), word.lower())
    return name if name in FUNCTIONS else None


def is_parameter(word: str) -> bool:
    """Say whether a word has no meaning of its own in a formula."""
    taken = word.lower() in (*CONSTANTS, *KEYWORDS) or function_named(word)
    return not (taken or COORDINATES.fullmatch(word))


def nearly_a_function(word: str) -> str | None:
    """Return a function whose name is one insertion, deletion, change or swap from the word.

    >>> nearly_a_function("sinn"), nearly_a_function("sqtr"), nearly_a_function("beta")
    ('sin', 'sqrt', None)
    """
    near = [name for name in (*FUNCTIONS, *SYNONYMS) if _one_edit(word.lower(), name)]
    return min(near, key=lambda name: (len(set(name) ^ set(word.lower())), len(name)), default=None)


def _one_edit(word: str, name: str) -> bool:
    while word and name and word[0] == name[0]:
        word, name = word[1:], name[1:]
    swapped = word[1:2] + word[:1] + word[2:]
    return name in (word[1:], swapped) or name[1:] in (word, word[1:])
