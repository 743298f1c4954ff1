"""A matrix in a page's draft: a grid of cells, a text, or one too large for either."""

import re
from fractions import Fraction
from typing import Any

from engine.formula.parser import parse
from engine.games.files import GameFile
from engine.games.matrices.reading import read_table
from engine.games.matrices.rows import pair_in
from engine.inputs import Input, InputError

from ..controls.questions import Data

# assets/js/editor/matrix/cells.js grows a grid no further either.
LARGEST_GRID = 20
MOST_AS_TEXT = 10_000
_NUMBERS_ONLY = re.compile(r"[-−+\d.,;/\s\[\]{}()]+")
_LIKE_A_MATRIX = re.compile(
    r"\\begin\{(?:[pbBvV]?matrix|array|tabular)|\[\s*\[|\{\s*\{|\[[^][]*;"
    r"|[\d)][ \t,;]+[-−(]?\d.*[\n;]"
)


class MatrixDraft(Input):
    """With neither `cells` nor `text`, the matrix is that of the draft's source."""

    cells: list[list[str]] | None = None
    rows: list[str] = []  # noqa: RUF012 (pydantic copies defaults)
    columns: list[str] = []  # noqa: RUF012
    text: str | None = None
    summary: str = ""
    as_text: bool = False  # whether it is small enough to be edited as text


def write_matrix_draft(game: GameFile) -> Data | None:
    if game.matrix is None:
        return None
    height, width = game.matrix.shape
    if max(height, width) > LARGEST_GRID:
        return {"summary": game.summary, "as_text": height * width <= MOST_AS_TEXT}
    rows, columns = game.actions_x or [""] * height, game.actions_y or [""] * width
    return {"cells": _cells(game), "rows": list(rows), "columns": list(columns)}


def _cells(game: GameFile) -> list[list[str]]:
    assert game.matrix
    return [[entry_text(entry) for entry in row] for row in game.matrix.entries.tolist()]


def entry_text(entry: float) -> str:
    """Write an entry so that it reads back exactly.

    >>> entry_text(-1 / 6), entry_text(0.25), entry_text(2.0)
    ('-1/6', '0.25', '2')
    """
    text = repr(entry).removesuffix(".0")
    fraction = (
        Fraction(entry).limit_denominator(1000) if len(text) > 12 and abs(entry) < 1e9 else None
    )
    return str(fraction) if fraction is not None and float(fraction) == entry else text


def matrix_text(game: GameFile) -> str:
    """Write a matrix as CSV, with its columns lined up."""
    table = [[*row] for row in _cells(game)]
    if game.actions_x or game.actions_y:
        height, width = len(table), len(table[0])
        rows, columns = _named(game.actions_x, height), _named(game.actions_y, width)
        table = [["", *map(_field, columns)]] + [
            [_field(label), *row] for label, row in zip(rows, table, strict=True)
        ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(", ".join(map(str.rjust, row, widths)) for row in table)


def _field(label: str) -> str:
    return '"{}"'.format(label.replace('"', '""')) if re.search(r"[^\w ]", label) else label


def _named(labels: Any, count: int) -> list[str]:
    """An action without a label goes by its number, as it does in the plots."""
    typed = [*labels, *[""] * (count - len(labels))]
    return [label.strip() or str(index) for index, label in enumerate(typed)]


def read_matrix_draft(draft: MatrixDraft) -> Data:
    """Return the keys of a game file."""
    if draft.text is not None:
        return read_table(draft.text).fields()
    if draft.cells is None:
        return {}
    in_pairs = all(pair_in(cell) for row in draft.cells for cell in row)
    cells = [[pair_in(cell) if in_pairs else cell for cell in row] for row in draft.cells]
    fields: Data = {"matrix": cells}
    for key, labels in (("actions_x", draft.rows), ("actions_y", draft.columns)):
        fields[key] = _named(labels, len(labels)) if "".join(labels).strip() else []
    return fields


def at_its_cell(error: InputError) -> InputError:
    """Put a matrix's fault under "matrix", followed by its row and column if it has them."""
    cell = re.match(r"Row (\d+), column (\d+)", str(error))
    return InputError(str(error), f"matrix.{cell[1]}.{cell[2]}" if cell else "matrix")


def is_matrix(payoff: str) -> bool:
    """Say whether the text in the formula box is a matrix.

    >>> is_matrix("[0 -1; 1 0]"), is_matrix("1 -2\\n-3 -4"), is_matrix("[[x - y]^2]")
    (True, True, False)
    """
    if not _LIKE_A_MATRIX.search(payoff):
        return False
    if _NUMBERS_ONLY.fullmatch(payoff) and "\n" in payoff.strip():
        return True
    try:
        parse(payoff)
    except InputError:
        # A formula that is half typed deserves a formula's message.
        return not re.search(r"(?<![A-Za-z\\])[xy]+\d*\b", payoff.rpartition("=")[2])
    return bool(_NUMBERS_ONLY.fullmatch(payoff) and re.search("[,;]", payoff))
