"""The corrected lines of each page, less its furniture, with what is known of how they were set."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise, product
from operator import attrgetter

from proofer.document import Box, Document, Edit, Word, apply_edits
from proofer.editions.furniture import Furniture, furniture_of, survey
from proofer.editions.manuscript import Manuscript
from proofer.formats.markup.display import display_of
from proofer.formats.markup.rules import AS_TYPED
from proofer.progress import Progress

STYLES = ("italic", "bold", "small-caps", "spaced", "heading", "item", "preformatted", AS_TYPED)

_LINE = re.compile(r"(?<![^\n\f])([^\S\n\f]*+)(\S[^\n\f]*(?<!\s))")
_PIECE = re.compile(r"\S[^\n\f]*(?<!\s)")
_CONTROL = re.compile(r"[\v\x1c-\x1e\x85\u2028\u2029]")
_WIDE_GAP = 3  # times the height of the line, between the columns of a table
_START = attrgetter("start")

Stretch = tuple[int, int, str]  # of a line's text, with one of `STYLES`


@dataclass(eq=False, slots=True)
class PrintedLine:
    text: str
    margin: int  # spaces before it
    box: Box | None
    opens_block: bool  # it has a blank line or the top of the page above it
    has_columns: bool
    stretches: list[Stretch]

    @property
    def is_item(self) -> bool:
        return any(style == "item" for _, _, style in self.stretches)

    def is_all(self, *styles: str) -> bool:
        return any((0, len(self.text), style) in self.stretches for style in styles)


def corrected_pages(
    manuscript: Manuscript, progress: Progress
) -> Iterator[tuple[str, list[PrintedLine]]]:
    """Each page's printed number, if it is known, and its lines."""
    pages = survey(manuscript.documents)
    furniture = furniture_of(pages) if manuscript.furniture is None else manuscript.furniture
    by_document = {n: list(own) for n, own in groupby(sorted(furniture), attrgetter("document"))}
    done = 0
    for place, group in groupby(pages, attrgetter("document")):
        own = list(group)
        corrected = _Corrected(manuscript.documents[place], manuscript.edits[place])
        left_out = {span for each in by_document.get(place, ()) for span in corrected.span(each)}
        edges = [0, *(corrected.line_start(page.start) for page in own[1:]), len(corrected.text)]
        if corrected.document.markup:
            corrected, edges = _displayed(corrected, edges, left_out)
            left_out = set()
        for page, (start, end) in zip(own, pairwise(edges), strict=True):
            progress("Setting the text", (done := done + 1) / len(pages))
            yield page.number, list(corrected.lines(start, end, left_out))


class _Corrected:
    """A document's text with its edits made, and the way between its offsets and the old ones."""

    def __init__(self, document: Document, edits: Sequence[Edit]) -> None:
        self.document, self.edits = document, sorted(edits)
        self.text = apply_edits(document.text, self.edits)
        growths = (len(edit.text) - edit.end + edit.start for edit in self.edits)
        self._shifts = [0, *accumulate(growths)]
        self._starts = [e.start + shift for e, shift in zip(self.edits, self._shifts, strict=False)]

    def new(self, offset: int, after_insertion: bool = False) -> int:
        """An offset within an edit moves to the end of its text."""
        count = bisect_left(self.edits, (offset, offset + after_insertion))
        return max(offset, self.edits[count - 1].end if count else 0) + self._shifts[count]

    def old(self, offset: int) -> int:
        count = bisect_right(self._starts, offset)
        if count and offset < self._starts[count - 1] + len(self.edits[count - 1].text):
            return self.edits[count - 1].start
        return offset - self._shifts[count]

    def line_start(self, offset: int) -> int:
        """An edit may have joined the lines on either side of a page break."""
        end = self.new(offset)
        return 1 + max(self.text.rfind(mark, max(0, end - 10_000), end) for mark in "\n\f") or end

    def span(self, furniture: Furniture) -> Iterator[tuple[int, int]]:
        """Where it may now stand, with or without what was typed at its ends.

        Only a whole line is ever left out, so a line that an edit has joined to it is safe.
        """
        first, last = (bisect_left(self.edits, (at,)) for at in (furniture.start, furniture.end))
        before = self.edits[first - 1].end if first else 0
        if before <= furniture.start and all(
            e.end <= furniture.end for e in self.edits[first:last]
        ):
            for early, late in product((False, True), repeat=2):
                yield self.new(furniture.start, early), self.new(furniture.end, late)

    def lines(self, start: int, end: int, left_out: set[tuple[int, int]]) -> Iterator[PrintedLine]:
        opens_block, done = True, start
        for found in _LINE.finditer(self.text, start, end):
            opens_block |= self.text.count("\n", done, found.start()) > 1
            done = found.end()
            if found.span(2) not in left_out:
                yield self._line(found, opens_block)
            opens_block = found.span(2) in left_out

    def _line(self, found: re.Match[str], opens_block: bool) -> PrintedLine:
        document, text = self.document, _CONTROL.sub(" ", found[2])
        start, end = self.old(found.start(2)), self.old(found.end(2) - 1) + 1
        row = bisect_right(document.lines, start, key=_START) - 1
        box = document.lines[row].box if row >= 0 and end <= document.lines[row].end + 1 else None
        first, last = (bisect_left(document.words, offset, key=_START) for offset in (start, end))
        words = document.words[first:last]
        stretches = [
            (max(0, self.new(word.start) - found.start(2)), min(len(text), stop), word.font)
            for word in words
            if word.font in STYLES and (stop := self.new(word.end, True) - found.start(2)) > 0
        ]
        boxes = [word.box for word in words if word.box]
        widest = max((right.left - left.right for left, right in pairwise(boxes)), default=0)
        has_columns = bool(box and widest > _WIDE_GAP * (box.bottom - box.top))
        return PrintedLine(
            text, len(found[1].expandtabs()), box, opens_block, has_columns, stretches
        )


def _displayed(
    corrected: _Corrected, edges: list[int], left_out: set[tuple[int, int]]
) -> tuple[_Corrected, list[int]]:
    """The text as its markup would show it, less the lines left out, and where its pages turn."""
    lines = (line.span(2) for line in _LINE.finditer(corrected.text))
    blanks = [Edit(low, high, " " * (high - low)) for low, high in left_out.intersection(lines)]
    typed = replace(corrected.document, text=apply_edits(corrected.text, blanks))
    edits, styles = display_of(typed)
    shown = _Corrected(typed, edits)
    words = [
        Word(*piece.span(), font=style)
        for low, high, style in styles
        for piece in _PIECE.finditer(shown.text, shown.new(low), shown.new(high))
        if style != "item" or shown.text.find("\n", shown.new(low), piece.start()) < 0
    ]
    document = Document(typed.path, shown.text, words=tuple(sorted(words, key=_START)))
    return _Corrected(document, []), [0, *map(shown.line_start, edges[1:-1]), len(shown.text)]
