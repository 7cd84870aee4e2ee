"""What the lists of places share: a row in its context, its scan, and the way to the book."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from proofer.project import Hit, Span, State
from proofer.screens.browser.channel import is_served
from proofer.screens.keys import Command
from proofer.screens.lists import ListScreen
from proofer.screens.review.candidates import marked
from proofer.screens.review.session import ReviewSession
from proofer.screens.text import MUTED, differences, in_context, styled
from proofer.screens.widgets.field import Aids
from proofer.screens.widgets.pictures import LinePicture, Picture
from proofer.screens.widgets.rows import Rows
from proofer.screens.widgets.scans import SEEING, ScanPanels
from proofer.screens.widgets.sheet import Bar

SHARED_KEYS = (
    Command("go_to", "g", "Go to this place in the book", "go there"),
    *(command._replace(hint="") for command in SEEING[:-1]),
    Command("toggle_scan", "V", "Show a crop beside each row, or the scan of one line"),
)


class HitList(ListScreen[Rows]):
    DEFAULT_CSS = """
    HitList > Horizontal { height: 1fr; margin-top: 1; }
    HitList Rows { width: 3fr; }
    HitList #gallery { width: 2fr; display: none; }
    HitList > #detail { background: $surface; }
    """

    def __init__(self, session: ReviewSession, aids: Aids, title: str, hits: Sequence[Hit]) -> None:
        super().__init__(Rows(self.row, len(hits), self.moved, "Nothing was found."))
        self.session, self.project, self.aids = session, session.project, aids
        self.caption, self.hits = title, hits
        self.detail = Bar("detail")
        self.scans = ScanPanels(self, self.project)
        self.parts = [self, self.scans]
        self.gallery = Vertical(id="gallery")
        self.crops: list[LinePicture] = []

    def body(self) -> ComposeResult:
        yield Horizontal(self.rows, self.gallery)
        yield from self.scans.widgets
        yield self.detail

    def row(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def describe(self, hit: Hit) -> str:
        """The line under the list."""
        return hit.reason

    def on_mount(self) -> None:
        if Picture.graphics and not self.scans.is_beside:
            self.action_toggle_scan()
        self.moved()

    def on_resize(self) -> None:
        self.call_after_refresh(self.moved)

    def action_toggle_scan(self) -> str:
        """A crop beside each hit, or the whole line of the one under the cursor."""
        message = self.scans.action_toggle_scan()
        self.gallery.display = bool(self.scans.widgets) and not (
            self.scans.shows_line or is_served()
        )
        self.rows.spacing = 1 if not self.gallery.display else 3 if Picture.graphics else 5
        self.rows.refresh()
        self.call_after_refresh(self.moved)
        return message

    def _show_crops(self) -> None:
        rows = self.rows.in_view
        while len(self.crops) < len(rows):
            self.crops.append(LinePicture(self.scans.book.scans))
            self.crops[-1].styles.height = self.rows.spacing
            self.gallery.mount(self.crops[-1])
        for crop, index in zip_longest(self.crops, rows):
            crop.visible = index is not None
            if index is not None:
                crop.show(self.scans.spot(self.hits[index].span))

    @property
    def hit(self) -> Hit | None:
        return self.hits[self.index] if self.hits else None

    def moved(self) -> None:
        index, count = self.index, len(self.hits)
        self.set_heading(self.caption, right=f"{min(index + 1, count):,} of {count:,}")
        if hit := self.hit:
            name = self.project.names[hit.span.document]
            self.detail.show(styled(self.describe(hit)), styled((name[-20:], MUTED)))
            self.scans.show(hit.span, lambda: self.hits[(index + 1) % count].span)
            if self.gallery.display:
                self._show_crops()

    def line(self, span: Span, word: Content, width: int) -> Content:
        before, after = self.project.context(span, max(0, width))
        return in_context(before, word, after, max(0, width))

    def action_go_to(self) -> None:
        if hit := self.hit:
            self.app.pop_screen()
            self.session.go_near(hit.span)

    chosen = action_go_to


def proposed(text: str, replacement: str, state: State) -> Content:
    if text == replacement:
        word = marked(text, state).stylize("bold")
    else:
        old = differences(text, replacement, "bold")
        word = styled(old, (" → ", MUTED), differences(replacement, text, "bold $success"))
    return word.stylize_before("on $panel")
