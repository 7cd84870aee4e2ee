"""What a person can do to a project. Each step is one event: durable on return, undone as one.

`Sitting` holds the log and what derives from it, `View` reads the text as it stands, and
`Project` changes it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from proofer.errors import ProoferError
from proofer.project import concordance, exports
from proofer.project.events import Entry, Kind, Role, as_text, encode_prediction
from proofer.project.items import Hit, Item, Outcome, Span, State
from proofer.project.ledger import overlap
from proofer.project.offsets import counterpart, differences
from proofer.project.view import DocumentKey, View

NEARLY_CERTAIN = 0.98


class Project(View):
    _asked: Item | None = None

    def next(self) -> Item | None:
        """The most useful thing to ask now. It stays the same until something changes."""
        self._asked = None
        if (queue := self.queue) is not None:
            if check := queue.random_check(self.decisions):
                self._asked = self.item(check, via="check")
            elif span := queue.first():
                self._asked = self.item(span, via="queue")
        return self._asked

    def step(
        self,
        origin: Item | Span | None,
        by: int = 1,
        order: Literal["useful", "reading"] = "useful",
    ) -> Item | None:
        """The question after `origin` (`by` 1) or before it (-1), going round at the ends."""
        if (queue := self.queue) is None:
            return None
        neighbour = queue.by_worth if order == "useful" else queue.in_reading_order
        place = origin.span if isinstance(origin, Item) else origin
        span = neighbour(place and self.book.span(*place), by)
        return self.item(span, via="queue") if span else None

    def decide(self, item: Item, text: str) -> Outcome:
        """Answer an item; `item.text` keeps it. A non-word's answer carries to its like."""
        return self._decision([self._answer(self._own(item), text)], item.via)

    def edit(self, document: DocumentKey, start: int, end: int, text: str) -> Outcome:
        """Replace any span of the original text, settling the items that it touches."""
        span = self.book.span(document, start, end)
        # Typing over the question that was put answers it, so a failed random check still counts.
        asked = self._asked
        via = asked.via if asked and overlap(asked.span, span) else "free"
        return self._decision([self._answer(self._now(span), text)], via)

    def delete(self, item: Item) -> Outcome:
        """Remove a stray word, and with it the space that would be left over."""
        document, start, end = span = self._own(item).span
        text = self.documents[document].text
        before, after = text[max(0, start - 1) : start], text[end : end + 1]
        stands_alone = not (before + after).strip() and item.text == item.text.strip()
        space = end if after == " " else start - 1
        if stands_alone and " " in (before, after) and not self.marks(document, space, space + 1):
            span = Span(document, min(start, space), max(end, space + 1))
        return self._decision([self._answer(self._now(span), "")], item.via)

    def retype(self, span: Span, text: str) -> Outcome:
        """Replace what stands in `span` now. Only the words that differ become edits."""
        entries = self.retyped(self.grown(span), text)
        return self._decision(entries, "free") if entries else Outcome()

    def decide_everywhere(self, item: Item, text: str, **data: Any) -> Outcome:
        """Give one answer for the item and every undecided occurrence of its text."""
        others = concordance.occurrences(self, self._own(item).text)
        items = [item, *(self._now(span) for span in others if span != item.span)]
        return self._decision([self._answer(each, text) for each in items], "batch", **data)

    def add_to_dictionary(self, item: Item) -> Outcome:
        return self.decide_everywhere(self._own(item), item.text, word=item.text)

    def apply(self, hits: Iterable[Hit], rejected: Iterable[Hit] = ()) -> Outcome:
        """A batch: `hits` get their replacement, and `rejected` are right as the OCR has them."""
        entries = [entry for hit in hits for entry in self._replacing(hit.span, hit.replacement)]
        for hit in rejected:
            if not self.ledger.settles(hit.span):
                item = self._now(hit.span)
                entries.append(self._answer(item, item.text))
        return self._decision(entries, "batch") if entries else Outcome()

    def defer(self, item: Item) -> Outcome:
        entry = Entry(*self._own(item).span, "", Role.DEFERRED)
        return self.commit(Kind.DEFERRAL, [entry], item.via)

    def note(self, span: Span, text: str) -> Outcome:
        """An empty note removes the one that is there."""
        return self.commit(Kind.NOTE, [Entry(*span, text, Role.NOTE)])

    def mark_illegible(self, item: Item) -> Outcome:
        entry = self._answer(self._own(item), item.text)
        return self._decision([entry._replace(role=Role.ILLEGIBLE, carries=False)], item.via)

    def mark_read(self, span: Span) -> Outcome:
        """Vouch for a passage as it is shown. No retraining changes it afterwards."""
        span = self.grown(self.book.span(*span))
        return self.commit(Kind.READ, self.vouched(span, self.text(*span)))

    def export(self, folder: Path | str, kind: str = "text") -> exports.Exported:
        """Write one of `exports.KINDS`; by default the files with all their corrections."""
        return exports.export(self, Path(folder), kind)

    def retyped(self, span: Span, text: str) -> list[Entry]:
        """The answers that make `span` read as `text`."""
        offsets = self.offsets(*span)
        return [
            entry
            for start, end, words in offsets.widened(differences(offsets.text, as_text(text)))
            for entry in self._replacing(
                Span(span.document, *offsets.to_original(start, end)), words
            )
        ]

    def vouched(self, span: Span, text: str) -> list[Entry]:
        """The entries that freeze `span` as `text`, with an answer for whatever was in doubt."""
        frozen = [
            self._answer(self._now(Span(span.document, mark.start, mark.end)), mark.text)
            for mark in self.marks(*span)
            if mark.state in (State.AUTOMATIC, State.FLAGGED, State.DEFERRED)
        ]
        # Passing over a word while reading says less than answering for it, so it does not carry.
        frozen = [entry._replace(carries=False) for entry in frozen]
        return [*frozen, *self.retyped(span, text), Entry(*span, text, Role.READ)]

    def _own(self, item: Item) -> Item:
        """`next` may have given None, and an item kept from elsewhere would damage other words."""
        if not isinstance(item, Item):
            raise ProoferError(f"{item!r} is not an item. Take one from next() or item_at().")
        if self.book.original(self.book.span(*item.span)) != item.text:
            raise ProoferError(f"{item.text!r} is not at that place in this project. Ask again.")
        return item

    def _now(self, span: Span) -> Item:
        """The item at `span`, without waiting for a training."""
        return self._item(self.book.span(*span), self._latest_outlook(), "free")

    def _decision(self, entries: list[Entry], via: str, **data: Any) -> Outcome:
        outcome = self.commit(Kind.DECISION, entries, via, **data)
        self._asked = None
        return outcome

    def _replacing(self, span: Span, text: str) -> Iterator[Entry]:
        """`text` in place of all that is shown for `span`, including insertions at its ends."""
        for record in self.ledger.rulings.near(span):
            if not record.original and not overlap(record.span, span):
                yield Entry(*record.span, "", Role.ANSWER, record.entry.text)
        yield self._answer(self._now(span), text)

    def _answer(self, item: Item, text: str) -> Entry:
        """One edit over the item and the earlier ones that it cuts, whose outer parts stay."""
        text = as_text(text)
        document, start, end = item.span
        for record in self.ledger.rulings.touching(item.span):
            original, answer, origin = record.original, record.entry.text, record.span.start
            if origin < item.start:
                kept, _ = counterpart(original, answer, item.start - origin, len(original))
                start, text = origin, answer[:kept] + text
            if record.span.end > item.end:
                _, kept = counterpart(original, answer, 0, item.end - origin)
                end, text = record.span.end, text + answer[kept:]
        span = Span(document, start, end)
        if span != item.span:
            item = self._now(span)
        prediction = encode_prediction(item.finding) if item.finding else None
        carries = _carries(item, text) if self.ready else None
        return Entry(*span, text, Role.ANSWER, item.current, carries, prediction)


def _carries(item: Item, answer: str) -> bool:
    """Typing over a nearly certain edit more often marks a misprint than a rule."""
    sure = [each.text for each in item.candidates if each.probability > NEARLY_CERTAIN]
    return not item.real_word and (not sure or answer in (item.text, *sure))
