"""The instant effect of a decision, long before any retraining.

An answer is evidence about its word and about each confusion that its candidates rest on. Each of
those gets the shift in log odds that best explains the answers so far, and so does every other
candidate that shares it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.arrays import Array, expand, group_sum
from proofer.engine.confusions import confusions_between
from proofer.engine.findings import Confusion, Lesson
from proofer.engine.typesetting import plain

if TYPE_CHECKING:
    from proofer.engine.analysis import Analysis

# How far answers may move the log odds, as the variance of a normal prior.
_CONFUSION_VARIANCE = 0.8
_REAL_WORD_VARIANCE = 2.0
_NON_WORD_VARIANCE = 12.0
_THRESHOLD_VARIANCE = 0.3
_SLIGHTEST_CHANCE = 0.01
_REMEMBERED = 200  # answers about one thing

Observation = tuple[float, bool]
"""The probability that something had, and whether it proved true."""


def log_odds(probability: Array | float) -> Array:
    bounded = np.clip(probability, 1e-4, 1 - 1e-4)
    odds: Array = np.log(bounded / (1 - bounded))
    return odds


def likeliest_shift(observations: Sequence[Observation], variance: float) -> float:
    """The shift in log odds that best explains the observations, under a normal prior."""
    probabilities, outcomes = np.array(observations[-_REMEMBERED:], np.float64).T
    odds, shift = log_odds(probabilities), 0.0
    for _ in range(8):
        expected = 1 / (1 + np.exp(-odds - shift))
        slope = outcomes.sum() - expected.sum() - shift / variance
        step = slope / (expected @ (1 - expected) + 1 / variance)
        shift += min(max(step, -1.5), 1.5)
        if abs(step) < 0.02:
            break
    return shift


def checked_threshold(threshold: float, lessons: Iterable[Lesson]) -> float:
    """The threshold, moved by how the random checks went against what was predicted for them."""
    checks = [
        (best.probability, lesson.answer == best.text)
        for lesson in lessons
        if lesson.random_check and lesson.shown
        for best in lesson.shown.candidates[:1]
    ]
    if not checks:
        return threshold
    odds = log_odds(threshold) - likeliest_shift(checks, _THRESHOLD_VARIANCE)
    return max(min(threshold, 0.5), float(1 / (1 + np.exp(-odds))))


class Teacher:
    """Teaches one analysis a growing list of lessons, doing only the work that is new."""

    def __init__(self, base: "Analysis", by_confusion: bool = True) -> None:
        self.base, self.by_confusion = base, by_confusion
        self.owner = np.repeat(np.arange(len(base)), np.diff(base.first_candidate))
        self.group_of = {text: group for group, text in enumerate(base.texts)}
        self.rows_by_group = np.argsort(base.group, kind="stable")
        self.group_bounds = np.searchsorted(
            base.group[self.rows_by_group], np.arange(len(base.texts) + 1)
        )
        self.places = base.document.astype(np.int64) << 32 | base.start
        self._forget()

    def _forget(self) -> None:
        self.lessons: list[Lesson] = []
        self.checks: list[Lesson] = []
        self.result = self.base
        self.observations: dict[Hashable, list[Observation]] = defaultdict(list)
        self.shifts: dict[Hashable, float] = {}
        self.gains, self.keep_gains = np.zeros(len(self.base.chance)), np.zeros(len(self.base))
        self.answered: set[tuple[str, str]] = set()

    def teach(self, lessons: Sequence[Lesson]) -> "Analysis":
        if list(lessons[: len(self.lessons)]) != self.lessons:
            self._forget()
        if not (new := lessons[len(self.lessons) :]):
            return self.result
        self.lessons += new
        touched = [np.empty(0, np.int64)]
        for subject in dict.fromkeys(
            subject for lesson in new for subject in self._observe(lesson)
        ):
            touched.append(self._shift(subject))
        rows = np.flatnonzero(np.bincount(np.concatenate(touched), minlength=len(self.base)))
        self.result = self.base.shifted(rows, self.gains, self.keep_gains, self.result)
        if checks := [lesson for lesson in new if lesson.random_check]:
            self.checks += checks
            self.result = replace(
                self.result, threshold=checked_threshold(self.base.threshold, self.checks)
            )
        return self.result

    def _observe(self, lesson: Lesson) -> list[Confusion | tuple[int, str]]:
        """Note what the lesson says about confusions, and about (group, answer) pairs."""
        base, seen = self.base, dict[Confusion | tuple[int, str], Observation]()
        row = int(np.searchsorted(self.places, lesson.document << 32 | lesson.start))
        found = (
            row < len(base) and (base.document[row], base.start[row], base.end[row]) == lesson[:3]
        )
        candidates = range(*base.first_candidate[row : row + 2]) if found else range(0)
        if found:
            group = int(base.group[row])
            seen[group, lesson.text] = base.keep[row], lesson.answer == lesson.text
            for candidate in candidates:
                text = base.replacements[candidate]
                seen[group, text] = base.chance[candidate], lesson.answer == text
        # A word answered many times over says no more about its letters than once.
        if self.by_confusion and (lesson.text, lesson.answer) not in self.answered:
            self.answered.add((lesson.text, lesson.answer))
            true = confusions_between(plain(lesson.text), plain(lesson.answer))
            expected = dict.fromkeys(true, 0.0)
            for candidate in candidates:
                for confusion in set(base.confusions(row, candidate)):
                    expected[confusion] = expected.get(confusion, 0) + base.chance[candidate]
            seen |= {
                confusion: (chance, confusion in true) for confusion, chance in expected.items()
            }
        for subject, observation in seen.items():
            self.observations[subject].append(observation)
        return list(seen)

    def _shift(self, subject: Confusion | tuple[int, str]) -> Array:
        """Bring one subject's shift up to date, and return the rows that it touches."""
        base, gains = self.base, self.gains
        if isinstance(subject, Confusion):
            variance, targets = _CONFUSION_VARIANCE, self.candidates_with(subject)
            rows = self.owner[targets]
        else:
            group, text = subject
            rows = self.rows_by_group[self.group_bounds[group] : self.group_bounds[group + 1]]
            # Keeping and changing are both observed, so each gets half of the freedom.
            variance = (_REAL_WORD_VARIANCE if base.real_word[rows[0]] else _NON_WORD_VARIANCE) / 2
            if text == base.texts[group]:
                gains, targets = self.keep_gains, rows
            else:
                targets, _ = expand(
                    base.first_candidate[rows],
                    base.first_candidate[rows + 1] - base.first_candidate[rows],
                )
                targets = targets[self._replacements[targets] == text]
        if not len(targets):
            return targets
        # Whole 1024ths add up exactly, so the result does not depend on the order of the work.
        shift = round(1024 * likeliest_shift(self.observations[subject], variance)) / 1024
        gains[targets] += shift - self.shifts.get(subject, 0)
        self.shifts[subject] = shift
        return rows

    @cached_property
    def _replacements(self) -> Array:
        return np.array(self.base.replacements, object)

    def candidates_with(self, confusion: Confusion) -> Array:
        return self._candidates.get(confusion, np.empty(0, np.int64))

    @cached_property
    def _candidates(self) -> dict[Confusion, Array]:
        base = self.base
        same_change: dict[tuple[int, str], list[int]] = defaultdict(list)
        likely = np.flatnonzero(base.chance > _SLIGHTEST_CHANCE)
        for candidate, group in zip(
            likely.tolist(), base.group[self.owner[likely]].tolist(), strict=True
        ):
            same_change[group, base.replacements[candidate]].append(candidate)
        index: dict[Confusion, list[int]] = defaultdict(list)
        for (group, text), candidates in same_change.items():
            for confusion in set(confusions_between(plain(base.texts[group]), plain(text))):
                index[confusion] += candidates
        return {confusion: np.array(candidates) for confusion, candidates in index.items()}

    @cached_property
    def novelty(self) -> Array:
        """An answer settles a share of the uncertainty in all that rests on the same confusion."""
        uncertainty = self.base.chance * (1 - self.base.chance)
        taught = np.zeros(len(uncertainty))
        for candidates in self._candidates.values():
            own = uncertainty[candidates]
            taught[candidates] += own * (own.sum() - own) / (own.sum() + 1 / _CONFUSION_VARIANCE)
        return group_sum(self.owner, taught, len(self.base))
