"""The book as it stands now: a person's decisions, then rules, then the engine's edits."""

import re
from collections.abc import Iterator
from pathlib import Path

from proofer.document import Edit
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import SCORES, Candidate, Finding
from proofer.project.book import WORD
from proofer.project.items import Item, Mark, Span, State
from proofer.project.ledger import overlap
from proofer.project.offsets import Offsets
from proofer.project.outlook import CARRIED_DOUBT, Outlook
from proofer.project.sitting import Sitting

DocumentKey = int | Path | str
WINDOW = 200
CARRIED = "as you answered elsewhere"


class View(Sitting):
    _corrected: tuple[object, list[Offsets]] | None = None

    def marks(self, document: DocumentKey, start: int = 0, end: int | None = None) -> list[Mark]:
        """What is more than plain text in a range, in order, with what only partly lies in it."""
        return self._marks(self.book.span(document, start, end), self.outlook)

    def edits(self, document: DocumentKey, automatic: bool = True) -> list[Edit]:
        span = self.book.span(document)
        text = self.documents[span.document].text
        edits = self._edits(span, self.outlook if automatic else None)
        return [edit for edit in edits if edit.text != text[edit.start : edit.end]]

    def offsets(self, document: DocumentKey, start: int = 0, end: int | None = None) -> Offsets:
        span = self.book.span(document, start, end)
        return Offsets(self.book.original(span), self._edits(span, self.outlook), span.start)

    def corrected(self) -> list[Offsets]:
        """Every document's offsets, which searches share until something changes."""
        outlook = self.outlook
        if self._corrected is None or self._corrected[0] != (self.revision, outlook):
            whole = [self.offsets(position) for position in range(len(self.documents))]
            self._corrected = (self.revision, outlook), whole
        return self._corrected[1]

    def text(self, document: DocumentKey, start: int = 0, end: int | None = None) -> str:
        """The corrected text of a range, grown over any edit that it cuts."""
        return self.offsets(*self.grown(self.book.span(document, start, end))).text

    def grown(self, span: Span) -> Span:
        """`span`, widened until it cuts no mark."""
        document, start, end = span
        for edge in (start, end):
            for mark in self.marks(document, edge, edge):
                if mark.start < edge < mark.end:
                    start, end = min(start, mark.start), max(end, mark.end)
        return Span(document, start, end)

    def context(self, span: Span, width: int = 40) -> tuple[str, str]:
        """The corrected text on either side, as one line."""
        size = self.book.span(span.document).end
        around = Span(
            span.document, max(0, span.start - 2 * width), min(size, span.end + 2 * width)
        )
        offsets = self.offsets(*self.grown(around))
        start, end = offsets.to_corrected(span.start, span.end)
        before, after = (re.sub(r"\s+", " ", s) for s in (offsets.text[:start], offsets.text[end:]))
        return before[max(0, len(before) - width) :], after[:width]

    def line(self, document: DocumentKey, offset: int) -> Span:
        """The printed line at an offset, grown over any mark that crosses its ends."""
        position = self.book.span(document, offset, offset).document
        text = self.documents[position].text
        end = text.find("\n", offset)
        return self.grown(
            Span(position, text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end)
        )

    def pages(self) -> list[Span]:
        documents = enumerate(self.documents)
        return [
            Span(at, page.start, page.end) for at, document in documents for page in document.pages
        ]

    def state(self, span: Span) -> State:
        return next((mark.state for mark in self.marks(*span)), State.PLAIN)

    def is_read(self, span: Span) -> bool:
        return self.ledger.is_read(span)

    def notes(self) -> dict[Span, str]:
        return {record.span: record.entry.text for record in self.ledger.notes}

    def item(self, span: Span, via: str = "free") -> Item:
        return self._item(self.book.span(*span), self.outlook, via)

    def item_at(self, document: DocumentKey, offset: int) -> Item | None:
        """The mark or the word at an offset, else the nearest after it, else the last before it."""
        here = self.book.span(document, offset, offset)
        following = (s for s in self._stops_from(here) if s.end > offset or s == here)
        span = next(following, None)
        if span is None or span.document != here.document:
            span = self.word_before(here) or span
        return self.item(span) if span else None

    def word_after(self, span: Span) -> Span | None:
        beyond = Span(span.document, span.end, span.end)
        return next((s for s in self._stops_from(beyond) if s >= beyond and s != span), None)

    def word_before(self, span: Span) -> Span | None:
        for document in range(span.document, -1, -1):
            limit = span.start if document == span.document else len(self.documents[document].text)
            for end in range(limit, -1, -WINDOW):
                stops = self._stops(Span(document, max(0, end - WINDOW), end))
                if earlier := [stop for stop in stops if stop.end <= limit and stop != span]:
                    return earlier[-1]
        return None

    def _stops_from(self, origin: Span) -> Iterator[Span]:
        for document in range(origin.document, len(self.documents)):
            size = len(self.documents[document].text)
            for start in range(
                origin.start if document == origin.document else 0, size + 1, WINDOW
            ):
                yield from self._stops(Span(document, start, min(size, start + WINDOW)))

    def _stops(self, window: Span) -> list[Span]:
        """Where the cursor can rest in a window: on each mark, and on each word between them."""
        document, text = window.document, self.documents[window.document].text
        # The margins let words that cross the window's ends be seen whole.
        done, end = max(0, window.start - WINDOW), min(len(text), window.end + WINDOW)
        stops: list[tuple[int, int]] = []
        for mark in self.marks(document, done, end):
            stops += [*(word.span() for word in WORD.finditer(text, done, mark.start)), mark[:2]]
            done = mark.end
        stops += (word.span() for word in WORD.finditer(text, done, end))
        return [Span(document, a, b) for a, b in stops if b >= window.start and a <= window.end]

    def _marks(self, span: Span, outlook: Outlook | None, flags: bool = True) -> list[Mark]:
        marks = [
            Mark(record.span.start, record.span.end, record.entry.text, record.state)
            for record in self.ledger.rulings.near(span)
            if overlap(record.span, span) or not record.original
        ]
        if outlook:
            marks += outlook.marks(span, flags)
        for waiting in self.ledger.waiting.touching(span) if flags else ():
            place = waiting.span
            rivals = [
                mark for mark in self._marks(place, outlook, flags=False) if mark.start < mark.end
            ]
            if not rivals or rivals[0][:2] == place[1:]:
                text = rivals[0].text if rivals else waiting.original
                marks = [
                    mark for mark in marks if not overlap(Span(place.document, *mark[:2]), place)
                ]
                marks.append(Mark(place.start, place.end, text, waiting.state))
        return sorted(marks)

    def _edits(self, span: Span, outlook: Outlook | None) -> list[Edit]:
        """Those that lie within `span`, counting a kept word as an edit to itself."""
        return [
            Edit(start, end, replacement)
            for start, end, replacement, _ in self._marks(span, outlook, flags=False)
            if span.start <= start and end <= span.end
        ]

    def _item(self, span: Span, outlook: Outlook | None, via: str) -> Item:
        original = self.book.original(span)
        mark = next((m for m in self._marks(span, outlook) if m[:2] == span[1:]), None)
        inside = [
            edit
            for edit in self._edits(span, outlook)
            if overlap(Span(span.document, *edit[:2]), span)
        ]
        current = Offsets(original, inside, span.start).text
        row = outlook.places.at(span) if outlook else None
        finding: Finding | None = None
        candidates: tuple[Candidate, ...] = ()
        occurrences, reason = 1, ""
        if outlook and row is not None:
            finding = outlook.analysis.finding(row)
            candidates = finding.candidates
            occurrences = outlook.occurrences(row)
        if outlook and mark and current != original and not self.ledger.rulings.at(span):
            if source := _source(outlook, span, row):
                confusions, scores = (
                    confusions_between(original, current),
                    dict.fromkeys(SCORES, 0.0),
                )
                rivals = (rival for rival in candidates if rival.text != current)
                candidates = (Candidate(current, *source, confusions, scores), *rivals)
            reason = candidates[0].reason if candidates else ""
        if waiting := self.ledger.waiting.at(span):
            reason = waiting.entry.text or reason
        return Item(
            self.documents[span.document].path,
            span,
            original,
            current,
            mark.state if mark else State.PLAIN,
            candidates,
            keep=finding.keep if finding else 1.0,
            real_word=finding.real_word if finding else True,
            reason=reason,
            occurrences=occurrences,
            via=via,
            note=" ".join(note.entry.text for note in self.ledger.notes.touching(span)),
            finding=finding,
        )


def _source(outlook: Outlook, span: Span, row: int | None) -> tuple[float, str] | None:
    """The probability and the reason of an automatic edit that is not the engine's own."""
    if rules := outlook.rules(span):
        return 1.0, rules[0].reason
    if row is not None and not outlook.unanswered[row]:
        return 1 - CARRIED_DOUBT, CARRIED
    return None
