"""From the text of a formula to its tree. Nothing in the text is ever executed."""

import re
from dataclasses import replace
from functools import lru_cache

from ..errors import InputError, quoted
from .brackets import paired
from .characters import Source, simplify
from .doubts import ONE_PAYOFF, after_the_payoff, doubtful_arguments, doubtful_names
from .layout import without_layout
from .series import with_indices
from .tokens import CLOSING, ENDS_A_VALUE, OPENING, Token, foreign, left_side, tokenize
from .tree import DEEPEST_NESTING, LONGEST_FORMULA, MiscountError, Node, fault, fold, too_deep, walk
from .vocabulary import is_parameter

DECIMAL_COMMA = re.compile(r"(?<![\w.])(\d+)(?:,|\{,\})(\d+)(?![\d.])")


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    """Return a formula's tree, or raise an `InputError` whose span marks the place at fault.

    >>> parse("2x²") == parse(r"2 \\cdot X^{2}")
    True
    """
    source = bare(text)
    heading = left_side(source)
    for doubt in after_the_payoff(source, heading.end() if heading else 0):
        raise doubt
    tree = parse_literally(text)
    for _, doubt in doubtful_names(tree, text):
        raise doubt
    for doubt in doubtful_arguments(tree, text):
        raise doubt
    return tree


@lru_cache(maxsize=8)
def bare(text: str) -> Source:
    """Return a formula in plain characters, without its layout."""
    if len(text) > LONGEST_FORMULA:
        message = f"The formula has {len(text):,} characters. The limit is {LONGEST_FORMULA:,}."
        raise fault(message, (LONGEST_FORMULA, len(text)))
    return without_layout(simplify(text))


@lru_cache(maxsize=256)
def parse_literally(text: str) -> Node:
    """Return the grammar's reading, even where another was likely meant."""
    tokens = paired(tokenize(bare(text)), text)
    if not tokens:
        raise fault("The formula is empty. Enter a payoff in x and y, such as (x-y)^2.", (0, 0))
    try:
        tree = _read(tokens, text)
    except MiscountError as error:
        raise blame_comma(error, text) from None
    for kinds in (("power",), ("negate", "not"), ("call",)):
        _refuse_deep(tree, kinds)
    return with_indices(fold(tree, _ungrouped))


def parameter_names(text: str) -> list[str]:
    """Return the parameters of a formula, in the order in which they first appear."""
    names = sorted((node.span, node.word) for node in walk(parse(text)) if node.kind == "name")
    return list(dict.fromkeys(name for _, name in names if is_parameter(name)))


def blame_comma(error: MiscountError, text: str) -> InputError:
    """Put an error down to a decimal comma, if there is one at the place that it marks."""
    start, end = error.span or (0, 0)
    for found in DECIMAL_COMMA.finditer(text):
        if start <= found.end(1) + 1 and found.end(1) < end:
            advice = f"Use a decimal point: write {found[1]}.{found[2]}"
            if len(found[2]) == 3 and found[1] != "0":
                advice += f", or {found[1]}{found[2]} with no separator"
            return fault(f"{advice}.", found.span())
    return fault(str(error), error.span)


def _read(tokens: list[Token], text: str) -> Node:
    # A matrix needs no parser, so lark is loaded only for the first formula.
    from lark import UnexpectedToken

    from .lalr import PARSER

    try:
        return PARSER.parse(tokens)  # type: ignore[return-value]
    except UnexpectedToken as failure:
        if failure.token.type == "$END":
            last = tokens[-1]
            shown = quoted(text[slice(*last.span)])
            raise fault(
                f"The formula ends too soon: a value must follow {shown}.", last.span
            ) from None
        token = failure.token.value
        raise _unexpected(token, tokens[: tokens.index(token)], text) from None


def _unexpected(token: Token, before: list[Token], text: str) -> InputError:
    shown = quoted(text[slice(*token.span)])
    if before and before[-1].text == token.text == "/":
        return foreign("//", (before[-1].span[0], token.span[1]), "Write floor(a/b).")
    if token.kind == "FACTORIAL" and (not before or before[-1].kind not in ENDS_A_VALUE):
        return foreign("!", token.span, "Write 'not' for negation.")
    if token.kind in ("IF", "ELSE", "OTHERWISE", "ROW"):
        return fault(f"{shown} is out of place. Write where(condition, a, b).", token.span)
    if not before or before[-1].kind not in ENDS_A_VALUE:
        return fault(f"A value is missing before {shown}.", token.span)
    if token.kind == "COMMA":
        depth = sum((seen.kind in OPENING) - (seen.kind in CLOSING) for seen in before)
        if not depth and re.search("[xyXY]", text[token.span[1] :]):
            return MiscountError(ONE_PAYOFF, token.span)
        return MiscountError(
            "A comma belongs between a function's arguments or in a point.", token.span
        )
    return fault(f"Something is missing before {shown}.", token.span)


def _refuse_deep(tree: Node, kinds: tuple[str, ...]) -> None:
    """Brackets are counted as they are paired; towers of powers, signs and functions need none."""

    def depth(node: Node, depths: list[int]) -> int:
        found = max(depths, default=0) + (node.kind in kinds)
        if found > DEEPEST_NESTING:
            raise too_deep(node.span)
        return found

    fold(tree, depth)


def _ungrouped(node: Node, parts: list[Node]) -> Node:
    return parts[0] if node.kind == "group" else replace(node, parts=tuple(parts))
