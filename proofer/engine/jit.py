"""Numba's compiler with this project's settings, keeping the function's type for mypy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL so that the screen stays live."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """For small helpers of hot loops, where passing arrays would cost more than the work."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def lean(function: Function) -> Function:
    """For kernels that allocate nothing, and so need not count references to their arrays.

    Counting them at every call took more time than the dictionary walk itself.
    """
    options: dict[str, Any] = {
        "cache": True,
        "nogil": True,
        "error_model": "numpy",
        "_nrt": False,
        "forceinline": True,
    }
    return cast(Function, numba.njit(**options)(function))
