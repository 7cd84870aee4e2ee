"""The corrected words of each page, with the boxes that they have after splits and merges."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from proofer.document import Box, Document, Edit, Line, apply_edits
from proofer.formats.layout import WORD, Cell, Row, divide, unite
from proofer.formats.markup.display import edits_in_place
from proofer.formats.patching.revision import Draft, Revision

_START = attrgetter("start")
_LINE = re.compile(r"[^\n\f]+")
_MARGIN, _MOST_LINE_HEIGHT, _LETTER_WIDTH = 0.08, 0.025, 0.011  # as shares of a page


class Placed(NamedTuple):
    text: str
    box: Box


class PageWords(NamedTuple):
    lines: list[list[Placed]]  # in the units of the page's size, if it `has_boxes`
    has_boxes: bool
    is_edited: bool

    def in_shares(self, size: tuple[float, float] | None) -> list[list[Placed]]:
        """With boxes as shares of the page's width and height."""
        if not (self.has_boxes and self.lines):
            return self.lines
        extent = unite(word.box for line in self.lines for word in line)
        assert extent
        width, height = size or (max(1, extent.right), max(1, extent.bottom, -extent.top))
        rise = extent.top < 0 and extent.bottom <= 0  # ocropy counts from the bottom edge

        def share(box: Box) -> Box:
            left, top, right, bottom = box
            return Box(left / width, top / height + rise, right / width, bottom / height + rise)

        return [[word._replace(box=share(word.box)) for word in line] for line in self.lines]


def page_words(document: Document, edits: Sequence[Edit]) -> Iterator[PageWords]:
    edits = _with_markup_out(document, sorted(edits))
    rows = list(_rows(document))
    pages: list[list[Draft]] = [[] for _ in document.pages]
    edited = set()
    if rows:
        revision = Revision(rows, document.text, edits)
        for row in rows:
            number = max(0, bisect_right(document.pages, row.cells[0].start, key=_START) - 1)
            pages[number] += revision.drafts_of[row]
            edited |= {number} if revision.changed(row) else set()
    else:  # a blank page on which text was typed
        lines = apply_edits(document.text, edits).splitlines()
        yield PageWords(
            _spread([line.split() for line in lines if line.strip()]), False, bool(edits)
        )
        pages.pop()
    for number, drafts in enumerate(pages):
        if any(draft.box for draft in drafts):
            yield PageWords(_placed(drafts), True, number in edited)
        else:
            yield PageWords(_spread([d.text.split() for d in drafts]), False, number in edited)


def _with_markup_out(document: Document, edits: list[Edit]) -> list[Edit]:
    """Markup that was itself corrected stays."""

    def is_untouched(markup: Edit) -> bool:
        before = bisect_left(edits, (markup.end,))
        return not before or edits[before - 1].end <= markup.start

    return sorted([*edits, *filter(is_untouched, edits_in_place(document))])


def _rows(document: Document) -> Iterator[Row]:
    """A word that has no box of its own gets its share of its line's."""
    boxes = {word.start: word for word in document.words if word.box}
    lines = document.lines or [Line(*line.span()) for line in _LINE.finditer(document.text)]
    for line, box in zip(lines, _line_boxes(lines), strict=True):
        text, cells = document.text[line.start : line.end], []
        for found in WORD.finditer(text):
            start, end = line.start + found.start(), line.start + found.end()
            own, at = [], start
            while at < end and at in boxes:
                own.append(boxes[at].box)
                at = max(at + 1, boxes[at].end)
            place = unite(own) or (box and divide(box, text, *found.span()))
            cells.append(Cell(found[0], place, start=start))
        if cells:
            yield Row(cells, box)


def _line_boxes(lines: Sequence[Line]) -> Iterator[Box | None]:
    """Lines that have only their region's box each get a slice of it."""
    for box, group in groupby(line.box for line in lines):
        count = len(list(group))
        for n in range(count):
            step = (box.bottom - box.top) / count if box else 0
            yield box and box._replace(top=box.top + n * step, bottom=box.top + (n + 1) * step)


def _placed(drafts: list[Draft]) -> list[list[Placed]]:
    """A line that was typed in has no print of its own in the OCR, and goes under the last."""
    lines: list[list[Placed]] = []
    last = next(draft.box for draft in drafts if draft.box)
    for draft in drafts:
        height = last.bottom - last.top
        words = [
            Placed(piece.text, box)
            for piece in draft.pieces
            if (box := piece.box) and (piece.sources or box.right - box.left > height / 4)
        ]
        if any(piece.sources and piece.box for piece in draft.pieces):
            last = unite(word.box for word in words) or last
        else:
            last, words = last._replace(top=last.bottom, bottom=last.bottom + height), []
        lines.append(words if len(words) == len(draft.pieces) else _divided(draft.text, last))
    return lines


def _divided(text: str, box: Box) -> list[Placed]:
    # `divide` rounds, so the box is enlarged for it.
    large = Box(*(edge * 1000 for edge in box))
    return [
        Placed(word[0], Box(*(edge / 1000 for edge in divide(large, text, *word.span()))))
        for word in WORD.finditer(text)
    ]


def _spread(lines: list[list[str]]) -> list[list[Placed]]:
    """Lines with no coordinates, set evenly down the page."""
    room = 1 - 2 * _MARGIN
    step = min(_MOST_LINE_HEIGHT, room / max(1, len(lines)))
    return [
        _divided(
            text,
            Box(_MARGIN, top, _MARGIN + min(room, _LETTER_WIDTH * len(text)), top + 0.8 * step),
        )
        for n, text in enumerate(map(" ".join, lines))
        for top in [_MARGIN + n * step]
    ]
