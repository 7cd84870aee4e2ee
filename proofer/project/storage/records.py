"""An entry in its place, and layers of such records that never overlap."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from proofer.engine.findings import Lesson
from proofer.engine.text.typesetting import LETTER, plain
from proofer.project.events import Entry, Event, Role, decode_prediction
from proofer.project.items import Span, State, overlap

_STATES: dict[str, tuple[State, State]] = {  # if the text is unchanged, and if it is changed
    Role.ILLEGIBLE: (State.ILLEGIBLE, State.ILLEGIBLE),
    Role.DEFERRED: (State.DEFERRED, State.DEFERRED),
    Role.FLAGGED: (State.FLAGGED, State.FLAGGED),
    Role.HELD: (State.PLAIN, State.AUTOMATIC),
}
_span = attrgetter("span")
_end = attrgetter("span.document", "span.end")


@dataclass(eq=False)
class Record:
    """`span` is wider than the entry's where read passages have joined."""

    span: Span
    entry: Entry
    event: Event
    original: str
    rivals: tuple["Record", ...] = ()  # all that people said here unaware of each other, if several
    standing: bool = False  # neither undone nor superseded

    @property
    def state(self) -> State:
        states = _STATES.get(self.entry.role, (State.KEPT, State.CORRECTED))
        return states[self.entry.text != self.original]

    @property
    def claims(self) -> tuple["Record", ...]:
        return self.rivals or (self,)

    @cached_property
    def lesson(self) -> Lesson:
        is_check = self.event.via == "check" and self.entry is self.event.entries[0]
        shown = decode_prediction(self.entry)
        return Lesson(*self.span, self.original, self.entry.text, shown, is_check)

    @cached_property
    def is_local(self) -> bool:
        """Whether the answer is about the place, and not about how the word was misread.

        Such are capitals for a heading or a sentence, and a mark or a word that was dropped.
        """
        original, answer = self.original, self.entry.text
        if original == answer or not re.search(r"\w", original):
            return False
        if original in answer and re.search(rf"(?<!\w){re.escape(original)}(?!\w)", answer):
            return True
        words = re.findall(rf"{LETTER}+", plain(original))
        if not all(word.islower() or word.isupper() or word.istitle() for word in words):
            # Its case was misread, unless it is a name such as McDonald.
            return answer == original.upper()
        is_raised = answer[:1] == original[:1].upper() != original[:1]
        is_capitals = (
            answer.isupper() and len(answer) > 1 and bool(words) and not original.isupper()
        )
        return is_raised or is_capitals or original.casefold() == answer.casefold()

    @property
    def teaches(self) -> bool:
        """A local answer teaches only where it judges one of the engine's own proposals."""
        if self.entry.role != Role.ANSWER or not (self.original or self.entry.text):
            return False
        if not self.is_local or self.lesson.random_check:
            return True
        proposed = self.lesson.shown.candidates if self.lesson.shown else ()
        return any(candidate.text == self.entry.text for candidate in proposed)


class Layer:
    """Records that never overlap, in reading order."""

    def __init__(self) -> None:
        self._records: list[Record] = []

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def near(self, span: Span) -> list[Record]:
        """Those that overlap `span` or abut it."""
        document, start, end = span
        first = bisect_left(self._records, (document, start), key=_end)
        last = bisect_left(self._records, (document, end + 1), first, key=_span)
        return self._records[first:last]

    def touching(self, span: Span) -> list[Record]:
        return [record for record in self.near(span) if overlap(record.span, span)] if self else []

    def at(self, span: Span) -> Record | None:
        return next((record for record in self.near(span) if record.span == span), None)

    def toggle(self, record: Record) -> None:
        record.standing = not record.standing
        if record.standing:
            insort(self._records, record, key=_span)
        else:
            del self._records[bisect_left(self._records, record.span, key=_span)]
