"""What reading a document again gives."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from proofer.document import Box, Document, Line, Page
from proofer.engine.findings import Reading

SHORTEST_UNREAD = 6  # words: where a reading lacks fewer, the engine takes them to be deleted

Notify = Callable[[str], None]
"""Called with a sentence for the user: which reader was chosen, or what went unread."""


def unheard(notice: str) -> None:
    """The `Notify` of work that nobody is watching."""


def is_time_to_report(done: int, total: int) -> bool:
    """A long document has a result at its end, and before that whenever its parts have doubled."""
    return done == total or (done >= 8 and done.bit_count() == 1)


class DroppedLine(NamedTuple):
    """A line of the scan that the text lacks."""

    offset: int  # the start of the line that it comes before, or the end of the page's last
    page: int
    box: Box
    text: str


class Result(NamedTuple):
    """All that is known of one document so far. It replaces any earlier result for it."""

    document: int  # its position among those given
    readings: tuple[Reading, ...] = ()
    lines: tuple[Line, ...] = ()  # if the file's own had no boxes of any use, and these do
    pages: tuple[Page, ...] = ()  # if it is a whole book's text, now divided as the scans are
    dropped: tuple[DroppedLine, ...] = ()

    def placed(self, document: Document) -> Document:
        """The document with the lines that were found for it, by which its scan can be shown."""
        if not self.lines:
            return document
        return replace(document, lines=self.lines, pages=self.pages or document.pages)
