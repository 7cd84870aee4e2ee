"""The review screen: it shows a `ReviewSession`, and hands its commands to its parts."""

import gc
from collections.abc import Callable
from functools import partial
from time import monotonic

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from proofer.errors import ProoferError
from proofer.project import Item, Project, Span
from proofer.screens.base import BaseScreen, Choice
from proofer.screens.keys import is_key
from proofer.screens.preferences import recall, remember
from proofer.screens.reports import History
from proofer.screens.review import commands, notices
from proofer.screens.review.aids import TypingAids
from proofer.screens.review.answers import Answers, passes_line
from proofer.screens.review.book import BookView
from proofer.screens.review.candidates import CandidatePanel, Question
from proofer.screens.review.editing import Editing
from proofer.screens.review.exporting import Exporting
from proofer.screens.review.listing import Listing
from proofer.screens.review.moving import Moving
from proofer.screens.review.session import ReviewSession
from proofer.screens.widgets.scans import ScanPanels
from proofer.screens.widgets.sheet import Bar
from proofer.wording import counted

NARROWEST = 30  # columns, of the panel
ANSWERS = {command.name for command in (*commands.DECIDING, *commands.MENDING)}
PICKS = {"accept", "pick", "accept_everywhere"}


class ReviewScreen(BaseScreen):
    SECTION = "review"
    KEYS = commands.KEYS
    DEFAULT_CSS = """
    ReviewScreen > Horizontal { height: 1fr; }
    ReviewScreen > #status, ReviewScreen > #message { background: $surface; }
    ReviewScreen > Horizontal.-stacked {
        layout: vertical;
        CandidatePanel { height: 10; max-height: 45%; margin-top: 1; }
    }
    """

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        order = recall("order")
        self.session = session = ReviewSession(project, order if order == "reading" else "useful")
        self.book = book = BookView(session, self._point)
        session.row_of = book.row_of
        self.panel = CandidatePanel(self.commands, self._choose)
        self.text_and_panel = Horizontal(book, self.panel)
        self.status = Bar("status")
        self.scans = ScanPanels(self, project, self._point)
        self.aids = aids = TypingAids(project)
        self.listing, self.exporting = Listing(self, session, aids), Exporting(self, project)
        answers = Answers(session)
        editing = Editing(self, answers, book, aids)
        self.moving = moving = Moving(self, session, book, aids)
        history = History(project, answers.follow)
        self.parts = answers, history, editing, moving, self.listing, self.exporting, self.scans
        self._opened = self._acted = monotonic()
        self._counted: object = None  # what the status line was drawn for
        self._sought: Item | None = None
        self._told = 0  # how many of the project's notices

    def body(self) -> ComposeResult:
        yield self.text_and_panel
        yield from self.scans.widgets
        yield self.status

    def palette(self) -> list[Choice]:
        more = *self.listing.sweeps("Sweep: "), *self.exporting.kinds("Export: ")
        return [*super().palette(), *more]

    def on_mount(self) -> None:
        self.set_interval(0.05, self._poll_between_keys)
        self.session.begin()
        self.show()
        if failures := self.project.failures:
            self.say(f"{counted(len(failures), 'page')} could not be read: {failures[0][1]}")
        elif misfits := self.project.misfits():
            lost = counted(len(misfits), "decision")
            self.say(f"{lost} no longer fit. {self.key_for('palette')}, then “fit”, lists them.")

    def on_unmount(self) -> None:
        self.session.close()

    def on_screen_resume(self) -> None:
        self.session.catch_up()
        self.show()

    def on_resize(self) -> None:
        self.show()

    def withholds(self, key: str, binding: Binding | None) -> bool:
        name = binding.id if binding else None
        if self.field.is_open or name == "quit":
            return False
        if self.moving.awaits_letter and is_key(key):
            self.say(self.moving.jump(key))
            self.show()
            return True
        if len(key) == 1 and not key.isascii():
            self._mention_keyboards()
        is_held = (binding or is_key(key)) and self.session.hold(
            key, name in ANSWERS, name in PICKS
        )
        return is_held or super().withholds(key, binding)

    async def attempt(self, action: Callable[[], object]) -> None:
        self.session.catch_up()  # a key typed ahead gets here before the screen hears it is back
        await super().attempt(action)
        self.session.catch_up()
        self._acted = monotonic()
        self.show()

    def _point(self, span: Span) -> None:
        """The mouse has chosen a place, or several words."""
        move = self.session.select if span.start < span.end else self.session.go_near
        if not self.field.is_open:
            self.app.call_later(self.attempt, partial(move, span))

    def _choose(self, name: str, position: int) -> None:
        if not self.field.is_open:
            self.app.call_later(self.action_run, name, position)

    def _poll_between_keys(self) -> None:
        if monotonic() - self._acted > 0.01:  # or it would hold up the last key's frame
            self.poll()

    def poll(self) -> None:
        if self.is_busy or not (self.is_active or self.session.waiting):
            return  # a list must go on proposing what it has shown
        gc.collect(1)  # little and often, or a key would set off a larger collection
        was_waiting = self.session.waiting
        try:
            changed = self.session.poll()
        except ProoferError as error:
            self.complain(error)
            changed = True
        if changed:
            self.show(scroll=was_waiting)
        elif self.is_active:
            self._draw_frame()
        self._tell_notices()

    def show(self, scroll: bool = True) -> None:
        session = self.session
        self._arrange()
        self.book.follow_pages()
        self.book.show() if scroll else self.book.repaint()
        self._draw_frame()
        if self.scans.widgets:  # after the text, whose frame would wait for the image's thread
            self.call_after_refresh(lambda: self.scans.show(session.place, session.following))
        width = self.size.width // (2 if self.scans.is_beside else 1)
        if self._counted != (state := (self.project.revision, width)):
            self._counted = state
            self.status.show(*notices.status(self.project, width))
        if session.seeking and session.item and self._sought is not session.item:
            self._sought = session.item
            self.run_worker(partial(self._seek, session.item), thread=True)
        elif session.held:
            self.app.call_later(self._release)

    def _arrange(self) -> None:
        """The panel goes below the text for lack of room, or to keep the printed lines whole."""
        width, height = self.app.size
        saves_lines = height > 35 and 0 <= width - self.book.print_width < NARROWEST
        stacks = width < 2 * NARROWEST or self.scans.is_beside or saves_lines
        self.text_and_panel.set_class(stacks, "-stacked")
        self.book.styles.width = "1fr" if stacks else min(self.book.print_width, width - NARROWEST)

    def _draw_frame(self) -> None:
        session = self.session
        self.set_heading(*notices.heading(session))
        if gap := session.gap:
            self.panel.show(notices.missing_line(gap.text, self.key_for))
        elif session.item:
            self.panel.show(Question(session.item, passes_line(session), session.seeking))
        elif session.waiting:
            self.panel.show(notices.waiting(session, int(monotonic() - self._opened)))
        else:
            self.panel.show(notices.finished(self.project, self.key_for))

    def _seek(self, item: Item) -> None:
        if item is self._sought:
            self.app.call_later(self._found, self.aids.with_candidates(item))

    def _found(self, item: Item) -> None:
        self.session.found(item)
        self._sought = self._sought if self.session.seeking else None
        self.show()

    async def _release(self) -> None:
        await self.app.press(*self.session.release())  # type: ignore[attr-defined]

    def _tell_notices(self) -> None:
        if not self.project.ready:
            return
        every = notices.remarks(self.project)
        new, self._told = every[self._told :], len(every)
        for notice in new[:3]:
            self.inform(notice)
        if new[3:]:
            self.inform(f"And more: {self.key_for('palette')}, then “left out”, lists them.")

    def _mention_keyboards(self) -> None:
        if self.project.ready and "bg" in self.project.language and not recall("keyboard"):
            remember("keyboard", "Russian")
            self.inform(
                "Keys follow the Russian layout. For a Bulgarian one, "
                f"press {self.key_for('palette')} and choose “Cyrillic keyboard layout”."
            )
