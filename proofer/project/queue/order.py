"""The order of asking: most errors removed per look first, or as the book is read."""

from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofer.project.analysis.findings import Findings
from proofer.project.items import Span, State
from proofer.project.places import Mask, Places, Rows
from proofer.project.storage.ledger import Ledger

CHECK_EVERY = 30
TEACHING = 0.15  # the weight of what an answer is expected to teach, found by replay


class Scope(NamedTuple):
    """What a person is there to look at."""

    choice: str = ""  # of pages, as it was given
    pages: Places | None = None
    changes_by: str | None = None  # in a second round: these replace the engine's questions

    def includes(self, span: Span) -> bool:
        return self.pages is None or self.pages.holds(span)


class Queue:
    """Conflicts, the engine's questions, flags from elsewhere, and last what was deferred."""

    def __init__(self, findings: Findings, ledger: Ledger, scope: Scope) -> None:
        self._findings = findings
        self._ledger = ledger
        self._scope = scope

    def __len__(self) -> int:
        return len(self._leading) + int(np.count_nonzero(self._worth > 0)) + len(self._waiting)

    def first(self, decisions: int) -> tuple[Span, str] | None:
        """The place to ask about after so many decisions, and how it came up."""
        span = None
        if self._leading:
            span = self._leading[0]
        elif check := self._random_check(decisions):
            return check, "check"
        elif self._worth.size and self._worth[question := int(self._worth.argmax())]:
            span = self._example(question)
        elif self._waiting and self._findings.checkpoint.key:
            span = self._waiting[0]
        return span and (span, self.via(span))

    def via(self, span: Span) -> str:
        if self._ledger.conflicts.at(span):
            return "conflict"
        return "review" if span in self._changes else "queue"

    def by_worth(self, origin: Span | None, by: int) -> Span | None:
        """The neighbour of `origin` in the order of `first`."""
        leading, questions, waiting = self._leading, self._ranking, self._waiting
        if not (count := len(self)):
            return None
        place = -1 if by > 0 else 0
        if origin in leading:
            place = leading.index(origin)
        elif origin in waiting:
            place = count - len(waiting) + waiting.index(origin)
        elif origin and (row := self._findings.places.at(origin)) is not None:
            places = np.flatnonzero(questions == self._findings.questions.of_row[row])
            place = len(leading) + int(places[0]) if places.size else place
        place = (place + by) % count
        if place < len(leading):
            return leading[place]
        if (place := place - len(leading)) < len(questions):
            return self._example(int(questions[place]))
        return waiting[place - len(questions)]

    def in_reading_order(self, origin: Span | None, by: int) -> Span | None:
        places, rows = self._findings.places, np.flatnonzero(self._asked)
        spans = [*self._leading, *self._waiting]
        if rows.size:
            place = rows.searchsorted(places.touching(origin).start) if origin else 0
            nearby = rows.take([0, -1, *range(place - 1, place + 3)], mode="wrap")
            spans += map(places.span, nearby)
        ahead = [s for s in spans if origin and (s > origin if by > 0 else s < origin)]
        return (min if by > 0 else max)(ahead or spans, default=None)

    def _random_check(self, decisions: int) -> Span | None:
        """An automatic edit drawn by lot, when one is due. The log alone decides which."""
        if decisions % CHECK_EVERY != CHECK_EVERY // 2:
            return None
        findings = self._findings
        rows = np.flatnonzero(findings.automatic & findings.askable & self._eligible)
        return findings.places.span(Random(decisions).choice(rows)) if rows.size else None

    @cached_property
    def _changes(self) -> list[Span]:
        author = self._scope.changes_by
        return [] if author is None else [each.span for each in self._ledger.changes_by(author)]

    @cached_property
    def _leading(self) -> list[Span]:
        spans = [*(record.span for record in self._ledger.conflicts), *self._changes]
        return [s for s in spans if self._scope.includes(s) and not self._ledger.waiting.at(s)]

    @cached_property
    def _waiting(self) -> list[Span]:
        records = sorted(
            self._ledger.waiting, key=lambda r: (r.state is State.DEFERRED, r.event.id)
        )
        return [record.span for record in records if self._scope.includes(record.span)]

    @cached_property
    def _eligible(self) -> Mask:
        """The rows that may be asked about. Deferring one place defers its whole question."""
        places, question = self._findings.places, self._findings.questions.of_row
        eligible = np.full(len(places), self._scope.changes_by is None)
        if self._waiting:
            waiting = places.overlapping(Places.of(places.origins, sorted(self._waiting)))
            eligible[question[waiting]] = False
            eligible = eligible[question]
        pages = self._scope.pages
        return eligible if pages is None else eligible & places.within(pages)

    @cached_property
    def _asked(self) -> Mask:
        return self._findings.asked & self._eligible

    @cached_property
    def _worth(self) -> NDArray[np.float64]:
        """For each question, the errors that its answer removes or teaches, per word looked at."""
        findings, gains = self._findings, self._findings.checkpoint.gains
        at_stake = findings.risk * gains.errors * self._asked
        errors = np.bincount(findings.questions.of_row, at_stake, minlength=len(at_stake))
        worth: NDArray[np.float64] = (
            errors + (errors > 0) * TEACHING * gains.novelty
        ) / gains.looks
        return worth

    @cached_property
    def _ranking(self) -> Rows:
        questions = np.flatnonzero(self._worth > 0)
        return questions[np.argsort(-self._worth[questions], kind="stable")]

    def _example(self, question: int) -> Span:
        """The first place where a question is open."""
        rows = self._findings.questions.rows_of(question)
        return self._findings.places.span(rows[self._asked[rows].argmax()])
