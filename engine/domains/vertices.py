"""Polygons as people paste them: columns, lists in brackets, WKT or GeoJSON."""

import re
import unicodedata
from collections.abc import Iterator

from ..inputs import InputError, quoted, read_number, validated
from .geometries import read_geometry
from .points import MOST_ACTIONS
from .polygon import Polygon, check_vertex_count

LONGEST_TEXT = 100_000

Vertex = tuple[float, float]

# A digit that starts a number, unlike the one in a name such as x1.
_NUMBER = re.compile(r"(?<![\w.])\.?\d|\bpi\b|[π¼-¾⅐-⅞]")
# A spreadsheet's #REF! or #N/A is a missing number, and no comment.
_COMMENT = re.compile(r"\s*(```|#(?![A-Z/0]+[!?]|N/A))")
_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_RING_BREAK = re.compile(r"[)\]}]|\n[^\S\n]*\n|\bhole", re.IGNORECASE)
_HEADING = re.compile(r"\W*(holes?|exterior|outline|ring)\b( \d+)?\W*", re.IGNORECASE)
# The brackets inside a number such as sqrt(3)/2 are set apart from those around a vertex.
_WIDE_BRACKETS, _PLAIN_BRACKETS = (
    str.maketrans("(){}", "（）｛｝"),
    str.maketrans("（）｛｝", "(){}"),
)
_IN_NUMBER = re.compile(r"\([^\s(),;]*\)|\{[^\s{},;]*\}")


def read_polygon(text: str) -> Polygon:
    """Read the outline and then any holes, with a blank line or brackets between rings.

    >>> read_polygon("x;y\\n0;0\\n1;0\\n0;1") == read_polygon("POLYGON ((0 0, 0 1, 1 0, 0 0))")
    True
    """
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A list of vertices may have at most {LONGEST_TEXT:,} characters.")
    # Raised digits and fractions such as ½ are left for the reader of numbers.
    plain = (
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text
    )
    text = "".join(plain).replace("\ufeff", "")
    text = "\n".join(line for line in text.splitlines() if not _COMMENT.match(line))
    if shape := read_geometry(text):
        return validated(Polygon, {"exterior": shape[0], "holes": shape[1:]})
    text = _with_whole_numbers(text.replace('"', " "))
    groups = [group for group in _GROUP.finditer(text) if _NUMBER.search(group[1])]
    check_vertex_count(len(groups))
    rings = [ring for ring in (_bracketed(text, groups) if groups else _columns(text)) if ring]
    if not rings:
        raise InputError("Enter the vertices, one on each line, such as: 0, 0")
    if all(len(ring) == 1 for ring in rings):
        # The text was double-spaced.
        rings = [[ring[0] for ring in rings]]
    while len(rings[0]) < 3 and rings[1:]:
        # A blank line this early cannot be the end of the outline.
        rings[:2] = [rings[0] + rings[1]]
    if any(len(hole) < 3 for hole in rings[1:]):
        raise InputError("A blank line starts a hole, and a hole needs at least 3 vertices.")
    return validated(Polygon, {"exterior": rings[0], "holes": rings[1:]})


def read_point(text: str) -> list[float]:
    """Read the coordinates of one point, with or without brackets around them.

    >>> read_point("(sqrt(4); 1 / 2)"), read_point("(1 + 2)/4"), read_point("0.2,0.9")
    ([2.0, 0.5], [0.75], [0.2, 0.9])
    """
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A point may have at most {LONGEST_TEXT:,} characters.")
    bare = _with_whole_numbers(text.strip())
    if bare[:1] + bare[-1:] in ("()", "[]"):
        bare = bare[1:-1]
    fields = _fields(bare) or [""]
    if len(fields) > MOST_ACTIONS:
        raise InputError(f"A list may have at most {MOST_ACTIONS:,} numbers.")
    return [read_number(field.translate(_PLAIN_BRACKETS)) for field in fields]


