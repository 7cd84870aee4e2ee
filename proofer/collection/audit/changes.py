"""What correction did to a text and what it left, by change, by page and by book."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from proofer.document import Document, Edit

if TYPE_CHECKING:
    from proofer.engine.analysis import Analysis


class Change(NamedTuple):
    """An automatic edit. Its probability and reason are worked out only for a report."""

    start: int
    end: int
    text: str
    probability: float = 0
    reason: str = ""


class Estimate(NamedTuple):
    """The word errors expected from `start` to the end of that page."""

    start: int
    before: float
    left: float


class Audit(NamedTuple):
    """Of one document, or of a stretch of one."""

    changes: list[Change]
    estimates: list[Estimate]

    def edits(self) -> list[Edit]:
        return [Edit(*change[:3]) for change in self.changes]

    def add(self, stretch: "Audit", offset: int) -> None:
        self.changes.extend(_shifted(change, offset) for change in stretch.changes)
        self.estimates.extend(it._replace(start=it.start + offset) for it in stretch.estimates)
        self.changes.sort()


class AuditedPage(NamedTuple):
    file: str
    number: int  # within the file, from 1
    start: int  # in the file's text
    text: str
    changes: list[Change]  # with places in `text`
    errors_before: float
    errors_left: float


@dataclass
class BookSummary:
    book: str
    languages: list[str] = field(default_factory=list)  # the parts of a long book may differ
    words: int = 0
    changes: int = 0
    errors_before: float = 0
    errors_left: float = 0

    @property
    def language(self) -> str:
        return ", ".join(sorted(set(self.languages)))

    @property
    def error_rate(self) -> float:
        return self.errors_left / max(self.words, 1)

    def add(self, part: "BookSummary") -> None:
        self.languages += part.languages
        self.words += part.words
        self.changes += part.changes
        self.errors_before += part.errors_before
        self.errors_left += part.errors_left


def audits_of(analysis: "Analysis", documents: Sequence[Document], explained: bool) -> list[Audit]:
    """A page's estimate is its share of the doubts, and by its length, of the unflagged errors."""
    import numpy as np

    sizes = 1 if analysis.words is None else analysis.words
    before = analysis.doubt * sizes
    left = np.where(analysis.automatic, 1 - analysis.probability, analysis.doubt) * sizes
    length = max(sum(len(document.text) for document in documents), 1)

    def shares(doubts: "np.ndarray", total: float) -> tuple["np.ndarray", float]:
        flagged = float(doubts.sum())
        scaled = doubts * min(1, total / max(flagged, 1e-9))
        return np.cumsum([0, *scaled], dtype=float), max(total - flagged, 0) / length

    totals = shares(before, analysis.errors_before), shares(left, analysis.errors_left)
    audits = []
    for number, document in enumerate(documents):
        low, high = np.searchsorted(analysis.document, [number, number + 1])
        rows = (low + np.flatnonzero(analysis.automatic[low:high])).tolist()
        changes = [Change(*edit) for edit in analysis.edits(number)]
        if explained:
            changes = [_explained(analysis, *pair) for pair in zip(rows, changes, strict=True)]
        estimates = []
        for start, end in _page_spans(document):
            first, last = low + np.searchsorted(analysis.start[low:high], [start, end])
            errors = (
                float(sums[last] - sums[first] + rate * (end - start)) for sums, rate in totals
            )
            estimates.append(Estimate(start, *errors))
        audits.append(Audit(changes, estimates))
    return audits


def pages_of(document: Document, file: str, audit: Audit) -> Iterator[AuditedPage]:
    spans = _page_spans(document)
    errors = [[0.0, 0.0] for _ in spans]
    for start, before, left in audit.estimates:
        page = errors[bisect_right(spans, start, key=lambda span: span[0]) - 1]
        page[:] = page[0] + before, page[1] + left
    starts = [change.start for change in audit.changes]
    bounds = pairwise([*(bisect_left(starts, start) for start, _ in spans), len(starts)])
    for number, ((start, end), (first, last)) in enumerate(zip(spans, bounds, strict=True)):
        changes = audit.changes[first:last]
        end = max([end, *(change.end for change in changes)])  # a word may be broken across pages
        changes = [_shifted(change, -start) for change in changes]
        before, left = errors[number]
        yield AuditedPage(file, number + 1, start, document.text[start:end], changes, before, left)


def _page_spans(document: Document) -> list[tuple[int, int]]:
    """They cover the whole text."""
    return list(pairwise([0, *(page.start for page in document.pages[1:]), len(document.text)]))


def _explained(analysis: "Analysis", row: int, change: Change) -> Change:
    candidate = next(it for it in analysis.finding(row).candidates if it.text == change.text)
    return change._replace(probability=candidate.probability, reason=candidate.reason)


def _shifted(change: Change, offset: int) -> Change:
    return change._replace(start=change.start + offset, end=change.end + offset)
