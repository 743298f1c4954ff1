"""Matrices as people type, paste and save them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from engine.games.file_contents import read_matrix_file
from engine.games.matrices.reading import read_table
from engine.inputs import InputError

SAME = [
    "[[0,-1],[1,0]]",
    "[[0, -1], [1, 0],]",
    "[\n  [0, -1],\n  [1, 0]\n]",
    "[[ 0. -1.]\n [ 1.  0.]]",
    "A = np.array([[0, -1],  # up\n              [1, 0]])",
    "array([[ 0, -1],\n       [ 1,  0]], dtype=int32)",
    "{{0, -1}, {1, 0}}",
    "((0, -1), (1, 0))",
    "(0, -1)\n(1, 0)",
    "[0, -1]\n[1, 0]",
    "[0, -1], [1, 0]",
    "[0 -1; 1 0]",
    "A = [0, -1; 1, 0];",
    "[0 -1\n 1 0]",
    "0 -1; 1 0",
    "0,-1;1,0",
    "0 −1\n1 0",
    "  0   -1 \r\n  1    0\r\n",
    "0\t-1\r\n1\t0\r\n",
    "0, -1\n1, 0",
    '"0","-1"\n"1","0"',
    "0 & -1 \\\\\n1 & 0",
    "```\n0 -1\n1 0\n```",
    r"\begin{pmatrix}0&-1\\1&0\end{pmatrix}",
    "$$A = \\begin{bmatrix}\n 0 & -1 \\\\\n \\phantom{-}1 & 0 \\\\\n\\end{bmatrix}.$$",
    r"{\displaystyle \left(\begin{array}{rr}0&-1\\[2pt]1&0\end{array}\right)}",
    "0,0 -1,1\n1,-1 0,0",
    "0, 0\t-1, 1\n1, -1\t0, 0",
    "(0, 0) (-1, 1)\n(1, -1) (0, 0)",
    "(0,0),(-1,1)\n(1,-1),(0,0)",
    "[[(0, 0), (-1, 1)], [(1, -1), (0, 0)]]",
    "[(0,0) (-1,1); (1,-1) (0,0)]",
    '"0,10","-1,11"\n"1,9","0,10"',
    r"\begin{matrix}0,0&-1,1\\1,-1&0,0\end{matrix}",
    "\ufeff0,-1\n\n1,0\n\n",
    ",,\n,0,-1,\n,1,0,\n,,",
    "sep=;\n0;-1\n1;0",
    "0;-1,0\n1,00;0",
    "My game\n0,-1\n1,0",
    "Week 2 payoffs,\n,\n0,-1\n1,0\nSource: the lecture notes",
    "Payoffs here\n0 -1\n1 0",
    "Action table\n0 -1\n1 0",
    "+0,-1e0\n2/2,sin(0)",
]


@pytest.mark.parametrize("text", SAME)
def test_the_same_matrix(text):
    table = read_table(text)
    assert table.matrix.listed() == [[0, -1], [1, 0]]
    assert table.actions_x == ()


LABELLED = [
    ",Left,Right\nUp,0,-1\nDown,1,0",
    "Left,Right\nUp,0,-1\nDown,1,0",
    "Row \\ Column;Left;Right\nUp;0;-1\nDown;1;0",
    "\tLeft\tRight\nUp\t0\t-1\nDown\t1\t0",
    "      Left  Right\nUp       0     -1\nDown     1      0",
    "A game, 2024\n\n,Left,Right\nUp,0,-1\nDown,1,0\n\nExported on Monday",
    ",,Player 2,\n,,Left,Right\nPlayer 1,Up,0,-1\n,Down,1,0",
    "| | Left | Right |\n|---|---:|---:|\n| Up | 0, 0 | −1, +1 |\n| Down | +1, −1 | 0, 0 |",
    r"\begin{array}{c|cc} & \text{Left} & \text{Right} \\ \hline \text{Up} & 0 & -1 \\"
    r" \text{Down} & 1 & 0 \end{array}",
]


@pytest.mark.parametrize("text", LABELLED)
def test_labels(text):
    table = read_table(text)
    assert table.matrix.listed() == [[0, -1], [1, 0]]
    assert (table.actions_x, table.actions_y) == (("Up", "Down"), ("Left", "Right"))


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        (",0,1\n0,5,6\n1,7,8", ("0", "1"), ("0", "1")),
        ("x\\y,10,20\n1,5,6\n2,7,8", ("1", "2"), ("10", "20")),
        (",Low,High\n2,5,6\npass,7,8", ("2", "pass"), ("Low", "High")),
        (",D,E\nD,5,6\nE,7,8", ("D", "E"), ("D", "E")),
        ('"Up, twice",5,6\n"=1+1",7,8', ("Up, twice", "=1+1"), ()),
        ("Player 1 up,5,6\nPlayer 1 down,7,8", ("Player 1 up", "Player 1 down"), ()),
        ("A game of two halves\nUp 5 6\nDown 7 8", ("Up", "Down"), ()),
        ("Player 1,5,6\nPlayer 2,7,8", ("Player 1", "Player 2"), ()),
        ('"L","R"\n"1",5,6\n"2",7,8', ("1", "2"), ("L", "R")),
        ("x,y\n5,6\n7,8", (), ("x", "y")),
    ],
)
def test_labels_that_look_like_something_else(text, rows, columns):
    table = read_table(text)
    assert (table.matrix.listed(), table.actions_x, table.actions_y) == (
        [[5, 6], [7, 8]],
        rows,
        columns,
    )


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("1/3 −1 2e3", [[1 / 3, -1, 2000]]),
        ("1 / 3, pi, sqrt(4)", [[1 / 3, np.pi, 2]]),
        ("[1 - 1/2, 2]", [[0.5, 2]]),
        (r"\begin{pmatrix}\frac{1}{2}&-\tfrac14\end{pmatrix}", [[0.5, -0.25]]),
        ("7", [[7]]),
        ("[7]", [[7]]),
        ("[[7]]", [[7]]),
        ("1\n2", [[1], [2]]),
        ("[1; 2]", [[1], [2]]),
        ("[[1], [2]]", [[1], [2]]),
        ("1;2;3", [[1, 2, 3]]),
        ("1e-15,1e15", [[1e-15, 1e15]]),
        ("0,5;1,25\n-2,5;3,75", [[0.5, 1.25], [-2.5, 3.75]]),
        ("0,5\t1\n2\t1,250", [[0.5, 1], [2, 1.25]]),
        ("1.234,5;2.000\n0,5;1", [[1234.5, 2000], [0.5, 1]]),
        ("0.5;1.250\n2;3", [[0.5, 1.25], [2, 3]]),
        ('"1,000,000","1,000.5"\n2,3', [[1e6, 1000.5], [2, 3]]),
        ("3,7 6,4\n5,5 2,8", [[3, 6], [5, 2]]),
        ("0.1,0.9\t0.7,0.3\n0.2,0.8\t1,0", [[0.1, 0.7], [0.2, 1]]),
        ("0,1,2\n1,0,1\n2,1,0", [[0, 1, 2], [1, 0, 1], [2, 1, 0]]),
    ],
)
def test_entries(text, entries):
    assert read_table(text).matrix.listed() == entries


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("[]", "empty"),
        ("1,2,3\n4,5\n6,7,8", "Row 2, column 3 is missing"),
        ("1,2\n4,5,9\n6,7", "Row 2, column 3 is one too many"),
        ("1,2\n3,4,5\n6,7,8", "Row 1, column 3 is missing"),
        ("[[1,2],[3]]", "Row 2, column 2 is missing"),
        ("a,1\nb,3,4\nc,5,6", r"Row 1 \('a'\), column 2 is missing"),
        (",L,R\na,1,2\nb", r"Row 2 \('b'\), column 1 is missing"),
        (",L,R\na,1,\nb,3,", r"Row 1 \('a'\), column 2: The cell is empty"),
        ("1,,3\n4,5,6", "Row 1, column 2: The cell is empty"),
        (",2\n4,5", "Row 1, column 1: The cell is empty"),
        ("1,2\n4,", "Row 2, column 2: The cell is empty"),
        ("1,2\n3,oops", "Row 2, column 2: 'oops' is not a number"),
        ("oops,2\n3,4", "Row 1, column 1: 'oops' is not a number"),
        ("1,2\nn/a,n/a\n3,4", "Row 2, column 1"),
        ("1,2\n3,4\nnone,none", "Row 3, column 1"),
        ("1,nan\n3,inf", "Row 1, column 2"),
        ("1,#DIV/0!\n3,4", "Row 1, column 2"),
        ("1,1/0\n3,4", "Row 1, column 2: '1/0' has no finite value"),
        ("1,1e300\n3,4", "Row 1, column 2: an entry must be"),
        ("1,(5)\n3,4", r"Row 1, column 2: '\(5\)' could be 5 or -5"),
        ("1,2-3\n3,4", "Row 1, column 2"),
        ("n/a,1\n-,2", "Row 1, column 1"),
        ("1/-1 -1/1", "a fraction or a pair"),
        ("hello", "'hello' is not a number"),
        ("-1,-1 -3,0\n0,-3 -2,-2", "Row 1, column 2: the pair adds up to -3.*zero-sum"),
        ("3,3 0,5\n5,0 1,1", "pair of payoffs or the number 3.3.*zero-sum"),
        ("3,7;6,4\n5,5;2,8", "pair of payoffs or the number 3.7"),
        ("1,-1 2\n0,0 3,-3", "Row 1, column 2: other cells hold a pair"),
        ("1,2;3,4", "one row with decimal commas, or several rows"),
        ("1,000;2\n3;4", "could be 1000 or 1.000"),
        ("0,1,2\n0.5,0.1,0.2\n1.0,2.0,3.0", "payoffs or the columns' numbers"),
        ("a,1,2\nb,3,4\nTotal,4,6", "summary"),
        ("a,1,2\na,3,4", "Two actions are called 'a'"),
        (",L,R\na,1,2,3\nb,4,5,6", "names 2 columns, but the matrix has 3"),
        ("[[1,2],[3,4]", "brackets do not match"),
        ("[1 2; 3 4]'", "more than a matrix"),
        ("np.array([[1,2],[3,4]]).T", "brackets do not match|more than a matrix"),
        ("[[1,2],[3,4]] / 2", "more than a matrix"),
        (r"\frac12\begin{pmatrix}1&2\end{pmatrix}", "outside the matrix"),
        (r"\begin{pmatrix}1&2\end{pmatrix}^T", "outside the matrix"),
        pytest.param("1\n" * 2001, "2,001 rows. The limit is 2,000", id="rows"),
        pytest.param("1," * 2001, "2,001 columns. The limit is 2,000", id="columns"),
        pytest.param("1\n" * 10**6, "too many rows", id="far too many rows"),
        pytest.param("1 " * 10**6, "too many columns", id="far too many columns"),
    ],
)
def test_message_names_the_cause(text, says):
    with pytest.raises(InputError, match=says) as caught:
        read_table(text)
    assert caught.value.field == "matrix"


def test_a_file_is_named_by_its_title_row_or_itself():
    assert read_matrix_file("\ufeffPénalty\n1,2\n3,4".encode(), "kicks").title == "Pénalty"
    assert read_matrix_file(b"1,2\n3,4", "kicks").title == "kicks"
    with pytest.raises(InputError, match="UTF-8"):
        read_matrix_file("é,1".encode("latin-1"))
    with pytest.raises(InputError, match=r"wrong kind of file.*CSV"):
        read_matrix_file(b"PK\x03\x04")


MATRICES = arrays(
    float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e15, 1e15, width=64)
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(MATRICES, st.sampled_from([",", ", ", "\t", " ", ";"]), st.booleans())
def test_every_digit_survives(entries, separator, labelled):
    rows = [[repr(entry) for entry in row] for row in entries.tolist()]
    if labelled:
        header = ["", *(f"c{index}" for index in range(len(rows[0])))]
        rows = [header, *([f"r{index}", *row] for index, row in enumerate(rows))]
    table = read_table("\n".join(map(separator.join, rows)))
    assert np.array_equal(table.matrix.entries, entries)
    assert len(table.actions_x) == labelled * len(entries)
    assert np.array_equal(read_table(str(entries.tolist())).matrix.entries, entries)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'012-,,;; \t\n\n[]()"a/&|.', "\\\\", "1,5"])).map("".join))
def test_any_text_gives_a_matrix_or_a_message(text):
    try:
        entries = read_table(text).matrix.entries
    except InputError:
        return
    assert np.isfinite(entries).all()


@pytest.mark.parametrize("corner", ["n/a", "#DIV/0!", "#N/A", ""])
def test_a_missing_first_entry_does_not_turn_its_row_and_column_into_labels(corner):
    with pytest.raises(InputError, match="Row 1, column 1"):
        read_table(f"{corner},-2,4\n-0.5,3,0\n2,0.25,-1")


@pytest.mark.parametrize(
    ("corner", "labels"),
    [("", "0 1"), ("", "0 0.5 1"), ("", "1 2 5 10"), ("x\\y", "-2 4")],
)
def test_numbers_label_the_actions_where_they_cannot_be_payoffs(corner, labels):
    labels = labels.split()
    rows = [[corner, *labels], *([label, *["7"] * len(labels)] for label in labels)]
    table = read_table("\n".join(map(",".join, rows)))
    assert table.actions_x == table.actions_y == tuple(labels)
    assert table.matrix.listed() == [[7] * len(labels)] * len(labels)
