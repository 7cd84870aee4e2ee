"""The scan of the line under the cursor, with the word marked."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from rich.segment import ControlType, Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from proofer.document import Document
from proofer.errors import ProoferError
from proofer.scans import braille, terminal, viewer
from proofer.scans.crops import Crop, Scans, marked, window
from proofer.scans.images import has_coordinates
from proofer.screens.text import MUTED, safe, styled

Place = tuple[Document, int, int]
_NUMBERS = count(1)


def detect_graphics(documents: Sequence[Document], images: Path | None = None) -> None:
    """Ask the terminal whether it can show images. Once the app runs, it takes the answers."""
    if any(has_coordinates(document, images) for document in documents):
        ScanView.graphics = terminal.detect()


class ScanView(Widget):
    """Loads, scales and encodes in a thread, so that no key waits for an image."""

    DEFAULT_CSS = "ScanView { content-align: center middle; }"
    graphics: ClassVar[terminal.Graphics | None] = None

    class Loaded(Message, bubble=False):
        def __init__(self, ticket: int, picture: Content | str, found: bool) -> None:
            super().__init__()
            self.ticket, self.found = ticket, found
            self.picture = picture  # text, or the escapes that paint an image

    def __init__(self, scans: Scans, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scans = scans
        self._place: Place | None = None
        self._ahead: Sequence[Place] = ()
        self._picture: Content | str = Content()
        self._area = Region()
        self._ticket = 0
        self._found_any = False
        self._number = next(_NUMBERS)

    def show(self, document: Document, start: int, end: int, ahead: Sequence[Place] = ()) -> None:
        """Show a span of a document's original text, then fetch the places `ahead`."""
        if self._place != (document, start, end):
            self._place, self._ahead = (document, start, end), ahead
            self._reload()

    def open_outside(self) -> None:
        """Open the line at full resolution in the system's image viewer."""
        if self._place:
            self.run_worker(partial(self._open, self._place), group="viewer", thread=True)

    def render(self) -> Content:
        return self._picture if isinstance(self._picture, Content) else Content()

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        if self._area != self.content_region:
            self._reload()
        elif isinstance(self._picture, str) and self.screen.is_active and crop.width > 1:
            # The image is painted over the blank rows, just before the last cell of the last one.
            before, last = strips[-1].divide([crop.width - 1, crop.width])
            image = Segment(self._picture, Style(), [(ControlType.CURSOR_FORWARD, 0)])
            strips = [*strips[:-1], Strip([*before, image, *last], crop.width)]
        return strips

    def on_mount(self) -> None:
        self.app.screen_change_signal.subscribe(self, self._screen_changed)

    def on_hide(self) -> None:
        self._erase()

    def on_unmount(self) -> None:
        self._erase()

    def _screen_changed(self, screen: object) -> None:
        if screen is not self.screen:
            self._erase()

    def _erase(self) -> None:
        if self.graphics and self.app._driver:
            self.app._driver.write(self.graphics.erase(self._number))

    def on_scan_view_loaded(self, loaded: Loaded) -> None:
        if loaded.ticket == self._ticket:
            self._picture = loaded.picture
            self._found_any |= loaded.found
            self.set_class(not self._found_any, "-absent")  # a book without scans needs no room
            if isinstance(loaded.picture, Content):
                self._erase()
            self.refresh()

    def _reload(self) -> None:
        self._ticket += 1
        if self._area != self.content_region:
            self._area, self._picture = self.content_region, Content()
        if self._place and self._area.area:
            load = partial(self._load, self._ticket, self._place, self._ahead, self._area)
            self.run_worker(load, group="scan", thread=True)

    def _load(self, ticket: int, place: Place, ahead: Sequence[Place], area: Region) -> None:
        if ticket != self._ticket:
            return
        try:
            crop = self.scans.crop(*place)
            graphics = self.graphics
            picture = _image(crop, area, graphics, self._number) if graphics else _dots(crop, area)
        except ProoferError as error:
            self.post_message(self.Loaded(ticket, styled((str(error), MUTED)), found=False))
        else:
            self.post_message(self.Loaded(ticket, picture, found=True))
        for following in ahead:
            if ticket == self._ticket:
                with suppress(ProoferError):
                    self.scans.crop(*following)

    def _open(self, place: Place) -> None:
        try:
            viewer.open_outside(marked(self.scans.crop(*place)))
        except (ProoferError, OSError) as error:
            self.notify(safe(str(error)), markup=False)


def _image(crop: Crop, area: Region, graphics: terminal.Graphics, number: int) -> str:
    width = max(1, area.width - 2) * graphics.cell_width
    height = min(area.height, terminal.ROWS) * graphics.cell_height
    image = marked(window(crop, width, height))
    columns, rows = graphics.cells(image)
    x, y = area.x + (area.width - columns) // 2, area.y + (area.height - rows) // 2
    return graphics.draw(image, x, y, number)


def _dots(crop: Crop, area: Region) -> Content:
    # The rule below the word marks it without relying on colour.
    rows, start, end = braille.as_dots(crop, area.width, max(1, area.height - 1))
    lines = [
        styled((row[:start], MUTED), (row[start:end], "$warning"), (row[end:], MUTED))
        for row in rows
    ]
    rule = (" " * start + "▔" * (end - start))[: len(rows[0])]
    return Content("\n").join([*lines, styled((rule, "$warning"))])
