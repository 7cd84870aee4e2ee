"""The engine's findings as they stand after the log: which are settled, applied or still to ask."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from math import isfinite
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofer.engine.analysis import Analysis
from proofer.engine.config import UNFLAGGED_A_WORD
from proofer.engine.findings import SCORES, Confusion, Lesson
from proofer.engine.learning.teaching import Teacher
from proofer.errors import ProoferError
from proofer.project.analysis.checkpoint import Checkpoint
from proofer.project.analysis.questions import Questions
from proofer.project.analysis.rules import RuleEdit
from proofer.project.events import Role
from proofer.project.items import Mark, Span, State
from proofer.project.places import Mask, Places, Rows
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.sources import Sources

CARRIED_DOUBT = 0.1
"""How often a correction is wrong for another occurrence of the same non-word."""
FAINTEST_DOUBT = 0.02
CHANGES_A_STEP, LESSONS_A_STEP = 120, 4  # a few milliseconds of work


class Tuning(NamedTuple):
    """What a person has set. A threshold wins over a precision."""

    threshold: float | None = None
    weights: Mapping[str, float] | None = None
    precision: float | None = None

    def checked(self) -> "Tuning":
        threshold, weights, precision = self.threshold, self.weights or {}, self.precision
        numbers = [threshold or 0, precision or 0, *weights.values()]
        if not all(isinstance(number, Real) and isfinite(number) for number in numbers):
            raise ProoferError("A threshold, precision or weight is not a number. Give numbers.")
        if not 0 <= (threshold or 0) <= 1 or weights.keys() - SCORES:
            raise ProoferError(f"Give a threshold from 0 to 1, and weights of {', '.join(SCORES)}.")
        if precision is not None and not 0 < precision <= 1:
            raise ProoferError("Give a precision above 0 and up to 1, such as 0.95.")
        threshold, precision = (None if it is None else float(it) for it in (threshold, precision))
        return Tuning(threshold, {name: float(weights[name]) for name in weights}, precision)


class Tracker:
    """One checkpoint, following the ledger. It is replaced whenever the engine is retrained."""

    def __init__(self, sources: Sources, ledger: Ledger, checkpoint: Checkpoint) -> None:
        analysis = checkpoint.analysis
        self.checkpoint = checkpoint
        self.places = Places(sources.origins, analysis.document, analysis.start, analysis.end)
        self.questions = Questions(sources.documents, analysis, checkpoint.grouping, self.places)
        self.rule_places = Places.of(sources.origins, [rule[:3] for rule in checkpoint.rules])
        conclusive = np.array([rule.conclusive for rule in checkpoint.rules], bool)
        self.ruled = self.places.overlapping(self.rule_places)
        self.silenced = self.places.overlapping(self.rule_places, conclusive)
        # How many of the ledger's records lie over each row, and over each rule's edit.
        self.settled, self.held, self.held_edits = np.zeros((3, len(self.places)), np.int32)
        furniture = Places.of(sources.origins, [line[:3] for line in checkpoint.furniture])
        self.furniture = self.places.overlapping(furniture).astype(np.int32)  # above 0 if it is
        self.overruled = np.zeros(len(self.rule_places), np.int32)
        self._ledger = ledger
        self._followed = 0
        self._tuning = Tuning()
        self._teacher = Teacher(analysis, checkpoint.index)

    def step(self, tuning: Tuning) -> bool:
        """Do a little of what a first `findings` would do at once. False if nothing is left."""
        if len(self._ledger.changes) - self._followed > CHANGES_A_STEP:
            self._follow(self._followed + CHANGES_A_STEP)
            return True
        teacher = self._teacher_for(tuning)
        lessons, until = self._lessons(), len(teacher.lessons) + LESSONS_A_STEP
        teacher.teach(lessons[:until])
        return until < len(lessons)

    def findings(self, tuning: Tuning) -> "Findings":
        self._follow(len(self._ledger.changes))
        analysis = self._teacher_for(tuning).teach(self._lessons())
        if tuning.threshold is not None or tuning.weights:
            analysis = analysis.tuned(tuning.threshold, tuning.weights)
        return Findings(self, analysis)

    def _teacher_for(self, tuning: Tuning) -> Teacher:
        """A precision sets the threshold that teaching starts from, and random checks move it."""
        if (wanted := Tuning(None, tuning.weights or None, tuning.precision)) != self._tuning:
            base = self.checkpoint.analysis
            tuned = base.tuned(None, wanted.weights, wanted.precision)
            base = replace(tuned, chance=base.chance, keep=base.keep, best=base.best)
            self._tuning, self._teacher = wanted, Teacher(base, self.checkpoint.index)
        return self._teacher

    def _follow(self, until: int) -> None:
        for record, times in self._ledger.changes[self._followed : until]:
            rows = self.places.touching(record.span)
            if record.entry.role == Role.FURNITURE:
                self.furniture[rows] += times if record.entry.text else -times
                continue
            if record.entry.role == Role.HELD:
                self.held[rows] += times
                self.held_edits[rows] += times * (record.state is State.AUTOMATIC)
            else:
                self.settled[rows] += times
                self.questions.follow(record, times)
            if self.checkpoint.rules:
                self.overruled[self.rule_places.touching(record.span)] += times
        self._followed = until

    def _lessons(self) -> list[Lesson]:
        return self._ledger.lessons(after=self.checkpoint.learned)


class Findings:
    """The rows of an analysis at one moment, with a mask for each thing that may be true of one."""

    def __init__(self, tracker: Tracker, analysis: Analysis) -> None:
        self.analysis = analysis
        self.checkpoint = tracker.checkpoint
        self.places = tracker.places
        self.questions = questions = tracker.questions
        self.open: Mask = (tracker.settled == 0) & ~tracker.silenced
        self.free: Mask = self.open & (tracker.held == 0)  # for the engine or an answer to change
        self.unanswered: Mask = self.open & ~(questions.answered & self.free)
        applied = (self.unanswered & analysis.automatic) | questions.changed
        self.automatic: Mask = applied & self.free & ~tracker.ruled
        self.askable: Mask = self.unanswered & (tracker.furniture <= 0)
        self._held_edits = tracker.held_edits > 0
        self.edited: Mask = (tracker.ruled & (tracker.held == 0)) | self._held_edits
        """Where a rule's edit or a held one stands in place of the engine's."""
        self._rule_places, self._open_rules = tracker.rule_places, tracker.overruled == 0

    @cached_property
    def risk(self) -> NDArray[np.float32]:
        """The probability that what stands at each row is wrong."""
        # Sums of products, since choosing by a mask is several times as slow.
        changed = self.automatic | self._held_edits
        risk: NDArray[np.float32] = (
            (self.unanswered & changed) * (1 - self.analysis.probability)
            + (self.unanswered & ~changed) * self.analysis.doubt
            + (self.automatic & ~self.unanswered) * np.float32(CARRIED_DOUBT)
        )
        return risk

    @cached_property
    def asked(self) -> Mask:
        """The rows that are worth a person's look."""
        asked: Mask = self.askable & (self.risk >= self.analysis.flag_threshold)
        return asked

    @cached_property
    def shown(self) -> Mask:
        """The automatic edits and the flags."""
        shown: Mask = self.automatic | (self.asked & ~self.edited)
        return shown

    def errors_left(self, unread: float) -> float:
        """The wrong words that are expected, if that share of the text has not been read.

        Some errors that raise no flag are scattered, and only reading finds them. The rest lie
        beside the doubts, and are mended with those.
        """
        analysis = self.analysis
        words = np.ones(len(analysis)) if analysis.words is None else analysis.words
        doubt = analysis.doubt * words
        scattered = min(analysis.unflagged_errors, UNFLAGGED_A_WORD * analysis.word_count)
        beside = (analysis.unflagged_errors - scattered) * (doubt @ self.open) / max(doubt.sum(), 1)
        return float(self.risk @ words + scattered * unread + beside)

    @property
    def automatic_count(self) -> int:
        return int(np.count_nonzero(self.automatic) + np.count_nonzero(self._open_rules))

    @property
    def precision(self) -> float | None:
        """The share of the engine's own standing edits that it expects to be exactly right."""
        own = self.automatic & self.unanswered
        return replace(self.analysis, guarded=~own).precision if own.any() else None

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

    def faint(self, span: Span) -> list[Span]:
        """The doubts in `span` that are too slight to flag."""
        rows = np.arange(len(self.places))[self.places.touching(span)]
        is_faint = self.unanswered[rows] & ~self.shown[rows] & (self.risk[rows] >= FAINTEST_DOUBT)
        return self.places.spans(rows[is_faint & ~self.edited[rows]])

    def rows_with(self, confusion: Confusion) -> Rows:
        """Those that are shown, and whose best candidate undoes `confusion`."""
        candidates = self.checkpoint.index[confusion]
        return np.flatnonzero(self.shown & np.isin(self.analysis.best, candidates))

    def occurrences(self, row: int) -> int:
        """How many places an answer at `row` settles."""
        alike = self.free[self.questions.rows_of(self.questions.of_row[row])]
        return int(np.count_nonzero(alike)) + (not self.free[row])

    def rules(self, span: Span | None = None) -> list[RuleEdit]:
        """The edits of rewrite rules that stand, in `span` or in the whole book."""
        if not (rules := self.checkpoint.rules):
            return []
        rows = self._rule_places.touching(span) if span else slice(0, None)
        return [rules[row] for row in np.flatnonzero(self._open_rules[rows]) + rows.start]
