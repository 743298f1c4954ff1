"""Sixteen single-precision numbers as one value in a kernel, held in vector registers.

LLVM vectorises a long loop by itself, but not a short one, nor one that skips about in an array.
Each operation here is one of its generic vector instructions, so any processor can run them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from .arrays import empty_on_cache_line
from .types import Singles

LANES = 16
_SINGLE, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_SINGLE, LANES)


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any):
        super().__init__(manager, kind, _VECTOR)


_LANES = _LanesType("Lanes")


def aligned_empty(height: int, width: int) -> Singles:
    """Return a table whose rows are whole numbers of lanes wide, and begin on cache lines."""
    width += -width % LANES
    return empty_on_cache_line(height * width, np.float32).reshape(height, width)


def aligned_zeros(height: int, width: int) -> Singles:
    table = aligned_empty(height, width)
    table.fill(0)
    return table


def aligned(table: Singles) -> Singles:
    """Return a copy of a table in that layout, with zeros after each row."""
    copy = aligned_zeros(*table.shape)
    copy[:, : table.shape[1]] = table
    return copy


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    lanes = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), lanes.as_pointer())


def _load(typing: Any, array: Any, start: Any) -> Any:
    """Return the lanes from entry `start` of a contiguous array, counted as if it were flat."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _LANES(array, types.intp), generate


def _store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _LANES), generate


def _count_at_most(typing: Any, array: Any, start: Any, bound: Any) -> Any:
    """Count the lanes of 32-bit integers from entry `start` that do not exceed a bound."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = builder.load(_address(context, builder, signature, arguments), align=4)
        flags = builder.icmp_signed("<=", lanes, _repeat(builder, arguments[2]))
        return builder.ctpop(
            builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))
        )

    return types.int64(array, types.intp, types.int32), generate


def _accumulate(typing: Any, array: Any, start: Any, before: Any) -> Any:
    """Replace the lanes of 32-bit integers from `start` by running totals, and return the last."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        totals = builder.load(address, align=4)
        for power in range(LANES.bit_length() - 1):
            earlier = totals.type([LANES + lane - 2**power for lane in range(LANES)])
            totals = builder.add(totals, builder.shuffle_vector(totals.type(None), totals, earlier))
        builder.store(builder.add(totals, _repeat(builder, arguments[2])), address, align=4)
        return builder.add(builder.extract_element(totals, _INDEX(LANES - 1)), arguments[2])

    return types.int32(array, types.intp, types.int32), generate


def _operation(signature: Any, build: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return build(builder, *arguments)

    if len(signature.args) == 1:
        return intrinsic(lambda typing, only: (signature, generate))
    return intrinsic(lambda typing, first, second: (signature, generate))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, arguments, fastmath=["fast"])


def _repeat(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


_BINARY, _REDUCING = _LANES(_LANES, _LANES), types.float32(_LANES)

load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
count_at_most: Any = intrinsic(_count_at_most)
accumulate: Any = intrinsic(_accumulate)
repeated = _operation(_LANES(types.float32), _repeat)
plus = _operation(_BINARY, lambda builder, *both: builder.fadd(*both, flags=["contract"]))
times = _operation(_BINARY, lambda builder, *both: builder.fmul(*both, flags=["contract"]))
maxima = _operation(_BINARY, lambda builder, *both: _call(builder, "maxnum", _VECTOR, *both))
lane_max = _operation(
    _REDUCING, lambda builder, lanes: _call(builder, "vector.reduce.fmax", _SINGLE, lanes)
)
lane_sum = _operation(
    _REDUCING,
    lambda builder, lanes: _call(builder, "vector.reduce.fadd", _SINGLE, _SINGLE(0), lanes),
)
