"""Two favours to the processor's cache, for the compiled loops. Neither changes a result."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import void
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, overload

from .checks import Array

LINE = 8  # numbers that travel from memory together
AHEAD = 160 * LINE  # far enough that they arrive in time


def aligned(w: Array, first: int = 0) -> Array:
    """A copy of w in which w[first] starts a line, so that no load has to span two of them."""
    room = np.empty(len(w) + LINE)
    copy = room[-(room.ctypes.data // 8 + first) % LINE :][: len(w)]
    copy[:] = w
    return copy


def prefetch(row: Array) -> None:
    """Start to fetch what lies some way past this row. Plain Python does nothing.

    Without this, a loop over a large table can spend half of its time waiting for memory.
    """


@overload(prefetch, jit_options={"forceinline": True})
def _compiled(row: Any) -> Any:
    def fetch(row: Any) -> None:
        k = 0
        while k < len(row):
            _hint(row, AHEAD + k)  # type: ignore[call-arg]
            k += LINE

    return fetch


@intrinsic
def _hint(_: Any, row: Any, index: Any) -> Any:
    """LLVM's own instruction. It reads nothing, so an index past the end is harmless."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        start = context.make_array(row)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(start, [arguments[1]]), ir.IntType(8).as_pointer())
        given = [place, *map(ir.IntType(32), (0, 3, 1))]  # to read, and to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in given])
        builder.call(get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), given)

    return void(row, index), emit
