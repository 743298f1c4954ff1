"""Any statement of a strategy becomes a `StatedStrategy`: typed text, a file, or a Python value."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..games.json_files import NOT_UTF8, decoded, read_json
from ..inputs import InputError, quoted
from ..types import Floats, Mixture
from .densities import density
from .saved import read_data, read_table
from .stated import StatedStrategy
from .typed import is_list, read_typed

LARGEST_FILE = 4 * 2**20


def read_strategy(
    domain: Domain, stated: Any, player: str, parameters: Mapping[str, float] | None = None
) -> StatedStrategy:
    """Read the strategy of `player`, "x" or "y". A fault has that letter as its field."""
    try:
        return _read(domain, stated, player, parameters or {})
    except InputError as error:
        raise InputError(f"In the strategy of {player}: {error}", player) from None


def file_or_text(source: str | Path) -> str:
    """Return the text of the file that `source` names, or else `source` itself."""
    try:
        path = Path(source).expanduser()
        # A file that is called uniform, or 1, is ./uniform or ./1.
        bare = re.fullmatch(r"uniform|[-\d.]+", str(source))
        if isinstance(source, str) and (bare or not path.is_file()):
            return source
    except (OSError, ValueError, RuntimeError):  # A list can be longer than any file's name.
        return str(source)
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(source)}: {error.strerror}.") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"A strategy's file may have at most {LARGEST_FILE >> 20} MB.")
    if "\0" in (text := decoded(content)):
        raise InputError(NOT_UTF8)
    return text


def _read(
    domain: Domain, stated: Any, player: str, parameters: Mapping[str, float]
) -> StatedStrategy:
    if isinstance(stated, str):
        return _read_text(domain, stated, player, parameters)
    if isinstance(stated, Mixture):
        stated = {"points": stated.points.tolist(), "weights": stated.weights.tolist()}
    if isinstance(stated, Mapping):
        if {"player", "weight"} <= set(stated):
            return _read_rows(domain, [stated, *zip(*stated.values(), strict=True)], player)
        # A result has a spec, and a game file a payoff. Any other keys are the points.
        if not {"points", "weights", player, "spec", "payoff"} & set(stated):
            stated = {"points": list(stated), "weights": list(stated.values())}
        return read_data(domain, stated, player)
    if callable(stated):
        parts = [(density(domain, partial(_heights, stated)), 1.0)]
        return StatedStrategy.of(domain, np.empty((0, 1)), np.empty(0), parts)
    return _read_array(domain, stated, player, parameters)


def _heights(function: Callable[[Any], Any], places: Floats) -> Any:
    try:
        return function(places)
    except (TypeError, ValueError):  # As math.exp and `if` refuse an array.
        return [function(place) for place in places.tolist()]


def _read_array(
    domain: Domain, stated: Any, player: str, parameters: Mapping[str, float]
) -> StatedStrategy:
    """Read a number, a list or an array. The labels of a data frame or a series count too."""
    cells = np.asarray(stated, dtype=object)
    if not cells.ndim and not isinstance(cells.item(), Number):
        raise InputError(
            "Give text, a point, points with weights, a density, or a mixture such as "
            f"solve(game).x or play(game).x.mixture, and not {type(stated).__name__}."
        )
    labels = list(stated.keys()) if cells.ndim == 1 and hasattr(stated, "keys") else []
    # In several dimensions, a series is one point with its coordinates' names.
    is_point = domain.coordinates > 1 and domain.actions is None
    if labels != list(range(len(labels))) and not is_point:
        return read_data(domain, {"points": labels, "weights": cells}, player)
    if cells.ndim == 2:
        header = list(getattr(stated, "columns", ()))
        if header and all(isinstance(name, str) for name in header):
            return _read_rows(domain, [header, *cells], player)
        if min(cells.shape) > 1:
            return _read_rows(domain, cells, player)
    return read_typed(domain, ", ".join(map(str, cells.ravel())), parameters)


def _read_rows(domain: Domain, rows: Iterable[Iterable[Any]], player: str) -> StatedStrategy:
    """Read rows as their file would be read. A data frame has NaN for an empty cell."""
    cells = ((None if cell != cell else cell for cell in row) for row in rows)
    csv.writer(text := io.StringIO(), delimiter="\t").writerows(cells)
    return read_table(domain, text.getvalue(), player)


def _read_text(
    domain: Domain, text: str, player: str, parameters: Mapping[str, float]
) -> StatedStrategy:
    if len(text) > LARGEST_FILE:
        raise InputError(f"A strategy may have at most {LARGEST_FILE >> 20} MB.")
    text = text.removeprefix("\ufeff")
    if re.match(r'\s*\{\s*"', text):
        return _read(domain, read_json(text.encode()), player, parameters)
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and 2 * sum(is_list(line[:200]) for line in lines[-9:]) <= len(lines[-9:]):
        return read_table(domain, text, player)
    return read_typed(domain, text, parameters)
