"""Numba's compiler with this project's settings, keeping the function's type for mypy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


Record = Any
"""One row of a structured array, whose fields a kernel reads as attributes."""

int64 = cast(Callable[[Any], int], np.int64)
"""Widens a number inside a kernel, where a NumPy integer is simply an int."""


def _compiled(function: Function, **options: Any) -> Function:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def jit(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL so that the screen stays live."""
    return _compiled(function, cache=True, nogil=True)


def lean(function: Function) -> Function:
    """The same for a kernel that allocates nothing, and so need not count references to arrays.

    Counting them at every call took as long as the dictionary walk itself.
    """
    return _compiled(function, cache=True, nogil=True, _nrt=False)


def helper(function: Function) -> Function:
    """A part of a kernel that allocates nothing. Python cannot call it, which saves compiling."""
    return _compiled(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A part of a kernel that is pasted into its caller, and so compiled only there."""
    return _compiled(function, inline="always")


def _count_bits(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _context, builder, _signature, values: builder.ctpop(values[0])


count_bits = cast(Callable[[int], int], intrinsic(_count_bits))
"""The number of bits that are set, in one instruction. Only a kernel can call it."""
