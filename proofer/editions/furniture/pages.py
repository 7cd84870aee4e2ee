"""A book's pages, each reduced to the few lines at its top and its bottom."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from proofer.document import Box, Document
from proofer.editions.sentences import begins_small, ends_sentence

NEAR = 6  # pages within which furniture is expected to come again

_EDGE = 4  # lines
_LINE = re.compile(r"[^\s][^\n\f]*(?<!\s)")
_WORD_OR_NUMBER = re.compile(r"[^\W_]")
_NUMBERED = re.compile(r"^\W{0,40}(?:(\d{1,4})\b.{0,60}|.{0,60}\b(\d{1,4})\W{0,3})$", re.MULTILINE)
_PAGE_LINES = range(12, 200)  # from one page number to the next
_FEWEST_PAGES = 3


@dataclass(eq=False)
class EdgeLine:
    start: int
    end: int
    text: str
    box: Box | None
    kind: str = ""  # of furniture; none for text
    has_number: bool = False  # the page's


@dataclass(eq=False)
class PrintedPage:
    document: int
    start: int
    end: int
    top: list[EdgeLine]  # from the edge inwards, as is `bottom`. A short page has lines in both
    bottom: list[EdgeLine]
    inner: frozenset[str]  # the short lines between them
    width: int  # of a full line, in characters
    number: str = ""  # as printed, or as it follows from its neighbours'
    runs_on: bool = False  # it begins within a sentence

    def is_short(self, line: EdgeLine) -> bool:
        return len(line.text) < 0.85 * self.width

    def first_of_text(self, edge: list[EdgeLine]) -> EdgeLine | None:
        """The outermost line that is not furniture, unless it is all that the page has."""
        lines = [line for line in edge if not line.kind]
        return lines[0] if len(lines) > 1 or (lines and len(edge) == _EDGE) else None


def printed_pages(documents: Sequence[Document]) -> Iterator[PrintedPage]:
    last = ""  # the last full line before this page
    for place, document in enumerate(documents):
        for start, end in _extents(document):
            page = _page(place, document, start, end)
            first = next((line.text for line in page.top if not page.is_short(line)), "")
            page.runs_on = bool(last) and begins_small(first) and not ends_sentence(last)
            last = next((line.text for line in page.bottom if not page.is_short(line)), last)
            yield page


def around(pages: Sequence[PrintedPage], place: int) -> list[tuple[int, PrintedPage]]:
    """The pages near one, each with its distance from it."""
    near = range(max(0, place - NEAR), min(len(pages), place + NEAR + 1))
    return [(other - place, pages[other]) for other in near if other != place]


def _extents(document: Document) -> list[tuple[int, int]]:
    if len(document.pages) == 1 and not document.lines:
        return list(pairwise([0, *_numbered_lines(document.text), len(document.text)]))
    return [(page.start, page.end) for page in document.pages]


def _numbered_lines(text: str) -> list[int]:
    """Where pages turn in a text with no page breaks: at numbers that count up, a page apart."""
    runs: dict[int, tuple[int, list[int]]] = {}  # by its last number: that line, and all offsets
    found: list[list[int]] = []
    line = done = 0
    for match in _NUMBERED.finditer(text):
        line, done = line + text.count("\n", done, match.start()), match.start()
        if len(match[0].split()) > 8 or begins_small(match[0]):
            continue
        number = int(match[1] or match[2])
        for step in (1, 2, 3):  # a number may be misread, or not be printed
            before, run = runs.get(number - step, (0, []))
            if run and (line - before) // step in _PAGE_LINES:
                del runs[number - step]
                break
        else:
            found.append(run := [])
        run.append(match.start())
        runs[number] = line, run
    return sorted(offset for run in found if len(run) >= _FEWEST_PAGES for offset in run if offset)


def _page(place: int, document: Document, start: int, end: int) -> PrintedPage:
    spans = [
        line.span()
        for line in _LINE.finditer(document.text, start, end)
        if _WORD_OR_NUMBER.search(line[0]) and not _is_in_markup(document, *line.span())
    ]
    edges = {span: _edge_line(document, *span) for span in (*spans[:_EDGE], *spans[-_EDGE:])}
    lengths = sorted(high - low for low, high in spans)
    return PrintedPage(
        place,
        start,
        end,
        [edges[span] for span in spans[:_EDGE]],
        [edges[span] for span in spans[: -_EDGE - 1 : -1]],
        frozenset(document.text[low:high] for low, high in spans[2:-2] if high - low < 30),
        lengths[len(lengths) * 4 // 5] if lengths else 0,
    )


def _is_in_markup(document: Document, start: int, end: int) -> bool:
    before = bisect_left(document.markup, (start + 1,))
    return before > 0 and document.markup[before - 1][1] >= end


def _edge_line(document: Document, start: int, end: int) -> EdgeLine:
    place = bisect_left(document.lines, start, key=attrgetter("start"))
    box = document.lines[place].box if place < len(document.lines) else None
    return EdgeLine(start, end, document.text[start:end], box)
