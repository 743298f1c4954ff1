"""A payoff matrix as a value that is cheap to compare, hash and store."""

import base64
import hashlib
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import PlainSerializer, PlainValidator, SerializationInfo

from ...domains.points import MOST_ACTIONS
from ...inputs import Input, InputError, count_between, validated
from ...types import Floats
from .entries import EntryReader, zero_sum

LARGEST_ENTRY = 1e290
# Past this, lists of numbers are slow to read and write, so stored runs hold the bytes instead.
MOST_LISTED = 10_000
# Pass this as the context of a dump that only has to tell games apart.
BY_DIGEST = {"matrix": "digest"}


class Matrix:
    """`entries[i, j]` is player 1's payoff for row i against column j. It cannot be changed."""

    def __init__(self, entries: Floats):
        check_shape(*entries.shape)
        if not -LARGEST_ENTRY <= entries.min() <= entries.max() <= LARGEST_ENTRY:
            row, column = np.argwhere(~(np.abs(entries) <= LARGEST_ENTRY))[0]
            raise InputError(
                f"Row {row + 1}, column {column + 1}: an entry must be a number within "
                f"±{LARGEST_ENTRY:g}, not {entries[row, column]:g}."
            )
        # Adding zero copies, and turns −0 into 0, so that equal matrices have equal bytes.
        self.entries: Floats = np.add(entries, 0.0, dtype="<f8", order="C")
        self.entries.setflags(write=False)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.entries), len(self.entries[0])

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.shape).encode())
        digest.update(self.entries.data)
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return "{} × {} matrix".format(*self.shape)

    def listed(self) -> list[list[float]]:
        """Return the rows, with whole numbers as integers if all entries are whole."""
        whole = np.abs(self.entries).max() < 2**53 and (self.entries == self.entries.round()).all()
        rows: list[list[float]] = (
            self.entries.astype(np.int64) if whole else self.entries
        ).tolist()
        return rows

    def packed(self) -> dict[str, Any]:
        """Return the entries' bytes, in the narrowest type that holds them exactly."""
        for kind in ("int8", "int16", "float32", "float64"):
            with np.errstate(all="ignore"):
                narrow = self.entries.astype(np.dtype(kind).newbyteorder("<"), copy=False)
            if (narrow == self.entries).all():
                break
        rows, columns = self.shape
        text = base64.b64encode(narrow.data).decode()
        return {"rows": rows, "columns": columns, "type": kind, "base64": text}


class _Packed(Input):
    rows: Annotated[int, count_between("The number of rows", 1, MOST_ACTIONS)]
    columns: Annotated[int, count_between("The number of columns", 1, MOST_ACTIONS)]
    type: Literal["int8", "int16", "float32", "float64"]
    base64: str

    def unpacked(self) -> Floats:
        try:
            flat = np.frombuffer(
                base64.b64decode(self.base64), np.dtype(self.type).newbyteorder("<")
            )
            return flat.reshape(self.rows, self.columns).astype(float, copy=False)
        except ValueError:
            raise InputError("The packed matrix is damaged, perhaps cut short.") from None


def check_shape(rows: int, columns: int) -> None:
    if not rows or not columns:
        raise InputError("The matrix is empty. Enter a row of payoffs for each action of player 1.")
    for count, noun in ((rows, "rows"), (columns, "columns")):
        if count > MOST_ACTIONS:
            raise InputError(f"The matrix has {count:,} {noun}. The limit is {MOST_ACTIONS:,}.")


def ragged(row: str, length: int, width: int) -> InputError:
    """Return the error for a row whose length is not that of the others."""
    fault = "is missing" if length < width else "is one too many"
    return InputError(
        f"{row}, column {min(length, width) + 1} {fault}: that row has {length} "
        f"{'entry' if length == 1 else 'entries'}, but the matrix has {width} "
        f"{'column' if width == 1 else 'columns'}."
    )


def read_matrix(data: object) -> Matrix:
    """Build a matrix from an array, or from its form in a game file: rows, or packed bytes.

    >>> read_matrix([[0, "1/2"], ["−1", 2e3]]).listed()
    [[0.0, 0.5], [-1.0, 2000.0]]
    """
    if isinstance(data, Matrix):
        return data
    if isinstance(data, dict):
        packed: _Packed = validated(_Packed, data)
        return Matrix(packed.unpacked())
    if hasattr(data, "__array__"):
        # A masked entry is a missing one, whatever number lies under the mask.
        array = np.asarray(data.tolist() if isinstance(data, np.ma.MaskedArray) else data)
        if array.ndim == 2 and array.dtype.kind in "biuf":
            return Matrix(array.astype(float, copy=False))
        data = array.tolist()
    if not _is_list(data) or not all(map(_is_list, data)):  # type: ignore[call-overload]
        raise InputError("A matrix is a list of rows, as in [[0, -1], [1, 0]].")
    return Matrix(_entries(data))


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _entries(rows: Any) -> Floats:
    width = len(rows[0]) if rows else 0
    check_shape(len(rows), width)
    in_pairs = _is_list(rows[0][0])
    entries, reader = np.empty((len(rows), width, 1 + in_pairs)), EntryReader()
    for index, row in enumerate(rows):
        place = f"Row {index + 1}"
        if len(row) != width:
            raise ragged(place, len(row), width)
        read = reader.pairs if in_pairs else reader.numbers
        entries[index] = read(row, place).reshape(width, -1)
    return zero_sum(entries) if in_pairs else entries[:, :, 0]


def _dumped(matrix: Matrix, info: SerializationInfo) -> Any:
    if info.context == BY_DIGEST:
        return matrix.digest
    return matrix.listed() if matrix.entries.size <= MOST_LISTED else matrix.packed()


AnyMatrix = Annotated[Matrix, PlainValidator(read_matrix), PlainSerializer(_dumped)]
