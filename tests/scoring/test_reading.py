"""Strategies as people type and save them give the same mixture, or a message with the cause."""

import json

import numpy as np
import pytest

from engine.domains.registry import read_domain
from engine.inputs import InputError
from engine.scoring.reading import file_or_text, read_strategy
from engine.types import Mixture
from tests.support import reference_games as games

UNIT, SQUARE, SHARES = map(read_domain, (games.UNIT, games.SQUARE, games.simplex(3)))
HANDS = read_domain(
    {"kind": "points", "points": [0, 1, 2], "labels": ["Rock", "Paper", "Scissors"]}
)
ROWS = read_domain({"kind": "points", "points": [0, 1, 2]})
ENDS = {(0,): 0.25, (1,): 0.75}
CORNERS = {(0, 0.5): 0.25, (1, 0.75): 0.75}
THROWS = {(0,): 0.25, (2,): 0.75}


def atoms(domain, stated, player="x"):
    mixture = read_strategy(domain, stated, player).mixture(1000)
    return dict(zip(map(tuple, mixture.points.round(9).tolist()), mixture.weights, strict=True))


def cases(domain, expected, *statements):
    return [pytest.param(domain, each, expected, id=str(each)[:50]) for each in statements]


@pytest.mark.parametrize(
    ("domain", "stated", "expected"),
    [
        *cases(UNIT, {(0.5,): 1}, "0.5", " 1/2 ", "(.5)", "[0.5]", "x = 0.5", "always 0.5", 0.5),
        *cases(UNIT, {(0.5,): 1}, "sin(pi/6)", "0.5: 1", "0.5: 1/2; 1/2: 1/2", "0.5\n", [0.5]),
        *cases(
            SQUARE, {(0.2, 0.9): 1}, "0.2,0.9", "(0.2, 0.9)", "0.2 0.9", "[1/5; 0.9]", (0.2, 0.9)
        ),
        *cases(SHARES, {(0.5, 0.25, 0.25): 1}, "0.5, 0.25", "1/2, 1/4, 1/4"),
        *cases(
            UNIT,
            ENDS,
            "0: 1/4; 1: 3/4",
            "0:0.25;1:0.75;",
            "0: 0.25, 1: 0.75",
            "0:0.25,1:0.75",
            "{0: 0.25, 1: 0.75}",
            "0: 25%\r\n1: 75 %\r\n",
            "0: 25; 1: 75",
            "1: 3/4; 0: 1/4; 0.5: 0",
            "25% at 0 and 75% at 1",
            "1/4 at 0, 3/4 at 1.",
            "0 with probability 1/4, 1 with probability 3/4",
            "0 -> ¼; 1 -> ¾",
            "0: 1/4; 1: the rest",
            "x,weight\n0,0.25\n1,0.75",
            "0,0.25\n1,0.75\n",
            "0\t1/4\n1\t3/4",
            "0  0.25\n1  0.75",
            "\ufeffMy answer: homework 3\r\n\r\nPunkt;Gewicht\r\n0;0,25\r\n\r\n1;0,75\r\n",
            'Probability,Point\n"25%","0"\n"75%","1"\nTotal checked by hand',
            ",x,p\n0,0,0.25\n1,1,0.75",
            "| x | p |\n|---|---|\n| 0 | 0.25 |\n| 1 | 0.75 |",
            "player,s1,s2,weight\nx,0,,0.25\nx,1,,0.75\ny,0.5,0.5,1",
            '{"points": [[0], [1]], "weights": [0.25, 0.75]}',
            '{"weights": ["1/4", "3/4"], "points": [0, 1]}',
            '{"gap": 1, "x": {"points": [[0], [1]], "weights": [0.25, 0.75]}, "y": {}}',
            {0: 0.25, 1: 0.75},
            Mixture(np.array([[0.0], [1.0]]), np.array([0.25, 0.75])),
        ),
        *cases(
            SQUARE,
            CORNERS,
            "(0, 0.5): 1/4; (1, 0.75): 3/4",
            "0,0.5: 1/4; 1,0.75: 3/4",
            "(0, 0.5): 0.25, (1, 0.75): 0.75",
            "25% at (0, 0.5) and 75% at (1, 0.75)",
            "weight,x2,x1\n0.25,0.5,0\n0.75,0.75,1",
            'point,weight\n"(0, 0.5)",0.25\n"(1, 0.75)",0.75',
            {(0, 0.5): 0.25, (1, 0.75): 0.75},
        ),
        *cases(HANDS, {(1,): 1}, "Paper", "paper", "1", "always Paper"),
        *cases(HANDS, dict.fromkeys([(0,), (1,), (2,)], 1 / 3), "uniform", "0.33 0.33 0.33"),
        *cases(
            HANDS,
            THROWS,
            "Rock: 1/4; Scissors: 3/4",
            "25% on Rock and 75% on Scissors",
            "1/4, 0, 3/4",
            "[0.25 0 0.75]",
            "0.25\n0\n0.75",
            "Scissors,Paper,Rock\n0.75,0,0.25",
            "action,probability\nRock,0.25\nScissors,0.75",
            '{"Rock": 0.25, "Scissors": 0.75}',
            np.array([0.25, 0, 0.75]),
        ),
        *cases(ROWS, THROWS, "0: 1/4; 2: 3/4", "0,0.25\n2,0.75"),
    ],
)
def test_forms_of_atoms(domain, stated, expected):
    assert atoms(domain, stated) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("stated", "mean", "square"),
    [
        ("uniform", 1 / 2, 1 / 3),
        ("Uniform(0, 1/2)", 1 / 4, 1 / 12),
        ("U[0,0.5]", 1 / 4, 1 / 12),
        ("spread evenly over 0 to 0.5", 1 / 4, 1 / 12),
        ("2 on [0, 1/2]", 1 / 4, 1 / 12),
        ("where(x < 1/2, 2, 0)", 1 / 4, 1 / 12),
        ("2x", 2 / 3, 1 / 2),
        ("f(y) = 2y", 2 / 3, 1 / 2),
        ("2*s for 0 <= s <= 1", 2 / 3, 1 / 2),
        (lambda s: s, 2 / 3, 1 / 2),
        ("1/sqrt(x(1-x))", 1 / 2, 3 / 8),
        ("1/(4t^3) on [1/3, 1]", 1 / 2, np.log(3) / 4),
        ("0: 1/2; uniform: 1/2", 1 / 4, 1 / 6),
        ("50% at 1, and the rest spread evenly over 0 to 1", 3 / 4, 2 / 3),
        ("1: 1/2; 2x on [0, 1]: 1/2", 5 / 6, 3 / 4),
    ],
)
def test_forms_of_spread_play(stated, mean, square):
    mixture = read_strategy(UNIT, stated, "y").mixture(2000)
    moments = mixture.weights @ mixture.points ** [1, 2]
    assert moments == pytest.approx([mean, square], abs=5e-6)


