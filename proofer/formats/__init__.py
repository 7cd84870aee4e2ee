"""Reading the files that OCR engines write, and patching edits back into them."""

from proofer.formats.books.choosing import Listing, Source
from proofer.formats.books.naming import find_files, list_books, name_files
from proofer.formats.books.pairs import read_pair, read_pairs, read_second, second_reading
from proofer.formats.books.reading import Book, read_book
from proofer.formats.books.writing import check_output, outputs_of, write_edited
from proofer.formats.decoding import decode
from proofer.formats.registry import encoding_notice, load, read, write
from proofer.formats.snapshot import restore, snapshot

__all__ = [
    "Book",
    "Listing",
    "Source",
    "check_output",
    "decode",
    "encoding_notice",
    "find_files",
    "list_books",
    "load",
    "name_files",
    "outputs_of",
    "read",
    "read_book",
    "read_pair",
    "read_pairs",
    "read_second",
    "restore",
    "second_reading",
    "snapshot",
    "write",
    "write_edited",
]
