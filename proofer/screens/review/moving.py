"""The commands that move the cursor, or change what it covers."""

from functools import partial

from proofer.screens.base import BaseScreen
from proofer.screens.preferences import remember
from proofer.screens.review.book import BookView
from proofer.screens.review.session import ReviewSession
from proofer.screens.widgets.field import Aids


class Moving:
    def __init__(
        self, screen: BaseScreen, session: ReviewSession, book: BookView, aids: Aids
    ) -> None:
        self.screen, self.session, self.book, self.aids = screen, session, book, aids
        self.project = session.project
        self.awaits_letter = False
        self.action_next, self.action_previous = partial(self._step, 1), partial(self._step, -1)
        self.action_down, self.action_up = partial(self._rows, 1), partial(self._rows, -1)
        self.action_widen_left = partial(session.resize, left=1)
        self.action_widen_right = partial(session.resize, right=1)
        self.action_narrow_left = partial(session.resize, left=-1)
        self.action_narrow_right = partial(session.resize, right=-1)

    def _step(self, by: int) -> str:
        return "" if self.session.step(by) else "No flags are left."

    def action_look_up(self) -> None:
        self.session.seeking = self.session.item is not None

    def action_jump(self) -> str:
        self.awaits_letter = True
        return "Type the word's first letter, or a mark that is in it."

    def jump(self, key: str) -> str:
        self.awaits_letter = False
        return "" if len(key) > 1 or self.session.jump(key) else f"This line has no other {key}."

    def action_next_doubt(self) -> str:
        return "" if self.session.next_doubt() else "No doubt is left between here and the end."

    def action_order(self) -> str:
        session = self.session
        session.order = "reading" if session.order == "useful" else "useful"
        remember("order", session.order)
        following = "in reading order" if session.order == "reading" else "most useful first"
        return f"Flags now come {following}."

    def action_read_through(self) -> str:
        session = self.session
        session.by_line = not session.by_line
        if not session.by_line:
            return "No longer reading through."
        session.enter_line(session.item.span if session.item else session.first_unread())
        accept, doubt = self.screen.key_for("accept"), self.screen.key_for("next_doubt")
        return f"{accept} passes a line that is right. {doubt} goes to the next doubt."

    def action_right(self) -> None:
        if self.session.item:
            self.session.go_to(self.project.word_after(self.session.place))
        else:
            self.session.go_near(self.session.place)

    def action_left(self) -> None:
        self.session.go_to(self.project.word_before(self.session.place))

    def _rows(self, by: int) -> None:
        for document, offset in self.book.beyond(self.session.place, by):
            item = self.project.item_at(document, offset)
            if item and item.span != self.session.place:
                if abs(by) > 1:
                    self.book.scroll_rows(by)
                self.session.show(item, wandered=True)
                return

    def action_page_down(self) -> None:
        self._rows(max(2, self.book.size.height - 2))

    def action_page_up(self) -> None:
        self._rows(-max(2, self.book.size.height - 2))

    def action_first(self) -> None:
        self.session.go_near(self.session.pages[0])

    def action_last(self) -> None:
        last = self.session.pages[-1]
        self.session.go_to(self.project.word_before(last._replace(start=last.end)))

    def action_go_to_page(self) -> None:
        label = f"Go to page (1 to {len(self.session.pages)}, or a file's name)"
        self.screen.field.ask(label, self._go_to_page)

    def _go_to_page(self, typed: str) -> str:
        pages, names, typed = self.session.pages, self.project.names, typed.strip()
        numbered = {str(number): page for number, page in enumerate(pages, 1)}
        named = (page for page in pages if typed and typed in names[page.document])
        if page := numbered.get(typed) or next(named, None):
            self.session.go_near(page)
        return f"There is no page {typed}." if typed and not page else ""

    def action_search(self) -> None:
        self.screen.field.ask("Search", self._search, aids=self.aids)

    async def action_search_again(self) -> str:
        if not (result := await self._search("")):
            self.action_search()
        return result

    async def _search(self, text: str) -> str:
        result = await self.screen.wait_for("Searching", partial(self.session.search, text))
        again = f" {self.screen.key_for('search_again')} finds the next."
        return result + again * result.startswith("Match")
