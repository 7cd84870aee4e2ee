"""Reading the files that OCR engines write, and patching edits back into them."""

from proofer.formats.books import (
    Book,
    outputs_of,
    read_book,
    read_pair,
    read_pairs,
    read_second,
    write_edited,
)
from proofer.formats.decoding import decode
from proofer.formats.folders import check_output, find_files, name_files, name_folders
from proofer.formats.registry import encoding_notice, load, read, write
from proofer.formats.snapshot import restore, snapshot

__all__ = [
    "Book",
    "check_output",
    "decode",
    "encoding_notice",
    "find_files",
    "load",
    "name_files",
    "name_folders",
    "outputs_of",
    "read",
    "read_book",
    "read_pair",
    "read_pairs",
    "read_second",
    "restore",
    "snapshot",
    "write",
    "write_edited",
]
