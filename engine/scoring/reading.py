"""Any statement of a strategy becomes a `StatedStrategy`: typed text, a file, or a Python value."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..domains.base import Domain
from ..games.json_files import NOT_UTF8, decoded, read_json
from ..inputs import InputError, quoted
from ..types import Mixture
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
        if not {"points", "weights", player} & set(stated):
            stated = {"points": list(stated), "weights": list(stated.values())}
        return read_data(domain, stated, player)
    if callable(stated):
        spread = density(domain, stated)
        return StatedStrategy.of(domain, np.empty((0, 1)), np.empty(0), [(spread, 1.0)])
    cells = np.asarray(stated, dtype=object).ravel()
    return read_typed(domain, ", ".join(map(str, cells)), parameters)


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
