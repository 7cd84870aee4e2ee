"""What people have said about each stretch of the book, as the live events leave it.

An answer replaces those that its author could see. Suppose that Anna and Ben work on copies of
a store, and answer `the` and `tie` for one `tlie`. In the merged log neither event follows the
other, so both stay, as a conflict. The next answer there follows both, and replaces them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter, itemgetter

from proofer.engine.findings import Lesson
from proofer.project.events import Event, Role
from proofer.project.items import Span, State, covering, overlap
from proofer.project.offsets import counterpart
from proofer.project.storage.records import Layer, Record
from proofer.project.storage.sources import Sources

NAMELESS = "someone"


class Ledger:
    def __init__(self, sources: Sources, events: Iterable[Event]) -> None:
        self._sources = sources
        self.rulings = Layer()  # answers, and what is illegible
        self.conflicts = Layer()  # where people differ: the OCR's text stands until it is settled
        self.held = Layer()  # left as a list showed them, whatever the engine has learned since
        self.read = Layer()
        self.waiting = Layer()  # deferred, or flagged from outside the engine
        self.notes = Layer()
        self.furniture = Layer()  # lines that people took for page furniture, or for text
        self.counts: Counter[State] = Counter()  # of the rulings and of what is held
        self.read_words = 0
        self.changes: list[tuple[Record, int]] = []
        """All that overrides the engine, as it came (1) and went (-1), for others to follow."""
        self._answers: list[tuple[int, Record]] = []  # each with the id of the event that put it
        self._listed: dict[int, tuple[int, list[Lesson]]] = {}
        """The lessons from one answer up to another, which hold while answers are only added."""
        self._pushed: list[tuple[Event, list[tuple[Layer, Record]]]] = []
        for event in events:
            self._push(event)

    def toggle(self, event: Event) -> None:
        """Take an event in at its place in the log, or out if it is in."""
        later = []
        while self._pushed and self._pushed[-1][0].id >= event.id:
            later.append(self._pop())
        if later and later[-1] is event:
            later.pop()
        else:
            later.append(event)
        for each in reversed(later):
            self._push(each)

    def lessons(self, after: int = 0) -> list[Lesson]:
        """The standing answers of the events with a greater id, oldest first."""
        first = bisect_left(self._answers, after + 1, key=itemgetter(0))
        done, lessons = self._listed.get(first, (first, []))
        lessons = lessons + [record.lesson for _, record in self._answers[done:] if record.standing]
        self._listed[first] = len(self._answers), lessons
        return lessons

    def is_read(self, span: Span) -> bool:
        """Whether all but white space in `span` lies in passages marked as read."""
        passages = [record.span for record in self.read.near(span)]
        ends = [span.start, *(passage.end for passage in passages)]
        starts = [*(passage.start for passage in passages), span.end]
        text = self._sources.documents[span.document].text
        gaps = (text[end:start] for end, start in zip(ends, starts, strict=True))
        return bool(passages) and not any(gap.strip() for gap in gaps)

    def settles(self, span: Span) -> bool:
        """Whether people have had their say there."""
        return any(layer.touching(span) for layer in (self.rulings, self.read, self.conflicts))

    def changes_by(self, author: str) -> list[Record]:
        """The standing corrections that a person made, in reading order."""

        def is_theirs(claim: Record) -> bool:
            confirms = claim.event.via == "review" and claim.entry.text == claim.entry.seen
            return claim.event.author == author and not confirms

        changed = (record for record in self.rulings if record.state is not State.KEPT)
        return [record for record in changed if any(map(is_theirs, record.claims))]

    def _push(self, event: Event) -> None:
        self._pushed.append((event, []))
        for entry in event.entries:
            span = entry.span
            record = Record(span, entry, event, self._sources.original(span))
            match entry.role:
                case Role.ANSWER | Role.ILLEGIBLE:
                    self._clear(span, self.waiting, self.held)
                    self._rule(record)
                case Role.READ:
                    self._clear(span, self.waiting, self.held)
                    span = covering([span, *(each.span for each in self.read.touching(span))])
                    self._put(self.read, Record(span, entry, event, self._sources.original(span)))
                case Role.HELD if not self.settles(span):
                    self._put(self.held, record)
                case Role.DEFERRED | Role.FLAGGED:
                    self._put(self.waiting, record)
                case Role.UNFLAGGED:
                    self._clear(span, self.waiting, only=Role.FLAGGED)
                case Role.FURNITURE:
                    self._put(self.furniture, record)
                case Role.NOTE:
                    self._note(record)

    def _pop(self) -> Event:
        event, toggled = self._pushed.pop()
        for layer, record in reversed(toggled):
            self._toggle(layer, record)
        del self._answers[bisect_left(self._answers, event.id, key=itemgetter(0)) :]
        return event

    def _rule(self, record: Record) -> None:
        unseen = _unseen(record, self._clear(record.span, self.rulings, self.conflicts))
        for claims in _overlapping([*unseen, record]):
            span = covering(claim.span for claim in claims)
            whole = next((claim for claim in claims if claim.span == span), None)
            if whole and all(claim is whole or _agrees(whole, claim) for claim in claims):
                ruling = replace(whole, rivals=claims if claims[1:] else (), standing=False)
                self._put(self.rulings, ruling)
                if ruling.teaches:
                    self._answers.append((record.event.id, ruling))
            else:
                entry = record.entry._replace(text=_dispute(claims), role=Role.FLAGGED)
                original = self._sources.original(span)
                self._put(self.conflicts, Record(span, entry, record.event, original, claims))

    def _note(self, record: Record) -> None:
        unseen = _unseen(record, self._clear(record.span, self.notes))
        for notes in _overlapping([note for note in (*unseen, record) if note.entry.text]):
            entry = notes[0].entry._replace(text="; ".join(note.entry.text for note in notes))
            span = covering(note.span for note in notes)
            original = self._sources.original(span)
            self._put(self.notes, Record(span, entry, notes[0].event, original, notes))

    def _put(self, layer: Layer, record: Record) -> None:
        self._clear(record.span, layer)
        self._toggle(layer, record)
        self._pushed[-1][1].append((layer, record))

    def _clear(self, span: Span, *layers: Layer, only: Role | None = None) -> list[Record]:
        found = [(layer, record) for layer in layers for record in layer.touching(span)]
        found = [(layer, record) for layer, record in found if only in (None, record.entry.role)]
        for layer, record in found:
            self._toggle(layer, record)
        self._pushed[-1][1].extend(found)
        return [record for _, record in found]

    def _toggle(self, layer: Layer, record: Record) -> None:
        layer.toggle(record)
        sign = 1 if record.standing else -1
        if layer in (self.rulings, self.held):
            self.counts[record.state] += sign
        if layer is self.rulings and not record.standing:
            self._listed.clear()
        if layer is self.read:
            self.read_words += sign * len(record.original.split())
        if layer not in (self.waiting, self.notes):
            self.changes.append((record, sign))


def _unseen(record: Record, earlier: Iterable[Record]) -> list[Record]:
    """The claims that `record` does not replace."""
    return [
        claim
        for each in earlier
        for claim in each.claims
        if not (record.event.follows(claim.event) and overlap(claim.span, record.span))
    ]


def _overlapping(records: Iterable[Record]) -> Iterator[tuple[Record, ...]]:
    group: list[Record] = []
    for record in sorted(records, key=attrgetter("span")):
        if group and not overlap(covering(each.span for each in group), record.span):
            yield tuple(group)
            group = []
        group.append(record)
    if group:
        yield tuple(group)


def _agrees(whole: Record, part: Record) -> bool:
    start, end = part.span.start - whole.span.start, part.span.end - whole.span.start
    start, end = counterpart(whole.original, whole.entry.text, start, end)
    return (whole.entry.text[start:end], whole.entry.role) == (part.entry.text, part.entry.role)


def _dispute(claims: Iterable[Record]) -> str:
    *others, last = sorted({claim.event.author or NAMELESS for claim in claims})
    return f"{', '.join(others)} and {last} differ" if others else f"{last} gave two answers"
