"""Read a strategy as people save it: a table, or JSON with points and weights."""

import csv
import re
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..domains.points import Points
from ..inputs import InputError, quoted, read_number
from .stated import MOST_POINTS, StatedStrategy
from .typed import read_point, read_weight

_WEIGHT = re.compile(r"(weights?|prob\w*|mass(es)?|freq\w*|[pqw])( ?\(.*\)| ?%)?", re.IGNORECASE)
_COORDINATE = re.compile(
    r"([xys]_?\d?|points?|actions?|labels?|strategy)( ?\(.*\))?", re.IGNORECASE
)
_LABEL = re.compile(r"actions?|labels?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+−(]?\.?\d[-+\d.,/eE %)]*")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+([eE][-+]?\d+)? ?%?")

Row = tuple[int, list[str]]


def read_data(domain: Domain, data: Any, player: str) -> StatedStrategy:
    """Read an object with "points" and "weights", or a result that has one for this player."""
    if isinstance(data.get(player), dict):
        data = data[player]
    for key in ("points", "weights"):
        if key not in data:
            raise InputError(f'A strategy in JSON has "points" and "weights". "{key}" is missing.')
        if isinstance(data[key], str | dict) or not np.iterable(data[key]):
            raise InputError(f'"{key}" must be a list.')
    points, weights = list(data["points"]), list(data["weights"])
    if len(points) != len(weights):
        raise InputError(f"There are {len(points):,} points, but {len(weights):,} weights.")
    if len(points) > MOST_POINTS:
        raise InputError(f"A strategy may have at most {MOST_POINTS:,} points.")
    rows = [_point(domain, point) for point in points]
    table = np.array(rows).reshape(-1, domain.coordinates)
    return StatedStrategy.of(
        domain, table, np.array([read_weight(str(weight)) for weight in weights])
    )


def _point(domain: Domain, point: Any) -> list[float]:
    if isinstance(point, str):
        return read_point(domain, point)
    cells = list(point) if np.iterable(point) else [point]
    if len(cells) != domain.coordinates:
        raise InputError(
            f"The point {quoted(point)} has {len(cells)} coordinates, and this player's actions "
            f"have {domain.coordinates}."
        )
    return [read_number(cell) for cell in cells]


def read_table(domain: Domain, text: str, player: str) -> StatedStrategy:
    """Read a row for each point: its coordinates or its label, and then its weight.

    A header may put the columns in any order. A finite set's weights may stand alone, in order.
    """
    header, rows = _header_and_rows(_rows(text))
    names = [name.casefold() for name in header]
    if "player" in names:
        own = (player, str("xy".index(player) + 1), f"player {'xy'.index(player) + 1}")
        rows = [row for row in rows if _cell(row, names.index("player")).casefold() in own]
        if not rows:
            raise InputError(f"No row has {player} in its player column.")
    if isinstance(domain, Points) and (alone := _weights_alone(domain, header, rows)):
        return alone
    coordinates, weight = _columns(domain, header, rows)
    points, weights = [], []
    for row in rows:
        try:
            if not all(_cell(row, at) for at in coordinates):
                raise InputError("A cell is empty.")
            points.append(read_point(domain, "; ".join(_cell(row, at) for at in coordinates)))
            weights.append(read_weight(_cell(row, weight)))
        except InputError as error:
            raise InputError(f"Line {row[0]}: {error}") from None
    return StatedStrategy.of(domain, np.array(points), np.array(weights))


def _cell(row: Row, column: int) -> str:
    return row[1][column] if column < len(row[1]) else ""


def _rows(text: str) -> list[Row]:
    """Return the numbered lines that hold anything, cut at the separator that most of them have."""
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(' \t,;"|') and not re.match(r"\s*(#[ \t]|#$|sep=|[|: ]*-{3,})", line)
    ]
    if len(lines) > 2 * MOST_POINTS + 100:
        raise InputError(f"A strategy may have at most {MOST_POINTS:,} points.")
    marks = [mark for mark in "\t;|," if 2 * sum(mark in line for _, line in lines) > len(lines)]
    rows = []
    for number, line in lines:
        try:
            cells = next(csv.reader([line], delimiter=(marks or " ")[0], skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"Line {number}: {error}.") from None
        cells = [cell.strip() for cell in cells]
        rows.append(
            (number, [c.replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in cells])
        )
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    return [(row[0], [_cell(row, at) for at in used]) for row in rows]


def _header_and_rows(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Drop titles above the table and notes below it."""
    numeric = [any(map(_NUMBER.fullmatch, cells)) for _, cells in rows]
    if not any(numeric):
        raise InputError("This table has no numbers. Give a row for each point, with its weight.")
    headers = [
        at
        for at, (_, cells) in enumerate(rows[:20])
        if any(map(_WEIGHT.fullmatch, cells)) and not numeric[at]
    ]
    first = headers[-1] + 1 if headers else numeric.index(True)
    body = rows[first:]
    while body and not numeric[first + len(body) - 1] and sum(map(bool, body[-1][1])) == 1:
        body.pop()
    if body and re.fullmatch("totals?|sum", body[-1][1][0], re.IGNORECASE):
        body.pop()
    if not body:
        raise InputError("This table has a header, but no rows.")
    header = rows[first - 1][1] if first else []
    filled = sum(map(bool, body[0][1]))
    return header if headers or sum(map(bool, header)) == filled > 1 else [], body


def _weights_alone(domain: Points, header: list[str], rows: list[Row]) -> StatedStrategy | None:
    cells = [[cell for cell in row if cell] for _, row in rows]
    flat = [cell for row in cells for cell in row]
    across = len(rows) == 1 and all(map(_NUMBER.fullmatch, flat))
    if len(flat) != len(domain.actions) or not (across or max(map(len, cells)) == 1):
        return None
    if across and any(map(_WEIGHT.fullmatch, header)):
        return None
    named = across and header
    points = np.array([read_point(domain, name) for name in header]) if named else domain.actions
    return StatedStrategy.of(domain, points, np.array([read_weight(cell) for cell in flat]))


def _columns(domain: Domain, header: list[str], rows: list[Row]) -> tuple[list[int], int]:
    """Return the columns of a point's coordinates, and that of its weight."""
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    weight = next((at for at, name in enumerate(header) if _WEIGHT.fullmatch(name)), used[-1])
    others = [at for at in used if at != weight]
    if header:
        named = [at for at in others if _COORDINATE.fullmatch(header[at])]
        labels = [at for at in named if _LABEL.fullmatch(header[at])]
        if isinstance(domain, Points) and len(labels) == 1 < len(named):
            # A run's export gives each action both by its coordinates and by its label.
            if domain.labels:
                return labels, weight
            named.remove(labels[0])
        titled = [at for at in others if header[at].casefold() not in ("", "player", "index")]
        others = named if len(named) in (domain.freedom, domain.coordinates) else titled
        if others is named:
            others.sort(key=lambda at: re.sub(r"\D", "", header[at]))
    if len(others) not in (1, domain.freedom, domain.coordinates):
        count = domain.coordinates
        raise InputError(
            f"Each row needs {count} coordinate{'s' * (count > 1)} and then a weight, but this "
            f"table has {len(others) + 1} column{'s' * bool(others)} of them. Decimal commas need "
            "semicolons between the cells."
        )
    return others, weight
