"""The part of the review screen where one key makes a decision and moves on."""

from collections.abc import Callable
from functools import partial, wraps

from textual.content import Content

from proofer.project import Item, Outcome, Span
from proofer.screens.candidates import DECIDED, OPEN
from proofer.screens.desk import change
from proofer.screens.reading import ReadingScreen
from proofer.screens.text import styled
from proofer.wording import counted

LONGEST_LINE = 240  # characters
LONGEST_PAGE = 1000  # words


def on_item(action: Callable[..., None]) -> Callable[..., None]:
    """Give an action the item under the cursor, and skip it if there is none."""

    @wraps(action)
    def run(screen: ReadingScreen, *arguments: int) -> None:
        if screen.item:
            action(screen, screen.item, *arguments)
        else:
            screen.say("The cursor is on no word. The arrow keys go to any.")

    return run


def proposal(item: Item) -> str:
    """The correction that stands in the text, or else the best candidate, or else the text."""
    return (
        item.candidates[0].text if item.current == item.text and item.candidates else item.current
    )


class DecidingScreen(ReadingScreen):
    def _settle(self, item: Item, done: str | Content, outcome: Outcome) -> None:
        self.report(done, outcome)
        self._move_on(item)

    def _move_on(self, item: Item) -> None:
        """Someone reading by hand is not sent to another page."""
        if self.wandered and not (self.order == "reading" and item.state in OPEN):
            self.go_to(self.project.word_after(self.project.grown(item.span)) or item.span)
        else:
            self.advance()

    def _decide(self, item: Item, text: str) -> None:
        self._settle(item, change(item.text, text), self.project.decide(item, text))

    @on_item
    def action_delete(self, item: Item) -> None:
        self._settle(item, change(item.text, ""), self.project.delete(item))

    @on_item
    def action_accept(self, item: Item) -> None:
        if item.state in DECIDED:
            self._move_on(item)
        else:
            self._decide(item, item.candidates[0].text if item.candidates else item.current)

    @on_item
    def action_pick(self, item: Item, index: int) -> None:
        if index < len(item.candidates):
            self._decide(item, item.candidates[index].text)
        else:
            self.say(f"This word has {counted(len(item.candidates), 'candidate')}.")

    @on_item
    def action_keep(self, item: Item) -> None:
        self._decide(item, item.text)

    def _type(
        self, label: str, text: str, cursor: int | None, done: Callable[[str], object]
    ) -> None:
        self.ask(label, done, text, cursor, self.desk.aids, self.book.cursor_region())

    @on_item
    def action_edit(self, item: Item) -> None:
        def done(text: str) -> None:
            self._decide(item, text) if text else self.action_delete()

        self.edit(item, done, self.book.cursor_region())

    def _everywhere(self, item: Item, text: str, outcome: Outcome) -> None:
        places = f" in {counted(len(outcome.spans), 'place')}"
        self._settle(item, styled(change(item.text, text), places), outcome)

    @on_item
    def action_accept_everywhere(self, item: Item) -> None:
        if (text := proposal(item)) == item.text:
            self.say("There is no correction to accept.")
        else:
            self._everywhere(item, text, self.project.decide_everywhere(item, text))

    @on_item
    def action_keep_everywhere(self, item: Item) -> None:
        self._everywhere(item, item.text, self.project.decide_everywhere(item, item.text))

    @on_item
    def action_add_word(self, item: Item) -> None:
        outcome = self.project.add_to_dictionary(item)
        self._settle(item, f"Added {item.text} to the dictionary", outcome)

    def _line(self, item: Item) -> Span:
        """The printed line or, in a file that has lost its line ends, the row on the screen."""
        line = self.project.line(item.span.document, item.start)
        return line if line.end - line.start <= LONGEST_LINE else self.book.row_of(item.span)

    @on_item
    def action_edit_line(self, item: Item) -> None:
        line = self._line(item)
        text = self.project.text(*line)
        column = len(self.project.text(line.document, line.start, item.start))
        column += item.doubtful_letter if item.candidates and item.current == item.text else 0

        def done(typed: str) -> None:
            if typed == text:
                return
            self.report("Line edited", self.project.retype(line, typed))
            if self.wandered:
                self.go_near(item.span)
            elif self.project.ledger.settles(item.span):
                self.advance()
            else:
                self.reload()

        self._type("Edit the line", text, min(column, len(text)), done)

    @on_item
    def action_join(self, item: Item) -> None:
        after = self.project.word_after(item.span)
        if not after or after.document != item.span.document:
            self.say("No word follows in this file.")
            return
        both = item.span._replace(end=after.end)
        text = self.project.text(*both)
        joined = item.current + text[len(item.current) :].lstrip()
        outcome = self.project.edit(*both, joined)
        self._settle(item, change(text, joined), outcome)

    @on_item
    def action_split(self, item: Item) -> None:
        def done(text: str) -> None:
            at = self.field.typing.cursor
            self._decide(item, text if " " in text.strip() else f"{text[:at]} {text[at:]}".strip())

        spaces = (each.text.index(" ") for each in item.candidates if " " in each.text)
        cursor = min(next(spaces, len(item.current) // 2), len(item.current))
        self._type("Split before the cursor", item.current, cursor, done)

    @on_item
    def action_defer(self, item: Item) -> None:
        self._settle(item, f"Deferred {item.text}", self.project.defer(item))

    @on_item
    def action_illegible(self, item: Item) -> None:
        self._settle(item, f"Marked {item.text} illegible", self.project.mark_illegible(item))

    @on_item
    def action_note(self, item: Item) -> None:
        def done(text: str) -> None:
            if text != item.note:
                self.report("Noted" if text else "Note removed", self.project.note(item.span, text))
                self.reload()

        self._type("Note", item.note, None, done)

    def _doubtful(self, span: Span) -> int:
        return sum(mark.state in OPEN for mark in self.project.marks(*span))

    def _mark_read(self, what: str, span: Span) -> None:
        doubtful = self._doubtful(span)
        kept = f", keeping {counted(doubtful, 'doubtful word')}" if doubtful else ""
        self.report(f"{what} marked as read{kept}", self.project.mark_read(span))
        self.go_to(self.project.word_after(span) or self.place)

    @on_item
    def action_line_read(self, item: Item) -> None:
        self._mark_read("Line", self._line(item))

    @on_item
    def action_page_read(self, item: Item) -> None:
        """A page can be far more than is in view, so one that looks unread takes a second key."""
        number = self.book.page_of(item.span)
        page = self.book.pages[number]
        mark = partial(self._mark_read, f"Page {number + 1}", page)
        words, doubtful = len(self.project.text(*page).split()), self._doubtful(page)
        if doubtful or words > LONGEST_PAGE:
            answer = f"Yes: all {words:,} words are right, {doubtful:,} doubtful ones among them"
            self.choose("Mark the whole page as read?", [(answer, "", mark)])
        else:
            mark()

    def travelled(self, outcome: Outcome) -> None:
        if outcome.spans:
            self.return_to(outcome.spans[0])
        else:
            self.reload()
            self.redraw()
