"""The answers that are typed or confirmed."""

from functools import partial

from proofer.project import Item
from proofer.screens.base import BaseScreen
from proofer.screens.menu import choose
from proofer.screens.reports import Report
from proofer.screens.review.answers import Answers, on_item
from proofer.screens.review.book import BookView
from proofer.screens.widgets.field import Aids, Done

LONGEST_PAGE = 1000  # words


class Editing:
    def __init__(self, screen: BaseScreen, answers: Answers, book: BookView, aids: Aids) -> None:
        self.screen, self.answers, self.book, self.aids = screen, answers, book, aids
        self.session, self.project = answers.session, answers.project

    def _ask(self, label: str, done: Done, text: str, cursor: int | None = None) -> None:
        self.screen.field.ask(label, done, text, cursor, self.aids, self.book.cursor_region())

    @on_item
    def action_edit(self, item: Item) -> None:
        def done(text: str) -> Report:
            return self.answers.decide(item, text) if text else self.answers.delete(item)

        if self.session.gap:
            self.action_insert_line()
        else:
            self.screen.field.edit(item, done, self.aids, self.book.cursor_region())

    @on_item
    def action_edit_line(self, item: Item) -> None:
        line = self.session.line
        column = len(self.project.text(line.document, line.start, item.start))
        column += item.doubtful_letter if item.candidates and item.current == item.text else 0
        done = partial(self.answers.retype, item, line)
        self._ask("Edit the line", done, self.project.text(*line), column)

    @on_item
    def action_insert_line(self, item: Item) -> None:
        if gap := self.answers.gap_nearby():
            self._ask("The missing line, as read from the scan", self.answers.insert_line, gap.text)
        else:
            self._ask("A new line below this one", self.answers.insert_line, "")

    @on_item
    def action_split(self, item: Item) -> None:
        def done(text: str) -> Report:
            at = self.screen.field.box.cursor_position
            words = text if " " in text.strip() else f"{text[:at]} {text[at:]}".strip()
            return self.answers.decide(item, words)

        spaces = (each.text.index(" ") for each in item.candidates if " " in each.text)
        cursor = next(spaces, len(item.current) // 2)
        self._ask("Split before the cursor", done, item.current, cursor)

    @on_item
    def action_note(self, item: Item) -> None:
        self._ask("Note", partial(self.answers.note, item), item.note)

    @on_item
    def action_page_read(self, item: Item) -> Report | None:
        """A page can be far more than is in view, so one that looks unread takes a second key."""
        number = self.session.page_number
        page = self.session.pages[number]
        mark = partial(self.answers.mark_read, f"Page {number + 1}", page)
        words, flags = len(self.project.text(*page).split()), len(self.session.flags(page))
        if not flags and words <= LONGEST_PAGE:
            return mark()
        answer = f"Yes: all {words:,} words are right, {flags:,} doubtful ones among them"
        choose(self.screen, "Mark the whole page as read?", [(answer, "", mark)])
        return None
