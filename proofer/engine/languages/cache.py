"""Arrays that are slow to make, kept in the user's cache and memory-mapped from there.

A file is a checksum, a line of JSON that lists the arrays, and their bytes.
"""

import hashlib
import json
import mmap
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from proofer.engine.arrays import Array
from proofer.files import atomic_writer
from proofer.places import cache_folder

Arrays = dict[str, Array]

_ALIGNMENT = 64
_CHECKSUM_SIZE = 4
_VERSIONS_KEPT = 8


def cached_arrays(name: str, build: Callable[[], Arrays]) -> Arrays:
    """What `build` returns, built once however many processes ask.

    A name ends in `-version`, and only the latest few versions are kept. Where the cache cannot
    be written, the arrays are built anew for each run.
    """
    path = cache_folder() / f"{name}.arrays"
    if (arrays := _read(path)) is not None:
        return arrays

    from filelock import FileLock

    family = name.rpartition("-")[0] or name
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_name(f"{family}.lock")))
        if (arrays := _read(path)) is not None:
            return arrays
        arrays = build()
        with suppress(OSError):
            _write(path, arrays)
            _prune(path.parent, family)
        return _read(path) or arrays


def digest(parts: Iterable[str | bytes]) -> str:
    """A version for a cache entry, from everything that it is made of."""
    state = hashlib.sha256()
    for part in parts:
        state.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return state.hexdigest()[:16]


def as_array(words: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def as_words(array: Array) -> list[str]:
    return array.tobytes().decode().splitlines()


def _write(path: Path, arrays: Arrays) -> None:
    contents = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    body = bytearray(json.dumps(contents).encode() + b"\n")
    for array in arrays.values():
        body += bytes(-(_CHECKSUM_SIZE + len(body)) % _ALIGNMENT) + array.tobytes()
    with atomic_writer(path) as file:
        file.write(_checksum(body))
        file.write(body)


def _read(path: Path) -> Arrays | None:
    try:
        with path.open("rb") as file:
            # Copy-on-write, since Numba would compile each kernel again for read-only arrays.
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    except (OSError, ValueError):
        return None
    # Kernels do not check bounds, so a damaged automaton must never reach them.
    position = data.find(b"\n", _CHECKSUM_SIZE) + 1
    if not position or data[:_CHECKSUM_SIZE] != _checksum(memoryview(data)[_CHECKSUM_SIZE:]):
        return None
    arrays = {}
    for name, dtype, shape in json.loads(data[_CHECKSUM_SIZE:position]):
        position += -position % _ALIGNMENT
        arrays[name] = np.frombuffer(data, dtype, int(np.prod(shape)), position).reshape(shape)
        position += arrays[name].nbytes
    return arrays


def _checksum(data: bytearray | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_SIZE)


def _prune(folder: Path, family: str) -> None:
    versions = [path for path in folder.glob("*.arrays") if path.stem.rpartition("-")[0] == family]
    for path in sorted(versions, key=lambda path: path.stat().st_mtime)[:-_VERSIONS_KEPT]:
        path.unlink()
