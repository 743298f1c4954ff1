"""A table of text as a matrix: find its title and labels, and read what is left as numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ...domains.points import read_labels
from ...inputs import InputError, quoted
from ...types import Floats
from .entries import EntryReader, zero_sum
from .matrix import Matrix, check_shape, ragged
from .rows import BETWEEN, is_entry, pair_in, read_rows

Commas = Literal["plain", "decimal", "pairs"]

# Layout is judged on the start of each row, so that a large table is split only once.
_LOOKED_AT = 6
_CORNER = re.compile(
    r".*[^\W\d].*[\\/].*|(x|row|label|name|action|strateg(y|ie)|index)s?",
    re.IGNORECASE,
)
_MISSING = re.compile(r"n/?a|nan|null|-+|\?+|#[A-Z/0]+[!?]?", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?|sum|(row|col(umn)?) ?(min|max)\w*", re.IGNORECASE)
_WITH_COMMA = re.compile(r"[+-]?(\d+|\d{1,3}([.\s'’]\d{3})+),\d+([eE][+-]?\d+)?")


@dataclass(frozen=True, slots=True)
class Table:
    """A matrix with whatever the text said about it."""

    matrix: Matrix
    actions_x: tuple[str, ...]
    actions_y: tuple[str, ...]
    title: str

    def fields(self) -> dict[str, Any]:
        """Return the keys of a game file."""
        return {"matrix": self.matrix, "actions_x": self.actions_x, "actions_y": self.actions_y}


def read_table(text: str) -> Table:
    r"""Read a matrix as people type, paste or save it. A fault has the field "matrix".

    >>> read_table("[0 -1; 1 0]").matrix == read_table(";L;R\nU;0;-1,0\nD;1;0").matrix
    True
    """
    try:
        return _table(*read_rows(text))
    except InputError as error:
        raise InputError(str(error), "matrix") from None


def _start(row: str) -> list[str]:
    return [cell.strip() for cell in row.split(BETWEEN, _LOOKED_AT)[:_LOOKED_AT]]


def _length(row: str) -> int:
    return row.rstrip(f" \t\xa0{BETWEEN}").count(BETWEEN) + 1


def _table(rows: list[str], separator: str) -> Table:
    rows = _without_margin(rows)
    filled = [index for index, row in enumerate(rows) if any(map(is_entry, _start(row)))]
    if not filled:
        if rows and (cells := [cell for cell in _start(rows[-1]) if cell]):
            EntryReader().numbers(cells, f"Row {len(rows)}")
        check_shape(0, 0)
    # A line of words under the table is a note, but a full row of them is a fault in the table.
    while len(rows) > filled[-1] + 1 and _is_remark(rows[-1], rows[filled[-1]]):
        rows = rows[:-1]
    first = _first_of_body(rows, filled[0])
    above, body = rows[:first], rows[first:]
    lengths = Counter(map(_length, body))
    length = max(lengths, key=lambda each: (lengths[each], each))
    header = (
        [cell.strip() for cell in above[-1].split(BETWEEN)[: _length(above[-1])]] if above else []
    )
    # Words with only spaces between them may as well be a title, so they move no column.
    is_sentence = separator == " " and "\\" not in "".join(header[:1])
    margin = _label_columns(body, [] if is_sentence else header, length)
    width = length - margin
    if len(header) > length and not is_sentence and (margin or not header[0]):
        width = len(header) - margin
    check_shape(len(body), width)
    actions_y = _column_labels(header, margin, width, separator)
    actions_x = [_start(row)[margin - 1] for row in body] if margin else []
    for label in (*actions_x[-1:], *actions_y[-1:]):
        if _TOTAL.fullmatch(label):
            raise InputError(
                f"{quoted(label)} looks like a summary, not an action. Remove or rename it."
            )
    titles = above[:-1] if actions_y else above
    title = (
        (", " if separator == "," else " ").join(filter(None, _start(titles[0]))) if titles else ""
    )
    if not actions_y:
        _refuse_numbered_header(body, margin)
    entries = _entries(body, margin, width, actions_x, separator)
    return Table(Matrix(entries), read_labels(actions_x), read_labels(actions_y), title)


def _without_margin(rows: list[str]) -> list[str]:
    """Drop the empty columns to the left of a table."""
    empty = min((len(row) - len(row.lstrip(BETWEEN)) for row in rows), default=0)
    return [row[empty:] for row in rows] if empty else rows


def _is_remark(row: str, usual: str) -> bool:
    cells = [cell for cell in _start(row) if cell]
    labelled = not is_entry(_start(usual)[0])
    if len(cells) == 1 and labelled:
        # One word may be the label of a row whose entries are missing.
        return " " in cells[0] or ":" in cells[0]
    return _length(row) != _length(usual) and len("".join(cells)) > 3


def _first_of_body(rows: list[str], first: int) -> int:
    """Return the first row of entries. Titles and headers may hold numbers too."""
    last, labelled = rows[-1], not is_entry(_start(rows[-1])[0])
    for index, row in enumerate(rows[first : min(first + _LOOKED_AT, len(rows) - 1)], first):
        corner, *others = _start(row)
        if is_entry(corner):
            break
        under_labels = not any(map(is_entry, _start(rows[index + 1])))
        is_title = corner and 1 < _length(last) != _length(row) and (under_labels or not labelled)
        in_words = corner and not labelled and " " in corner and not all(map(is_entry, others))
        if is_title or in_words or not any(map(is_entry, others)):
            first = index + 1
        elif _heads_columns(corner, others, rows[index + 1 :]):
            return index + 1
        else:
            break
    return first


def _heads_columns(corner: str, others: list[str], below: list[str]) -> bool:
    """Say whether a row with numbers in it names the columns, as pandas' `,0,1,2` does."""
    if corner and (not _CORNER.fullmatch(corner) or _MISSING.fullmatch(corner)):
        return False
    firsts = [_start(row)[0] for row in below]
    if not any(map(is_entry, firsts)) and all(firsts):
        return not corner or "\\" in corner or _rising(others)
    if not all(firsts):
        return False
    words = not corner.isalpha() and not all(is_entry(cell) for cell in others if cell)
    if words or not (_rising(others) and _rising(firsts)):
        return words
    if not corner and not (_orderly(others) and _orderly(firsts)):
        raise InputError(
            "Row 1, column 1: The cell is empty, so the first row and column could be payoffs or "
            r"labels. Write its payoff, or x\y if they are labels."
        )
    return True


