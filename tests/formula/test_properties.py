"""What holds for every text and every tree."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.formula.hints import read_formula
from engine.formula.lowering import lower
from engine.formula.parser import parse
from engine.formula.payoff import Payoff
from engine.formula.printing import to_latex, to_text
from engine.formula.tree import Node
from engine.formula.vocabulary import FUNCTIONS
from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.inputs import InputError

quick = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = [
    *"xxxyyy12.0,()()||+-*/^<=>{}[]_ eπ²√−\\&$",
    *("x1", "xy", "1e308", "sin", "log(", "max(", "where(", "beta", " if ", " else ", " and "),
    *(r"\frac", r"\sqrt[", r"\left|", r"\right|", r"\text{", r"\begin{cases}", r"\end{cases}"),
]
CHAINS = {
    "sum": "+-", "product": "*/", "compare": ("<", "<=", "==", "!="), "and": ["and"], "or": ["or"],
}  # fmt: skip
LEAVES = [
    *(Node("name", word=word) for word in ("x", "y", "x", "y", "x1", "pi", "e", "beta")),
    *(Node("number", word=word) for word in ("0", "1", "2", "3", ".5", "0.3337", "2e-3")),
]


@st.composite
def trees(draw, depth=3):
    kinds = ["leaf", "call", "call", "sum", "product", "power", "negate", *CHAINS, "not"]
    kind = draw(st.sampled_from(kinds)) if depth else "leaf"
    if kind == "leaf":
        return draw(st.sampled_from(LEAVES))
    word = draw(st.sampled_from(sorted(FUNCTIONS.keys() - {"geodesic"}))) if kind == "call" else ""
    count = FUNCTIONS[word][0] if word else {"power": 2, "negate": 1, "not": 1}.get(kind)
    parts = tuple(draw(trees(depth - 1)) for _ in range(count or draw(st.integers(2, 3))))
    operators = [draw(st.sampled_from(CHAINS[kind])) for _ in parts[1:] if kind in CHAINS]
    return Node(kind, parts, word, tuple(operators))


def assert_payoff_or_message(text):
    try:
        assert read_formula(text).latex
        game = build_game(find_game("g2").edited(payoff=text, parameters={"beta": 2}))
    except InputError as error:
        message, (start, end) = str(error), error.span or (0, 0)
    else:
        assert -np.inf < game.low <= game.high < np.inf
        nodes = np.array([[0.0], [0.25], [1.0]])
        assert np.isfinite(game.payoff(nodes, nodes)).all()
        assert np.isfinite(game.gradient_x(nodes, nodes)).all()
        return
    assert message
    assert 0 <= start <= end <= len(text)


@settings(quick, max_examples=1000)
@given(st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_payoff_or_a_message(text):
    assert_payoff_or_message(text)


@settings(quick, max_examples=200)
@given(trees())
@pytest.mark.slow
def test_any_formula_gives_a_payoff_or_a_message(tree):
    assert_payoff_or_message(to_text(tree))


@settings(quick, max_examples=300)
@given(trees())
def test_printing_and_parsing_gives_the_tree_back(tree):
    assert parse(to_text(tree)) == tree


@settings(quick, max_examples=300)
@given(trees(depth=2))
def test_the_latex_means_the_same_as_the_text(tree):
    def value(text):
        payoff = Payoff(lower(text, (1, 1), {"beta": 1.7}), np.ones(2))
        try:
            return payoff.at(np.array([[0.31, 0.74]]))
        except InputError:
            return np.nan

    typeset = f"({to_latex(tree)})"
    assert parse(typeset)
    np.testing.assert_allclose(value(typeset), value(to_text(tree)), atol=1e-12)
