"""The running text. Only what is in view is laid out, so a book's size costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from rich.cells import chop_cells
from textual import events
from textual.geometry import Region

from proofer.project import Span, State, overlap
from proofer.screens.review.session import ReviewSession
from proofer.screens.review.wrapping import (
    STYLES,
    Block,
    Extent,
    Hint,
    Marked,
    line_length,
    split_into_blocks,
)
from proofer.screens.text import MUTED, cells, safe
from proofer.screens.widgets.sheet import Row, Sheet

GUTTER = 2
MISSING = "… a line is missing here …"
RULE = -1  # the row above a page's text, which names the page


class Place(NamedTuple):
    page: int
    block: int
    row: int


class BookView(Sheet):
    DEFAULT_CSS = "BookView { height: 1fr; background: $background; }"

    def __init__(self, session: ReviewSession, pointed: Callable[[Span], None]) -> None:
        """`pointed` is told of a click, as an empty span, and of the words that a drag covers."""
        super().__init__()
        self.session, self.project, self.pages = session, session.project, session.pages
        self._pointed = pointed
        self._pressed: tuple[int, int] | None = None
        self._top = Place(0, 0, RULE if len(self.pages) > 1 else 0)
        self._bounds: dict[int, list[tuple[int, int]]] = {}
        self._blocks: dict[tuple[int, int], Block] = {}
        self._laid_out_for: object = None
        self._notes: list[Span] = []
        self._in_view: list[Place] = []  # as last drawn
        # No wider than the print needs, so that the candidates stay close to the words.
        sample = self.project.documents[:: len(self.project.documents) // 20 + 1]
        longest = max(line_length(document.text[:20_000], 0.95) for document in sample)
        self.print_width = min(max(longest + 6, 70), 110)

    @property
    def cursor(self) -> Span | None:
        return self.session.item.span if self.session.item else None

    def show(self) -> None:
        """Scroll only if the cursor is out of sight or at the edge."""
        if self.cursor and self.area:
            self._top = self._top_for(self._locate(self.cursor))
        self.repaint()

    def follow_pages(self) -> None:
        """Reading the scans can divide a text into pages."""
        if self.pages is not self.session.pages:
            self.pages, self._top, self._in_view = self.session.pages, Place(0, 0, RULE), []
            self._bounds, self._blocks = {}, {}
            self.show()

    def _top_for(self, place: Place) -> Place:
        height, rows = self.area.height, self._in_view
        # Asked first, since a jump need not lay out the text that it leaves.
        if not (rows and rows[0] <= self._step(place, 1) and self._step(place, -1) <= rows[-1]):
            return self._step(place, -(height * 2 // 5))
        margin = min(2, height // 4)
        highest, lowest = self._step(place, margin + 1 - height), self._step(place, -margin)
        return max(highest, min(self._top, lowest))

    def scroll_rows(self, by: int) -> None:
        """Never further than brings the end of the book into view."""
        depth = self.area.height - 1
        last = self._step(self._step(self._top, max(by, 0) + depth), -depth)
        self._top = min(self._step(self._top, by), max(self._top, last))
        self.repaint()

    def beyond(self, origin: Span, by: int) -> Iterator[tuple[int, int]]:
        """The document and offset in the same column of each row, from `by` rows away onwards."""
        place = self._locate(origin)
        block = self._block(place)
        column = block.extent(origin.start, origin.end)[0] - block.rows[place.row][0]
        for other in self._walk(self._step(place, by), 1 if by > 0 else -1):
            if found := self._at(other, column + 1):
                yield found

    def cursor_region(self) -> Region:
        """The cursor's row on the screen, once it has been brought into view."""
        self.show()
        places = self._in_view
        place = self.cursor and self._locate(self.cursor)
        row = places.index(place) if place in places else 0
        return Region(self.region.x, self.region.y + row, self.region.width, 1)

    def row_of(self, span: Span) -> Span:
        """The part of the original that is in the same row as the start of `span`."""
        place = self._locate(span)
        block = self._block(place)
        start, end = map(block.offset_of, block.rows[place.row])
        return self.project.grown(Span(span.document, start, max(end, span.end)))

    def on_resize(self) -> None:
        self.repaint()
        self.show()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._under(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        pressed, self._pressed = self._pressed, None
        if not (pressed and (released := self._under(event))):
            return
        first, last = (self.project.item_at(*each) for each in sorted([pressed, released]))
        if first and last and first.span != last.span and pressed[0] == released[0]:
            self._pointed(first.span._replace(end=last.end))
        else:
            self._pointed(Span(*released, released[1]))

    def _under(self, event: events.MouseEvent) -> tuple[int, int] | None:
        places = self._in_view[event.y : event.y + 1]
        return self._at(places[0], event.x - GUTTER) if places else None

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-3)

    def _block_bounds(self, page: int) -> list[tuple[int, int]]:
        if page not in self._bounds:
            document, start, end = self.pages[page]
            text = self.project.documents[document].text
            self._bounds[page] = split_into_blocks(text, start, end)
        return self._bounds[page]

    def _block(self, place: Place) -> Block:
        state = self.project.revision, self.area.width, self.session.by_line
        if self._laid_out_for != state or len(self._blocks) > 500:
            self._laid_out_for = state
            self._blocks.clear()
            self._notes = sorted(self.project.notes())
        if place[:2] not in self._blocks:
            document = self.pages[place.page].document
            start, end = self._block_bounds(place.page)[place.block]
            text = self.project.documents[document].text
            marks = self._marks(Span(document, start, end))
            self._blocks[place[:2]] = Block(
                text, start, end, marks, max(10, self.area.width - GUTTER - 1)
            )
        return self._blocks[place[:2]]

    def _marks(self, span: Span) -> list[Marked]:
        """The project's, the lines that are missing and, when reading through, faint doubts."""
        document, start, end = span
        marks: list[Marked] = [*self.project.marks(*span)]
        text, taken = self.project.documents[document].text, [mark[:2] for mark in marks]
        for faint in self.project.faint(span) if self.session.by_line else ():
            if not any(overlap(faint, Span(document, *other)) for other in taken):
                marks.append((faint.start, faint.end, text[faint.start : faint.end], Hint.FAINT))
                taken.append(faint[1:])
        for at in {gap.offset for gap in self.project.gaps(document)}:
            if start <= at < end or at == end == len(text):
                marks = [mark for mark in marks if mark[:3] != (at, at, "")]  # its flag, if any
                row = f"{MISSING}\n" if not at or text[at - 1] in "\n\f" else f"\n{MISSING}"
                marks.append((at, at, row, Hint.GAP))
        return sorted(marks, key=lambda mark: mark[:2])

    def _locate(self, span: Span) -> Place:
        page = max(0, bisect_right(self.pages, span[:2], key=lambda page: page[:2]) - 1)
        index = bisect_right(self._block_bounds(page), span.start, key=lambda bounds: bounds[0])
        place = Place(page, max(0, index - 1), 0)
        block = self._block(place)
        return place._replace(row=block.row_of(block.extent(span.start, span.end)[0]))

    def _walk(self, origin: Place, by: int) -> Iterator[Place]:
        """`origin` and every row after it, or before it."""
        page, block, row = origin
        row = min(row, len(self._block(origin).rows) - 1)
        while 0 <= page < len(self.pages):
            count = len(self._block(Place(page, block, 0)).rows)
            first = RULE if block == 0 and len(self.pages) > 1 else 0
            rows = range(max(row, first), count) if by > 0 else range(first, count)[::-1]
            yield from (Place(page, block, each) for each in rows if by > 0 or each <= row)
            block, row = block + by, RULE if by > 0 else 1 << 30
            if not 0 <= block < len(self._block_bounds(page)):
                page += by
                block = 0 if by > 0 or page < 0 else len(self._block_bounds(page)) - 1

    def _step(self, origin: Place, by: int) -> Place:
        return list(islice(self._walk(origin, 1 if by > 0 else -1), abs(by) + 1))[-1]

    def _at(self, place: Place, column: int) -> tuple[int, int] | None:
        block = self._block(place)
        start, end = block.rows[place.row]
        row = block.shown[start:end].rstrip()
        if place.row == RULE or not row:
            return None
        index = len(chop_cells(row, max(2, column + 1))[0]) - 1
        return self.pages[place.page].document, block.offset_of(start + index)

    def draw(self) -> list[Row]:
        here = self.cursor and self._locate(self.cursor)
        extent = line = (0, 0)
        if self.cursor and here:
            extent = self._block(here).extent(*self.cursor[1:])
            if self.session.by_line:
                line = self._block(here).extent(*self.session.line[1:])
        self._in_view = list(islice(self._walk(self._top, 1), self.area.height))
        rows = []
        for place in self._in_view:
            marked = (extent, line) if here and here[:2] == place[:2] else ()
            is_rule = place.row == RULE
            rows.append(self._rule(place.page) if is_rule else self._row(place, here, marked))
        return rows

    def _rule(self, page: int) -> Row:
        name = safe(self.project.names[self.pages[page].document])
        label = f"  ── page {page + 1} · {name} "
        return ((label + "─" * (self.area.width - cells(label) - 1), MUTED),)

    def _row(self, place: Place, here: Place | None, marked: tuple[Extent, ...]) -> Row:
        block = self._block(place)
        read = noted = False
        if self._notes or self.project.ledger.read:
            document = self.pages[place.page].document
            start, end = map(block.offset_of, block.rows[place.row])
            read = start < end and self.project.is_read(Span(document, start, start + 1))
            first, last = (bisect_right(self._notes, (document, edge)) for edge in (start, end))
            noted = first < last
        return (
            ("▎", STYLES[State.KEPT]) if read else (" ", ""),
            ("✎", MUTED) if noted else ("▸", MUTED) if place == here else (" ", ""),
            *block.pieces(place.row, *marked),
        )
