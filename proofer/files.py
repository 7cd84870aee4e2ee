"""Reading files within a limit, writing them whole or not at all, and saying why that failed."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from proofer import zips
from proofer.errors import ProoferError

_BLOCK = 2**20
_REMEDIES = {
    errno.ENOENT: "Check the path.",
    errno.EISDIR: "Name a file.",
    errno.ENAMETOOLONG: "Use a shorter name.",
    errno.ELOOP: "Repair or remove the link.",
    errno.EROFS: "Choose another place.",
    **dict.fromkeys([errno.EACCES, errno.EPERM], "Check its permissions."),
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT], "Free some space, or choose another place."),
}


def explained(error: OSError, path: Path | None = None) -> ProoferError:
    """A system error as its place, cause and remedy. `path` is the place, if not the error's."""
    if path is None and isinstance(error.filename, str | bytes | Path):
        path = Path(os.fsdecode(error.filename))
    if path and error.errno in (errno.EEXIST, errno.ENOTDIR):
        for part in (*reversed(path.parents), path):
            if os.path.isfile(part):  # noqa: PTH113 (Path.is_file can raise)
                return ProoferError(f"{part} is a file, where a folder is needed. Name another.")
    remedy = _REMEDIES.get(error.errno or 0, "Put that right, and try again.")
    return ProoferError(f"{f'{path}: ' if path else ''}{error.strerror or error}. {remedy}")


def real_path(path: Path) -> Path:
    """Where `path` leads. Unlike `Path.resolve`, this does not raise at a looping link."""
    return Path(os.path.realpath(path))


def read_at_most(path: Path, limit: int) -> bytes:
    """The bytes of a file or a pipe. A file over the limit is refused unread."""
    try:
        if path.is_char_device():  # which may wait for ever
            raise ProoferError(f"{path}: this is a device. Name a file.")
        blocks, size = [], zips.size_of(path)
        if size <= limit:
            with zips.open_file(path) as file:
                blocks = [file.read(size)]
                while size <= limit and (block := file.read(_BLOCK)):  # a pipe has no size
                    blocks.append(block)
                    size += len(block)
    except OSError as error:
        raise explained(error, path) from None
    if size > limit:
        raise ProoferError(f"{path}: the file is over {limit >> 20} MB. Split it into parts.")
    return b"".join(blocks)


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on disk."""
    draft = path.parent / f".{secrets.token_hex(8)}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # nobody knows the draft's name
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):  # it is gone, or was never made
            draft.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
