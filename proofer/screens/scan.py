"""The scan of the line under the cursor, with the word marked."""

import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from proofer.document import Document
from proofer.errors import ProoferError
from proofer.scans import braille, viewer
from proofer.scans.crops import Crop, Scans, marked, window
from proofer.scans.images import has_coordinates
from proofer.screens.text import MUTED, safe, styled

if TYPE_CHECKING:
    from PIL.Image import Image

Place = tuple[Document, int, int]
GRAPHIC_ROWS = 3  # the height of a line: large enough to see the strokes, small enough for context


def detect_graphics(documents: Sequence[Document]) -> None:
    """Ask the terminal whether it can show images. Once the app runs, it takes the answers."""
    if not (sys.stdin.isatty() and sys.stdout.isatty() and any(map(has_coordinates, documents))):
        return
    logging.getLogger("textual_image").addHandler(logging.NullHandler())
    from textual_image import renderable

    if renderable.Image in (renderable.SixelImage, renderable.TGPImage):
        from textual_image import widget

        ScanView.graphics = widget.Image
        ScanView.cell = Size(*widget.get_cell_size())  # type: ignore[attr-defined]


class ScanView(Widget):
    """Loads and scales in a thread, so that no key waits for an image."""

    DEFAULT_CSS = """
    ScanView { align: center middle; }
    ScanView > Static { width: auto; height: auto; text-wrap: nowrap; }
    """
    graphics: ClassVar[Any] = None  # the widget that draws images in this terminal, if any does
    cell: ClassVar[Size] = Size(1, 1)  # in pixels

    class Loaded(Message, bubble=False):
        def __init__(self, ticket: int, picture: "Content | Image") -> None:
            super().__init__()
            self.ticket, self.picture = ticket, picture

    def __init__(self, scans: Scans, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scans = scans
        self._place: Place | None = None
        self._ahead: Sequence[Place] = ()
        self._ticket = 0
        self._text = Static(markup=False)
        self._image = self.graphics() if self.graphics else None

    def compose(self) -> ComposeResult:
        yield self._text
        if self._image is not None:
            self._image.display = False
            yield self._image

    def show(self, document: Document, start: int, end: int, ahead: Sequence[Place] = ()) -> None:
        """Show a span of a document's original text, then fetch the places `ahead`."""
        if self._place != (document, start, end):
            self._place, self._ahead = (document, start, end), ahead
            self._reload()

    def open_outside(self) -> None:
        """Open the line at full resolution in the system's image viewer."""
        if self._place:
            self.run_worker(partial(self._open, self._place), group="viewer", thread=True)

    def on_resize(self) -> None:
        self._reload()

    def on_scan_view_loaded(self, loaded: Loaded) -> None:
        if loaded.ticket != self._ticket:
            return
        picture = loaded.picture
        self._text.display = isinstance(picture, Content)
        if isinstance(picture, Content):
            self._text.update(picture, layout=self._text.size != _extent(picture))
        if self._image is not None:
            self._image.display = not self._text.display
            if not isinstance(picture, Content):
                self._image.styles.width = max(1, round(picture.width / self.cell.width))
                self._image.styles.height = max(1, round(picture.height / self.cell.height))
                self._image.image = picture

    def _reload(self) -> None:
        self._ticket += 1
        if self._place and self.size.area:
            load = partial(self._load, self._ticket, self._place, self._ahead, self.size)
            self.run_worker(load, group="scan", thread=True)

    def _load(self, ticket: int, place: Place, ahead: Sequence[Place], size: Size) -> None:
        if ticket != self._ticket:
            return
        try:
            picture = self._draw(self.scans.crop(*place), size)
        except ProoferError as error:
            picture = styled((str(error), MUTED))
        self.post_message(self.Loaded(ticket, picture))
        for following in ahead:
            if ticket == self._ticket:
                with suppress(ProoferError):
                    self.scans.crop(*following)

    def _draw(self, crop: Crop, size: Size) -> "Content | Image":
        if self.graphics:
            width, height = size.width * self.cell.width, size.height * self.cell.height
            return marked(window(crop, width, height, GRAPHIC_ROWS * self.cell.height))
        # The rule below the word marks it without relying on colour.
        rows, start, end = braille.as_dots(crop, size.width, max(1, size.height - 1))
        lines = [
            styled((row[:start], MUTED), (row[start:end], "$warning"), (row[end:], MUTED))
            for row in rows
        ]
        rule = (" " * start + "▔" * (end - start))[: len(rows[0])]
        return Content("\n").join([*lines, styled((rule, "$warning"))])

    def _open(self, place: Place) -> None:
        try:
            viewer.open_outside(marked(self.scans.crop(*place)))
        except (ProoferError, OSError) as error:
            self.notify(safe(str(error)), markup=False)


def _extent(content: Content) -> Size:
    lines = content.plain.split("\n")
    return Size(max(map(len, lines)), len(lines))
