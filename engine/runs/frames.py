"""Frames and checkpoints as bytes. Nothing is pickled, so stored bytes are only ever data."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..types import Arrays


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One moment of a run.

    `numbers` is a small JSON object that always has "round"; curves are drawn from the numbers of
    all frames so far. `arrays` is the bulk, read only for the frame on screen.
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
