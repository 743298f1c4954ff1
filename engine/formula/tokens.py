"""Cut a formula into tokens, so that plain text, Unicode and LaTeX meet in one grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import InputError, quoted, suggest
from .characters import Source
from .tree import Span, fault
from .vocabulary import (
    CONSTANTS,
    COORDINATE,
    COORDINATES,
    FUNCTIONS,
    GREEK,
    KEYWORDS,
    LOOKALIKES,
    function_named,
    is_parameter,
    nearly_a_function,
)


@dataclass(frozen=True, slots=True)
class Token:
    """`kind` is a terminal of the grammar, or BAR until it is known which way a bar faces."""

    kind: str
    text: str
    span: Span


OPENING = ("OPEN", "LEFT", "BEGIN")
CLOSING = ("CLOSE", "RIGHT", "END")
ENDS_A_VALUE = ("NUMBER", "NAME", "FACTORIAL", *CLOSING)


def _spelt(kind: str, text: str, spellings: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(spellings.split(), (kind, text))


_SYMBOLS = {
    **{sign: ("SIGN", sign) for sign in "+-"},
    **{bracket: ("OPEN", bracket) for bracket in "([{"},
    **{bracket: ("CLOSE", bracket) for bracket in ")]}"},
    **_spelt("OPEN", "{", r"\{ \lbrace"),
    **_spelt("CLOSE", "}", r"\} \rbrace"),
    **_spelt("TIMES", "*", r"* .* \cdot \times \ast"),
    **_spelt("TIMES", "/", r"/ ./ \div"),
    **_spelt("RAISE", "^", "^ ** .^"),
    **_spelt("COMPARE", "<", r"< \lt"),
    **_spelt("COMPARE", ">", r"> \gt"),
    **_spelt("COMPARE", "<=", r"<= =< \le \leq \leqslant"),
    **_spelt("COMPARE", ">=", r">= => \ge \geq \geqslant"),
    **_spelt("COMPARE", "!=", r"!= <> ~= \ne \neq"),
    **_spelt("COMPARE", "==", "== ="),
    **_spelt("AND", "and", r"& && \land \wedge"),
    **_spelt("OR", "or", r"\lor \vee"),
    **_spelt("NOT", "not", r"\neg \lnot"),
    **_spelt("COMMA", ",", ", ;"),
    **_spelt("BAR", "abs", r"| \| \vert \Vert \mid"),
    **_spelt("LEFT", "abs", r"\lvert \lVert \left| \left\| \left\vert \left\Vert"),
    **_spelt("RIGHT", "abs", r"\rvert \rVert \right| \right\| \right\vert \right\Vert"),
    # The Euclidean norm may name itself.
    **_spelt("RIGHT", "abs", r"\rVert_2 \rVert_{2} \right\|_2 \right\|_{2}"),
    **_spelt("BAR", "abs", r"|_2 |_{2} \|_2 \|_{2}"),
    **{f"\\l{name}": ("LEFT", name) for name in ("floor", "ceil")},
    **{f"\\r{name}": ("RIGHT", name) for name in ("floor", "ceil")},
    **_spelt("FRACTION", "/", r"\frac \dfrac \tfrac \cfrac"),
    **_spelt("FRACTION", "binomial", r"\binom \dbinom \tbinom"),
    **_spelt("FACTORIAL", "!", "!"),
    **_spelt("BEGIN", "cases", r"\begin{cases} \begin{dcases}"),
    **_spelt("END", "cases", r"\end{cases} \end{dcases}"),
    **_spelt("ROW", "row", r"\\"),
}
_STYLE = r"\\(?:operatorname\*?|math(?:rm|it|bf|sf|op)|text(?:rm|it)?|mbox)"
_SUBSCRIPT = r"(?:_\{[ ]*\w+[ ]*\})"
_DECOR = r"\$|`|\\[][(),;:! ]|\\(?:q?quad|displaystyle|left|right|[bB]igg?[lr]?)(?![a-zA-Z])"
_SYMBOL = "|".join(
    re.escape(symbol) + ("(?![a-zA-Z])" if symbol[-1].isalpha() else "")
    for symbol in sorted(_SYMBOLS, key=len, reverse=True)
)
_TOKEN = re.compile(
    rf"""(?P<symbol>{_SYMBOL})
    |\\?(?P<series>sum|prod)[ ]*_[ ]*(?P<opening>[{{(])[ ]*\\?(?P<bound>[A-Za-z]+)[ ]*=
    |(?P<blank>[ ]+|{_DECOR}|\\math(?:bb|bf)\{{1\}}_?|{_STYLE}(?=[ ]*\{{[^{{}}]*[^\w{{}} ]))
    |(?P<number>(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)
    |{_STYLE}[ ]*\{{(?P<styled>[\w ]*)\}}
    |(?:(?:np|numpy)(?:\.linalg)?|math|Math|sp|sympy|scipy\.special|torch|jnp)\.(?P<library>[A-Za-z]\w*)
    |\\(?P<command>[A-Za-z]+)(?P<index>[ ]?(?:{_SUBSCRIPT}|_[A-Za-z\d]))?
    |(?P<word>[A-Za-z](?:{_SUBSCRIPT}|\w)*)""",
    re.VERBOSE | re.ASCII,
)
_LEFT_SIDE = re.compile(
    rf"(?: |{_DECOR})*(?:(?P<name>{_STYLE}\{{\w+\}}|\\?[A-Za-z]\w*) ?(?:_\w+|\{{\w+\}})? *"
    r"(?:(?:\\left)?\((?P<players>(?:[^()=<>]|\(\d\))*)\))? *)?:?=(?![=<>])",
    re.ASCII,
)
_BEFORE_BRACKET = re.compile(r" *(?:\\left *)?\(")
_PYTHON = {"import", "def", "return", "for", "in", "is", "while", "class", "None", "True", "False"}
_ADVICE = {
    "%": "Write mod(a, b) for a remainder, or 0.5 for 50%.",
    "?": "Write where(condition, a, b) for a branch.",
    **dict.fromkeys(("@", r"\top"), "Write dot(a, b) for an inner product."),
    **dict.fromkeys(("∞", r"\infty"), "A payoff must be finite, and so must the limits of a sum."),
    **dict.fromkeys((r"\sum", r"\prod"), r"Give it an index and limits, as in \sum_{n=0}^{20}."),
    **dict.fromkeys(("∈", r"\in"), "Bounds go under Domains. For a condition, write 0 <= x <= 1."),
    r"\begin": "Of LaTeX's tables, a formula takes cases. A matrix is a game of its own.",
}


def left_side(source: Source) -> re.Match[str] | None:
    """Find a heading such as `u(x, y) =`, which says nothing about the payoff."""
    found = _LEFT_SIDE.match(source.plain)
    return found if found and is_parameter(found["name"] or "u") else None


def foreign(text: str, span: Span, advice: str = "") -> InputError:
    return fault(f"{quoted(text)} is not part of the formula language. {advice}".strip(), span)


def tokenize(source: Source) -> Iterator[Token]:
    heading = left_side(source)
    place = heading.end() if heading else 0
    digits_apart, indices = 0, []
    while place < len(source.plain):
        found = _TOKEN.match(source.plain, place)
        if found is None:
            raise _stray(source, place)
        if digits_apart and found["number"] and found[0][0].isdigit():
            # As in LaTeX, \frac12 is a half.
            yield Token("NUMBER", found[0][0], source.span(place, place + 1))
            place, digits_apart = place + 1, digits_apart - 1
            continue
        indices += [found["bound"]] if found["series"] else []
        for token in _with_index(found, source, indices) or _tokens_of(found, source):
            digits_apart = 2 if token.kind == "FRACTION" else 0
            yield token
        place = found.end()


def _stray(source: Source, place: int) -> InputError:
    rest = re.match(r"[._]+\w*|\\.?|.", source.plain[place:], re.DOTALL)
    span = source.span(place, place + (rest.end() if rest else 1))
    typed = source.typed[slice(*span)]
    if not typed.isprintable():
        return fault(f"The invisible character U+{ord(typed[-1]):04X} cannot be read.", span)
    return foreign(typed, span, _ADVICE.get(typed, ""))


def _with_index(found: re.Match[str], source: Source, indices: list[str]) -> list[Token]:
    """Split a word such as nx or x_iy_i into its factors, given the indices of sums so far."""
    if not indices or not found["word"]:
        return []
    index = "|".join(indices)
    factor = rf"[xy]_(?:\{{ *(?:{index}) *\}}|{index})|{index}|[xy](?:_?\d|_\{{\d\}})?"
    parts = list(re.finditer(factor, found[0]))
    if "".join(part[0] for part in parts) != found[0] or not is_parameter(
        re.sub("[{} ]", "", found[0])
    ):
        return []
    names = [re.sub(r"[{} ]|_(?=\{?\d)", "", part[0]) for part in parts]
    spans = [
        source.span(found.start() + part.start(), found.start() + part.end()) for part in parts
    ]
    return [Token("NAME", name, span) for name, span in zip(names, spans, strict=True)]


def _tokens_of(found: re.Match[str], source: Source) -> Iterator[Token]:
    span = source.span(*found.span())
    if found["symbol"]:
        yield Token(*_SYMBOLS[found[0]], span)
    elif found["series"]:
        if not is_parameter(found["bound"]):
            raise fault(f"{quoted(found['bound'])} cannot be an index. Use n or k.", span)
        yield Token("SERIES", found["series"], span)
        yield Token("NAME", found["bound"], span)
        yield Token("OPEN", found["opening"], source.span(*found.span("opening")))
    elif found["number"]:
        yield Token("NUMBER", found[0].lower(), span)
    elif found["command"] == "sqrt" and source.plain.startswith("[", found.end()):
        yield Token("ROOT", "sqrt", span)
    elif found["command"]:
        yield from _command(found["command"], re.sub("[{} ]", "", found["index"] or ""), span)
    elif name := found["library"]:
        if not (function_named(name) or name.lower() in CONSTANTS):
            raise foreign(found[0], span, suggest(name, FUNCTIONS))
        yield from _word(name, span)
    elif found["styled"]:
        for word in found["styled"].split():
            yield from _word("if" if word in ("for", "when") else word, span)
    elif found["word"]:
        word = re.sub("[{} ]", "", found[0])
        if not COORDINATES.fullmatch(word):
            if _BEFORE_BRACKET.match(source.plain, found.end()):
                _refuse_misspelt(word, span)
            yield from _word(word, span)
            return
        for part in re.finditer("[xyXY][^xyXY]*", found[0]):
            place = source.span(found.start() + part.start(), found.start() + part.end())
            yield Token("NAME", re.sub("[_{} ]", "", part[0].lower()), place)


def _command(name: str, index: str, span: Span) -> Iterator[Token]:
    letter = name.removeprefix("var")
    if letter in GREEK.values():
        yield Token("NAME", letter + index, span)
    elif function_named(name):
        yield from _word(name + index, span)
    else:
        known = [*FUNCTIONS, *GREEK.values(), "frac", "cdot", "times", "left", "right", "sum"]
        advice = f"Did you mean {LOOKALIKES[name]}?" if name in LOOKALIKES else suggest(name, known)
        advice = _ADVICE.get(f"\\{name}", advice if advice.startswith("Did") else "")
        raise foreign(f"\\{name}", span, advice)


def _word(word: str, span: Span) -> Iterator[Token]:
    lower = word.lower()
    stem, _, index = lower.partition("_")
    if name := function_named(word):
        yield Token("FUNCTION", name, span)
    elif stem == "log" and index.isdigit():
        yield Token("FUNCTION", lower, span)
    elif lower in KEYWORDS:
        yield Token(lower.upper(), lower, span)
    elif lower in CONSTANTS:
        yield Token("NAME", lower, span)
    elif word[0].isdigit():
        if not word.isdigit():
            raise foreign(word, span)
        yield Token("NUMBER", word, span)
    elif COORDINATES.fullmatch(word):
        for player, digits in COORDINATE.findall(lower):
            yield Token("NAME", player + digits, span)
    elif word in _PYTHON or "__" in word or word[0] == "_" or function_named(stem):
        raise foreign(word, span)
    elif lower in ("inf", "infinity", "nan"):
        raise foreign(word, span, _ADVICE["∞"])
    elif COORDINATES.fullmatch(word[1:]):
        raise fault(
            f"{quoted(word)} could be {word[0]}*{word[1:]} or a parameter named {word}. Write "
            f"{word[0]}*{word[1:]} for the product, or {word[0]}_{word[1:]} for one parameter.",
            span,
        )
    else:
        yield Token("NAME", word, span)


def _refuse_misspelt(word: str, span: Span) -> None:
    if len(word) < 3 or not is_parameter(word) or word.lower().startswith("log_"):
        return
    if word[0] in "xyXY" and function_named(word[1:]):
        raise fault(f"Unknown function {quoted(word)}. Did you mean {word[0]}*{word[1:]}?", span)
    if name := nearly_a_function(word):
        advice = f"Did you mean '{name}'? If it is a parameter, write {word}*(…)."
        raise fault(f"Unknown function {quoted(word)}. {advice}", span)
