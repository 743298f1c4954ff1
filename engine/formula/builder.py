"""Turn the grammar's rules into nodes, refusing what could be read in two ways."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ..errors import InputError, quoted
from .printing import to_text
from .tokens import Token
from .tree import Kind, MiscountError, Node, Span, fault
from .vocabulary import FUNCTIONS, MANY

_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")


@dataclass(frozen=True, slots=True)
class Head:
    """A function that waits for its argument, with the 2 of sin^2 or the 3 of a cube root."""

    name: str
    span: Span
    order: Node | None = None
    index: Node | None = None


@dataclass(frozen=True, slots=True)
class Run:
    """Factors written side by side. `bare` marks a last one such as `sin x`."""

    factors: tuple[Node, ...]
    bare: bool


def _across(first: Node | Token | Head, last: Node | Token | Head) -> Span:
    return first.span[0], last.span[1]


def _chain(kind: Kind, parts: list[Node], operators: list[str]) -> Node:
    if len(parts) == 1:
        return parts[0]
    return Node(kind, tuple(parts), "", tuple(operators), _across(parts[0], parts[-1]))


def _times(*factors: Node) -> Node:
    return _chain("product", list(factors), ["*"] * (len(factors) - 1))


def _group(inner: Node, span: Span) -> Node:
    return Node("group", (inner,), span=span)


def _ambiguous(one: Node, other: Node, span: Span) -> InputError:
    readings = f"{to_text(one, tight=True)} or {to_text(other, tight=True)}"
    return fault(f"This could be {readings}. Write the one you mean.", span)


def _apply(head: Head, arguments: list[Node], span: Span) -> Node:
    name, _, base = head.name.partition("_")
    if base:
        arguments = [*arguments, Node("number", word=base, span=head.span)]
    least, most = FUNCTIONS[name]
    if not least <= len(arguments) <= most:
        wanted = {least: f"{least}", MANY: f"{least} or more"}.get(most, f"{least} or {most}")
        noun = "argument" if most == 1 else "arguments"
        raise MiscountError(f"{name} takes {wanted} {noun}, not {len(arguments)}.", span)
    call = Node("call", tuple(arguments), name, span=span)
    if head.index and to_text(head.index) == "3":
        call = replace(call, word="cbrt")
    elif head.index:
        inverse = _chain("product", [Node("number", word="1", span=span), head.index], ["/"])
        call = Node("power", (arguments[0], inverse), span=span)
    if head.order is None:
        return call
    if to_text(head.order) != "-1":
        return Node("power", (call, head.order), span=span)
    if name not in _TRIGONOMETRIC:
        raise fault(f"{name}^-1 could be an inverse or 1/{name}. Write the one you mean.", span)
    return replace(call, word=f"a{name}")


def _refuse_unclear(left: Node, right: Node) -> None:
    """Refuse neighbours that may not be meant as a product."""
    span = _across(left, right)
    lead = right.parts[0] if right.kind == "power" else right
    if lead.kind == "number" and (right.kind == "number" or left.kind == "number"):
        advice = "Write * or ^ between them, and long numbers without spaces."
        raise fault(f"An operator is missing before {quoted(lead.word)}. {advice}", span)
    if left.kind != "power" or lead.kind != "name" or left.span[1] != right.span[0]:
        return
    base, exponent = left.parts
    last = exponent.parts[0] if exponent.kind == "negate" else exponent
    # x^2y and 10^6x have one reading, but e^2x and e^xy have two.
    growth = base.word == "e" or (base.kind == "number" and base.word != "10")
    if last.kind == "name" or (last.kind == "number" and growth):
        raise _ambiguous(Node("power", (base, _times(exponent, right))), _times(left, right), span)


def _refuse_split_exponent(top: Node, divisor: Node) -> None:
    """Nobody writes a first power only to halve it, so x^1/2 is likely meant as a root."""
    power = top.parts[0] if top.kind == "negate" else top
    if power.kind != "power" or divisor.kind != "number":
        return
    base, exponent = power.parts
    if (exponent.parts[0] if exponent.kind == "negate" else exponent).word == "1":
        root = Node("power", (base, _chain("product", [exponent, divisor], ["/"])))
        raise _ambiguous(root, _chain("product", [power, divisor], ["/"]), _across(power, divisor))


class Builder:
    """One method for each rule of grammar.lark, called with the rule's parts."""

    def number(self, parts: list[Token]) -> Node:
        return Node("number", word=parts[0].text, span=parts[0].span)

    def name(self, parts: list[Token]) -> Node:
        return Node("name", word=parts[0].text, span=parts[0].span)

    def arguments(self, parts: list[Any]) -> list[Node]:
        return parts[::2]

    def bracketed(self, parts: list[Any]) -> Node:
        opening, inner, closing = parts
        return Node("point" if inner[1:] else "group", tuple(inner), span=_across(opening, closing))

    def fenced(self, parts: list[Any]) -> Node:
        opening, inner, closing = parts
        if inner.kind == "group" and inner.parts[0].kind == "compare":
            message = "These bars would mean a size. For either condition, write 'or'."
            raise fault(message, _across(opening, closing))
        return Node("call", (inner,), opening.text, span=_across(opening, closing))

    def fraction(self, parts: list[Any]) -> Node:
        span = _across(parts[0], parts[2])
        if parts[0].text == "/":
            return _group(_chain("product", parts[1:], ["/"]), span)
        counts = *parts[1:], _chain("sum", parts[1:], ["-"])
        factorials = [Node("factorial", (count,), span=span) for count in counts]
        return _group(_chain("product", factorials, ["/", "/"]), span)

    def factorial(self, parts: list[Any]) -> Node:
        return Node("factorial", (parts[0],), span=_across(*parts))

    def series(self, parts: list[Any]) -> Node:
        sign, index, first, _, last, term = parts
        operator = "+" if sign.text == "sum" else "*"
        return Node("series", (first, last, term), index.text, (operator,), _across(sign, term))

    def head(self, parts: list[Any]) -> Head:
        return Head(parts[0].text, _across(parts[0], parts[-1]), parts[2] if parts[1:] else None)

    def call(self, parts: list[Any]) -> Node:
        head, opening, arguments, closing = parts
        span = _across(head, closing)
        if head.name == "log" and opening.text == "[" and arguments[1:]:
            # Mathematica puts the base first, and Python last.
            raise fault("Either argument could be the base. Write log(a)/log(base).", span)
        if head.name.startswith("log_") and arguments[1:]:
            raise MiscountError(f"{head.name} takes 1 argument, not {len(arguments)}.", span)
        return _apply(head, arguments, span)

    def root(self, parts: list[Any]) -> Node:
        head = Head("sqrt", parts[0].span, index=parts[2])
        return _apply(head, parts[4:], _across(head, parts[4]))

    def raised(self, parts: list[Any]) -> Node:
        return Node("power", (parts[0], parts[2]), span=_across(parts[0], parts[2]))

    def prefixed(self, parts: list[Any]) -> Node:
        sign, operand = parts
        if sign.text == "+":
            return operand
        return Node("negate" if sign.text == "-" else "not", (operand,), span=_across(*parts))

    def run(self, parts: list[Node | Head]) -> Run:
        """Give each function without brackets the factors up to the next function."""
        done: list[Node] = []
        loose: list[Node] = []
        bare = False
        for part in reversed(parts):
            if isinstance(part, Node):
                loose.insert(0, part)
                continue
            following = loose + done
            if not following:
                raise fault(f"{part.name} is a function. Write {part.name}(…).", part.span)
            calls = [at for at, factor in enumerate(loose) if at and _is_call(factor)]
            count = min(calls, default=len(loose)) or 1
            taken, rest = following[:count], following[count:]
            for left, right in pairwise(taken):
                _refuse_unclear(left, right)
            span = _across(part, taken[-1])
            whole = _apply(part, [_times(*taken)], span)
            if taken[1:] and (part.name in ("sqrt", "cbrt") or taken[-1].kind == "group"):
                raise _ambiguous(whole, _times(_apply(part, taken[:1], span), *taken[1:]), span)
            bare |= not rest and part.name not in ("sqrt", "cbrt") and taken[-1].kind != "call"
            done, loose = [whole, *rest], []
        for left, right in pairwise(loose + done):
            _refuse_unclear(left, right)
        return Run((*loose, *done), bare)

    def signed_run(self, parts: list[Any]) -> Run:
        sign, run = parts
        return Run((self.prefixed([sign, run.factors[0]]), *run.factors[1:]), run.bare)

    def product(self, parts: list[Any]) -> Node:
        factors, operators = list(parts[0].factors), ["*"] * (len(parts[0].factors) - 1)
        for before, sign, run in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            divisor, *others = run.factors
            if sign.text == "/" and before.bare:
                message = "It is unclear where this function's argument ends. Put it in brackets."
                raise fault(message, _across(factors[-1], divisor))
            if sign.text == "/":
                _refuse_split_exponent(before.factors[-1], divisor)
            if sign.text == "/" and others:
                top = _times(*before.factors)
                above = _times(*others) if top.word == "1" else _times(*before.factors, *others)
                raise _ambiguous(
                    _chain("product", [above, divisor], ["/"]),
                    _chain("product", [top, _times(*run.factors)], ["/"]),
                    _across(top, others[-1]),
                )
            factors += run.factors
            operators += [sign.text] + ["*"] * len(others)
        return _chain("product", factors, operators)

    def sum(self, parts: list[Any]) -> Node:
        return _linked("sum", parts)

    def comparison(self, parts: list[Any]) -> Node:
        return _linked("compare", parts)

    def both(self, parts: list[Any]) -> Node:
        return _linked("and", parts)

    def either(self, parts: list[Any]) -> Node:
        return _linked("or", parts)

    def conditional(self, parts: list[Any]) -> Node:
        value, condition, other = parts[::2]
        return Node("call", (condition, value, other), "where", span=_across(value, other))

    def case(self, parts: list[Any]) -> list[Any]:
        return [parts[0], parts[-1]]

    def cases(self, parts: list[Any]) -> Node:
        span = _across(parts[0], parts[-1])
        rows = parts[1::2]
        has_default = isinstance(rows[-1][1], Token)
        result = rows.pop()[0] if has_default else Node("name", word="undefined", span=span)
        for value, condition in reversed(rows):
            if isinstance(condition, Token):
                raise fault("'otherwise' belongs in the last row.", condition.span)
            result = Node("call", (condition, value, result), "where", span=span)
        return _group(result, span)


def _is_call(factor: Node) -> bool:
    return (factor.parts[0] if factor.kind == "power" else factor).kind == "call"


def _linked(kind: Kind, parts: list[Any]) -> Node:
    return _chain(kind, parts[::2], [token.text for token in parts[1::2]])
