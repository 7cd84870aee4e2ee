"""The scanned books beside the checkout, with what the default readers make of their pages."""

from functools import cache
from typing import NamedTuple

from benchmarks.corpus import FOLDER, language_of
from proofer import formats
from proofer.document import Document
from proofer.engine.findings import Reading
from proofer.readers import Readers, read_all

SCANS = FOLDER.parent / "scans"
TEST_BOOKS = (
    "en-oldbooks/h",
    "en-oldbooks/j",
    "de-cis/grenzboten",
    "fr-nubis/1800",
    "fr-nubis/1886",
)


class Page(NamedTuple):
    document: Document
    truth: str
    readings: tuple[Reading, ...] = ()


def development_books() -> list[str]:
    books = (path.relative_to(SCANS).as_posix() for path in sorted(SCANS.glob("*/*/")))
    return [book for book in books if book not in TEST_BOOKS]


@cache
def scanned_pages(book: str) -> list[Page]:
    paths = sorted((SCANS / book).glob("*.hocr"))
    documents = list(map(formats.read, paths))
    results = read_all(documents, language_of(book), Readers(), jobs=1)
    return [
        Page(document, path.with_suffix(".gt.txt").read_text("utf-8"), result.readings)
        for path, document, result in zip(paths, documents, results, strict=True)
    ]
