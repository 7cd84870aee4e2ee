"""Writing results into a folder without replacing anything of the user's.

A file is replaced only if it is still as proofer wrote it. The checksums that tell are kept in
proofer's home folder, one record for each output folder, so a delivery holds results alone.
"""

import errno
import hashlib
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, Self, cast
from urllib.parse import quote

from proofer.errors import ProoferError
from proofer.files import atomic_writer, explained, real_path, write_atomically
from proofer.places import home_folder

_ENDS_THE_WORK = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_RECORDS_HELD = 64


class ForeignFileError(ProoferError):
    """A file is in the way that only `force` would replace."""


class Outputs:
    """An output folder, with what was written there and what was not. Threads may share one.

    Nothing in `inputs`, which are files and folders, is ever replaced, even with `force`.
    """

    def __init__(self, folder: Path, force: bool = False, inputs: Iterable[Path] = ()) -> None:
        self.folder, self.force = folder, force
        self.written: list[str] = []
        self.failures: list[tuple[Path, ProoferError]] = []
        self.notices: list[str] = []
        self._origins = list(map(real_path, inputs))
        self._inputs = set(self._origins).difference(real_path(folder).parents)
        self._records: dict[Path, _Record] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            while self._records:
                self._records.popitem()[1].close()

    @contextmanager
    def attempt(self, path: Path) -> Iterator[None]:
        """List a fault that concerns `path` alone, and carry on. A full disk is raised."""
        try:
            yield
        except OSError as error:
            if error.errno in _ENDS_THE_WORK:
                raise
            self.failures.append((path, explained(error)))
        except ProoferError as error:
            self.failures.append((path, error))

    def write(self, name: str, data: bytes) -> Path:
        with self.open(name) as file:
            file.write(data)
        return self.folder / name

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """A file that appears as `name` once it is whole. Raises ProoferError if it may not."""
        path = self._allowed(name)
        with suppress(_AlreadyThereError), atomic_writer(path) as file:
            yield file
            new = _checksum(file)
            self._require_own(path, unless=new)
            with self._lock:
                self._record(path.parent).announce(path.name, new)
        with self._lock:
            self._record(path.parent).confirm(path.name, new)
            if self._origins and not self.written:
                with suppress(OSError):
                    origin = os.fsencode(f"{self._origins[0]}\0{name}")
                    write_atomically(_record_path(self.folder).with_suffix(".origin"), origin)
            self.written.append(name)

    def check(self, name: str) -> None:
        """Raise now what `open` would, before long work is done for it."""
        self._require_own(self._allowed(name))

    def was_written(self, path: Path) -> bool:
        """Whether proofer wrote a file of this name, which may have been changed since."""
        with self._lock:
            return bool(self._record(path.parent).checksums(path.name))

    def _allowed(self, name: str) -> Path:
        real = real_path(path := self.folder / name)
        if not self._inputs.isdisjoint([real, *real.parents]):
            raise ProoferError(f"writing {path} would overwrite an input. Choose another --out.")
        return path

    def _require_own(self, path: Path, unless: str | None = None) -> None:
        present = None if self.force or path.is_dir() else _present(path)
        with self._lock:
            known = self._record(path.parent).checksums(path.name)
        if present is None or present in known:
            return
        if present == unless:
            raise _AlreadyThereError  # and it stays the user's
        cause = "has changed since proofer wrote it" if known else "is not known as proofer's own"
        raise ForeignFileError(
            f"{path} {cause}, and was left as it is. Write elsewhere, or replace it with --force."
        )

    def _record(self, folder: Path) -> "_Record":
        if folder not in self._records:
            if len(self._records) == _RECORDS_HELD:
                self._records.pop(next(iter(self._records))).close()
            self._records[folder] = _Record(folder)
        return self._records[folder]


def is_output_of(folder: Path, tree: Path) -> bool:
    """Whether `folder` holds what proofer made from files that are still in `tree`."""
    try:
        origin, name = _record_path(folder).with_suffix(".origin").read_bytes().split(b"\0")
    except (OSError, ValueError):
        return False
    given = Path(os.fsdecode(origin))
    is_there = all(map(os.path.lexists, [given, folder / os.fsdecode(name)]))
    return is_there and given.is_relative_to(real_path(tree))


def _record_path(folder: Path) -> Path:
    return home_folder() / "outputs" / hashlib.sha256(bytes(real_path(folder))).hexdigest()


class _Record:
    """The checksums of what proofer wrote in one folder, as lines of `checksum name`.

    A checksum is added before its file appears, and the older one is dropped afterwards, so
    whichever file a kill leaves is known. Losing a record can only lead to a refusal, and so a
    home folder that cannot be written stops nothing.
    """

    def __init__(self, folder: Path) -> None:
        self._path = _record_path(folder)
        self._known = self._read()
        self._superseding: dict[str, list[str]] = {}

    def _read(self) -> dict[str, list[str]]:
        known: dict[str, list[str]] = {}
        with suppress(OSError):
            for line in self._path.read_text("ascii", "replace").splitlines():
                checksum, _, key = line.partition(" ")
                known.setdefault(key, []).append(checksum)
        return known

    def checksums(self, name: str) -> list[str]:
        return self._known.get(_key(name), [])

    def announce(self, name: str, checksum: str) -> None:
        self._known.setdefault(_key(name), []).append(checksum)
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.write(f"{checksum} {_key(name)}\n")

    def confirm(self, name: str, checksum: str) -> None:
        if self.checksums(name)[1:]:
            self._superseding[_key(name)] = [checksum]

    def close(self) -> None:
        if self._superseding:
            known = self._read() | self._superseding
            lines = (f"{checksum} {key}\n" for key in known for checksum in known[key])
            with suppress(OSError):
                write_atomically(self._path, "".join(lines).encode())


class _AlreadyThereError(Exception):
    pass


def _key(name: str) -> str:
    return quote(os.fsencode(name))


def _checksum(file: BinaryIO) -> str:
    file.seek(0)
    return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()


def _present(path: Path) -> str | None:
    """The checksum of what is at `path`, if anything is. A broken link or a pipe matches none."""
    if not path.is_file():
        return "" if os.path.lexists(path) else None
    with path.open("rb") as file:
        return _checksum(file)
