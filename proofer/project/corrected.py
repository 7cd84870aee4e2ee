"""The book as it stands at one moment: people's decisions, then rules, then the engine's edits."""

import re
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

from proofer.document import Edit
from proofer.editions import Furniture
from proofer.project.analysis.findings import Findings
from proofer.project.items import Mark, Span, State, overlap
from proofer.project.offsets import Offsets, word_bounds
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.sources import Sources


class CorrectedText:
    """It holds until the next event or training, after which another is made."""

    def __init__(self, sources: Sources, ledger: Ledger, findings: Findings) -> None:
        self.sources = sources
        self.ledger = ledger
        self.findings = findings

    def marks(self, span: Span, flags: bool = True) -> list[Mark]:
        """What is more than plain text in `span`, in order, with what only partly lies in it."""
        ledger = self.ledger
        records = [r for r in ledger.rulings.near(span) if overlap(r.span, span) or not r.original]
        records += (r for r in ledger.held.touching(span) if r.state is State.AUTOMATIC)
        marks = [Mark(*record.span[1:], record.entry.text, record.state) for record in records]
        marks += self.findings.marks(span, flags)
        if not flags:
            return sorted(marks)
        for waiting in (*ledger.conflicts.touching(span), *ledger.waiting.touching(span)):
            place = waiting.span
            rivals = [mark for mark in self.marks(place, flags=False) if mark.start < mark.end]
            if not rivals or rivals[0][:2] == place[1:]:
                text = rivals[0].text if rivals else waiting.original
                marks = [m for m in marks if not overlap(Span(place.document, *m[:2]), place)]
                marks.append(Mark(place.start, place.end, text, waiting.state))
        return sorted(marks)

    def state(self, span: Span) -> State:
        return next((mark.state for mark in self.marks(span)), State.PLAIN)

    def edits(self, document: int, automatic: bool = True) -> list[Edit]:
        text = self.sources.documents[document].text
        return [
            Edit(*mark[:3])
            for mark in self.marks(self.sources.span(document), flags=False)
            if mark.text != text[mark.start : mark.end]
            and (automatic or mark.state is not State.AUTOMATIC)
        ]

    def offsets(self, span: Span) -> Offsets:
        return Offsets(self.sources.original(span), self._inside(span), span.start)

    @cached_property
    def documents(self) -> list[Offsets]:
        return [self.offsets(self.sources.span(at)) for at in range(len(self.sources.documents))]

    def text(self, span: Span) -> str:
        """The text of `span`, grown over any edit that it cuts."""
        return self.offsets(self.grown(span)).text

    def within(self, span: Span) -> str:
        """The text of `span` alone, without the insertions at its ends."""
        edits = [e for e in self._inside(span) if overlap(Span(span.document, *e[:2]), span)]
        return Offsets(self.sources.original(span), edits, span.start).text

    def grown(self, span: Span) -> Span:
        """`span`, widened until it cuts no mark."""
        document, start, end = span
        for edge in (start, end):
            for mark in self.marks(Span(document, edge, edge)):
                if mark.start < edge < mark.end:
                    start, end = min(start, mark.start), max(end, mark.end)
        return Span(document, start, end)

    def context(self, span: Span, width: int) -> tuple[str, str]:
        """The text on either side, as one line."""
        document, start, end = span
        size = self.sources.span(document).end
        around = Span(document, max(0, start - 2 * width), min(size, end + 2 * width))
        offsets = self.offsets(self.grown(around))
        start, end = offsets.to_corrected(start, end)
        before, after = (re.sub(r"\s+", " ", s) for s in (offsets.text[:start], offsets.text[end:]))
        return before[max(0, len(before) - width) :], after[:width]

    def line(self, here: Span) -> Span:
        """The printed line where `here` begins, grown over any mark on its ends."""
        text = self.sources.documents[here.document].text
        start, end = text.rfind("\n", 0, here.start) + 1, text.find("\n", here.start)
        if end < 0:
            end = len(text)
        elif on_the_break := self.marks(Span(here.document, end, end + 1)):
            end = max(mark.end if mark.start <= end else end for mark in on_the_break)
        return self.grown(Span(here.document, start, end))

    def occurrences(self, word: str) -> list[Span]:
        """The undecided places in the prose where the OCR has `word`, whole."""
        places, spans = self.findings.places, []
        for span in self._whole_matches(word):
            # "tion" in "depar tion" belongs to that question.
            is_part = places.at(span) is None and self.findings.shown[places.touching(span)].any()
            if not (is_part or self.ledger.settles(span) or self.sources.in_markup(span)):
                spans.append(span)
        return spans

    def furniture(self) -> list[Furniture]:
        """The running heads, page numbers and the like: as found, unless people said otherwise."""
        said, found = self.ledger.furniture, self.findings.checkpoint.furniture
        lines = [line for line in found if not said.touching(Span(*line[:3]))]
        return sorted([*lines, *(Furniture(*r.span, r.entry.text) for r in said if r.entry.text)])

    def lacks(self, document: int, offset: int, line: str) -> bool:
        """Whether nobody has put a dropped line in at its place, or said that it is none."""
        here = Span(document, offset, offset)
        if self.ledger.rulings.at(here):
            return False
        around = self.marks(Span(document, max(0, offset - 2), offset + 2), flags=False)
        return sum(len(text) - (end - start) for start, end, text, _ in around) < len(line) / 2

    @cached_property
    def errors_left(self) -> float:
        """The wrong words that are expected, flagged or not, with those where people differ."""
        unread = max(0.0, 1 - self.ledger.read_words / max(1, self.sources.word_count))
        disputed = sum(
            fmean(claim.entry.text != claim.original for claim in conflict.claims)
            for conflict in self.ledger.conflicts
        )
        return self.findings.errors_left(unread) + disputed

    @property
    def automatic_count(self) -> int:
        return self.findings.automatic_count + self.ledger.counts[State.AUTOMATIC]

    def _inside(self, span: Span) -> list[Edit]:
        """A kept word counts as an edit to itself."""
        marks = self.marks(span, flags=False)
        return [
            Edit(*mark[:3]) for mark in marks if span.start <= mark.start <= mark.end <= span.end
        ]

    def _whole_matches(self, word: str) -> Iterator[Span]:
        for position, document in enumerate(self.sources.documents):
            start = document.text.find(word) if word else -1
            while start >= 0:
                end = start + len(word)
                left, right = word_bounds(document.text, start, end)
                # Punctuation is whole even where it leans on a word.
                cut = (left < start and word[0].isalnum()) or (right > end and word[-1].isalnum())
                if not cut:
                    yield Span(position, start, end)
                start = document.text.find(word, start + 1 if cut else end)
