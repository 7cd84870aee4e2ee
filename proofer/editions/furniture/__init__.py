"""What a printer puts around the text: running heads, page numbers, signatures and catchwords.

It is found in the OCR as it stands, so that its spans stay the same while a book is corrected.
"""

from collections.abc import Sequence
from typing import NamedTuple

from proofer.document import Document
from proofer.editions.furniture.feet import mark_catchwords, mark_signatures
from proofer.editions.furniture.heads import mark_running_heads
from proofer.editions.furniture.numbers import mark_page_numbers
from proofer.editions.furniture.pages import PrintedPage, printed_pages


class Furniture(NamedTuple):
    """One line of a document's original text, without its line break."""

    document: int  # its place in the book
    start: int
    end: int
    kind: str  # "page number", "running head", "running foot", "signature" or "catchword"


def find_furniture(documents: Sequence[Document]) -> list[Furniture]:
    """In reading order."""
    return furniture_of(survey(documents))


def survey(documents: Sequence[Document]) -> list[PrintedPage]:
    """The book's pages, with their printed numbers and the kind of each line at their edges."""
    pages = list(printed_pages(documents))
    mark_page_numbers(pages)
    mark_running_heads(pages)
    mark_signatures(pages)
    mark_catchwords(pages)
    return pages


def furniture_of(pages: Sequence[PrintedPage]) -> list[Furniture]:
    return sorted(
        {
            Furniture(page.document, line.start, line.end, line.kind)
            for page in pages
            for line in (*page.top, *page.bottom)
            if line.kind
        }
    )
