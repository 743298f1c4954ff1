"""Cut a typed, pasted or saved table into rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from ...domains.points import MOST_ACTIONS
from ...inputs import InputError, quoted, read_number

# A row stays one string, with this between its cells: millions of small strings would fill memory.
BETWEEN = "\0"
# Titles, labels and notes come on top of the matrix itself.
MOST_LINES = MOST_ACTIONS + 100
LONGEST_IN_BRACKETS = 2**20
_SAMPLED_ROWS, _SAMPLED_CHARACTERS = 6, 400

_NAME = r"(?:[^\W\d][\w\\{}^]{0,30} *(?::?=|<-))?"
_CALL = r"(?:(?:\w+\.)?(?:array|asarray|[mM]atrix|tensor) *\()"
_LITERAL = re.compile(rf"\s*{_NAME}\s*(?P<call>{_CALL})?\s*(?=[\[({{])")
_ENVIRONMENT = re.compile(
    r"\\begin\{(?:(?:[pbBvV]|small)?matrix\*?|(?:array|tabular)\}\s*\{[^{}]*)\}(?:\[[lcr]\])?"
    r"(.*?)\\end\{\w+\*?\}",
    re.DOTALL,
)
_AROUND_ENVIRONMENT = re.compile(
    r"\\(?:left|right|displaystyle|centering|(?:begin|end)\{\w+\*?\})|\\[,;! ]|[\s$\\()\[\]{}.,;]"
)
_RULES = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|cline\{[^}]*\}|phantom\{[^}]*\})|\$")
_STYLED = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it))\{([^{}]*)\}")
_REMARK = re.compile(r"\s*(?:```|sep=.\s*$|# |[|+: ]*(?:-{3,}[-|+: ]*)$)")


def is_entry(cell: str) -> bool:
    """Say whether a cell holds a payoff or a pair of them, rather than a label."""
    cell = cell.strip()
    if re.fullmatch(r"[+-]?[\d.]+(,\d+)?([eE][+-]?\d+)?", cell):
        return True
    try:
        for part in pair_in(cell) or [cell]:
            read_number(part)
    except InputError:
        return False
    # Actions are often called A to E.
    return cell not in ("e", "E")


def pair_in(cell: str) -> list[str] | None:
    """Return the two halves of a cell such as `1,-1` or `(1, -1)`."""
    cell = cell.strip()
    for inner in (cell, *([cell[1:-1]] if cell[:1] + cell[-1:] in ("()", "[]") else [])):
        parts = _split(inner, ",") if "(" in inner or "[" in inner else inner.split(",")
        if len(parts) == 2:
            return parts
    return None


def read_rows(text: str) -> tuple[list[str], str]:
    """Return the rows that are not empty, and the separator that stood between their cells."""
    if BETWEEN in text:
        raise InputError("This is not a table of text. Save it as CSV in UTF-8.")
    text = text.removeprefix("\ufeff").replace("−", "-").replace("–", "-")
    if "\\begin" in text:
        return _joined(_latex(_short(text))), "&"
    if (literal := _LITERAL.match(text)) and (rows := _bracketed(text, literal)) is not None:
        return _joined(rows), " "
    lines = [line for line in _lines(text) if not _REMARK.match(line)]
    if len(lines) == 1 and ";" in lines[0]:
        if re.fullmatch(r"\s*(-?\d+,\d+\s*;?\s*)+", _short(lines[0])):
            raise InputError(
                "This could be one row with decimal commas, or several rows. Write decimal points, "
                "or put each row on its own line."
            )
        if any(_cells(part)[1:] for part in _short(lines[0]).split(";")):
            lines = lines[0].split(";")
    separator = _separator(lines)
    return _joined(_cut(lines, separator)), separator


def _short(text: str) -> str:
    if len(text) > LONGEST_IN_BRACKETS:
        raise InputError("A matrix in brackets or LaTeX may have 1 MB. Use CSV for a larger one.")
    return text


def _lines(text: str) -> list[str]:
    lines = []
    for found in re.finditer(r"[^\r\n]+", text):
        if found[0].strip(' \t,;"'):
            lines.append(found[0])
        if len(lines) > MOST_LINES:
            raise InputError(f"The matrix has too many rows. The limit is {MOST_ACTIONS:,}.")
        if sum(map(found[0].count, ",;\t")) > 4 * MOST_LINES or len(found[0]) > 64 * MOST_LINES:
            raise InputError(f"The matrix has too many columns. The limit is {MOST_ACTIONS:,}.")
    return lines


def _joined(rows: Iterable[list[str]]) -> list[str]:
    joined = (BETWEEN.join(cells) for cells in rows)
    return [row for row in joined if row.strip(f" \t\xa0{BETWEEN}")]


def _separator(lines: list[str]) -> str:
    """Choose the separator that cuts the most of a few rows' cells into entries."""
    sample = [line[:_SAMPLED_CHARACTERS] for line in lines[:: 1 + len(lines) // _SAMPLED_ROWS]]
    sample += [line[:_SAMPLED_CHARACTERS] for line in lines[-1:]]

    def merit(separator: str) -> float:
        rows = [[cell for cell in row if cell.strip()][:8] for row in _cut(sample, separator)]
        # The first cell may be a label, which says nothing either way.
        shares = [sum(map(is_entry, row[1:])) / len(row[1:]) for row in rows if row[1:]]
        return sum(shares) + 0.01 * len(shares)

    present = [mark for mark in "\t;|&" if any(mark in line for line in sample)]
    best = max(present, key=merit, default=None)
    # Commas also stand inside cells, so they separate only where nothing else does.
    return best if best and merit(best) >= 0.5 else max([*present, ",", " "], key=merit)


def _cut(lines: list[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        yield from (_words(line) for line in lines)
    elif any('"' in line for line in lines):
        try:
            source = io.StringIO("\n".join(lines))
            yield from csv.reader(source, delimiter=separator, skipinitialspace=True)
        except csv.Error:
            raise InputError("A quotation mark is never closed.") from None
    else:
        for line in lines:
            line = line.rstrip().removesuffix("\\\\") if separator == "&" else line
            line = line.rstrip("; ") if separator == "," else line
            yield _split(line, separator) if "(" in line else line.split(separator)


def _words(line: str) -> list[str]:
    """Split at spaces, but for those inside brackets, or around a comma or a slash."""
    line = line.strip().rstrip(";")
    if not any(mark in line for mark in ',/(["'):
        return line.split()
    line = re.sub(" ?([,/]) ?", r"\1", " ".join(line.split()))
    return [word.strip('"') for word in _split(line, " ") if word]


def _split(text: str, separators: str) -> list[str]:
    """Split at the separators that are outside all brackets."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(rf"[\[({{\])}}{re.escape(separators)}]", text):
        depth += (mark[0] in "[({") - (mark[0] in "])}")
        if depth == 0 and mark[0] in separators:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:]]


def _cells(row: str) -> list[str]:
    """Split a row of a literal, in which commas, spaces or both stand between entries."""
    row = " ".join(row.replace('"', "").replace("'", "").split()).removesuffix(",")
    words = _words(row)
    listed = _split(row, ",")
    spaced = not listed[1:] or (words[1:] and all(map(is_entry, words[:8])))
    return words if spaced else listed


def _inside(text: str) -> str | None:
    """Return what one pair of brackets around the whole text holds."""
    text = text.strip()
    wrapped = text[:1] + text[-1:] in ("()", "[]", "{}")
    return text[1:-1] if wrapped and len(_split(text, "])}")) == 2 else None


def _bracketed(text: str, literal: re.Match[str]) -> list[list[str]] | None:
    """Read Python's, MATLAB's or Mathematica's form. None means that the brackets are a cell's."""
    if text[literal.end()] == "(" and len(text) > LONGEST_IN_BRACKETS:
        return None
    body = re.sub(r"#[^\n]*", "", _short(text)[literal.end() :]).strip().rstrip(";.")
    if literal["call"]:
        body = re.sub(r"(,\s*dtype=[\w.]+)?\s*\)$", "", body)
    if sum(map(body.count, "[({")) != sum(map(body.count, "])}")):
        raise InputError("The brackets do not match. Some of the matrix may be missing.")
    inner = _inside(body)
    lines = [line for line in _split(body if inner is None else inner, ";\n") if line.strip()]
    groups = [[part for part in _split(line.strip(), ", \t") if part] for line in lines]
    rows = [_inside(part) for group in groups for part in group]
    # Several round brackets on each of several lines are pairs of payoffs, not rows.
    in_pairs = lines[1:] and all(group[1:] and group[0][0] == "(" for group in groups)
    if None not in rows and not in_pairs and (inner is not None or len(rows) == len(lines)):
        return [_cells(row or "") for row in rows]
    if inner is not None:
        return [_cells(line) for line in lines]
    if body[0] == "(" or body[1:2].isalpha():
        return None
    if None in rows:
        extra = [part for group in groups for part in group][rows.index(None)]
        raise InputError(f"{quoted(extra)} is more than a matrix. Enter the entries alone.")
    return [_cells(row or "") for row in rows]


def _latex(text: str) -> list[list[str]]:
    found = _ENVIRONMENT.search(text)
    if not found:
        raise InputError(r"Write the matrix between \begin{pmatrix} and \end{pmatrix}.")
    before, after = text[: found.start()].rpartition("=")[2], text[found.end() :]
    if extra := _AROUND_ENVIRONMENT.sub("", before + after):
        raise InputError(f"{quoted(extra)} stands outside the matrix. Enter the entries alone.")
    body = _STYLED.sub(r"\1", _RULES.sub("", found[1])).replace("{,}", ",")
    return [
        row.split("&") for row in re.split(r"\\\\(?:\[[^\]]*\])?|\\cr\b", " ".join(body.split()))
    ]
