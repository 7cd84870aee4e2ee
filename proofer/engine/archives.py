"""Arrays and JSON in one NumPy archive. Nothing in it is pickled, so reading it runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

LARGEST_ARCHIVE = 1 << 31  # bytes, unpacked
_HEADER = "header"


def write_archive(file: BinaryIO, parts: Mapping[str, Any], compress: bool) -> None:
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    header = json.dumps({name: part for name, part in parts.items() if name not in arrays})
    arrays[_HEADER] = np.frombuffer(header.encode(), np.uint8)
    (np.savez_compressed if compress else np.savez)(file, allow_pickle=False, **arrays)


def read_archive(data: bytes) -> dict[str, Any]:
    """Raises ValueError for anything but a whole archive."""
    try:
        if (
            sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > LARGEST_ARCHIVE
        ):
            raise ValueError("too large")
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        return {**json.loads(arrays.pop(_HEADER).tobytes()), **arrays}
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        TypeError,
        AttributeError,
        MemoryError,
        RuntimeError,
    ) as error:
        raise ValueError("not a whole archive") from error
