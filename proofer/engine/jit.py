"""Numba's compiler with this project's settings, keeping the function's type for mypy."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any
"""One row of a structured array, whose fields a kernel reads as attributes."""

int64 = cast(Callable[[Any], int], np.int64)
"""Widens a number inside a kernel, where a NumPy integer is simply an int."""


def _count_bits(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _context, builder, _signature, values: builder.ctpop(values[0])


count_bits = cast(Callable[[int], int], intrinsic(_count_bits))
"""The number of bits that are set, in one instruction. Only a kernel can call it."""


class _KernelCache(FunctionCache):
    """Numba's cache on disk, with three changes, which `tests/engine/test_jit.py` holds."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first make its whole compiler ready, SciPy included, in half a second.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk only costs compiling again
            FunctionCache.save_overload(self, sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba watches only the kernel's own file, but its parts may lie in the files beside it.
        folder = Path(inspect.getfile(self._py_func)).parent
        return *FunctionCache._index_key(self, sig, codegen), _digest(folder)


@cache
def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).hexdigest()


def _compiled(function: Function, **options: Any) -> Function:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def jit(function: Function, **options: Any) -> Function:
    """Compile on first use, cache on disk, and release the GIL so that the screen stays live."""
    kernel = _compiled(function, nogil=True, **options)
    with suppress(RuntimeError):  # Numba finds no folder that it may write to
        cast(Any, kernel)._cache = _KernelCache(function)
    return kernel


def lean(function: Function) -> Function:
    """The same for a kernel that allocates nothing, and so need not count references to arrays.

    It compiles in half the time, and counting took as long as the dictionary walk itself.
    """
    return jit(function, _nrt=False)


def helper(function: Function) -> Function:
    """A part of a kernel that allocates nothing. Python cannot call it, which saves compiling."""
    return _compiled(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A part of a kernel that is pasted into its caller, and so compiled only there."""
    return _compiled(function, inline="always")
