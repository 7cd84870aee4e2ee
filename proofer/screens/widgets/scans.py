"""The part of a screen that shows the scan: a line, and on request the whole page."""

from collections.abc import Callable
from functools import lru_cache

from proofer.project import Project, Span
from proofer.scans import terminal
from proofer.scans.crops import Scans
from proofer.scans.images import find_image, has_coordinates
from proofer.scans.viewer import Spot
from proofer.screens.base import BaseScreen
from proofer.screens.browser.channel import is_served, tell_server
from proofer.screens.browser.follower import Follower
from proofer.screens.keys import Command
from proofer.screens.widgets.pictures import LinePicture, PagePicture, Picture

SEEING = (
    Command("open_scan", "v", "Show the whole page, beside the text or in the browser", "page"),
    Command("zoom_in", "+ =", "Enlarge the page"),
    Command("zoom_out", "-", "Make the page smaller"),
    Command("toggle_scan", "V", "Show or hide the scan of the line"),
)
ZOOM_STEP, MOST_ZOOM = 1.4, 8.0


class BookScans:
    """What all the screens over one project share.

    The first of them is made before the app runs, while the terminal can still be asked what it
    can show. Text with no coordinates counts if there are images, as reading them finds its lines.
    """

    def __init__(self, project: Project) -> None:
        documents, images = project.documents, project.images
        self.exist = any(has_coordinates(each, images) for each in documents) or any(
            find_image(each, 0, images) for each in documents[:5]
        )
        Picture.graphics = terminal.detect() if self.exist else None
        self.scans = Scans(images)
        self.follower = Follower(self.scans)
        self.shows_page = self.exist and is_served()
        self.zoom = 1.0


scans_of = lru_cache(1)(BookScans)


class ScanPanels:
    def __init__(
        self, screen: BaseScreen, project: Project, pointed: Callable[[Span], None] | None = None
    ) -> None:
        """`pointed` is told of a click on the page in the browser, from another thread."""
        self.screen, self.project, self.pointed = screen, project, pointed
        self.book = book = scans_of(project)
        self.line = LinePicture(book.scans, "line-scan")
        self.page = PagePicture(book.scans, "page-scan")
        self.line.set_class(bool(Picture.graphics), "-graphics")
        self.page.display = False
        self.shows_line = not is_served()
        self.widgets = [self.line, self.page] if book.exist else []
        self._span: Span | None = None

    @property
    def is_beside(self) -> bool:
        """Whether the page takes up part of the terminal."""
        return self.book.shows_page and Picture.graphics is not None

    def spot(self, span: Span) -> Spot:
        spot = Spot(self.project.documents[span.document], span.start, span.end)
        gaps = self.project.gaps(span.document)
        return spot._replace(gaps=[(g.offset, g.box) for g in gaps if g.page == spot.page])

    def show(
        self, span: Span | None = None, following: Callable[[], Span | None] = lambda: None
    ) -> None:
        """Show a span, or the last one again. The one `following` is fetched ahead."""
        book = self.book
        self._span = span = span or self._span
        if not (book.exist and span and self.screen.is_active):
            return
        spot = self.spot(span)
        self.page.display = self.is_beside
        self.line.display = self.shows_line and not self.is_beside
        if self.line.display:
            self.line.show(spot, [self.spot(ahead)] if (ahead := following()) else [])
        if self.is_beside:
            self.page.show(spot)
            if self.page.zoom != book.zoom:
                self.page.zoom = book.zoom
                self.page.reload()

        def pointed(offset: int) -> None:
            if self.pointed and self.screen.is_active:
                self.pointed(Span(span.document, offset, offset))

        book.follower.show(spot, book.zoom, book.shows_page or not is_served(), pointed)
        if is_served() and not book.follower.is_listening:
            tell_server("page", book.follower.listen())

    def action_open_scan(self) -> str:
        book = self.book
        if not book.exist:
            return "No scans were found for these files. --images names their folder."
        if Picture.graphics or is_served():
            book.shows_page = not book.shows_page
            self.show()
            return ""
        return f"The page is at {book.follower.open()}"

    def action_toggle_scan(self) -> str:
        if is_served() or not self.book.exist:
            return self.action_open_scan()
        self.shows_line = not self.shows_line
        self.show()
        return ""

    def _zoom(self, by: float) -> str:
        book = self.book
        book.zoom = max(1.0, min(MOST_ZOOM, round(book.zoom * by, 2)))
        self.show()
        return "" if book.shows_page or book.follower.is_listening else self.action_open_scan()

    def action_zoom_in(self) -> str:
        return self._zoom(ZOOM_STEP)

    def action_zoom_out(self) -> str:
        return self._zoom(1 / ZOOM_STEP)
