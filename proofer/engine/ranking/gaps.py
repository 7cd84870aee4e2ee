"""All that has been gathered about the gaps between a book's words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, group_max
from proofer.engine.marks.gaps import Gaps
from proofer.engine.marks.proposals import GapChoices, propose
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.text.cases import Case
from proofer.engine.text.tokens import preceding


@dataclass(frozen=True)
class GapEvidence:
    words: Evidence
    gaps: Gaps
    choices: GapChoices
    changes: list[tuple[str, str]]  # what was read, and what is proposed
    gains: Array  # [choice, 2]: over the gap as it stands, by words and by classes
    case_gain: Array  # the part of the former that the next word's capital or small letter makes

    @classmethod
    def of(cls, words: Evidence) -> "GapEvidence":
        book, gaps = words.book, Gaps.of(words.book.tokens)
        visible = (book.hidden.count_within(gaps.start, gaps.end) == 0) & (gaps.end > gaps.start)
        choices, changes = propose(book, gaps, visible)
        marks = np.array([_sentence_mark(text) for _, text in changes], np.int64)[choices.change]
        passage, before = words.context.words, gaps.before[choices.gap]
        left = passage.before[before + 1] - (np.append(book.tokens.mark, 0)[before] > 0)
        right = passage.after[gaps.after[choices.gap]]
        fits = words.context.fits_of_marks(marks, np.maximum(left, 0), right)
        case_fit = _case_fit(words, marks, gaps.after[choices.gap])
        fits[:, 0] += case_fit
        keep = np.searchsorted(choices.gap, choices.gap)
        return cls(words, gaps, choices, changes, fits - fits[keep], case_fit - case_fit[keep])

    @cached_property
    def keeps(self) -> Array:
        keeps: Array = np.diff(self.choices.gap, prepend=-1) > 0
        return keeps

    @cached_property
    def confidence(self) -> Array:
        """By gap: the OCR engine's, in the tokens that its marks belong to."""
        own, gaps = np.r_[np.nan, self.words.book.confidence, np.nan], self.gaps
        opens = self.words.book.tokens.code_points[gaps.end - 1] > ord(" ")
        least = np.fmin.reduceat(own, np.c_[gaps.before + 1, gaps.after + 1].ravel())[::2]
        return np.where(opens, np.fmin(least, own[gaps.after + 1]), least)

    @cached_property
    def scored(self) -> Array:
        """The choices worth the ranker's time. A common mark that fits its place has none."""
        gaps, choices = self.gaps, self.choices
        gain = np.where(self.keeps, -np.inf, self.gains.mean(axis=1))
        doubted = group_max(choices.gap, gain, len(gaps), -np.inf) > -config.GAP_MARGIN
        doubted |= np.bincount(gaps.type)[gaps.type] < max(3, config.RARE_GAP * len(gaps))
        doubted |= self.confidence < 0.8
        doubted[choices.gap[choices.read_by > 0]] = True
        return np.flatnonzero(doubted[choices.gap])


def _case_fit(words: Evidence, marks: Array, after: Array) -> Array:
    """The models of words ignore case, so they cannot see that `. when` wants a comma."""
    book, token = words.book, np.minimum(after, len(words.keep) - 1)
    title = words.weights.title[words.edges.choice[words.keep[token]], 0]
    case, opening = book.words.case[book.tokens.word[token]], np.zeros(128)
    opening[[*map(ord, config.OPENING_CHANCES)]] = [*config.OPENING_CHANCES.values()]
    # Verse and headings have capitals whatever stands before them.
    free = np.maximum(
        book.tokens.verse * preceding(book.tokens.lines_after > 0), book.tokens.in_heading
    )
    capital = 1 - (1 - title) * (1 - opening[marks]) * (1 - 0.9 * free[token])
    fit: Array = np.log(
        np.select([case == Case.SMALL, case == Case.TITLE], [1 - capital, capital], 1)
    )
    return fit


def _sentence_mark(gap: str) -> int:
    return next((ord(char) for char in gap if char in ".,;:!?"), 0)
