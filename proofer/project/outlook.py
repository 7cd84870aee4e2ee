"""The engine's findings as they stand after the log: which are settled, applied or still to ask."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from proofer.engine.analysis import Analysis
from proofer.engine.findings import Confusion, Lesson
from proofer.engine.learning.teaching import Teacher
from proofer.project.book import Book
from proofer.project.events import Kind, Role
from proofer.project.forecast import Forecast, RuleEdit
from proofer.project.items import Mark, Span, State
from proofer.project.ledger import Ledger
from proofer.project.log import Log
from proofer.project.questions import Questions
from proofer.project.rows import Mask, Places, Rows

CARRIED_DOUBT = 0.1
"""How often a correction is wrong for another occurrence of the same non-word."""
CHANGES_A_STEP, LESSONS_A_STEP = 120, 4  # a few milliseconds of work


class Findings:
    """One forecast, following the ledger. It is replaced whenever the engine is retrained."""

    def __init__(self, book: Book, ledger: Ledger, forecast: Forecast) -> None:
        analysis = forecast.analysis
        self.forecast = forecast
        self.places = Places(book.origins, analysis.document, analysis.start, analysis.end)
        self.questions = Questions(book, analysis, forecast.grouping, self.places)
        self.rule_places = Places.of(book.origins, [rule[:3] for rule in forecast.rules])
        conclusive = np.array([rule.conclusive for rule in forecast.rules], bool)
        self.ruled = self.places.overlapping(self.rule_places)
        self.silenced = self.places.overlapping(self.rule_places, conclusive)
        self._ledger = ledger
        self._followed = 0
        self._teacher = Teacher(analysis, forecast.index)

    def step(self) -> bool:
        """Do a little of what a first `outlook` would do at once. False if nothing is left."""
        if len(self._ledger.changes) - self._followed > CHANGES_A_STEP:
            self._follow(self._followed + CHANGES_A_STEP)
            return True
        lessons, until = self._lessons(), len(self._teacher.lessons) + LESSONS_A_STEP
        self._teacher.teach(lessons[:until])
        return until < len(lessons)

    def _follow(self, until: int) -> None:
        for record, times in self._ledger.changes[self._followed : until]:
            self.places.cover(record.span, times)
            if self.forecast.rules:
                self.rule_places.cover(record.span, times)
            if record.entry.role == Role.ANSWER:
                self.questions.follow(record, times)
        self._followed = until

    def _lessons(self) -> list[Lesson]:
        return self._ledger.lessons(after=self.forecast.learned)

    def outlook(self, log: Log) -> "Outlook":
        self._follow(len(self._ledger.changes))
        analysis = self._teacher.teach(self._lessons())
        if tuning := log.latest(Kind.TUNING):
            analysis = analysis.tuned(tuning["threshold"], tuning["weights"])
        return Outlook(self, analysis)


class Outlook:
    """The findings at one moment: one flag a row for each thing that may be true of it."""

    def __init__(self, findings: Findings, analysis: Analysis) -> None:
        self.analysis = analysis
        self.places = findings.places
        self.questions = findings.questions
        self.stakes = findings.forecast.stakes
        self.findings = findings
        self.open = self.places.open() & ~findings.silenced
        self.unanswered = self.open & ~self.questions.answered
        applied = (self.unanswered & analysis.automatic) | self.questions.changed
        self.automatic: Mask = applied & self.open & ~findings.ruled
        self._open_rules = findings.rule_places.open()

    @cached_property
    def risk(self) -> NDArray[np.float32]:
        """The probability that what stands at each row is wrong."""
        # Sums of products, since choosing by a mask is several times as slow.
        applied, left = self.unanswered & self.automatic, self.unanswered & ~self.automatic
        risk: NDArray[np.float32] = (
            applied * (1 - self.analysis.probability)
            + left * self.analysis.doubt
            + (self.automatic & ~self.unanswered) * np.float32(CARRIED_DOUBT)
        )
        return risk

    @cached_property
    def asked(self) -> Mask:
        """The rows that are worth a person's look."""
        asked: Mask = self.unanswered & (self.risk >= self.analysis.flag_threshold)
        return asked

    @cached_property
    def flagged(self) -> Mask:
        return self.asked & ~self.automatic & ~self.findings.ruled

    @cached_property
    def shown(self) -> Mask:
        return self.automatic | self.flagged

    @property
    def errors_left(self) -> float:
        """How many the engine expects, of those that it can see."""
        return float(self.risk.sum())

    @property
    def automatic_count(self) -> int:
        return int(np.count_nonzero(self.automatic) + np.count_nonzero(self._open_rules))

    def marks(self, span: Span, flags: bool) -> Iterator[Mark]:
        """The automatic edits that touch `span`, and the flags if they are wanted."""
        yield from (Mark(*rule[1:4], State.AUTOMATIC) for rule in self.rules(span))
        analysis, within = self.analysis, self.places.touching(span)
        rows = np.flatnonzero((self.shown if flags else self.automatic)[within]) + within.start
        columns = (analysis.start, analysis.end, analysis.best, self.automatic, self.unanswered)
        for row, start, end, best, automatic, unanswered in zip(
            rows.tolist(), *(column[rows].tolist() for column in columns), strict=True
        ):
            if not automatic:
                yield Mark(start, end, analysis.text(row), State.FLAGGED)
            elif unanswered:
                yield Mark(start, end, analysis.replacements[best], State.AUTOMATIC)
            else:
                yield Mark(start, end, self.questions.answers[row], State.AUTOMATIC)

    def rows_with(self, confusion: Confusion) -> Rows:
        """Those that are shown, and whose best candidate undoes `confusion`."""
        candidates = self.findings.forecast.index[confusion]
        return np.flatnonzero(self.shown & np.isin(self.analysis.best, candidates))

    def occurrences(self, row: int) -> int:
        """How many places an answer at `row` settles."""
        alike = self.open[self.questions.rows_of(self.questions.of_row[row])]
        return int(np.count_nonzero(alike)) + (not self.open[row])

    def rules(self, span: Span | None = None) -> list[RuleEdit]:
        """The edits of rewrite rules that stand, in `span` or in the whole book."""
        if not (rules := self.findings.forecast.rules):
            return []
        rows = self.findings.rule_places.touching(span) if span else slice(0, None)
        return [rules[row] for row in np.flatnonzero(self._open_rules[rows]) + rows.start]
