"""Reading the files of a book."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from proofer import zips
from proofer.document import Document
from proofer.errors import ProoferError
from proofer.formats.books.choosing import Source
from proofer.formats.books.naming import list_books
from proofer.formats.registry import read
from proofer.progress import Progress, unwatched
from proofer.wording import listed


class Book(NamedTuple):
    documents: list[Document]
    names: list[str]  # where each document's output goes, below the output folder
    failures: list[tuple[Path, ProoferError]]
    notices: list[str]  # what was left out, and why


def read_book(
    inputs: Iterable[Path],
    encoding: str | None = None,
    progress: Progress = unwatched,
    file_group: str | None = None,
    text_only: bool = False,
) -> Book:
    """Every page that can be read. Bad pages are listed, and raise only if no text is left.

    With `text_only` the bytes and boxes, which are nearly all of the memory, are not kept.
    """
    inputs = list(inputs)
    book = Book([], [], [], [])
    sources: list[Source] = []
    for listing in list_books(inputs, file_group):
        sources += listing.sources
        book.failures.extend(listing.failures)
        book.notices.extend(listing.notices())
    for done, source in enumerate(sources):
        progress("Reading the files", done / len(sources))
        try:
            document = read(source.path, encoding=encoding, may_be_blank=len(sources) > 1)
        except ProoferError as error:
            book.failures.append((source.path, error))
            continue
        if text_only:
            document = replace(document, source=b"", lines=(), words=())
        book.documents.append(with_scan(document, source))
        book.names.append(source.name)
        book.notices.extend(unread_pages(document))
    if any(document.text.strip() for document in book.documents):
        return book
    if book.failures:
        raise book.failures[0][1]
    problem = (
        f"{listed(inputs)}: empty of text. Give OCR output, or open page images with `proofer`."
    )
    raise ProoferError(" ".join([problem, *book.notices[:3]]))


def with_scan(document: Document, source: Source) -> Document:
    """With the scan that its folder or METS file gives it, unless it names one beside itself."""
    if len(document.pages) != 1 or not source.scans or document.format == "pdf":
        return document
    (page,), home = document.pages, source.path.parent
    stated = PureWindowsPath(page.image or "")
    places = (Path(os.path.normpath(folder / stated.as_posix())) for folder in (home, home.parent))
    if not stated.drive and any(map(zips.is_file, places)):
        return document
    scan = min(source.scans, key=lambda scan: scan.name != stated.name)
    image = Path(os.path.relpath(scan, home)).as_posix()
    return replace(document, pages=(page._replace(image=image),))


def unread_pages(document: Document) -> list[str]:
    """A notice if a PDF has pages with no text, which may be scans behind a typed cover."""
    if document.format != "pdf":
        return []
    pages = enumerate(document.pages, 1)
    numbers = [number for number, page in pages if not document.text[page.start : page.end].strip()]
    if not numbers:
        return []
    return [
        f"Left out page{'s' * (len(numbers) > 1)} {listed(numbers)} of {document.path}: no text. "
        "If they are scans, `proofer` reads them when it opens the file."
    ]
