"""Arrays that are slow to make, kept in the user's cache."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from proofer.engine.archives import read_archive, write_archive
from proofer.engine.arrays import Array
from proofer.files import atomic_writer
from proofer.places import cache_folder

Arrays = dict[str, Array]

_VERSIONS_KEPT = 8


def cached_arrays(name: str, build: Callable[[], Arrays]) -> Arrays:
    """What `build` returns, built once however many processes ask.

    A name ends in `-version`, and only the latest few versions are kept. Where the cache cannot
    be written, the arrays are built anew for each run.
    """
    path = cache_folder() / f"{name}.npz"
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
            with atomic_writer(path) as file:
                write_archive(file, arrays, compress=False)
            _prune(path.parent, family)
        return arrays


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


def _read(path: Path) -> Arrays | None:
    # Kernels do not check bounds, so a damaged automaton must never reach them. ZIP has checksums.
    try:
        return read_archive(path.read_bytes())
    except (OSError, ValueError):
        return None


def _prune(folder: Path, family: str) -> None:
    versions = [path for path in folder.glob("*.npz") if path.stem.rpartition("-")[0] == family]
    for path in sorted(versions, key=lambda path: path.stat().st_mtime)[:-_VERSIONS_KEPT]:
        path.unlink()
