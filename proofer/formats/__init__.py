"""Reading the files that OCR engines write, and patching edits back into them."""

from proofer.formats.books import Book, read_book, read_pair, read_pairs, read_second
from proofer.formats.decoding import decode
from proofer.formats.folders import check_output, find_files, name_files, output_name
from proofer.formats.registry import encoding_notice, read, write

__all__ = [
    "Book",
    "check_output",
    "decode",
    "encoding_notice",
    "find_files",
    "name_files",
    "output_name",
    "read",
    "read_book",
    "read_pair",
    "read_pairs",
    "read_second",
    "write",
]
