"""A list to step through: automatic edits, a sweep, or what was set aside."""

from collections.abc import Sequence

from textual.content import Content

from proofer.project import Hit, Item, Outcome, Span
from proofer.screens.hits.base import SHARED_KEYS, HitList, proposed
from proofer.screens.keys import UNDOING, Command
from proofer.screens.reports import History, Report, change
from proofer.screens.review.candidates import marked
from proofer.screens.review.session import ReviewSession
from proofer.screens.text import MUTED, percent, spread, styled
from proofer.screens.widgets.field import Aids


class Checklist(HitList):
    """Places to decide one by one. The rows stay put, and show what became of each."""

    SECTION = "checklist"
    KEYS = (
        Command("accept", "enter", "Accept what the row shows", "accept"),
        Command("keep", "space", "Reject it, and keep what stands before the arrow", "reject"),
        Command("edit", "e", "Edit the word", "edit"),
        Command("edit_line", "l", "Edit the whole line", "line"),
        *UNDOING,
        *SHARED_KEYS,
    )

    def __init__(self, session: ReviewSession, aids: Aids, title: str, hits: Sequence[Hit]) -> None:
        super().__init__(session, aids, title, hits)
        self.answered: dict[Span, int] = {}  # the rows, by their places
        self.parts = *self.parts, History(self.project, self._follow)

    def _sides(self, hit: Hit) -> tuple[Item, str, str]:
        """What a row shows on each side of its arrow, as learning may have changed the text."""
        item = self.project.item(hit.span)
        after = item.current if self._is_settled(hit) else hit.replacement
        return item, item.text if item.current == after else item.current, after

    def _is_settled(self, hit: Hit) -> bool:
        return self.project.ledger.settles(hit.span)

    def row(self, index: int, width: int) -> Content:
        hit = self.hits[index]
        item, before, after = self._sides(hit)
        is_done = hit.span in self.answered
        word = marked(after, item.state) if is_done else proposed(before, after, item.state)
        room = min(40, width // 4)
        chance = "" if hit.probability is None else percent(hit.probability)
        reason = spread(styled((hit.reason, MUTED)), styled(chance), room)
        return styled(self.line(hit.span, word, width - room - 2), "  ", reason)

    def _decide(self, text: str) -> Report:
        """Unlike an answer in the book, it settles this row alone."""
        hit = self.hits[self.index]
        item = self.project.item(hit.span)
        if text == item.text and not self._is_settled(hit):
            outcome = self.project.apply([], [hit])
        else:
            outcome = self.project.apply([hit._replace(text=item.current, replacement=text)])
        self._pass_on()
        return Report(change(item.text, text), outcome)

    def _pass_on(self) -> None:
        span = self.hits[self.index].span
        if self.project.ledger.settles(span):
            self.answered[span] = self.index
            self.action_down()
        self.rows.refresh()

    def action_accept(self) -> Report | None:
        if self.hit and not self._is_settled(self.hit):
            return self._decide(self.hit.replacement)
        self.action_down()
        return None

    def action_keep(self) -> Report | None:
        return self._decide(self._sides(self.hit)[1]) if self.hit else None

    def action_edit(self) -> None:
        if hit := self.hit:
            item = self.project.item(hit.span)
            self.field.edit(item, self._decide, self.aids, cure=hit.replacement)

    def action_edit_line(self) -> None:
        if not (hit := self.hit):
            return
        line = self.project.line(*hit.span[:2])

        def done(text: str) -> Report:
            outcome = self.project.retype(line, text)
            self._pass_on()
            return Report("Line edited", outcome)

        column = len(self.project.text(line.document, line.start, hit.span.start))
        self.field.ask("Edit the line", done, self.project.text(*line), column, self.aids)

    def _follow(self, outcome: Outcome) -> None:
        rows = [self.answered.pop(span) for span in outcome.spans if span in self.answered]
        self.rows.highlighted = min(rows, default=self.index)
        self.rows.refresh()
