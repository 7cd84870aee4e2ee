"""Files compressed with gzip, bzip2 or xz, which are read and written back as they come."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from proofer.errors import ProoferError

MAX_BYTES = 512 * 2**20  # of a file, and of what it unpacks to
SUFFIXES = (".gz", ".bz2", ".xz")
_BLOCK = 2**22


class _Method(NamedTuple):
    signature: bytes
    open: Callable[[IO[bytes]], Any]
    compress: Callable[[bytes], bytes]


_METHODS = [
    # With no time in it, the same text always gives the same file.
    _Method(rb"\x1f\x8b\x08", gzip.open, partial(gzip.compress, compresslevel=6, mtime=0)),
    _Method(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", bz2.open, bz2.compress),
    _Method(rb"\xfd7zXZ\0", lzma.open, lzma.compress),
]
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)


def unpacked(data: bytes) -> bytes:
    """What `data` holds if it is compressed, and else itself."""
    if not (method := _method(data)):
        return data
    content = io.BytesIO()
    try:
        with method.open(io.BytesIO(data)) as file:
            while content.tell() <= MAX_BYTES and content.write(file.read(_BLOCK)):
                pass
    except _DAMAGE:
        raise ProoferError("the compressed file is damaged or cut short. Copy it again.") from None
    if content.tell() > MAX_BYTES:
        raise ProoferError(f"the file unpacks to over {MAX_BYTES >> 20} MB. Split it into parts.")
    return content.getvalue()


def packed_like(original: bytes, content: bytes) -> bytes:
    method = _method(original)
    return method.compress(content) if method else content


def head_of(file: IO[bytes], size: int) -> bytes:
    """The first bytes of what a file holds. Of a damaged one, its own."""
    head = file.read(size)
    if method := _method(head):
        file.seek(0)
        try:
            return bytes(method.open(file).read(size))
        except _DAMAGE:
            pass
    return head


def inner_suffix(path: PurePath) -> str:
    """`.xml` for `page.xml` and for `page.XML.gz`."""
    return (PurePath(path.stem) if path.suffix.lower() in SUFFIXES else path).suffix.lower()


def _method(data: bytes) -> _Method | None:
    return next((method for method in _METHODS if re.match(method.signature, data)), None)
