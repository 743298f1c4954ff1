"""Rows that are read a line of the cache at a time, which LLVM does not do for short loops."""

from collections.abc import Callable
from math import prod
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from ..types import Floats

WIDTH = 8


def aligned(make: Callable[[int], Floats], shape: tuple[int, ...]) -> Floats:
    """Return an array that starts on a line of the cache. `make` is such as `np.empty`."""
    whole = make(prod(shape) + WIDTH)
    start = -whole.__array_interface__["data"][0] // whole.itemsize % WIDTH
    return whole[start : start + prod(shape)].reshape(shape)


def add_scaled(target: Floats, source: Floats, factor: float, start: int) -> None:
    """Add a multiple of WIDTH entries of one contiguous row to those of another."""
    target[start : start + WIDTH] += factor * source[start : start + WIDTH]


def _in_one_vector(context: Any, target: Any, source: Any, factor: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), WIDTH)
        rows = (context.make_array(target)(context, builder, row) for row in arguments[:2])
        firsts = (builder.gep(row.data, [arguments[3]]) for row in rows)
        sums, terms = (builder.bitcast(first, vector.as_pointer()) for first in firsts)
        factors = vector(ir.Undefined)
        for lane in range(WIDTH):
            factors = builder.insert_element(factors, arguments[2], ir.IntType(32)(lane))
        scaled = builder.fmul(factors, builder.load(terms, align=8))
        builder.store(builder.fadd(builder.load(sums, align=8), scaled), sums, align=8)

    return types.void(target, target, types.float64, types.int64), generate


def prefetch(row: Floats) -> None:
    """Start to load the beginning of a row, without waiting for it."""


def _without_waiting(context: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = context.make_array(row)(context, builder, arguments[0]).data
        # For reading, into every level of the cache for data.
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *flags)])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [address, *flags])

    return types.void(row), generate


_add_scaled: Any = intrinsic(_in_one_vector)
_prefetch: Any = intrinsic(_without_waiting)
_INLINE: Any = {"_nrt": False, "forceinline": True}


@overload(add_scaled, jit_options=_INLINE, strict=False)
def _compiled_add_scaled(target: Any, source: Any, factor: Any, start: Any) -> Any:
    return lambda target, source, factor, start: _add_scaled(target, source, factor, start)


@overload(prefetch, jit_options=_INLINE, strict=False)
def _compiled_prefetch(row: Any) -> Any:
    return lambda row: _prefetch(row)
