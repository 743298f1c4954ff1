"""Frames and checkpoints as bytes. Nothing is pickled, so stored bytes are only ever data."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from ..types import Arrays

Numbers = TypeVar("Numbers")
History = list[dict[str, Any]]  # the numbers of some frames, as they are stored


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One moment of a run, as the queue and the store carry it without looking inside.

    `numbers` is a small JSON object that always has "round"; curves are drawn from the numbers of
    all frames so far. `arrays` is the bulk, read only for the frame on screen. Each kind of
    run has typed values for both, in `play_frames.py` and `compare_frames.py`.
    """

    numbers: dict[str, Any]
    arrays: Arrays = field(default_factory=dict)


@dataclass(frozen=True, slots=True, eq=False)
class Slice:
    """What a run produced since a checkpoint. `checkpoint` is None once the run has finished."""

    frames: list[Frame]
    checkpoint: Arrays | None
    progress: float  # from 0 to 1
    seconds: float  # computing time, without loading kernels or parsing


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(list[kind])


def read_numbers(kind: Callable[..., Numbers], stored: History) -> list[Numbers]:
    """Return the numbers of some frames as the dataclass of their kind of run."""
    return list(_adapter(kind).validate_python(stored))


def write_numbers(numbers: Any) -> dict[str, Any]:
    """Return a dataclass as a frame's numbers. A field at its default takes no room."""
    stored = _adapter(numbers.__class__).dump_python([numbers])[0]
    unset = {part.name for part in fields(numbers) if getattr(numbers, part.name) is part.default}
    return {name: value for name, value in stored.items() if name not in unset}


def pack(arrays: Arrays) -> bytes:
    """Return a line of JSON that lists the arrays, then their bytes, all deflated."""
    index = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    parts = [json.dumps(index).encode(), b"\n", *(array.tobytes() for array in arrays.values())]
    return zlib.compress(b"".join(parts), level=1)


def unpack(packed: bytes) -> Arrays:
    index, _, body = zlib.decompress(packed).partition(b"\n")
    arrays, offset = {}, 0
    for name, dtype, shape in json.loads(index):
        array = np.frombuffer(body, dtype, int(np.prod(shape)), offset)
        arrays[name] = array.reshape(shape).copy()
        offset += array.nbytes
    return arrays
