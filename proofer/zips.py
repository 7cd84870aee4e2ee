"""ZIP archives as folders: `export.zip/page/1.xml` is a path like any other.

These functions take paths on disk and paths into an archive alike. Nothing is ever unpacked.
"""

import errno
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from lzma import LZMAError
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from proofer.errors import ProoferError

_DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, NotImplementedError, UnicodeError)


class _Archive(NamedTuple):
    file: zipfile.ZipFile
    members: dict[Path, zipfile.ZipInfo]
    folders: dict[Path, set[Path]]


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)  # noqa: PTH113 (never raises)


def is_file(path: Path) -> bool:
    """False for an archive itself, and for whatever is out of reach."""
    try:
        archive = _archive_of(path)
        return path in archive.members if archive else stat.S_ISREG(path.stat().st_mode)
    except (OSError, ValueError, ProoferError):
        return False


def is_folder(path: Path) -> bool:
    try:
        return is_zip(path) or (path in it.folders if (it := _archive_of(path)) else path.is_dir())
    except (OSError, ValueError, ProoferError):
        return False


def entries(folder: Path) -> list[Path]:
    archive = _archive_of(folder)
    return list(archive.folders.get(folder, ()) if archive else folder.iterdir())


def size_of(path: Path) -> int:
    """0 for a file that is out of reach. Reading it will report why."""
    try:
        archive = _archive_of(path)
        return archive.members[path].file_size if archive else path.stat().st_size
    except (OSError, KeyError, ProoferError):
        return 0


@contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    """For reading. A member of an archive can seek, but slowly."""
    archive = _archive_of(path.parent)
    if archive is None:
        with path.open("rb") as file:
            yield file
        return
    if path not in archive.members:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if archive.members[path].flag_bits & 1:
        raise ProoferError(f"{path}: the archive has a password. Unpack it first.")
    with _trusting(path), archive.file.open(archive.members[path]) as member:
        yield member


def _archive_of(path: Path) -> _Archive | None:
    if ".zip" not in str(path).lower():
        return None
    found = next(filter(is_zip, [path, *path.parents]), None)
    if found is None:
        return None
    status = found.stat()
    return _read_archive(found, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _read_archive(path: Path, version: tuple[int, ...]) -> _Archive:
    with _trusting(path):
        archive = _Archive(zipfile.ZipFile(path), {}, {path: set()})
    for member in archive.file.infolist():
        # Names become the names of outputs, so none may lead out of the archive.
        name = PureWindowsPath(member.filename)
        parts = [part for part in name.parts[bool(name.anchor) :] if part != ".."]
        if parts and not member.filename.endswith(("/", "\\")):
            archive.members[path.joinpath(*parts)] = member
            for depth, part in enumerate(parts):
                folder = path.joinpath(*parts[:depth])
                archive.folders.setdefault(folder, set()).add(folder / part)
    return archive


@contextmanager
def _trusting(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ProoferError(
            f"{path}: the archive cannot be read ({error}). Unpack it, or fetch it again."
        ) from None
