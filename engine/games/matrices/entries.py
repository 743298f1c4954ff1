"""The cells of a matrix as numbers: plain ones in bulk, and any other one at a time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ...inputs import FRACTION, InputError, quoted, read_number
from ...types import Floats

# Each takes a pass through the formula reader, so this many take a few seconds.
MOST_FORMULAS = 10_000


class EntryReader:
    """Reads the rows of one matrix. `place` names a row in messages, as in "Row 3"."""

    def __init__(self) -> None:
        self._formulas: dict[str, float] = {}

    def numbers(self, cells: Sequence[Any], place: str, per_column: int = 1) -> Floats:
        # NumPy would take true for 1.
        if set(map(type, cells)) <= {str, int, float}:
            with suppress(ValueError, OverflowError):
                if np.isfinite(numbers := np.array(cells, dtype=float)).all():
                    return numbers
        numbers = np.empty(len(cells))
        for index, cell in enumerate(cells):
            try:
                numbers[index] = self._number("" if cell is None else str(cell).strip())
            except InputError as error:
                raise InputError(f"{place}, column {index // per_column + 1}: {error}") from None
        return numbers

    def pairs(self, cells: Sequence[Any], place: str) -> Floats:
        """Read cells that each list both players' payoffs, and return them shaped (m, 2)."""
        for column, cell in enumerate(cells, 1):
            if not isinstance(cell, list | tuple | np.ndarray) or len(cell) != 2:
                raise InputError(
                    f"{place}, column {column}: other cells hold a pair of payoffs, but this one "
                    "does not. Write a pair in every cell, or player 1's payoff alone."
                )
        return self.numbers([each for cell in cells for each in cell], place, 2).reshape(-1, 2)

    def _number(self, text: str) -> float:
        if not text:
            raise InputError("The cell is empty. Write 0 if that is the payoff.")
        with suppress(ValueError):
            if abs(number := float(text)) < np.inf:
                return number
        if FRACTION.fullmatch(text):
            return read_number(text)
        if text[0] + text[-1] == "()" and text[1:-1].replace(".", "").replace(",", "").isdecimal():
            raise InputError(f"{quoted(text)} could be {text[1:-1]} or -{text[1:-1]}. Write which.")
        if re.fullmatch(r"[+-]?[\d.]+ ?/ ?[+-][\d.]+", text):
            raise InputError(
                f"{quoted(text)} could be a fraction or a pair. Write -1/2, or (1, -1)."
            )
        if text not in self._formulas:
            if len(self._formulas) == MOST_FORMULAS:
                raise InputError(
                    f"At most {MOST_FORMULAS:,} entries may be other than plain numbers."
                )
            self._formulas[text] = read_number(text)
        return self._formulas[text]


def zero_sum(pairs: Floats) -> Floats:
    """Return player 1's payoffs from pairs (n, m, 2), which must all add up to one constant."""
    sums = pairs.sum(axis=2)
    apart = np.abs(sums - sums[0, 0]) > 1e-14 * np.abs(pairs).max()
    if apart.any():
        row, column = np.argwhere(apart)[0]
        raise InputError(
            f"Row {row + 1}, column {column + 1}: the pair adds up to {sums[row, column]:.12g}, "
            f"but the first adds up to {sums[0, 0]:.12g}. Only zero-sum games are played, in which "
            "every pair has the same total."
        )
    return pairs[:, :, 0]
