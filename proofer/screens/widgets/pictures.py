"""The scan in a terminal: the line under the cursor, or its whole page."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import ClassVar

from PIL import Image
from rich.segment import ControlType, Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from proofer.errors import ProoferError
from proofer.scans import braille, terminal, viewer
from proofer.scans.crops import Crop, Scans, marked, window
from proofer.scans.viewer import Spot
from proofer.screens.text import MUTED, styled

_NUMBERS = count(1)


class Picture(Widget):
    """Loads, scales and encodes in a thread, so that no key waits for an image."""

    DEFAULT_CSS = "Picture { content-align: center middle; }"
    graphics: ClassVar[terminal.Graphics | None] = None

    class Loaded(Message, bubble=False):
        def __init__(self, ticket: int, picture: Content | str, found: bool) -> None:
            super().__init__()
            self.ticket, self.found = ticket, found
            self.picture = picture  # text, or the escapes that paint an image

    def __init__(self, scans: Scans, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scans = scans
        self._spot: Spot | None = None
        self._ahead: Sequence[Spot] = ()
        self._picture: Content | str = Content()
        self._area = Region()
        self._ticket = 0
        self._is_loading = self._found_any = False
        self._number = next(_NUMBERS)

    def draw(self, spot: Spot, area: Region) -> Image.Image | Content:
        raise NotImplementedError

    def show(self, spot: Spot, ahead: Sequence[Spot] = ()) -> None:
        """Show a place, and then fetch those `ahead`."""
        if self._spot != spot:
            self._spot, self._ahead = spot, ahead
            self.reload()

    def reload(self) -> None:
        """One image is made at a time, so a key that is held down skips those in between."""
        self._ticket += 1
        if self._area != self.content_region:
            self._area, self._picture = self.content_region, Content()
        if self._spot and self._area.area and not self._is_loading:
            self._is_loading = True
            load = partial(self._load, self._ticket, self._spot, self._ahead, self._area)
            self.run_worker(load, group="scan", thread=True)

    def _load(self, ticket: int, spot: Spot, ahead: Sequence[Spot], area: Region) -> None:
        try:
            drawn = self.draw(spot, area)
        except ProoferError as error:
            self.post_message(self.Loaded(ticket, styled((str(error), MUTED)), found=False))
        else:
            picture = drawn if isinstance(drawn, Content) else self._escapes(drawn, area)
            self.post_message(self.Loaded(ticket, picture, found=True))
        for following in ahead:
            if ticket == self._ticket:
                with suppress(ProoferError):
                    self.scans.crop(*following[:3])

    def _escapes(self, image: Image.Image, area: Region) -> str:
        assert self.graphics
        columns, rows = self.graphics.cells(image)
        x, y = area.x + (area.width - columns) // 2, area.y + (area.height - rows) // 2
        return self.graphics.draw(image, x, y, self._number)

    def on_picture_loaded(self, loaded: Loaded) -> None:
        self._is_loading = False
        if loaded.ticket != self._ticket:
            self.reload()
            return
        self._picture = loaded.picture
        self._found_any |= loaded.found
        self.set_class(not self._found_any, "-absent")  # a book without scans needs no room
        if isinstance(loaded.picture, Content):
            self._erase()
        self.refresh()

    def render(self) -> Content:
        return self._picture if isinstance(self._picture, Content) else Content()

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        if self._area != self.content_region:
            self.reload()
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


class LinePicture(Picture):
    def draw(self, spot: Spot, area: Region) -> Image.Image | Content:
        crop = self.scans.crop(*spot[:3])
        if not self.graphics:
            return _dots(crop, area)
        room = self.graphics.room(area.width - 2, min(area.height, terminal.ROWS))
        return marked(window(crop, *room))


class PagePicture(Picture):
    zoom = 1.0

    def draw(self, spot: Spot, area: Region) -> Image.Image:
        assert self.graphics
        room = self.graphics.room(area.width - 1, area.height)
        return viewer.view(viewer.marked_page(self.scans, spot), *room, self.zoom)


def _dots(crop: Crop, area: Region) -> Content:
    # The rule below the word marks it without relying on colour.
    rows, start, end = braille.as_dots(crop, area.width, max(1, area.height - 1))
    lines = [
        styled((row[:start], MUTED), (row[start:end], "$warning"), (row[end:], MUTED))
        for row in rows
    ]
    rule = (" " * start + "▔" * (end - start))[: len(rows[0])]
    return Content("\n").join([*lines, styled((rule, "$warning"))])
