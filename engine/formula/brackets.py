"""Pair the brackets of a formula, and work out which way each bar faces."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..errors import quoted
from .phrases import with_cases_chained, with_terms_bracketed
from .tokens import CLOSING, ENDS_A_VALUE, OPENING, Token, foreign
from .tree import DEEPEST_NESTING, fault, too_deep

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STARTS_A_VALUE = (
    "NUMBER",
    "NAME",
    "FUNCTION",
    "FRACTION",
    "ROOT",
    "SERIES",
    "SIGN",
    "BAR",
    "NOT",
    *OPENING,
)


@dataclass(frozen=True, slots=True)
class _Level:
    opener: Token
    bars: list[int] = field(default_factory=list)
    row: list[int] = field(default_factory=list)


def paired(stream: Iterable[Token], typed: str) -> list[Token]:
    """Return the tokens with every bracket matched, and each BAR turned to LEFT or RIGHT."""
    tokens: list[Token] = []
    levels = [_Level(Token("START", "", (0, 0)))]
    for token in stream:
        shown, opener = typed[slice(*token.span)], levels[-1].opener
        if opener.kind == "BEGIN":
            token = _in_cases(token, shown, tokens, levels[-1].row)
        elif shown == "=" and len(levels) == 1 and not any(seen.kind == "IF" for seen in tokens):
            raise fault("A payoff is a value, not an equation. To compare, write ==.", token.span)
        tokens.append(token)
        _refuse_raised_sign(tokens)
        if token.kind == "BAR":
            levels[-1].bars.append(len(tokens) - 1)
        elif token.kind in OPENING:
            levels.append(_Level(token))
        elif token.kind in CLOSING:
            if len(levels) == 1:
                raise fault(f"This {quoted(shown)} closes nothing.", token.span)
            if _CLOSERS.get(opener.text, opener.text) != token.text:
                opened = quoted(typed[slice(*opener.span)])
                raise fault(f"This {quoted(shown)} does not match {opened}.", token.span)
            _face_bars(tokens, levels.pop().bars)
            _refuse_indexing(tokens, typed)
    if len(levels) > 1:
        span = levels[-1].opener.span
        raise fault(f"This {quoted(typed[slice(*span)])} is never closed.", span)
    _face_bars(tokens, levels[0].bars)
    tokens = with_terms_bracketed([token for token in tokens if token.kind != "FILLER"])
    depth = 0
    for token in tokens:
        depth += (token.kind in OPENING) - (token.kind in CLOSING)
        if depth > DEEPEST_NESTING:
            raise too_deep(token.span)
    return with_cases_chained(tokens)


def _in_cases(token: Token, shown: str, before: list[Token], row: list[int]) -> Token:
    """Read a token of a `cases` block, where `&` parts columns and commas and "if" are prose.

    `row` holds the places of the row's tokens so far, without those in brackets.
    """
    kinds = [before[place].kind for place in row if before[place].kind != "FILLER"]
    if token.kind in ("ROW", "END"):
        conditions = [place for place in row if before[place].text == "if"]
        if conditions and "COLUMN" not in kinds:
            before[conditions[0]] = replace(before[conditions[0]], kind="COLUMN")
        row.clear()
    else:
        row.append(len(before))
    if token.kind == "END" and before[-1].kind == "ROW":
        before.pop()
    if shown == "&":
        # "if" may have a column of its own.
        return replace(token, kind="FILLER" if kinds[-1:] == ["COLUMN"] else "COLUMN")
    kind = {"COMMA": "FILLER", "IF": "FILLER", "ELSE": "OTHERWISE"}.get(token.kind, token.kind)
    return replace(token, kind=kind)


def _refuse_raised_sign(tokens: list[Token]) -> None:
    """(x-y)^+ - y means a positive part, and would be read as (x-y)^(-y)."""
    if re.fullmatch(r"[])}]\^\+|\^(\+[+-]|-\+)", "".join(token.text for token in tokens[-3:])):
        message = "A raised sign is not a power. For the positive part of a, write max(a, 0)."
        raise fault(message, (tokens[-2].span[0], tokens[-1].span[1]))


def _refuse_indexing(tokens: list[Token], typed: str) -> None:
    """Refuse Python's x[0] and MATLAB's x(1), which would be read as products."""
    if len(tokens) < 4 or tokens[-2].kind != "NUMBER":
        return
    indexed, opening, index, closing = tokens[-4:]
    square = opening.text == "[" and indexed.kind in ("NAME", "CLOSE")
    if square or re.fullmatch(r"[xy]\([0-4]", indexed.text + opening.text + index.text):
        span = opening.span[0], closing.span[1]
        raise foreign(typed[slice(*span)], span, "The coordinates of x are x1, x2 and so on.")


def _face_bars(tokens: list[Token], bars: list[int]) -> None:
    """Choose the least strained reading of the bars inside one pair of brackets.

    `|2|x| - 1|` could be |2|·x·|−1|, but nobody writes that: a bar that opens straight after a
    value counts against a reading, and more so if a sign or a lone number comes next.
    """
    # For each depth, and whether the last bar opened: the strain, and the bars that open, as bits.
    readings = {(0, False): (0, 0)}
    for count, place in enumerate(bars):
        before = tokens[place - 1].kind if place else "START"
        after = [*(token.kind for token in tokens[place + 1 : place + 3]), "END"]
        lone_number = before == "NUMBER" and count > 0 and bars[count - 1] == place - 2
        options = []
        for (depth, opened), (strain, bits) in readings.items():
            after_value = not opened if before == "BAR" else before in ENDS_A_VALUE
            if depth and after_value:
                options.append((strain + 2 * (lone_number and opened), bits, depth - 1, False))
            if after[0] in _STARTS_A_VALUE:
                if depth > DEEPEST_NESTING and len(readings) == 1:
                    raise too_deep(tokens[place].span)
                added = after_value * (1 + 2 * (after[0] == "SIGN"))
                if depth <= DEEPEST_NESTING:
                    options.append((strain + added, bits | 1 << len(bars) - count, depth + 1, True))
        readings = {(d, opened): (s, bits) for s, bits, d, opened in sorted(options, reverse=True)}
    if (0, False) not in readings:
        message = "This bar has no partner. Write |a| or abs(a) for a size, and 'or' for either."
        raise fault(message, tokens[bars[-1]].span)
    bits = readings[0, False][1]
    for count, place in enumerate(bars):
        opens = bits >> len(bars) - count & 1
        tokens[place] = replace(tokens[place], kind="LEFT" if opens else "RIGHT")
