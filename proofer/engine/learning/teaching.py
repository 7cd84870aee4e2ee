"""The instant effect of a decision, long before any retraining.

An answer is evidence about its word and about each confusion that its candidates rest on. Each of
those gets the shift in log odds that best explains the answers so far, and so does every other
candidate that shares it.

Say that `wbich` was 60% likely to be `which`, and a person takes it. The shift for `b → h` that
best explains one success at 60%, under a prior of variance 0.8, is about 0.27. So `tbat` goes from
60% to 66% at once, and the other `wbich`s, whose prior is far wider, to over 95%.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import exp
from typing import Literal

import numpy as np

from proofer.engine import config
from proofer.engine.analysis import Analysis, Numbered
from proofer.engine.arrays import Array, group_sum, sum_within
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import Confusion, Lesson
from proofer.engine.text.typesetting import plain

_SLIGHTEST_CHANCE = 0.01
_REMEMBERED = 200  # answers about one thing
_KEEP = -1

Subject = Confusion | str | tuple[int, int]
"""What answers bear on: a confusion, a reader, or a group with a replacement (or `_KEEP`)."""

Observation = tuple[float, bool]
"""The probability that something had, and whether it proved true."""


def _odds(probability: float) -> float:
    bounded = min(max(float(probability), 1e-4), 1 - 1e-4)
    return bounded / (1 - bounded)


def likeliest_shift(observations: Sequence[Observation], variance: float) -> float:
    """The shift in log odds that best explains the observations, under a normal prior."""
    recent = observations[-_REMEMBERED:]  # mostly one or two, which NumPy would only slow down
    against = [1 / _odds(probability) for probability, _ in recent]
    proved, shift = sum(outcome for _, outcome in recent), 0.0
    for _ in range(8):
        factor = exp(-shift)
        expected = [1 / (1 + odds * factor) for odds in against]
        slope = proved - sum(expected) - shift / variance
        step = slope / (sum(chance * (1 - chance) for chance in expected) + 1 / variance)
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
    odds = _odds(threshold) * exp(-likeliest_shift(checks, config.THRESHOLD_VARIANCE))
    return max(threshold / 2, odds / (1 + odds))


@dataclass(frozen=True, eq=False)
class ConfusionIndex:
    """The likely candidates that rest on each confusion. It is slow to make, and quick to load."""

    read: list[str]  # by confusion, as is the next; the pairs are sorted
    printed: list[str]
    bounds: Array  # a confusion's candidates end where the next one's begin
    candidates: Array

    @classmethod
    def of(cls, analysis: Analysis) -> "ConfusionIndex":
        same_change: dict[tuple[int, str], list[int]] = defaultdict(list)
        likely = np.flatnonzero(analysis.chance > _SLIGHTEST_CHANCE)
        groups = analysis.group[analysis.owner[likely]]
        for candidate, group in zip(likely.tolist(), groups.tolist(), strict=True):
            same_change[group, analysis.replacements[candidate]].append(candidate)
        index: dict[Confusion, list[int]] = defaultdict(list)
        for (group, text), candidates in same_change.items():
            for confusion in set(confusions_between(plain(analysis.texts[group]), plain(text))):
                index[confusion] += candidates
        confusions = sorted(index)
        return cls(
            [confusion.read for confusion in confusions],
            [confusion.printed for confusion in confusions],
            np.cumsum([0, *(len(index[confusion]) for confusion in confusions)]),
            np.fromiter(chain.from_iterable(map(index.__getitem__, confusions)), np.int32),
        )

    def __getitem__(self, confusion: Confusion) -> Array:
        read, printed = confusion
        low, high = bisect_left(self.read, read), bisect_right(self.read, read)
        first = bisect_left(self.printed, printed, low, high)
        last = bisect_right(self.printed, printed, low, high)
        return self.candidates[self.bounds[first] : self.bounds[last]]

    def novelty(self, analysis: Analysis) -> Array:
        """By row: how many other errors an answer there is expected to clear up.

        It settles a share of the uncertainty in all that rests on the same confusions.
        """
        chance = analysis.chance[self.candidates]
        own = chance * (1 - chance)
        shared = np.repeat(sum_within(own, self.bounds), np.diff(self.bounds))
        taught = own * (shared - own) / (shared + 1 / config.CONFUSION_VARIANCE)
        return group_sum(analysis.owner[self.candidates], taught, len(analysis))


class Teacher:
    """Teaches one analysis a list of lessons that changes at its end, doing only the new work."""

    def __init__(self, base: Analysis, by_confusion: ConfusionIndex | Literal[False]) -> None:
        self.base, self.by_confusion = base, by_confusion
        self.replacements = Numbered.of(base.replacements).numbers
        self.places = base.document.astype(np.int64) << 32 | base.start
        self.result = base
        self.lessons: list[Lesson] = []
        self.subjects: list[list[Subject]] = []  # of each lesson
        self.checks: list[Lesson] = []
        self.answered = Counter[tuple[str, str]]()
        self.observations: dict[Subject, list[Observation]] = defaultdict(list)
        self.shifts: dict[Subject, float] = {}
        self.gains, self.keep_gains = np.zeros(len(base.chance)), np.zeros(len(base))

    def teach(self, lessons: Sequence[Lesson]) -> Analysis:
        lessons, checks = list(lessons), list(self.checks)
        shared = min(len(lessons), len(self.lessons))
        if lessons[:shared] != self.lessons[:shared]:
            shared = next(at for at, lesson in enumerate(lessons) if lesson != self.lessons[at])
        changed = [self._forget() for _ in self.lessons[shared:]]
        changed += [self._learn(lesson) for lesson in lessons[shared:]]
        if subjects := dict.fromkeys(chain.from_iterable(changed)):
            touched = np.zeros(len(self.base), bool)
            for subject in subjects:
                touched[self._shift(subject)] = True
            self._update(np.flatnonzero(touched))
        if checks != self.checks:
            threshold = checked_threshold(self.base.threshold, self.checks)
            self.result = replace(self.result, threshold=threshold)
        return self.result

    def _learn(self, lesson: Lesson) -> list[Subject]:
        seen = self._observe(lesson)
        for subject, observation in seen.items():
            self.observations[subject].append(observation)
        self.lessons.append(lesson)
        self.subjects.append(list(seen))
        self.answered[lesson.text, lesson.answer] += 1
        if lesson.random_check:
            self.checks.append(lesson)
        return self.subjects[-1]

    def _forget(self) -> list[Subject]:
        """Take back the latest lesson."""
        lesson, subjects = self.lessons.pop(), self.subjects.pop()
        for subject in subjects:
            self.observations[subject].pop()
        self.answered[lesson.text, lesson.answer] -= 1
        if lesson.random_check:
            self.checks.pop()
        return subjects

    def _update(self, rows: Array) -> None:
        base = self.base
        self.result = result = base.shifted(rows, self.gains, self.keep_gains, self.result)
        # Rows that nothing shifts any longer return to the base exactly, free of rounding.
        candidates, owner = base.candidates_of(rows)
        still = group_sum(owner, np.abs(self.gains[candidates]), len(rows)) == 0
        still &= self.keep_gains[rows] == 0
        rows, candidates = rows[still], candidates[still[owner]]
        result.chance[candidates] = base.chance[candidates]
        result.keep[rows], result.best[rows] = base.keep[rows], base.best[rows]

    def _observe(self, lesson: Lesson) -> dict[Subject, Observation]:
        """What the lesson says about each subject."""
        base, seen = self.base, dict[Subject, Observation]()
        row = int(np.searchsorted(self.places, lesson.document << 32 | lesson.start))
        found = (
            row < len(base) and (base.document[row], base.start[row], base.end[row]) == lesson[:3]
        )
        candidates = range(*base.first_candidate[row : row + 2]) if found else range(0)
        if found:
            group = int(base.group[row])
            seen[group, _KEEP] = base.keep[row], lesson.answer == lesson.text
            for candidate in candidates:
                chosen = lesson.answer == base.replacements[candidate]
                seen[group, int(self.replacements[candidate])] = base.chance[candidate], chosen
        # A word answered many times over says no more about its letters than once.
        if self.by_confusion and not self.answered[lesson.text, lesson.answer]:
            true = confusions_between(plain(lesson.text), plain(lesson.answer))
            expected = dict.fromkeys(true, 0.0)
            for candidate in candidates:
                for confusion in set(base.confusions(row, candidate)):
                    expected[confusion] = expected.get(confusion, 0) + base.chance[candidate]
            seen |= {
                confusion: (chance, confusion in true) for confusion, chance in expected.items()
            }
            for candidate in candidates:
                observed = base.chance[candidate], lesson.answer == base.replacements[candidate]
                seen |= dict.fromkeys(base.readers_of(candidate), observed)
        return seen

    def _shift(self, subject: Subject) -> Array:
        """Bring one subject's shift up to date, and return the rows that it touches."""
        base, gains = self.base, self.gains
        if isinstance(subject, Confusion):
            assert self.by_confusion
            variance, targets = config.CONFUSION_VARIANCE, self.by_confusion[subject]
            rows = base.owner[targets]
        elif isinstance(subject, str):
            assert base.read_by is not None
            targets = np.flatnonzero(base.read_by >> base.readers.index(subject) & 1)
            variance, rows = config.READER_VARIANCE, base.owner[targets]
        else:
            group, replacement = subject
            rows = base.rows_of(group)
            # Keeping and changing are both observed, so each gets half of the freedom.
            variance = (
                config.REAL_WORD_VARIANCE if base.real_word[rows[0]] else config.NON_WORD_VARIANCE
            ) / 2
            if replacement == _KEEP:
                gains, targets = self.keep_gains, rows
            else:
                targets, _ = base.candidates_of(rows)
                targets = targets[self.replacements[targets] == replacement]
        if not len(targets):
            return targets
        # Whole 1024ths add up exactly, so the result does not depend on the order of the work.
        shift = round(1024 * likeliest_shift(self.observations[subject], variance)) / 1024
        gains[targets] += shift - self.shifts.get(subject, 0)
        self.shifts[subject] = shift
        return rows