def _with_whole_numbers(text: str) -> str:
    """Close up the spaces in numbers such as 1 / 2 or (1 + sqrt(5))/2, and mark their brackets."""
    text = re.sub(r"(?<=[\w)])(?: ?([*/^]) ?| ([-+]) )(?=[\w(√])", r"\1\2", text)
    for _ in range(4):
        text = _IN_NUMBER.sub(lambda found: found[0].translate(_WIDE_BRACKETS), text)
    return text


def _bracketed(text: str, groups: list[re.Match[str]]) -> list[list[Vertex]]:
    """Read innermost brackets, each of which holds one vertex or one whole ring."""
    ends = [0, *(group.end() for group in groups)]
    starts = [*(group.start() for group in groups), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    for line in "\n".join(gaps).splitlines():
        if _NUMBER.search(line) and not _HEADING.fullmatch(line):
            raise InputError(f"{quoted(line.strip())} is outside the brackets of any vertex.")
    if sum(map(text.count, "([{")) != sum(map(text.count, ")]}")):
        raise InputError("The brackets do not match. Some of the text may be missing.")
    rings: list[list[Vertex]] = [[]]
    for gap, group in zip(gaps, groups, strict=False):
        rows = [row for row in group[1].splitlines() if row.strip()]
        is_vertex = len(_fields(group[1])) == 2
        if _RING_BREAK.search(gap) or not is_vertex:
            rings.append([])
        for row in [" ".join(rows)] if is_vertex else rows:
            rings[-1] += _vertices(_fields(row), row, alone=len(rows) == 1)
    return rings


def _columns(text: str) -> Iterator[list[Vertex]]:
    """Read lines of numbers. A header that names x and y picks those columns from any others."""
    lines = text.splitlines()
    count = sum(bool(_NUMBER.search(line)) for line in lines)
    check_vertex_count(count)
    ring: list[Vertex] = []
    header: list[str] = []
    for number, line in enumerate(lines, 1):
        fields = _fields(line)
        if not fields or _HEADING.fullmatch(line):
            yield ring
            ring = []
        elif not ring and not _NUMBER.search(line):
            header = [field.lower() for field in fields]
        else:
            if {"x", "y"} <= set(header) and len(fields) == len(header):
                fields = [fields[header.index(name)] for name in "xy"]
            try:
                ring += _vertices(fields, line, alone=count == 1)
            except InputError as error:
                raise InputError(f"Line {number}: {error}") from None
    yield ring


def _fields(row: str) -> list[str]:
    """Split at semicolons and spaces if there are any, so that 0,5 stays whole beside them."""
    row = " ".join(row.split()).strip(" ,;")
    fields = re.split(r" ?; ?| ?, | ,?", row)
    return [field for field in (fields if fields[1:] else row.split(",")) if field]


def _vertices(fields: list[str], row: str, alone: bool) -> list[Vertex]:
    """Read one vertex, or a whole ring that is written on one line."""
    if len(fields) != 2:
        fields = _ring_on_one_line(row, alone)
    check_vertex_count(len(fields) // 2)
    numbers = [read_number(field.translate(_PLAIN_BRACKETS)) for field in fields]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _ring_on_one_line(row: str, alone: bool) -> list[str]:
    row = row.strip(" \t,;")
    for separator in (";", ",", None):
        pairs = [_fields(part) for part in row.split(separator)]
        if len(pairs) >= 3 and all(len(pair) == 2 for pair in pairs):
            return [field for pair in pairs for field in pair]
    for separator in (",", None):
        flat = [part.strip() for part in row.split(separator)]
        plain = not any(re.search(r"[\s,;]", part) for part in flat)
        if alone and plain and len(flat) >= 6 and len(flat) % 2 == 0:
            return flat
    typed = row.translate(_PLAIN_BRACKETS)
    hint = ", with decimal points rather than commas" if re.search(r"\d,\d", row) else ""
    raise InputError(f"{quoted(typed)} is not a vertex. Write two numbers, x and y{hint}.")
