"""The part of the review screen that shows the book and moves through it."""

import gc
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from time import monotonic
from typing import Literal

from textual.app import ComposeResult
from textual.containers import Horizontal

from proofer.errors import ProoferError
from proofer.project import Item, Project, Span, State, concordance, statistics
from proofer.screens import notices
from proofer.screens.book import BookView
from proofer.screens.candidates import DECIDED, CandidatePanel, Notice
from proofer.screens.desk import Desk, ProjectScreen
from proofer.screens.keys import is_key, key_label
from proofer.screens.preferences import recall, remember
from proofer.screens.review_keys import DECIDING, MENDING
from proofer.screens.text import KEY, MUTED, bar, styled
from proofer.screens.widgets import Bar

Order = Literal["useful", "reading"]
ANSWERS = {command.name for command in (*DECIDING, *MENDING)}


class ReadingScreen(ProjectScreen):
    """Only a key moves `item`, so a key always answers the question that the person saw."""

    DEFAULT_CSS = """
    ReadingScreen > Horizontal { height: 1fr; }
    ReadingScreen > #status, ReadingScreen > #message { background: $surface; }
    """

    def __init__(self, project: Project) -> None:
        super().__init__(Desk(project, self.go_near))
        self.item: Item | None = None
        self.place = project.pages()[0]._replace(end=0)  # stays put when there is no item
        self.order: Order = "reading" if recall("order") == "reading" else "useful"
        self.wandered = False  # the person, not the queue, chose the cursor's place
        self.waiting = True
        self._opened = self._acted = monotonic()
        self.held: list[str] = []
        self.sought = ""
        self._matches = lru_cache(1)(
            lambda text, revision: concordance.find(project, text, ignore_case=text.islower())
        )
        self.logged = project.log.last_id  # the last event that `item` takes into account
        self.seen = -1  # the revision that the status line shows
        picks = next(command for command in self.commands if command.name == "pick")
        self.book = BookView(project)
        self.panel = CandidatePanel(self.key_for, [key_label(key) for key in picks.keys.split()])
        self.status = Bar("status")

    def body(self) -> ComposeResult:
        yield Horizontal(self.book, self.panel)
        yield from self.scan_view()
        yield self.status

    def on_mount(self) -> None:
        self.set_interval(0.05, self._poll_between_keys)
        self._keep_up()
        self.redraw()

    def on_screen_resume(self) -> None:
        self._catch_up()
        self.redraw()

    def _catch_up(self) -> None:
        """Leave a question that was answered on another screen."""
        if self.item and self.logged != self.project.log.last_id:
            if self.wandered or self.project.item(self.item.span).state == self.item.state:
                self.reload()
            else:
                self.advance()
        self.logged = self.project.log.last_id

    async def attempt(self, action: Callable[[], object]) -> None:
        self._catch_up()  # a key typed ahead gets here before the screen hears that it is back
        await super().attempt(action)
        self._acted = monotonic()
        self.logged = self.project.log.last_id

    def on_resize(self) -> None:
        self._draw_status()

    def _poll_between_keys(self) -> None:
        if monotonic() - self._acted > 0.01:  # or it would hold up the last key's frame
            self.poll()

    def poll(self) -> None:
        if not (self.is_active or self.waiting):
            return  # a list must go on proposing what it has shown
        gc.collect(1)  # little and often, or a key would set off a larger collection
        try:
            changed = self.project.poll()
        except ProoferError as error:
            self.complain(error)
            self.waiting, self.held, changed = False, [], True
        self._keep_up(changed)

    def _keep_up(self, changed: bool = False) -> None:
        # The first findings are for the first pages only, which may be clean.
        if (
            self.waiting
            and self.project.ready
            and (self.project.next() or not self.project.starting)
        ):
            self.waiting = False
            self._begin()
            self.app.call_later(self._release)
        elif changed and self.is_active:
            self.redraw()
        elif self.is_active:
            self._draw_heading()
            if self.waiting and not self.item:
                self.panel.show(self._notice())

    def _begin(self) -> None:
        bookmark = self.project.bookmark
        if self.item:  # the person has moved the cursor already
            self.redraw()
        elif bookmark and self.project.item(bookmark).state not in DECIDED:
            self.return_to(bookmark)
        else:
            self.place = bookmark or self.place
            self.advance()

    async def press(self, key: str) -> bool:
        """Answers typed before there is a question wait for it, and so does all that follows."""
        found = None if self.field.done else self.look_up(key, self.commands)
        name = found and found[0].name
        if len(key) == 1 and not (key.isascii() or self.field.done):
            self._mention_keyboards()
        early = self.waiting and not self.item and name in ANSWERS
        if name == "quit" or not (early or self.held):
            return await super().press(key)
        if key == "escape" and self.waiting:
            self.held.clear()
        elif found or is_key(key):
            self.held.append(key)
        return True

    def _mention_keyboards(self) -> None:
        if self.project.ready and "bg" in self.project.language and not recall("keyboard"):
            remember("keyboard", self.app.keyboard)
            self.notify(
                "Keys follow the Russian layout. For a Bulgarian one, "
                f"press {self.key_for('palette')} and choose “Cyrillic keyboard layout”.",
                markup=False,
                timeout=15,
            )

    async def _release(self) -> None:
        keys, self.held = self.held, []
        for key in keys:
            await self.app.press(key)

    def show(self, item: Item | None, wandered: bool = False) -> None:
        self.item, self.wandered = item, wandered
        self.place = item.span if item else self.place
        self.book.show(item.span if item else None)
        self._draw_frame()
        if item and self.scan:
            following = None if wandered else self.project.step(item, 1, self.order)
            self.show_scan(item.span, ahead=[following.span] if following else [])

    def go_to(self, span: Span | None) -> None:
        if span:
            self.show(self.project.item(span), wandered=True)

    def reload(self) -> None:
        if self.item:
            self.show(self.project.item(self.item.span, self.item.via), self.wandered)

    def return_to(self, span: Span) -> None:
        """Go to a span, as the queue's question if it is one."""
        question = self.project.next()
        item = question if question and question.span == span else self.project.item(span)
        self.show(item, item is not question and (self.wandered or item.state is State.PLAIN))

    def advance(self) -> None:
        if self.order == "useful":
            self.show(self.project.next())
        else:
            self.show(self.project.step(self.item or self.place, 1, "reading"))

    def redraw(self) -> None:
        self.book.repaint()
        self._draw_frame()

    def _draw_frame(self) -> None:
        self.panel.show(self.item or self._notice())
        self._draw_heading()
        if self.seen != self.project.revision:
            self._draw_status()

    def _draw_status(self) -> None:
        self.seen = self.project.revision
        summary = statistics.summary(self.project)
        share = summary.decisions / max(1, summary.decisions + summary.flagged)
        figures = f"{summary.decisions:,} decided"
        if self.project.ready:
            figures += f" · {summary.flagged:,} to go · {summary.automatic:,} automatic"
        self.status.show(
            styled(bar(share, max(8, self.size.width // 8), "$success"), " ", figures),
            styled((f"threshold {summary.threshold:.2f}" if self.project.ready else "", MUTED)),
        )

    def _draw_heading(self) -> None:
        page = f"page {self.book.page_of(self.place) + 1} of {len(self.book.pages)}"
        order = "most useful first" if self.order == "useful" else "reading order"
        busy = "learning… · " if self.project.working and self.project.ready else ""
        detail = f"{page} · {self.project.language}" if self.project.ready else page
        self.set_heading(self.project.store.stem, detail, busy + order)

    def _notice(self) -> Notice:
        if self.waiting:
            return notices.waiting(self.project, len(self.held), int(monotonic() - self._opened))
        return notices.finished(self.project, self.key_for)

    def on_book_view_clicked(self, message: BookView.Clicked) -> None:
        if not self.field.done:
            self.go_near(Span(message.document, message.offset, message.offset))

    def _step(self, by: int) -> None:
        if item := self.project.step(self.item or self.place, by, self.order):
            self.show(item)
        else:
            self.say("No flags are left.")

    def action_next(self) -> None:
        self._step(1)

    def action_previous(self) -> None:
        self._step(-1)

    def action_order(self) -> None:
        self.order = "reading" if self.order == "useful" else "useful"
        remember("order", self.order)
        self._draw_heading()
        following = "in reading order" if self.order == "reading" else "most useful first"
        self.say(f"Flags now come {following}.")

    def action_right(self) -> None:
        if self.item:
            self.go_to(self.project.word_after(self.place))
        else:
            self.go_near(self.place)

    def action_left(self) -> None:
        self.go_to(self.project.word_before(self.place))

    def go_near(self, span: Span) -> None:
        self.show(self.project.item_at(span.document, span.start) or self.item, wandered=True)

    def _move_rows(self, by: int) -> None:
        for document, offset in self.book.beyond(self.place, by):
            item = self.project.item_at(document, offset)
            if item and item.span != self.place:
                if abs(by) > 1:
                    self.book.scroll_rows(by)
                self.show(item, wandered=True)
                return

    def action_down(self) -> None:
        self._move_rows(1)

    def action_up(self) -> None:
        self._move_rows(-1)

    def action_page_down(self) -> None:
        self._move_rows(max(2, self.book.size.height - 2))

    def action_page_up(self) -> None:
        self._move_rows(-max(2, self.book.size.height - 2))

    def action_first(self) -> None:
        self.go_near(self.book.pages[0])

    def action_last(self) -> None:
        last = self.book.pages[-1]
        self.go_to(self.project.word_before(last._replace(start=last.end)))

    def action_go_to_page(self) -> None:
        self.ask(f"Go to page (1 to {len(self.book.pages)}, or a file's name)", self._go_to_page)

    def _go_to_page(self, typed: str) -> None:
        pages, names, typed = self.book.pages, self.project.names, typed.strip()
        numbered = {str(number): page for number, page in enumerate(pages, 1)}
        named = (page for page in pages if typed and typed in names[page.document])
        if page := numbered.get(typed) or next(named, None):
            self.go_near(page)
        elif typed:
            self.say(f"There is no page {typed}.")

    def action_search(self) -> None:
        self.ask("Search", self._search, aids=self.desk.aids)

    def action_search_again(self) -> None:
        self._search(self.sought) if self.sought else self.action_search()

    def _search(self, text: str) -> None:
        self.sought = text or self.sought
        if not self.sought:
            return
        if not (hits := self._matches(self.sought, self.project.revision)):
            self.say(f"“{self.sought}” is not in the book.")
            return
        index = bisect_right(hits, self.place[:2], key=lambda hit: hit.span[:2]) % len(hits)
        self.go_near(hits[index].span)
        key = self.key_for("search_again")
        self.say(styled(f"Match {index + 1:,} of {len(hits):,}. ", (key, KEY), " finds the next."))

    def on_unmount(self) -> None:
        """Remember the place, for the next sitting."""
        with suppress(ProoferError):  # without it, the place is that of the last decision
            if self.item:
                self.project.bookmark = self.item.span