def _orderly(rising: list[str]) -> bool:
    """Say whether rising numbers are unlikely to be payoffs: they count, step evenly, or go on."""
    numbers = np.array([cell for cell in rising if cell], dtype=float)
    steps = np.diff(numbers)
    if len(steps) == 1:
        return numbers.tolist() in ([0, 1], [1, 2])
    return len(steps) > 2 or bool(np.isclose(*steps))


def _rising(cells: list[str]) -> bool:
    try:
        steps = np.diff(np.array([cell for cell in cells if cell], dtype=float))
    except ValueError:
        return False
    return bool(len(steps) and (steps > 0).all())


def _label_columns(body: list[str], header: list[str], length: int) -> int:
    """Count the columns before the entries. The last of them holds the rows' labels."""
    starts = [_start(row) for row in body]
    count = 0
    while count < min(length - 1, 2):
        column = [cells[count] for cells in starts if cells[count:]]
        lacking = any(_MISSING.fullmatch(cell) for cell in column) and not header
        if lacking or any(map(is_entry, column)) or (count and all(cells[0] for cells in starts)):
            break
        count += 1
    cornered = len(header) == length > 1 and (not header[0] or _CORNER.fullmatch(header[0]))
    # R leaves the corner out, and numbers the rows.
    numbered = [cells[0] for cells in starts] == [str(at + 1) for at in range(len(starts))]
    if numbered and starts[1:] and len(header) == length - 1 > 1 and all(header):
        return 1
    # Alone, x may as well be the first of the columns x, y and z.
    return count or int(bool(cornered) and header[0].lower() != "x")


