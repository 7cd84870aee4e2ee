"""The base of the widgets that every key repaints."""

from collections.abc import Sequence
from itertools import pairwise

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from proofer.screens.text import cells, spread

Row = tuple[tuple[str, str], ...]
"""Pieces of text, each with its style."""


def row_of(content: Content) -> Row:
    text, spans = content.plain, content.spans
    cuts = sorted({0, len(text), *(edge for span in spans for edge in span[:2])})
    return tuple(
        (text[left:right], " ".join([str(s.style) for s in spans if s.start <= left < s.end]))
        for left, right in pairwise(cuts)
    )


class Sheet(Widget):
    """Shows the rows that `draw` gives. Of its CSS, only the size and the colours count.

    Textual's own way to the screen, through borders, padding and links, takes three times as long.
    """

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.area = Size()  # `size` is too slow to ask for each row
        self.rows: list[Row] = []
        self._strips: list[Strip] = []
        self._inks: dict[str, RichStyle | None] = {}

    def draw(self) -> Sequence[Row]:
        raise NotImplementedError

    def repaint(self) -> None:
        """Draw again, and send the terminal the rows that have changed."""
        if changed := self._update():
            self.refresh(Region(0, changed[0], self.area.width, changed[-1] - changed[0] + 1))

    def repaint_soon(self) -> None:
        """Draw all rows again, but only once however often it is asked before the next frame."""
        self._strips = []
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._strips or self.area != self.size:
            self._update()
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.rows, self._strips, self._inks = [], [], {}

    def _update(self) -> list[int]:
        if self.area != (size := self.size):
            self.area, self.rows, self._strips = size, [], []
        if not size.area:
            return []
        old, known = self.rows, dict(zip(self.rows, self._strips, strict=False))
        self.rows = [*self.draw(), *[()] * size.height][: size.height]
        self._strips = [known.get(row) or self._strip(row) for row in self.rows]
        return [y for y, row in enumerate(self.rows) if [row] != old[y : y + 1]]

    def _strip(self, row: Row) -> Strip:
        width = self.area.width
        room = width - cells("".join([text for text, _ in row]))
        segments: list[Segment] = []
        for text, style in (*row, (" " * room, "")):
            ink = self._ink(style)
            if segments and segments[-1].style is ink:  # each costs the terminal some 40 bytes
                text = segments.pop().text + text
            segments.append(Segment(text, ink))
        return Strip(segments, width) if room >= 0 else Strip(segments).crop(0, width)

    def _ink(self, style: str) -> RichStyle | None:
        if style not in self._inks:
            sample = [Segment(" ", (self.visual_style + Style.parse(style)).rich_style)]
            for each in self.get_line_filters():  # such as that of NO_COLOR
                sample = each.apply(sample, self.background_colors[1])
            self._inks[style] = sample[0].style
        return self._inks[style]


class Bar(Sheet):
    """One line, with something at each end."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.left = self.right = Content()

    def show(self, left: Content, right: Content | None = None) -> None:
        right = right or Content()
        if not (left.is_same(self.left) and right.is_same(self.right)):
            self.left, self.right = left, right
            self.repaint_soon()

    def draw(self) -> list[Row]:
        return [row_of(" " + spread(self.left, self.right, self.area.width - 2))]
