"""The running text. Only what is in view is laid out, so a book's size costs nothing."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from proofer.project import Project, Span, State
from proofer.screens.text import safe
from proofer.screens.wrapping import Block, line_length, split_into_blocks

GUTTER = 2
RULE = -1  # the row above a page's text, which names the page


class Place(NamedTuple):
    page: int
    block: int
    row: int


class BookView(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"book--rule", *(f"book--{state}" for state in State)}
    DEFAULT_CSS = """
    BookView {
        width: 2fr; height: 1fr; background: $background;
        & > .book--rule { color: $secondary; }
        & > .book--flagged { color: $warning; text-style: bold underline; }
        & > .book--deferred { color: $warning; text-style: underline; }
        & > .book--automatic { color: $primary; text-style: italic; }
        & > .book--corrected { color: $success; text-style: bold; }
        & > .book--kept { color: $success; }
        & > .book--illegible { color: $error; }
    }
    """

    class Clicked(Message):
        def __init__(self, document: int, offset: int) -> None:
            super().__init__()
            self.document, self.offset = document, offset

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.pages = project.pages()
        self.cursor: Span | None = None
        self._top = Place(0, 0, RULE if len(self.pages) > 1 else 0)
        self._bounds: dict[int, list[tuple[int, int]]] = {}
        self._blocks: dict[tuple[int, int], Block] = {}
        self._laid_out_for = (-1, 0)
        self._width = 0  # kept here, since `size` is too slow to ask for each row
        self._notes: list[Span] = []
        self._styles: dict[tuple[str, bool], Style] = {}
        self._strips: list[Strip] | None = None
        # No wider than the print needs, so that the candidates stay close to the words.
        sample = project.documents[:: len(project.documents) // 20 + 1]
        longest = max(line_length(document.text[:20_000]) for document in sample)
        self.styles.max_width = min(max(longest + 14, 70), 110)

    def page_of(self, span: Span) -> int:
        return max(0, bisect_right(self.pages, span[:2], key=lambda page: page[:2]) - 1)

    def show(self, cursor: Span | None) -> None:
        """Put the cursor on a span, scrolling only if it is out of sight or at the edge."""
        self.cursor = cursor
        if cursor and (height := self.size.height):
            place, margin = self._locate(cursor), min(2, height // 4)
            if place not in self._in_view()[margin : height - margin]:
                near = place in islice(self._walk(self._step(self._top, -1), 1), height + 2)
                wanted = margin if place < self._step(self._top, margin) else height - margin - 1
                self._top = self._step(place, -(wanted if near else height * 2 // 5))
        self.repaint()

    def scroll_rows(self, by: int) -> None:
        self._top = self._step(self._top, by)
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
        self.show(self.cursor)
        places = self._in_view()
        place = self.cursor and self._locate(self.cursor)
        row = places.index(place) if place in places else 0
        return Region(self.region.x, self.region.y + row, self.region.width, 1)

    def row_of(self, span: Span) -> Span:
        """The part of the original that is in the same row as the start of `span`."""
        place = self._locate(span)
        block = self._block(place)
        start, end = map(block.offset_of, block.rows[place.row])
        return self.project.grown(Span(span.document, start, max(end, span.end)))

    def repaint(self) -> None:
        """Send the terminal only the rows that changed."""
        old, self._strips = self._strips or [], self._draw()
        changed = [y for y, strip in enumerate(self._strips) if [strip] != old[y : y + 1]]
        if changed:
            self.refresh(Region(0, changed[0], self._width, changed[-1] - changed[0] + 1))

    def render_line(self, y: int) -> Strip:
        if self._strips is None or y >= len(self._strips):
            self._strips = self._draw()
        return self._strips[y]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles.clear()
        self._strips = None

    def on_resize(self) -> None:
        self._width = self.size.width
        self.show(self.cursor)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        for place in self._in_view()[event.y : event.y + 1]:
            if found := self._at(place, event.x - GUTTER):
                self.post_message(self.Clicked(*found))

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
        if self._laid_out_for != (self.project.revision, self._width) or len(self._blocks) > 500:
            self._laid_out_for = (self.project.revision, self._width)
            self._blocks.clear()
            self._notes = sorted(self.project.notes())
        if place[:2] not in self._blocks:
            document = self.pages[place.page].document
            start, end = self._block_bounds(place.page)[place.block]
            text = self.project.documents[document].text
            marks = self.project.marks(document, start, end)
            self._blocks[place[:2]] = Block(
                text, start, end, marks, max(10, self._width - GUTTER - 1)
            )
        return self._blocks[place[:2]]

    def _locate(self, span: Span) -> Place:
        page = self.page_of(span)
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

    def _in_view(self) -> list[Place]:
        return list(islice(self._walk(self._top, 1), self.size.height))

    def _at(self, place: Place, column: int) -> tuple[int, int] | None:
        block = self._block(place)
        start, end = block.rows[place.row]
        row = block.shown[start:end].rstrip()
        if place.row == RULE or not row:
            return None
        index = len(chop_cells(row, max(2, column + 1))[0]) - 1
        return self.pages[place.page].document, block.offset_of(start + index)

    def _style(self, name: str, in_cursor: bool = False) -> Style:
        if (name, in_cursor) not in self._styles:
            style = self.get_component_rich_style(f"book--{name}")
            self._styles[name, in_cursor] = style + Style(reverse=in_cursor or None)
        return self._styles[name, in_cursor]

    def _draw(self) -> list[Strip]:
        self._width = self.size.width
        here = self.cursor and self._locate(self.cursor)
        extent = self._block(here).extent(*self.cursor[1:]) if self.cursor and here else (0, 0)
        rows = [
            self._rule(place.page)
            if place.row == RULE
            else self._row(place, extent if here and here[:2] == place[:2] else (0, 0), here)
            for place in self._in_view()
        ]
        rows += [[] for _ in range(self.size.height - len(rows))]
        plain = self._style(State.PLAIN)
        return [Strip(row).adjust_cell_length(self._width, plain) for row in rows]

    def _rule(self, page: int) -> list[Segment]:
        name = safe(self.project.names[self.pages[page].document])
        label = f"  ── page {page + 1} · {name} "
        return [Segment(label + "─" * (self._width - cell_len(label) - 1), self._style("rule"))]

    def _row(self, place: Place, cursor: tuple[int, int], here: Place | None) -> list[Segment]:
        block = self._block(place)
        start, end = block.rows[place.row]
        document = self.pages[place.page].document
        first = Span(document, block.offset_of(start), block.offset_of(start) + 1)
        last = Span(document, block.offset_of(end), 0)
        noted = bisect_right(self._notes, last) > bisect_right(self._notes, (*first[:2], -1))
        read = start < end and self.project.is_read(first)
        sign = "✎" if noted else "▸" if place == here else " "
        return [
            Segment("▎" if read else " ", self._style(State.KEPT)),
            Segment(sign, self._style("rule")),
            *(
                Segment(text, self._style(state, in_cursor))
                for text, state, in_cursor in block.pieces(place.row, cursor)
            ),
        ]
