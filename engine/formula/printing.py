"""A tree as plain text that parses back to it, or as LaTeX that shows how it was understood."""

import re
from typing import NamedTuple

from .tree import Node, fold
from .vocabulary import COORDINATE, GREEK

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _NEGATE, _POWER, _ATOM = range(9)
_CHAINS = {"or": _OR, "and": _AND, "compare": _COMPARE, "sum": _SUM, "product": _PRODUCT}
_OPERATORS = {
    "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "=",
    "and": r"\text{ and }", "or": r"\text{ or }",
}  # fmt: skip
_COMMANDS = {
    **{name: f"\\{name}" for name in ("sin", "cos", "tan", "cot", "sec", "csc", "exp", "min")},
    **{name: f"\\{name}" for name in ("sinh", "cosh", "tanh", "max")},
    **{f"a{name}": f"\\arc{name}" for name in ("sin", "cos", "tan")},
    "log": r"\ln", "log2": r"\log_{2}", "log10": r"\log_{10}",
}  # fmt: skip
_FENCES = {
    "abs": (r"\left|", r"\right|"),
    "norm": (r"\left\|", r"\right\|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
}
_BEGIN, _END = r"\begin{cases} ", r" \end{cases}"


class _Printed(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int, brackets: str = "({})") -> str:
        """Return the text, in brackets unless it binds at least this tightly."""
        return self.text if self.binding >= binding else brackets.format(self.text)

    def typeset(self, binding: int) -> str:
        return self.within(binding, r"\left({}\right)")


def to_text(tree: Node, tight: bool = False) -> str:
    """Write a formula with every operator spelt out, or if `tight` with 2*x shortened to 2x."""
    text = fold(tree, _text).text
    return re.sub(r"(?<![\w.^])(\d+)\*(?=[xy]\d*\b)", r"\1", text) if tight else text


def _text(node: Node, parts: list[_Printed]) -> _Printed:
    match node.kind:
        case "number" | "name" | "index":
            return _Printed(node.word, _ATOM)
        case "factorial":
            return _Printed(f"({parts[0].text})!", _POWER)
        case "series":
            return _Printed(f"({_limits(node, node.word, parts)} ({parts[2].text}))", _ATOM)
        case "group":
            return parts[0]
        case "call" | "point":
            return _Printed(f"{node.word}({', '.join(part.text for part in parts)})", _ATOM)
        case "power":
            # Without its brackets, x^(1)/2 would be refused as a likely root.
            binding = _ATOM + 1 if parts[1].text in ("1", "-1") else _NEGATE
            return _Printed(f"{parts[0].within(_ATOM)}^{parts[1].within(binding)}", _POWER)
        case "negate":
            return _Printed(f"-{parts[0].within(_NEGATE)}", _NEGATE)
        case "not":
            return _Printed(f"not {parts[0].within(_NOT)}", _NOT)
    binding = _CHAINS[node.kind]
    gap = "" if node.kind == "product" else " "
    text = parts[0].within(binding + 1)
    for operator, part in zip(node.operators, parts[1:], strict=True):
        text += f"{gap}{operator}{gap}{part.within(binding + 1)}"
    return _Printed(text, binding)


def _limits(series: Node, index: str, parts: list[_Printed]) -> str:
    sign = r"\sum" if series.operators == ("+",) else r"\prod"
    return f"{sign}_{{{index}={parts[0].text}}}^{{{parts[1].text}}}"


def to_latex(tree: Node) -> str:
    """Typeset a formula, without dollar signs. Only checked names and digits reach the output."""
    return fold(tree, _latex).text


def _latex(node: Node, parts: list[_Printed]) -> _Printed:
    match node.kind:
        case "number":
            digits, _, exponent = node.word.partition("e")
            if not exponent:
                return _Printed(digits.rstrip("."), _ATOM)
            power = f"10^{{{int(exponent)}}}"
            if digits == "1":
                return _Printed(power, _POWER)
            return _Printed(rf"{digits} \cdot {power}", _PRODUCT)
        case "name" | "index":
            return _Printed(name_to_latex(node.word), _ATOM)
        case "factorial":
            return _Printed(f"{parts[0].typeset(_ATOM)}!", _POWER)
        case "series":
            limits = _limits(node, name_to_latex(node.word), parts)
            return _Printed(f"{limits} {parts[2].typeset(_PRODUCT)}", _SUM)
        case "call" | "point":
            return _call(node.word, parts)
        case "power":
            return _Printed(f"{parts[0].typeset(_ATOM)}^{{{parts[1].text}}}", _POWER)
        case "negate":
            return _Printed(f"-{parts[0].typeset(_POWER)}", _NEGATE)
        case "not":
            return _Printed(rf"\neg {parts[0].typeset(_ATOM)}", _NOT)
        case "product":
            return _product(node.operators, parts)
    binding = _CHAINS[node.kind]
    text = parts[0].typeset(binding + 1)
    for operator, part in zip(node.operators, parts[1:], strict=True):
        two_signs = node.kind == "sum" and part.text.startswith("-")
        text += f" {_OPERATORS.get(operator, operator)} "
        text += part.typeset(_ATOM if two_signs else binding + 1)
    return _Printed(text, binding)


def name_to_latex(name: str) -> str:
    r"""Typeset a coordinate, a constant or a parameter.

    >>> print(name_to_latex("x1"), name_to_latex("beta_0"), name_to_latex("pull"))
    x_{1} \beta_{0} \mathrm{pull}
    """
    stem, _, index = name.partition("_")
    if coordinate := COORDINATE.fullmatch(name):
        stem, index = coordinate[1], coordinate[2]
    if stem in GREEK.values():
        stem = f"\\{stem}"
    elif len(stem) > 1:
        stem = rf"\mathrm{{{stem}}}"
    return stem + ("_{" + index.replace("_", r"\_") + "}" if index else "")


def _call(name: str, parts: list[_Printed]) -> _Printed:
    if name in _FENCES:
        return _Printed(parts[0].text.join(_FENCES[name]), _ATOM)
    if name == "where":
        condition, value, other = (part.text for part in parts)
        rest = rf"{other} & \text{{otherwise}}"
        if parts[2].binding == _OR and other.startswith(_BEGIN) and other.count(_BEGIN) == 1:
            rest = other[len(_BEGIN) : -len(_END)] if other.endswith(_END) else rest
        return _Printed(rf"{_BEGIN}{value} & \text{{if }} {condition} \\ {rest}{_END}", _OR)
    command = _COMMANDS.get(name, rf"\operatorname{{{name}}}") if name else ""
    if name == "log" and parts[1:]:
        command, parts = rf"\log_{{{parts[1].text}}}", parts[:1]
    return _Printed(rf"{command}\left({', '.join(part.text for part in parts)}\right)", _ATOM)


def _product(operators: tuple[str, ...], parts: list[_Printed]) -> _Printed:
    """Put each divisor under the factors that precede it, back to the last fraction."""
    done: list[_Printed] = []
    above = parts[:1]
    for operator, part in zip(operators, parts[1:], strict=True):
        if operator == "*":
            above.append(part)
            continue
        top = _side_by_side(above) if above else done.pop()
        done.append(_Printed(rf"\frac{{{top.text}}}{{{part.text}}}", _POWER))
        above = []
    return _side_by_side(done + above)


def _side_by_side(factors: list[_Printed]) -> _Printed:
    if len(factors) == 1:
        return factors[0]
    text = factors[0].typeset(_PRODUCT)
    for factor in factors[1:]:
        shown = factor.typeset(_ATOM if factor.text.startswith("-") else _PRODUCT)
        wordy = shown.startswith(r"\mathrm") or re.search(r"\\mathrm\{\w+\}$", text)
        text += (r" \cdot " if wordy or re.match(r"[\d.]|\\frac", shown) else " ") + shown
    return _Printed(text, _PRODUCT)
