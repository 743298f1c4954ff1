"""Runs computed slice by slice, as a worker computes them."""

import numpy as np

from engine.runs.frames import pack, unpack
from engine.runs.slices import advance


def frames_of(spec, seconds=float("inf")):
    """Return every frame of a run, with its checkpoints passed through bytes."""
    frames, checkpoint = [], None
    while True:
        piece = advance(spec, checkpoint, seconds)
        frames += piece.frames
        if piece.checkpoint is None:
            return frames
        checkpoint = unpack(pack(piece.checkpoint))


def same_frames(some, others):
    """Say whether two lists of frames are equal, bit for bit."""
    return len(some) == len(others) and all(
        one.numbers == other.numbers
        and one.arrays.keys() == other.arrays.keys()
        and all(np.array_equal(one.arrays[key], other.arrays[key]) for key in one.arrays)
        for one, other in zip(some, others, strict=True)
    )
