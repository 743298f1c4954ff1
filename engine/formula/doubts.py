"""Text that the grammar can read, but that was likely meant otherwise. It gets a question."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..errors import InputError, quoted
from .characters import Source
from .printing import to_text
from .tree import Node, fault, walk
from .vocabulary import COORDINATES, LOOKALIKES

ONE_PAYOFF = (
    "A game has one payoff, with no comma: only zero-sum games are played. Enter player 1's, "
    "and player 2 gets its negative."
)
_NUMBER = r"(?:[-+]\s*)?(?:[\d.]*\s?\\?pi\b|[\d.]+)(?:\s?/\d+)?"
_NAMES = r"\(?[xy][\w{}]*(?:\s*,\s*[xy][\w{}]*)*\)?"
_BELOW = r"\s*(?:<=?|\\leq?(?:slant)?\b)\s*"
_WORD = r"(?:on|over|for(?:\sall)?|with|where(?!\s*[(\[{\\]))"
_BOUNDS = re.compile(
    rf"""(?:(?P<word>\b{_WORD}\b|\\text\{{[ ]*{_WORD}[ ]*\}})|(?<!\\)[,;]|\\(?:q?quad|forall)\b
      |(?=\(\s*{_NUMBER}{_BELOW}[xy]\s*,\s*[xy]{_BELOW}{_NUMBER}\s*\)\s*$)(?<=\s))
    (?:[ $(]|\\[,; ]|\\q?quad\b)*
    (?:{_NUMBER}{_BELOW}{_NAMES}
      |{_NAMES}\s*(?:∈|\\in\b|in\b|(?:[<>]=?|\\[lg]eq?\b)\s*{_NUMBER})
      |(?(word)(?:(?:\\left)?\[?\s*{_NUMBER}\s*[,;]\s*{_NUMBER}|the\sunit)
              |\[\s*{_NUMBER}\s*,\s*{_NUMBER}\s*\]))""",
    re.ASCII | re.VERBOSE,
)
_SECOND_HEADING = re.compile(
    r"(?<![\w\\])(?:[uvUfg]|\\?pi)(?:_?\{?[2By]\}?)? *(?:\([^()]*\))? *:?=(?!=)"
)
_RUN_TOGETHER = re.compile(
    rf"(?P<name>(?:arc|a)?(?:sin|cos|tan)h?|ln|(?-i:In|lg)|sqrt|(?:cot|sec|csc|exp|log|abs)(?=\d*(?:pi)?[xy]))"
    rf"(?P<number>\d+(?:pi)?|pi|(?<=(?-i:In|lg)))(?P<rest>(?:{COORDINATES.pattern})?)",
    re.IGNORECASE,
)
_APPLIED = re.compile(r"(?:\^\{?\d\}?|[²³])? *(?:\\left *)?[(\[{|]")
_TIMES = re.compile(r"\s*(?:[*·⋅×]|\\cdot|\\times)")
_OF_ANGLES = ("sin", "cos", "tan", "cot", "sec", "csc", "exp")


def after_the_payoff(source: Source, start: int) -> Iterator[InputError]:
    """Find bounds or a second payoff after the formula, which begins at `start`."""
    text = source.plain
    # The commas of cases in words stand before conditions, too.
    end = (
        condition.start() if (condition := re.search(r"\b(?:if|otherwise)\b", text)) else len(text)
    )
    for found in _BOUNDS.finditer(text, start, end):
        before = text[start : found.start()]
        if before.strip(" $") and _is_closed(before) and not re.search(r"[-+*/^<>=] *$", before):
            message = "Bounds go under Domains. Enter the payoff alone here."
            yield fault(message, source.span(found.start(), len(text)))
    second = _SECOND_HEADING.search(text, start, end) if start else None
    if second and _is_closed(text[start : second.start()]):
        yield fault(ONE_PAYOFF, source.span(second.start(), len(text)))


def _is_closed(text: str) -> bool:
    opened = sum(map(text.count, ("(", "[", "{", "\\begin")))
    return opened == sum(map(text.count, (")", "]", "}", "\\end")))


def is_run_together(word: str) -> bool:
    """Say whether a word such as sin2x is a function and its argument, with no space between."""
    found = _RUN_TOGETHER.fullmatch(word)
    return bool(found and (found["number"] or found["rest"]))


def doubtful_names(tree: Node, text: str) -> Iterator[tuple[str, InputError]]:
    """Find the would-be parameters that look like functions."""
    for node in (node for node in walk(tree) if node.kind == "name"):
        word, (start, end) = node.word, node.span
        applied = _APPLIED.match(text, end)
        if word == "n" and applied and re.search(r"(?<![\w.])1$", text[:start]):
            yield word, fault("Did you mean ln? Otherwise write n*(…).", (start - 1, end))
        elif word in LOOKALIKES and (
            applied or (word in ("In", "lg", "tg") and re.match(r" +[\w\\]", text[end:]))
        ):
            advice = f"Did you mean {LOOKALIKES[word]}? If it is a parameter, write {word}*(…)."
            yield word, fault(f"Unknown function {quoted(word)}. {advice}", node.span)
        elif is_run_together(word):
            advice = f"Did you mean {_spaced(word)}? A parameter needs another name."
            yield (
                word,
                fault(f"{quoted(word)} runs a function into its argument. {advice}", node.span),
            )


def _spaced(word: str) -> str:
    found = _RUN_TOGETHER.fullmatch(word)
    assert found
    number, rest = found["number"].lower(), found["rest"].lower()
    name = found["name"] if found["name"] in LOOKALIKES else found["name"].lower()
    readings = [
        f"{each}({number}{' ' * number.endswith('i') if rest else ''}{rest})"
        for each in LOOKALIKES.get(name, name).replace("'", "").split(" or ")
    ]
    if name == "log" and number in ("2", "10"):
        readings.append(f"log{number}({rest})")
    elif number == "2" and rest and name in _OF_ANGLES:
        readings.append(f"{name}({rest})^2")
    return " or ".join(readings)


def doubtful_arguments(tree: Node, text: str) -> Iterator[InputError]:
    """Find a function without brackets whose argument may or may not go on, as in sin 2*x."""
    for product in (node for node in walk(tree) if node.kind == "product"):
        for factor, following in zip(product.parts, product.parts[1:], strict=False):
            call = _core(factor)
            times = _TIMES.match(text, factor.span[1])
            if call.kind != "call" or not times or _core(following).kind == "call":
                continue
            argument = call.parts[0]
            if argument.span[1] != factor.span[1] or re.match(r"[√∛]|\\sqrt", text[call.span[0] :]):
                continue
            fixed = not any(COORDINATES.fullmatch(node.word) for node in walk(argument))
            tight = times[0] == "*" and not text[times.end() :].startswith(" ")
            if tight or (fixed and call.word in _OF_ANGLES):
                parts = argument.parts if argument.kind == "product" else (argument,)
                signs = argument.operators
                longer = Node("product", (*parts, following), "", (*signs[: len(parts) - 1], "*"))
                inside = to_text(replace(call, parts=(longer, *call.parts[1:])))
                outside = to_text(Node("product", (call, following), operators=("*",)))
                message = f"This could be {inside} or {outside}. Write the one you mean."
                yield fault(message, (call.span[0], following.span[1]))


def _core(factor: Node) -> Node:
    while factor.kind in ("negate", "power"):
        factor = factor.parts[0]
    return factor
