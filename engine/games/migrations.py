"""Stored games keep their meaning, though the formula reader now asks more questions.

Release 0.1 read `sin 2*x` as sin(2)·x, and `In(1+x)` and `sin2x` as parameters. Such a formula is
rewritten in a form that says so plainly. No later release writes one, so the step can run on any
stored game.
"""

import re
from dataclasses import replace
from typing import Any

from ..formula.doubts import doubtful_names, is_run_together
from ..formula.parser import parse, parse_literally
from ..formula.printing import to_text
from ..formula.tree import LONGEST_FORMULA, Node, fold
from ..inputs import InputError

_KNOWN = ("value_text", "density_x", "density_y")


def upgraded_game(data: Any) -> Any:
    """Return the JSON of a game, with each formula in a form that this release reads.

    >>> upgraded_game({"version": 1, "payoff": "sin 2*x"})["payoff"]
    'sin(2)*x'
    """
    if not isinstance(data, dict) or not isinstance(values := data.get("parameters", {}), dict):
        return data
    # Every game that was saved has its version. One written by hand may not, and gets the question,
    # unless it gives the doubtful word a value.
    saved = str(data.get("version")) in ("1", "1.0")
    payoff = _spelt_out(data.get("payoff"), values, saved)
    changes: dict[str, Any] = {}
    if payoff != data.get("payoff"):
        changes = {"payoff": payoff, "parameters": {_renamed(key): values[key] for key in values}}
    if isinstance(known := data.get("known"), dict):
        formulas = {key: _spelt_out(known[key], values, saved) for key in _KNOWN if key in known}
        changes["known"] = known | formulas
    return data | changes


def _spelt_out(text: Any, values: dict[str, Any], saved: bool) -> Any:
    if not isinstance(text, str):
        return text
    heading = re.match(r"\W*\{ *\\(?:display|text)style\W+(\w+) *=", text)
    if saved and heading and heading[1] in values and heading[1] not in text[heading.end() :]:
        # Inside braces, u = xy was a comparison with a parameter u.
        return f"({text})"
    try:
        tree = parse_literally(text)
    except InputError:
        return text
    try:
        parse(text)
    except InputError:
        names = {name for name, _ in doubtful_names(tree, text)}
        if names <= values.keys() and (saved or names):
            spelt = to_text(fold(tree, _with_new_names))
            return spelt if len(spelt) <= LONGEST_FORMULA else spelt.replace(" ", "")
    return text


def _renamed(name: str) -> str:
    return f"p_{name}" if is_run_together(name) else name


def _with_new_names(node: Node, parts: list[Node]) -> Node:
    word = _renamed(node.word) if node.kind == "name" else node.word
    return replace(node, parts=tuple(parts), word=word)