def test_no_point_stands_where_a_density_is_zero():
    points = read_strategy(UNIT, "abs(x - 0.4) > 0.1", "x").mixture(1001).points
    assert np.abs(points - 0.4).min() > 0.1 - 1e-4


@pytest.mark.parametrize(
    ("domain", "stated", "note"),
    [
        (UNIT, "2/(pi*sqrt(s*(1+s)))", "The density has mass 1.1222, and was scaled to 1."),
        (UNIT, "0: 0.33; 0.5: 0.33; 1: 0.33", "The weights add up to 0.99, and were scaled to 1."),
        (UNIT, "1.001", "1.001 lies just outside the domain, and was read as 1."),
    ],
)
def test_whatever_is_changed_in_reading_is_said(domain, stated, note):
    assert read_strategy(domain, stated, "x").notes == (note,)


@pytest.mark.parametrize(
    ("domain", "stated", "message"),
    [
        (UNIT, " ", "Enter a strategy"),
        (UNIT, "1.5", "1.5 is outside this player's domain. The nearest point is 1"),
        (UNIT, "0,5", "decimal point"),
        (UNIT, "0.2, 0.9", "several numbers"),
        (UNIT, "0: 0.5; 1: 0.4", "add up to 0.9"),
        (UNIT, "0: 1.5; 1: -0.5", "negative"),
        (UNIT, "0: 1/2; 1", "'1' has no weight"),
        (UNIT, "0: 1/2; 1:", "weight is missing"),
        (UNIT, "0: 0,5; 1: 0,5", "decimal point"),
        (UNIT, "x - 0.5", "negative at"),
        (UNIT, "sqrt(x - 0.5)", "undefined at"),
        (UNIT, "1/x", "no finite mass"),
        (UNIT, "1/(x - 0.3)^2", "no finite mass"),
        (UNIT, "0*x", "0 everywhere"),
        (UNIT, "uniform on [0.5, 2]", r"within the domain \[0, 1\]"),
        (UNIT, "unifrom", "is not a point, a list or a density"),
        (UNIT, "answer.csv", "no such file"),
        (UNIT, "x,weight\n0,0.5\n1,half", "Line 3: 'half' is not a number"),
        (UNIT, "x,weight\n0,0.5\n1,", "Line 3: A weight is missing"),
        (UNIT, "x,weight\n#DIV/0!,0.01\n1,0.99", "Line 2: .* is not a number"),
        (SQUARE, "x1,x2,weight\n,1,0.5\n1,1,0.5", "Line 2: A cell is empty"),
        (UNIT, "0,0,25\n1,0,75", "Decimal commas need semicolons"),
        (UNIT, "0.2\n0.8", "1 coordinate and then a weight"),
        (UNIT, '{"points": [0, 1], "weights": [1]}', "2 points, but 1 weights"),
        (UNIT, '{"points": [0], "weigths": [1]}', '"weights" is missing'),
        (UNIT, '{"points": [[0, 1]], "weights": [1]}', "has 2 coordinates"),
        (UNIT, '{"points": [0], "weights": [NaN]}', "number"),
        pytest.param(UNIT, "0,0\n" * 20_001, "at most 20,000 points", id="long table"),
        pytest.param(UNIT, "0: 0;" * 20_000, "50,000 characters", id="long list"),
        (SQUARE, "0.5", "1 of this player's 2 coordinates"),
        (SQUARE, "2*x1", "not a number|needs an interval"),
        (SQUARE, "0,0.25\n1,0.75", "Line 1: .* of this player's 2 coordinates"),
        (SHARES, "0.5, 0.5, 0.5", "add up to 1"),
        (HANDS, "Papper", "Did you mean 'Paper'"),
        (HANDS, "0.5, 0.5", "2 probabilities, but there are 3 actions"),
        (ROWS, "3", "not one of this player's actions: 0, 1, 2"),
        (ROWS, "0.5", "not one of this player's actions"),
    ],
)
def test_bad_input_names_the_cause_and_the_player(domain, stated, message):
    with pytest.raises(InputError, match=message) as caught:
        read_strategy(domain, stated, "y")
    assert caught.value.field == "y"


def test_a_file_is_read_and_anything_else_is_kept(tmp_path):
    path = tmp_path / "my answer.json"
    path.write_text(json.dumps({"points": [0, 1], "weights": [0.25, 0.75]}), "utf-8-sig")
    assert atoms(UNIT, file_or_text(str(path))) == ENDS
    assert file_or_text("0: 1/2; " * 1000) == "0: 1/2; " * 1000
    path.write_text("0,1", "utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        file_or_text(path)
    with pytest.raises(InputError, match="Cannot read"):
        file_or_text(tmp_path / "absent.csv")
