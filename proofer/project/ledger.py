"""What people have said about each stretch of the book, as the live events leave it."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from proofer.engine.findings import Lesson
from proofer.project.book import Book
from proofer.project.events import Entry, Event, Role, decode_prediction
from proofer.project.items import Span, State

STATES = {
    Role.ILLEGIBLE.value: State.ILLEGIBLE,
    Role.DEFERRED.value: State.DEFERRED,
    Role.FLAGGED.value: State.FLAGGED,
}


@dataclass(eq=False)
class Record:
    """An entry in its place. `span` is wider than the entry's where read passages have joined."""

    span: Span
    entry: Entry
    event: Event
    original: str
    standing: bool = False  # neither undone nor superseded

    @property
    def state(self) -> State:
        changed = self.entry.text != self.original
        return STATES.get(self.entry.role, State.CORRECTED if changed else State.KEPT)

    @cached_property
    def lesson(self) -> Lesson:
        shown = decode_prediction(self.entry)
        return Lesson(*self.span, self.original, self.entry.text, shown, self.event.via == "check")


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
        return [record for record in self.near(span) if overlap(record.span, span)]

    def at(self, span: Span) -> Record | None:
        return next((record for record in self.near(span) if record.span == span), None)

    def toggle(self, record: Record) -> None:
        record.standing = not record.standing
        if record.standing:
            insort(self._records, record, key=_span)
        else:
            del self._records[bisect_left(self._records, record.span, key=_span)]


_span = attrgetter("span")
_end = attrgetter("span.document", "span.end")


def overlap(one: Span, other: Span) -> bool:
    """An insertion overlaps what surrounds it, but not what it abuts."""
    crossing = one.start < other.end and other.start < one.end
    return (crossing and one.document == other.document) or one == other


class Ledger:
    def __init__(self, book: Book, events: Iterable[Event]) -> None:
        self._book = book
        self.rulings = Layer()  # answers, and what is illegible
        self.read = Layer()
        self.waiting = Layer()  # deferred, or flagged from outside the engine
        self.notes = Layer()
        self.counts: Counter[State] = Counter()  # of the rulings
        self.read_words = 0
        self.changes: list[tuple[Record, int]] = []
        """Every ruling and read passage as it came (1) and went (-1), for others to follow."""
        self._answers: list[Record] = []
        self._listed: dict[int, tuple[int, list[Lesson]]] = {}
        """The lessons from one answer up to another, which hold while answers are only added."""
        self._toggled: list[list[tuple[Layer, Record]]] = []
        for event in events:
            self.push(event)

    def push(self, event: Event) -> None:
        self._toggled.append([])
        for entry in event.entries:
            span = entry.span
            match entry.role:
                case Role.ANSWER | Role.ILLEGIBLE:
                    self._clear(self.waiting, span)
                    record = self._put(self.rulings, span, entry, event)
                    if entry.role == Role.ANSWER and (record.original or entry.text):
                        self._answers.append(record)
                case Role.READ:
                    self._clear(self.waiting, span)
                    joined = [span, *(record.span for record in self.read.touching(span))]
                    start, end = min(s.start for s in joined), max(s.end for s in joined)
                    self._put(self.read, Span(span.document, start, end), entry, event)
                case Role.DEFERRED | Role.FLAGGED:
                    self._put(self.waiting, span, entry, event)
                case Role.UNFLAGGED:
                    self._clear(self.waiting, span, only=Role.FLAGGED)
                case Role.NOTE if entry.text:
                    self._put(self.notes, span, entry, event)
                case Role.NOTE:
                    self._clear(self.notes, span)

    def pop(self, event: Event) -> None:
        """Take back the event that was pushed last."""
        for layer, record in reversed(self._toggled.pop()):
            self._toggle(layer, record)
        while self._answers and self._answers[-1].event is event:
            self._answers.pop()

    def lessons(self, after: int = 0) -> list[Lesson]:
        """The standing answers of the events with a greater id, oldest first."""
        first = bisect_left(self._answers, after + 1, key=attrgetter("event.id"))
        done, lessons = self._listed.get(first, (first, []))
        lessons = lessons + [record.lesson for record in self._answers[done:] if record.standing]
        self._listed[first] = len(self._answers), lessons
        return lessons

    def is_read(self, span: Span) -> bool:
        """Whether all but white space in `span` lies in passages marked as read."""
        passages = [record.span for record in self.read.near(span)]
        ends = [span.start, *(passage.end for passage in passages)]
        starts = [*(passage.start for passage in passages), span.end]
        text = self._book.documents[span.document].text
        gaps = (text[end:start] for end, start in zip(ends, starts, strict=True))
        return bool(passages) and not any(gap.strip() for gap in gaps)

    def settles(self, span: Span) -> bool:
        return bool(self.rulings.touching(span) or self.read.touching(span))

    def _put(self, layer: Layer, span: Span, entry: Entry, event: Event) -> Record:
        self._clear(layer, span)
        record = Record(span, entry, event, self._book.original(span))
        self._toggle(layer, record)
        self._toggled[-1].append((layer, record))
        return record

    def _clear(self, layer: Layer, span: Span, only: Role | None = None) -> None:
        for record in layer.touching(span) if layer else ():
            if only in (None, record.entry.role):
                self._toggle(layer, record)
                self._toggled[-1].append((layer, record))

    def _toggle(self, layer: Layer, record: Record) -> None:
        layer.toggle(record)
        sign = 1 if record.standing else -1
        if layer is self.rulings:
            self.counts[record.state] += sign
            if not record.standing:
                self._listed.clear()
        elif layer is self.read:
            self.read_words += sign * len(record.original.split())
        else:
            return
        self.changes.append((record, sign))
