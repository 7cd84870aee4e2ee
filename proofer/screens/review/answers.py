"""What each answer does to the project, and where the cursor goes from there."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol

from proofer.engine.findings import Candidate
from proofer.project import Item, Outcome, Span, State
from proofer.project.events import Kind
from proofer.readers import DroppedLine
from proofer.screens.reports import Report, change
from proofer.screens.review.session import DECIDED, FROM_PEOPLE, OPEN, ReviewSession
from proofer.wording import counted

LEAST_OFFERED = 0.01
BY_HAND = "running head"  # the kind of furniture that a person's own lines get


def offered(item: Item) -> list[Candidate]:
    """The candidates that have a key. ↓ in the field still reaches the others."""
    return [each for each in item.candidates if each.probability >= LEAST_OFFERED]


def accepted(item: Item) -> str:
    """What Enter answers. On a word that is not flagged, that is the likeliest text."""
    best = next(iter(offered(item)), None)
    if item.state in DECIDED or not best:
        return item.current
    is_unlikely = item.state is State.PLAIN and best.probability <= max(item.keep, 0.5)
    return item.current if is_unlikely else best.text


def passes_line(session: ReviewSession) -> bool:
    """Whether Enter is for the line, as it is when reading through and nothing is asked."""
    item = session.item
    if not (session.by_line and item) or item.state in OPEN:
        return False
    return accepted(item) == item.current


class Part(Protocol):
    session: ReviewSession


def on_item(action: Callable[..., Any]) -> Callable[..., Any]:
    """Give an action the item under the cursor, and skip it if there is none."""

    @wraps(action)
    def run(part: Part, *arguments: object) -> Any:
        if item := part.session.item:
            return action(part, item, *arguments)
        return "The cursor is on no word. The arrow keys go to any."

    return run


class Answers:
    def __init__(self, session: ReviewSession) -> None:
        self.session, self.project = session, session.project

    def _settle(self, item: Item, done: str, outcome: Outcome) -> Report:
        self.session.move_on(item)
        return Report(done, outcome)

    def decide(self, item: Item, text: str) -> Report:
        return self._settle(item, change(item.text, text), self.project.decide(item, text))

    def delete(self, item: Item) -> Report:
        return self._settle(item, change(item.text, ""), self.project.delete(item))

    action_delete = on_item(delete)

    @on_item
    def action_accept(self, item: Item) -> Report | str:
        session = self.session
        if session.gap:
            return self.insert_line(session.gap.text) or ""
        if passes_line(session):
            if not (flags := session.flags(session.line)):
                return self.mark_read("Line", session.line)
            session.go_to(flags[0])
            return "This flag of the line is still open."
        if item.state in DECIDED and item.via not in FROM_PEOPLE:
            session.move_on(item)
            return ""
        return self.decide(item, accepted(item))

    @on_item
    def action_pick(self, item: Item, index: int) -> Report | str:
        if index < len(candidates := [] if self.session.gap else offered(item)):
            return self.decide(item, candidates[index].text)
        return f"This word has {counted(len(candidates), 'candidate')}."

    @on_item
    def action_keep(self, item: Item) -> Report:
        return self.decide(item, item.text)

    def _everywhere(self, item: Item, text: str) -> Report:
        outcome = self.project.decide_everywhere(item, text)
        places = counted(len(outcome.spans), "place")
        return self._settle(item, f"{change(item.text, text)} in {places}", outcome)

    @on_item
    def action_accept_everywhere(self, item: Item) -> Report | str:
        if (text := accepted(item)) == item.text:
            return "There is no correction to accept."
        return self._everywhere(item, text)

    @on_item
    def action_keep_everywhere(self, item: Item) -> Report:
        return self._everywhere(item, item.text)

    @on_item
    def action_add_word(self, item: Item) -> Report:
        outcome = self.project.add_to_dictionary(item)
        return self._settle(item, f"Added {item.text} to the dictionary", outcome)

    @on_item
    def action_join(self, item: Item) -> Report | str:
        after = self.project.word_after(item.span)
        if not after or after.document != item.span.document:
            return "No word follows in this file."
        both = item.span._replace(end=after.end)
        text = self.project.text(*both)
        joined = item.current + text[len(item.current) :].lstrip()
        return self._settle(item, change(text, joined), self.project.edit(*both, joined))

    @on_item
    def action_defer(self, item: Item) -> Report:
        return self._settle(item, f"Deferred {item.text}", self.project.defer(item))

    @on_item
    def action_illegible(self, item: Item) -> Report:
        outcome = self.project.mark_illegible(item)
        return self._settle(item, f"Marked {item.text} illegible", outcome)

    def note(self, item: Item, text: str) -> Report | None:
        if text == item.note:
            return None
        outcome = self.project.note(item.span, text)
        self.session.reload()
        return Report("Noted" if text else "Note removed", outcome)

    def retype(self, item: Item, line: Span, text: str) -> Report | None:
        """The cursor moves on only if that answers its question."""
        if text == self.project.text(*line):
            return None
        outcome = self.project.retype(line, text)
        if self.session.wandered:
            self.session.show(self.project.item_at(*item.span[:2]), wandered=True)
        elif self.project.ledger.settles(item.span):
            self.session.advance()
        else:
            self.session.reload()
        return Report("Line edited", outcome)

    @on_item
    def action_delete_line(self, item: Item) -> Report:
        line = self.session.line
        text = self.project.text(*line)
        outcome = self.project.retype(line, "")
        self._leave_line(line)
        return Report(f"Deleted the line {text}", outcome)

    @on_item
    def action_mark_furniture(self, item: Item) -> Report:
        line = self.session.line
        outcome = self.project.mark_furniture({line: BY_HAND})
        self._leave_line(line)
        return Report(f"Taken for page furniture: {self.project.text(*line)}", outcome)

    def _leave_line(self, line: Span) -> None:
        session, following = self.session, self.session.beyond(line) or line
        if session.by_line:
            session.enter_line(following)
        elif session.wandered:
            session.go_to(following)
        else:
            session.advance()

    def gap_nearby(self) -> DroppedLine | None:
        """The line that is missing just above the cursor's, or just below it."""
        document, start, end = self.session.line
        gaps = self.project.gaps(document)
        return self.session.gap or next(
            (gap for gap in gaps if start <= gap.offset <= end + 1), None
        )

    def insert_line(self, text: str) -> Report | None:
        """Where a line is missing, or else below the cursor's."""
        if not text.strip():
            return None
        document, _, end = self.session.line
        at = gap.offset if (gap := self.gap_nearby()) else end
        original = self.project.documents[document].text
        begins_line = not at or original[at - 1] in "\n\f"
        line = f"{text}\n" if begins_line else f"\n{text}"
        # Several lines may be missing in one place, and are typed in from the top.
        here = self.project.item(Span(document, at, at))
        outcome = self.project.decide(here, here.current + line)
        self.session.go_to(here.span)
        return Report("Line typed in", outcome)

    def mark_read(self, what: str, span: Span) -> Report:
        session = self.session
        flags = len(session.flags(span))
        kept = f", keeping {counted(flags, 'doubtful word')}" if flags else ""
        outcome = self.project.mark_read(span)
        following = session.beyond(span)
        (session.enter_line if session.by_line else session.go_to)(following or session.place)
        ended = "" if following else ". That is the end of the book"
        return Report(f"{what} marked as read{kept}{ended}", outcome)

    @on_item
    def action_line_read(self, item: Item) -> Report:
        return self.mark_read("Line", self.session.line)

    def follow(self, outcome: Outcome) -> None:
        """Go to what was undone or redone."""
        if outcome.kind in (Kind.READ, Kind.FURNITURE):
            self.session.show(self.project.item_at(*min(outcome.spans)[:2]), wandered=True)
        elif outcome.spans:
            self.session.return_to(outcome.spans[0])
        else:
            self.session.reload()
