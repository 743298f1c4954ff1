"""What an editor shows while a person types: cheap, and needing no domains."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .parser import DECIMAL_COMMA, bare, parameter_names, parse
from .printing import to_latex
from .tokens import left_side
from .tree import Node, Span, walk
from .vocabulary import CONSTANTS, COORDINATES, GREEK, function_named, is_parameter

_PLAYERS = "The players are x and y"
_OF_MANY = ("min", "max", "hypot")


@dataclass(frozen=True, slots=True)
class Hint:
    """A remark on a formula that is valid, but may not say what was meant."""

    message: str
    span: Span


@dataclass(frozen=True, slots=True)
class Reading:
    """A formula as understood: its LaTeX without dollar signs, its parameters, and any hints."""

    latex: str
    parameters: tuple[str, ...]
    hints: tuple[Hint, ...]


def read_formula(text: str) -> Reading:
    """Parse a formula without building a game, raising `InputError` if it cannot be read.

    >>> read_formula("beta(x-y)²").parameters
    ('beta',)
    """
    tree = parse(text)
    hints: dict[str, Hint] = {}
    for hint in (*_on_heading(text), *_on_names(tree, text), *_on_commas(tree, text)):
        hints.setdefault(hint.message, hint)
    return Reading(to_latex(tree), tuple(parameter_names(text)), tuple(hints.values()))


def _on_heading(text: str) -> Iterator[Hint]:
    source = bare(text)
    heading = left_side(source)
    if heading and heading["players"] and "x" not in heading["players"].lower():
        message = f"{_PLAYERS}, whatever the left-hand side calls them."
        yield Hint(message, source.span(*heading.span("players")))


def _on_names(tree: Node, text: str) -> Iterator[Hint]:
    names = [node for node in walk(tree) if node.kind == "name"]
    has_players = any(COORDINATES.fullmatch(node.word) for node in names) or any(
        node.kind == "index" and "_" in node.word for node in walk(tree)
    )
    for node in (node for node in names if is_parameter(node.word)):
        word, after = node.word, text[node.span[1] :]
        if re.fullmatch(r"s_?[12]?", word) and (word != "s" or re.match(r"\^\{?[12]|[¹²]", after)):
            message = (
                f"{_PLAYERS}: write x for the paper's s^1 and y for s^2. Here s is a parameter."
            )
            yield Hint(message, node.span)
        elif re.fullmatch("[xy]0", word, re.IGNORECASE):
            yield Hint(f"{word} is a parameter. Coordinates count from 1.", node.span)
        elif meant := run_together(word):
            yield Hint(f"{word} is one parameter. Did you mean {meant}?", node.span)
        elif after.startswith("(") and len(word) > 2 and word not in GREEK.values():
            yield Hint(f"{word} is not a function, so it multiplies the brackets.", node.span)
        elif not has_players:
            yield Hint(f"{_PLAYERS}. This payoff uses neither, so it is constant.", node.span)


def run_together(word: str) -> str | None:
    """Split a word such as sinx, pix or xa into the two things that it may stand for."""
    for cut in range(1, len(word)):
        left, right = word[:cut], word[cut:]
        if function_named(left) and COORDINATES.fullmatch(right):
            return f"{left}({right})"
        for action, other in ((left, right), (right, left)):
            known = other in (*CONSTANTS, *GREEK.values()) or function_named(other)
            if COORDINATES.fullmatch(action) and (known or re.fullmatch("[A-Za-z]", other)):
                return f"{left}*{right}"
    return None


def _on_commas(tree: Node, text: str) -> Iterator[Hint]:
    """Point out a decimal comma that happens to be valid, as in max(x, 0,5)."""
    lists = (node.parts for node in walk(tree) if node.word in _OF_MANY and node.parts[2:])
    commas = {part.span[1] for parts in lists for part in parts[:-1]}
    spaced = re.search(",\\s|;", text)
    for found in DECIMAL_COMMA.finditer(text):
        if found.end(1) in commas and (spaced or (found[1] == "0" and found[2] != "1")):
            advice = f"For one number, use a decimal point: {found[1]}.{found[2]}."
            yield Hint(f"{found[0]} is two arguments. {advice}", found.span())