def _column_labels(header: list[str], margin: int, width: int, separator: str) -> list[str]:
    if len(header) == margin + width and all(header[margin:]):
        return header[margin:]
    if len(header) == width and all(header):
        return header
    if separator != " " and sum(map(bool, header)) > 1 and not header[0]:
        named = sum(map(bool, header[margin:]))
        raise InputError(f"The header names {named} columns, but the matrix has {width}.")
    return []


def _refuse_numbered_header(body: list[str], margin: int) -> None:
    """pandas heads unnamed columns 0, 1, 2, and writes a point in every entry below."""
    top = body[0].split(BETWEEN)
    counted = len(top) > 2 and not margin and top == [str(index) for index in range(len(top))]
    if counted and body[1:] and all(row.count(".") == len(top) for row in body[1:_LOOKED_AT]):
        raise InputError(
            "Row 1 could be payoffs or the columns' numbers. Remove it, or write its 0 as 0.0."
        )


def _cells(row: str, margin: int) -> list[str]:
    return row.rstrip(f" \t\xa0{BETWEEN}").split(BETWEEN)[margin:]


def _entries(body: list[str], margin: int, width: int, labels: list[str], separator: str) -> Floats:
    commas, reader = _commas(body, margin, separator), EntryReader()
    entries = np.empty((len(body), width, 2 if commas == "pairs" else 1))
    for index, row in enumerate(body):
        place = f"Row {index + 1}" + (f" ({quoted(labels[index])})" if labels else "")
        cells = _cells(_with_points(row) if commas == "decimal" else row, margin)
        if len(cells) < width <= row.count(BETWEEN) + 1 - margin:
            cells += [""] * (width - len(cells))
        if len(cells) != width:
            raise ragged(place, len(cells), width)
        if commas == "pairs":
            entries[index] = reader.pairs([pair_in(cell) for cell in cells], place)
        else:
            entries[index, :, 0] = reader.numbers(cells, place)
    return zero_sum(entries) if commas == "pairs" else entries[:, :, 0]


def _with_points(row: str) -> str:
    """Rewrite decimal commas. Beside them, a point before three digits marks thousands."""
    if "." in row:
        grouped = r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})+(?![\d.])"
        row = re.sub(grouped, lambda found: found[0].replace(".", ""), row)
    return row.replace(",", ".")


def _commas(body: list[str], margin: int, separator: str) -> Commas:
    """Decide what a comma inside a cell means, once for the whole table."""
    rows = [row for row in body if "," in row.split(BETWEEN, margin)[-1]]
    cells = [cell.strip() for row in rows[:20] for cell in _cells(row, margin)[:100]]
    marked = [cell for cell in cells if "," in cell]
    pairs = [cell for cell in marked if pair_in(cell) and is_entry(cell)]
    if all(re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", cell) for cell in marked):
        # The reader of numbers takes 1,000,000 and 1,000.5, and asks about 1,000.
        return "plain"
    if not all(map(_WITH_COMMA.fullmatch, pairs)):
        return "pairs"
    everywhere = len(rows) == len(body) and len(pairs) == len(cells)
    if not everywhere or any(re.search(r",0\d|[^-+\d,]|-0,", cell) for cell in pairs):
        return "decimal" if pairs else "plain"
    constant = len({sum(map(float, cell.split(","))) for cell in pairs}) == 1
    if constant and separator != ";" and len(set(pairs)) > 1:
        return "pairs"
    if separator == ";" and not (constant and len(set(pairs)) > 1):
        return "decimal"
    advice = "Only zero-sum games are played, in which every pair has the same total."
    raise InputError(
        f"Row 1, column 1: {quoted(pairs[0])} could be a pair of payoffs or the number "
        f"{pairs[0].replace(',', '.')}. Write decimal points for numbers. "
        + (f"For pairs, write ({pairs[0]})." if constant else advice)
    )
