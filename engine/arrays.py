"""Arrays in the form that a kernel's inner loop handles fastest."""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from .types import Floats

CACHE_LINE = 64
# Entries to spare after an array. A loop that writes just past the array it reads stays scalar, and
# adds in another order: without these, the last bits of a result could depend on addresses.
PADDING = 64

Value = TypeVar("Value")


def empty_on_cache_line(size: int, kind: type[np.floating]) -> NDArray[Any]:
    """Return room that begins on a cache line. A vector across two lines costs two accesses."""
    room = np.empty(size + PADDING, kind)
    skipped = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[skipped : skipped + size]


def on_cache_line(values: Floats) -> Floats:
    copy = empty_on_cache_line(values.size, np.float64).reshape(values.shape)
    copy[...] = values
    return copy


def borrowed(argument: Value) -> Value:
    """Return a kernel's argument, with no references counted to the arrays in it.

    Counting is atomic, and a seat's nine arrays would cost more at each call than a round does.
    The kernel's caller keeps them alive, so nothing borrowed may be returned.
    """
    return argument


def _without_owners(builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        owner = builder.extract_value(value, 0)
        return builder.insert_value(value, owner.type(None), 0)
    for index, part in enumerate(getattr(kind, "types", ())):
        inside = _without_owners(builder, part, builder.extract_value(value, index))
        value = builder.insert_value(value, inside, index)
    return value


def _borrow(typing: Any, argument: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _without_owners(builder, argument, arguments[0])

    return argument(argument), generate


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Have the processor begin to fetch an entry of a contiguous array, which is needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        entries = context.make_array(array)(context, builder, arguments[0]).data
        address, flag = builder.gep(entries, [arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        # The flags say: to be read, into the second level of cache, as data.
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, flag(0), flag(2), flag(1)])

    return types.void(array, types.intp), generate


prefetch: Any = intrinsic(_prefetch)
_borrowed: Any = intrinsic(_borrow)
# Were it inlined, numba would take the result for a local, and drop stores to it as dead code.
overload(borrowed)(lambda argument: lambda argument: _borrowed(argument))
