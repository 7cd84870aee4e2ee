"""The order of asking: most errors removed per look first, or as the book is read."""

from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from proofer.project.items import Span, State
from proofer.project.ledger import Ledger, Record
from proofer.project.outlook import Outlook
from proofer.project.rows import Mask, Places, Rows

CHECK_EVERY = 30
TEACHING = 0.15  # the weight of what an answer is expected to teach, found by replay


class Queue:
    """The engine's questions, then flags from elsewhere, then what was deferred."""

    def __init__(self, outlook: Outlook, ledger: Ledger) -> None:
        self._outlook = outlook
        self._ledger = ledger

    def __len__(self) -> int:
        return int(np.count_nonzero(self._worth > 0)) + len(self._ledger.waiting)

    def first(self) -> Span | None:
        if self._worth.size and self._worth[question := int(self._worth.argmax())]:
            return self._example(question)
        return self._waiting[0].span if self._waiting else None

    def random_check(self, decisions: int) -> Span | None:
        """An automatic edit drawn by lot, when one is due. The log alone decides which."""
        if decisions % CHECK_EVERY != CHECK_EVERY // 2:
            return None
        rows = np.flatnonzero(self._outlook.automatic & self._outlook.unanswered & self._undeferred)
        return self._outlook.places.span(Random(decisions).choice(rows)) if rows.size else None

    def by_worth(self, origin: Span | None, by: int) -> Span | None:
        """The neighbour of `origin` in the order of `first`."""
        questions, waiting = self._ranking, [record.span for record in self._waiting]
        if not (count := len(questions) + len(waiting)):
            return None
        place = -1 if by > 0 else 0
        if origin in waiting:
            place = len(questions) + waiting.index(origin)
        elif origin and (row := self._outlook.places.at(origin)) is not None:
            places = np.flatnonzero(questions == self._outlook.questions.of_row[row])
            place = int(places[0]) if places.size else place
        place = (place + by) % count
        if place < len(questions):
            return self._example(int(questions[place]))
        return waiting[place - len(questions)]

    def in_reading_order(self, origin: Span | None, by: int) -> Span | None:
        outlook = self._outlook
        rows = np.flatnonzero(outlook.asked & self._undeferred)
        spans = [record.span for record in self._ledger.waiting]
        if rows.size:
            place = rows.searchsorted(outlook.places.touching(origin).start) if origin else 0
            nearby = rows.take([0, -1, *range(place - 1, place + 3)], mode="wrap")
            spans += map(outlook.places.span, nearby)
        ahead = [s for s in spans if origin and (s > origin if by > 0 else s < origin)]
        return (min if by > 0 else max)(ahead or spans, default=None)

    @cached_property
    def _waiting(self) -> list[Record]:
        def turn(record: Record) -> tuple[bool, int]:
            return record.state is State.DEFERRED, record.event.id

        return sorted(self._ledger.waiting, key=turn)

    @cached_property
    def _undeferred(self) -> Mask:
        """Deferring one place defers its whole question."""
        places, question = self._outlook.places, self._outlook.questions.of_row
        deferred = np.zeros(len(places), bool)
        if not self._ledger.waiting:
            return ~deferred
        waiting = Places.of(places.origins, [record.span for record in self._ledger.waiting])
        deferred[question[places.overlapping(waiting)]] = True
        return ~deferred[question]

    @cached_property
    def _worth(self) -> NDArray[np.float64]:
        """For each question, the errors that its answer removes or teaches, per word looked at."""
        outlook = self._outlook
        at_stake = outlook.risk * outlook.stakes.errors * (outlook.asked & self._undeferred)
        errors = np.bincount(outlook.questions.of_row, at_stake, minlength=len(at_stake))
        taught = (errors > 0) * (TEACHING * outlook.stakes.novelty)
        worth: NDArray[np.float64] = (errors + taught) / outlook.stakes.looks
        return worth

    @cached_property
    def _ranking(self) -> Rows:
        questions = np.flatnonzero(self._worth > 0)
        return questions[np.argsort(-self._worth[questions], kind="stable")]

    def _example(self, question: int) -> Span:
        """The first place where a question is open."""
        rows = self._outlook.questions.rows_of(question)
        return self._outlook.places.span(rows[self._outlook.asked[rows].argmax()])
