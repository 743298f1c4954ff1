"""Tables of results, and their CSV form."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Cell = str | int | float | None

# A spreadsheet computes a cell that begins with one of these, even after spaces.
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass(frozen=True, slots=True)
class Table:
    """`None` is an empty cell. A page shows numbers in `number_format`, and CSV in full."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    number_format: str = ".4g"


def _as_data(cell: Cell) -> Cell:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{cell}"
    return cell


def write_csv(table: Table) -> bytes:
    r"""Return a table as CSV in which text stays text. The byte-order mark tells Excel it is UTF-8.

    >>> write_csv(Table("", ["name", "slope"], [["=1+1", -0.5]])).decode("utf-8-sig")
    "name,slope\r\n'=1+1,-0.5\r\n"
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_data, row) for row in (table.header, *table.rows))
    return text.getvalue().encode("utf-8-sig")


def write_rows(rows: Sequence[Mapping[str, Cell]]) -> bytes:
    """Return CSV for rows that all have the same keys."""
    return write_csv(Table("", list(rows[0]), [list(row.values()) for row in rows]))
